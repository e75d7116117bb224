/* Booting a kernel under QEMU, in which mitibench runs one subrun of a plan. */
#ifndef MITIBENCH_GUEST_H
#define MITIBENCH_GUEST_H

#include "mitibench/process.h"
#include "mitibench/workload.h"

/* On the guest's disk, or else in its memory; guest/init.sh makes it. */
#define GUEST_SCRATCH "/.guest/scratch"

/* Why the plan's guest cannot boot, with the remedy; NULL when it can. */
const char *guest_why_unavailable(struct arena *arena, const struct plan *plan);
/* False only when the probe of `setup guest` booted under KVM, and this user can still use it. */
bool guest_is_emulated(void);

/* The image that `setup guest` fetched. */
const char *guest_usual_kernel(struct arena *arena, const struct plan *plan);
/* Such as "7.2.19 (Debian 1:7.2+dfsg-7)"; NULL when QEMU does not say. */
const char *guest_qemu_version(struct arena *arena);

/* Set-up, in this order. `architecture` is the plan's: "i686", or NULL. */
bool guest_suits_host(struct error *err);
struct strings guest_missing_packages(struct arena *arena, const char *architecture);
/* Does nothing when its work is already in the cache. */
enum outcome guest_fetch(struct supervisor *supervisor, const char *architecture, struct error *err);
/* Tries a boot under KVM, and remembers the answer. A failure says why guests will be emulated. */
enum outcome guest_probe_kvm(struct supervisor *supervisor, const char *architecture, struct error *why);

struct guest_boot {
    const struct plan *plan;
    const char *kernel;                        /* a file; NULL for the distribution's */
    const char *image;                         /* a copy of its image, which is what boots; NULL likewise */
    const char *parameters;                    /* to add to its command line */
    bool emulated;                             /* otherwise under KVM */
    const struct configuration *configuration; /* its toggles choose the emulated CPU; may be NULL */
    const char *folder; /* private, and removed afterwards; the console goes to GUEST_CONSOLE there */
    /* The guest is shown what these need in any of the configurations. */
    struct workloads workloads;
    const struct configurations *configurations;
};

/* hardware.c and disk.c. Each refuses a guest that could not be made or could not hold its workloads, and
 * adds what a reader of its figures must know to `notes`. The boot needs no kernel or folder. */
bool guest_check_hardware(struct arena *arena, const struct guest_boot *boot, struct strings *notes,
                          struct error *err);
bool guest_check_disk(struct arena *arena, const struct guest_boot *boot, struct strings *notes,
                      struct error *err);
bool guest_workload_measures_disk(const struct workload *workload);

#define SUBRUN_COMMAND "internal-part"
/* Beside its request: a pipe by which the index of each workload to skip arrives, as 4 bytes. */
#define SUBRUN_SKIPS "skips"
#define GUEST_CONSOLE "console.log"

/* The guest runs `mitibench SUBRUN_COMMAND` on the request in the folder's order.json. Gives a process whose
 * output is that command's standard output, and which ends when the guest does. */
bool guest_launch(struct arena *arena, const struct guest_boot *boot, struct launch *launch,
                  struct error *err);

#endif

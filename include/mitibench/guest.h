/* Booting a kernel under QEMU, in which mitibench runs one part of a plan. */
#ifndef MITIBENCH_GUEST_H
#define MITIBENCH_GUEST_H

#include "mitibench/process.h"

/* Why the plan's guest cannot boot, with the remedy; NULL when it can. */
const char *guest_obstacle(struct arena *arena, const struct plan *plan);
/* False only when the probe of `setup guest` booted under KVM, and this user can still use it. */
bool guest_is_emulated(const struct plan *plan);

struct guest_boot {
    const struct plan *plan;
    const char *kernel;     /* a file; NULL for the distribution's */
    const char *parameters; /* to add to its command line */
    bool emulated;
    const char
        *order; /* a file in `folder`: the guest runs `mitibench PART_COMMAND` with it as the operand */
    const char *folder; /* private, and removed afterwards; the console goes to GUEST_CONSOLE there */
};

#define PART_COMMAND "internal-part"
#define GUEST_CONSOLE "console.log"

/* Gives a process whose output is that command's standard output, and which ends when the guest does. */
bool guest_launch(struct arena *arena, const struct guest_boot *boot, struct launch *launch,
                  struct error *err);

#endif

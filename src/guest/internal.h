/* What the guest's source files share. */
#ifndef MITIBENCH_GUEST_INTERNAL_H
#define MITIBENCH_GUEST_INTERNAL_H

#include "mitibench/guest.h"

#define GUEST_QEMU "qemu-system-x86_64"
#define GUEST_SOURCES "source.tar.gz"
/* In the cache's guest folder: the answer of the probe. */
#define GUEST_KVM_ANSWER "kvm"
#define GUEST_KVM_WORKS "works"

/* kit.c. A file of the guest's kit in the cache, or the kit's folder for "". `architecture` is the plan's.
 */
const char *guest_kit(struct arena *arena, const char *architecture, const char *name);
const char *guest_cached(struct arena *arena, const char *name);
/* The command that runs one of the shipped scripts on this machine. The first word is the script's name. */
struct launch guest_host_command(struct arena *arena, const struct strings *words);

/* What a guest does once it is up: lines of shell, and QEMU's options for the folders that they mount. */
struct guest_script {
    struct strings lines, options;
};

/* launch.c */
bool guest_launch_script(struct arena *arena, const struct guest_boot *boot,
                         const struct guest_script *script, struct launch *launch, struct error *err);

/* script.c */
struct guest_script guest_script_of(struct arena *arena, const struct guest_boot *boot);

/* kernel.c. Gives the folder of the image's modules, "" when none is found, or NULL when the file is no
 * kernel for this guest. */
const char *guest_kernel_modules(struct arena *arena, const char *path, const char *architecture,
                                 struct error *err);

#endif

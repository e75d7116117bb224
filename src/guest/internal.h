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
/* Runs such a command, whose words end with NULL, as program_output() does. */
const char *guest_script_output(struct arena *arena, const char *const *words, struct error *err);

/* What a guest does once it is up: lines of shell, and QEMU's options for the folders that they mount. */
struct guest_script {
    struct strings lines, options;
};

/* hardware.c */
int guest_memory_mib(const struct plan *plan);
/* QEMU and its options for the processor and the memory, with no device. */
struct strings guest_qemu_command(struct arena *arena, const struct guest_boot *boot);

/* disk.c. Makes the disk in the boot's folder, if the boot has one, and has the script mount it. */
bool guest_add_disk(struct arena *arena, const struct guest_boot *boot, struct guest_script *script,
                    struct error *err);

/* launch.c */
bool guest_launch_script(struct arena *arena, const struct guest_boot *boot,
                         const struct guest_script *script, struct launch *launch, struct error *err);

/* script.c: adds the host's folders, and the command that runs the trials. */
void guest_add_job(struct arena *arena, const struct guest_boot *boot, struct guest_script *script);

/* kernel_header.c. A text is NULL where the image does not give it. */
struct kernel_header {
    const char *release, *builder, *build; /* as in struct kernel_identity */
    bool suits_guest;                      /* it is a bzImage, or an ELF file for x86 */
    bool is_64_bit;
    size_t payload; /* the offset of the compressed kernel, or 0 */
};

bool kernel_header_read(struct arena *arena, const char *path, struct kernel_header *header,
                        struct error *err);
/* Fills in the texts from a decompressed kernel, whose bytes are followed by a NUL. */
void kernel_header_find_banner(struct arena *arena, const char *bytes, size_t length,
                               struct kernel_header *header);

/* kernel_package.c. The unpacked "config" or "modules" of a package, or of that of its modules beside it.
 * Gives "" when neither has it, and NULL when one cannot be unpacked. */
const char *kernel_package_file(struct arena *arena, const char *package, const char *release,
                                const char *name, struct error *err);

/* kernel.c. Gives the folder of the image's modules, "" when none is found, or NULL when the file is no
 * kernel for this guest. */
const char *guest_kernel_modules(struct arena *arena, const char *path, const char *architecture,
                                 struct error *err);

/* counter.c: the boot parameters that keep an emulated guest's clocks fine. */
const char *guest_counter_parameters(struct arena *arena);

#endif

/* The ways to boot once, and what they share. */
#ifndef MITIBENCH_REBOOT_METHODS_H
#define MITIBENCH_REBOOT_METHODS_H

#include "mitibench/reboot.h"

#define ENTRY_TITLE "mitibench (one boot)"
/* Boot loaders that take the entry with the highest name as their default put this one last. */
#define ENTRY_ID "A-mitibench"

extern const struct reboot_method reboot_grub, reboot_grubby, reboot_systemd_boot, reboot_kexec;

/* Refuses when the kernel or its initramfs is missing. */
bool reboot_check_images(const struct system *system, const struct one_shot *shot, struct error *err);

/* Checks that GRUB will forget a one-shot choice, and sets the shot's tools and files. Returns the text of
 * grub.cfg, or NULL. */
const char *grub_inspect_environment(const struct system *system, struct one_shot *shot, struct error *err);
bool grub_choose_entry(const struct system *system, const struct one_shot *shot, struct error *err);

/* Makes the shot's entry from its kernel's, in the Boot Loader Specification's folder on `partition`. */
bool entries_copy(const struct system *system, const char *partition, struct one_shot *shot,
                  struct error *err);
bool entry_write(const struct system *system, const struct one_shot *shot, struct error *err);

#endif

/* Boots this machine once with other parameters, and leaves its default entry alone. */
#ifndef MITIBENCH_REBOOT_H
#define MITIBENCH_REBOOT_H

#include "mitibench/file.h"
#include "mitibench/machine.h"

/* On the kernel's command line. The kernel passes a name with a dot to no program. */
#define REBOOT_TOKEN "mitibench.boot="

/* Without these, `systemctl reboot` may keep the running kernel, or start one that was loaded for kexec. */
#define REBOOT_NOT_SOFTLY "SYSTEMCTL_SKIP_AUTO_SOFT_REBOOT=1"
#define REBOOT_NOT_BY_KEXEC "SYSTEMCTL_SKIP_AUTO_KEXEC=1"

/* The machine to work on. Paths are as that machine spells them: `root` goes before each only for access. */
struct system {
    struct arena *arena; /* owns every text that these functions return */
    const char *root;    /* "" for the real machine, or a tree with files and commands that a test has made */
};

const char *system_path(const struct system *system, const char *path);
/* Runs one of the system's own commands, given as a NULL-terminated list. Returns its trimmed output, or NULL
 * with its complaint in err. */
const char *system_run(const struct system *system, struct error *err, const char *program, ...)
    __attribute__((sentinel));
bool system_has_program(const struct system *system, const char *name);
/* Overwrites in place, so that links and modes stay, and returns when the bytes are on the disk. */
bool system_write(const struct system *system, const char *path, const char *bytes, size_t length,
                  struct error *err);
/* Each is empty when there is none. */
const char *system_boot_id(const struct system *system);
const char *system_boot_token(const struct system *system);
/* The parameters of this boot that switch a mitigation off. */
struct strings system_switched_off(const struct system *system);

/* One boot to come. */
struct one_shot {
    const struct reboot_method *method;
    const char *kernel;
    const char *initrd;       /* NULL when none lies beside the kernel */
    struct named_texts sides; /* "on", "off" or a mode for boot toggles, by name */
    struct strings
        boot_args; /* the words of --boot-args on any side, so that no side keeps the machine's own */
    struct strings parameters; /* without quotes */

    /* What the method found out. */
    struct strings files;   /* all that arming changes; putting them back is the caller's job */
    const char *entry_path; /* the boot loader's file to write */
    const char *entry;      /* its whole new text */
    const char *how;        /* what arming does, in words for the user */
    const char *tools;      /* "grub" or "grub2" */
};

struct reboot_method {
    const char *name;
    bool untested;    /* it has never booted anything in this project's tests */
    const char *verb; /* of systemctl */
    /* Whether it suits this machine's boot loader; NULL for a method that is only chosen by name. */
    bool (*is_loader)(const struct system *system);
    /* Changes nothing. Refuses where the choice would stick, or could not be made. */
    bool (*inspect)(const struct system *system, struct one_shot *shot, struct error *err);
    bool (*arm)(const struct system *system, const struct one_shot *shot, struct error *err);
    /* Undoes what is not in a file; NULL when all is. Safe to repeat. */
    bool (*disarm)(const struct system *system, struct error *err);
};

/* Refuses without root or systemd, and in a container. */
bool reboot_check_system(const struct system *system, struct error *err);
/* By name or, for NULL, by the boot loader. */
const struct reboot_method *reboot_method_find(const struct system *system, const char *name,
                                               struct error *err);
/* `sides` and `boot_args` are as in a shot. Returns the present parameters, without those that would
 * contradict them; then those of `added` that are not there already, and panic=10. */
struct strings reboot_parameters(const struct system *system, const struct named_texts *sides,
                                 const struct strings *boot_args, const char *added);
/* As the kernel reads them. */
const char *reboot_command_line(struct arena *arena, const struct strings *parameters);
/* Completes a shot that has its method and parameters. Without a kernel, it takes the running one. */
bool reboot_prepare(const struct system *system, struct one_shot *shot, struct error *err);

/* Refuses while a program holds a lock against shutdown. */
bool reboot_check_inhibitors(const struct system *system, struct error *err);
/* Has systemd run `PROGRAM COMMAND ARGUMENT` after a delay. That is to reboot into the armed boot. */
bool reboot_schedule_onward(const struct system *system, const char *program, const char *command,
                            const char *argument, int seconds, struct error *err);
/* Has systemd reboot into the default entry after a delay, and try again for as long as the machine is up.
 * A return that is due already stays as it is. */
bool reboot_schedule_return(const struct system *system, int seconds, struct error *err);

enum reboot_goal { REBOOT_ONWARD, REBOOT_RETURN };
bool reboot_is_due(const struct system *system, enum reboot_goal goal);
bool reboot_call_off(const struct system *system, enum reboot_goal goal, struct error *err);
bool reboot_has_begun(const struct system *system);

/* The file of the kernel that is running. */
const char *reboot_running_kernel(const struct system *system);

#endif

/* kexec: the running kernel starts the next one. The boot loader never hears of it. */
#include "reboot_methods.h"

#include "mitibench/boot_mode.h"
#include "mitibench/host.h"

/* "0" or "1"; NULL when the kernel has no kexec. */
static const char *loaded(const struct system *system)
{
    return file_value(system->arena, "%s/sys/kernel/kexec_loaded", system->root);
}

static bool keeps_automatic_ibrs(const struct named_text *side)
{
    if (text_equal(side->name, "spectre_v2"))
        return text_has_word("on auto force", side->text) || text_starts(side->text, "eibrs");
    if (text_equal(side->name, "mitigations"))
        return text_has_word("on auto auto,nosmt", side->text);
    return !text_equal(side->name, "retpoline");
}

/* What may leave a boot without automatic IBRS, or NULL. An older kernel does not know of it. */
static const char *rival_of_automatic_ibrs(const struct system *system, const struct one_shot *shot)
{
    EACH (side, shot->sides)
        if (!keeps_automatic_ibrs(side))
            return arena_printf(system->arena, "%s=%s", side->name, side->text);
    EACH (word, shot->boot_args)
        if (boot_word_belongs_to(system->arena, *word, toggle_find("spectre_v2")) ||
            boot_word_belongs_to(system->arena, *word, toggle_find("mitigations")))
            return *word;
    return text_equal(shot->kernel, reboot_running_kernel(system)) ? NULL : "another kernel";
}

/* Linux sets EFER's bit for automatic IBRS but does not clear it, so only a reset of the CPU does. */
static bool check_nothing_carries_over(const struct system *system, const struct one_shot *shot,
                                       struct error *err)
{
    const char *rival = rival_of_automatic_ibrs(system, shot);
    if (!rival || !host_has_automatic_ibrs(system->arena, system->root))
        return true;
    return error_refuse(err,
                        "this CPU keeps automatic IBRS on through a kexec, whatever the next kernel reports, "
                        "which would falsify the boots for %s; choose another --boot-method",
                        rival);
}

static bool inspect(const struct system *system, struct one_shot *shot, struct error *err)
{
    if (!loaded(system) ||
        text_equal(file_value(system->arena, "%s/proc/sys/kernel/kexec_load_disabled", system->root), "1"))
        return error_refuse(err, "this kernel lacks kexec, or has it disabled; choose another --boot-method");
    if (!system_has_program(system, "kexec"))
        return error_refuse(err, "kexec is not installed; install the package kexec-tools");
    if (text_equal(loaded(system), "1"))
        return error_refuse(err, "another kernel is already loaded for kexec; `kexec -u` unloads it");
    shot->how = "load the kernel with kexec, which skips the firmware and the boot loader";
    return reboot_check_images(system, shot, err) && check_nothing_carries_over(system, shot, err);
}

static bool arm(const struct system *system, const struct one_shot *shot, struct error *err)
{
    struct arena *arena = system->arena;
    return system_run(system, err, "kexec", "--kexec-syscall-auto", "--load", shot->kernel,
                      arena_printf(arena, "--initrd=%s", shot->initrd),
                      arena_printf(arena, "--command-line=%s", reboot_command_line(arena, &shot->parameters)),
                      NULL) != NULL;
}

static bool disarm(const struct system *system, struct error *err)
{
    return !text_equal(loaded(system), "1") ||
           system_run(system, err, "kexec", "--kexec-syscall-auto", "--unload", NULL);
}

const struct reboot_method reboot_kexec = {
    .name = "kexec", .verb = "kexec", .inspect = inspect, .arm = arm, .disarm = disarm};

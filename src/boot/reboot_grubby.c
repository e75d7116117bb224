/* GRUB with an entry a file, as on Fedora and its kin. grubby only watches over the default: an entry that it
 * added could not be told from the kernel's own when it is to be removed. */
#include "reboot_methods.h"

#include <string.h>

static bool is_loader(const struct system *system)
{
    return system_has_program(system, "grubby") && file_exists(system_path(system, "/boot/loader/entries"));
}

static bool inspect(const struct system *system, struct one_shot *shot, struct error *err)
{
    const char *script = grub_inspect_environment(system, shot, err);
    if (!script || !system_run(system, err, "grubby", "--default-title", NULL))
        return false;
    if (!strstr(script, "blscfg"))
        return error_refuse(err, "grub.cfg does not read /boot/loader/entries; use --boot-method grub");
    if (strstr(script, "save_default=true"))
        return error_refuse(err, "GRUB_SAVEDEFAULT would make a choice for one boot stick; use --boot-method "
                                 "grub or kexec");
    if (!entries_copy(system, "/boot", shot, err))
        return false;
    shot->how = arena_printf(system->arena, "add the entry %s, and choose it for one boot with %s-reboot",
                             shot->entry_path, shot->tools);
    return true;
}

static bool arm(const struct system *system, const struct one_shot *shot, struct error *err)
{
    const char *before = system_run(system, err, "grubby", "--default-title", NULL);
    const char *after = before && entry_write(system, shot, err)
                            ? system_run(system, err, "grubby", "--default-title", NULL)
                            : NULL;
    if (after && !text_equal(before, after))
        return error_refuse(err, "a new entry would change the default one; name the default with `grubby "
                                 "--set-default`, or use --boot-method kexec");
    return after && grub_choose_entry(system, shot, err);
}

const struct reboot_method reboot_grubby = {.name = "grubby",
                                            .untested = true,
                                            .verb = "reboot",
                                            .is_loader = is_loader,
                                            .inspect = inspect,
                                            .arm = arm};

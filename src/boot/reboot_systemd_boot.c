/* systemd-boot: a copy of the kernel's entry, and an EFI variable that the loader deletes as it reads it. */
#include "reboot_methods.h"

#include <string.h>

#define VARIABLE(name) "/sys/firmware/efi/efivars/" name "-4a67b082-0a4c-41cf-b6c7-440b29bb8c4f"

/* Newer GRUBs set the variable too. It holds four bytes of attributes, then UTF-16. */
static bool is_loader(const struct system *system)
{
    static const char name[] = "s\0y\0s\0t\0e\0m\0d\0-\0b\0o\0o\0t";
    struct error absent;
    size_t length;
    const char *info =
        file_read(system->arena, system_path(system, VARIABLE("LoaderInfo")), KIB, &length, &absent);
    return info && memmem(info, length, name, sizeof name);
}

static bool is_armed(const struct system *system)
{
    return file_exists(system_path(system, VARIABLE("LoaderEntryOneShot")));
}

static bool inspect(const struct system *system, struct one_shot *shot, struct error *err)
{
    if (!is_loader(system))
        return error_refuse(err, "systemd-boot did not boot this machine; choose another --boot-method");
    if (is_armed(system))
        return error_refuse(err, "another entry is already chosen for the next boot; reboot first, or run "
                                 "`bootctl set-oneshot ''`");
    const char *partition = system_run(system, err, "bootctl", "--print-boot-path", NULL);
    if (!partition || !entries_copy(system, partition, shot, err))
        return false;
    shot->how =
        arena_printf(system->arena, "add the entry %s, and choose it for one boot with bootctl set-oneshot",
                     shot->entry_path);
    return true;
}

static bool arm(const struct system *system, const struct one_shot *shot, struct error *err)
{
    const char *list = entry_write(system, shot, err)
                           ? system_run(system, err, "bootctl", "--no-pager", "list", NULL)
                           : NULL;
    if (list && strstr(list, ENTRY_TITLE " (default)"))
        return error_refuse(err, "a new entry would become the default one; name the default with `bootctl "
                                 "set-default`, or use --boot-method kexec");
    /* The loader turns a file's name into small letters, and up to version 249 compares that exactly. */
    const char *id = text_lower(system->arena, ENTRY_ID ".conf");
    return list && system_run(system, err, "bootctl", "set-oneshot", id, NULL);
}

static bool disarm(const struct system *system, struct error *err)
{
    return !is_armed(system) || system_run(system, err, "bootctl", "set-oneshot", "", NULL);
}

const struct reboot_method reboot_systemd_boot = {.name = "systemd-boot",
                                                  .untested = true,
                                                  .verb = "reboot",
                                                  .is_loader = is_loader,
                                                  .inspect = inspect,
                                                  .arm = arm,
                                                  .disarm = disarm};

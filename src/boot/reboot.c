/* Decides whether this machine can be booted once, and by which method. */
#include "reboot_methods.h"

#include <sys/stat.h>
#include <unistd.h>

/* The first that recognises the boot loader is the default. */
static const struct reboot_method *const methods[] = {&reboot_systemd_boot, &reboot_grubby, &reboot_grub,
                                                      &reboot_kexec};

bool reboot_check_system(const struct system *system, struct error *err)
{
    static const char *const container_marks[] = {"/run/systemd/container", "/run/.containerenv",
                                                  "/.dockerenv"};
    struct stat root;
    if (stat(system_path(system, "/"), &root) != 0 || root.st_uid != geteuid())
        return error_refuse(err, "only root can reboot this machine; use sudo, or --via guest");
    for (int i = 0; i < COUNT_OF(container_marks); i++)
        if (file_exists(system_path(system, container_marks[i])))
            return error_refuse(err, "this is a container, which has no kernel of its own to reboot; run "
                                     "mitibench on its host, or use --via guest");
    if (!file_exists(system_path(system, "/run/systemd/system")))
        return error_refuse(err, "systemd does not run this machine, so nothing would go on after a reboot; "
                                 "use --via guest, or reboot by hand and compare the runs");
    return true;
}

static bool is_wanted(const struct system *system, const struct reboot_method *method, const char *name)
{
    if (name)
        return text_equal(method->name, name);
    return method->is_loader && method->is_loader(system);
}

const struct reboot_method *reboot_method_find(const struct system *system, const char *name,
                                               struct error *err)
{
    for (int i = 0; i < COUNT_OF(methods); i++)
        if (is_wanted(system, methods[i], name))
            return methods[i];
    error_refuse(err, "the boot loader is neither GRUB nor systemd-boot; --boot-method kexec needs none");
    return NULL;
}

/* Finds the kernel and the initramfs of one boot. */
#include "reboot_methods.h"

#include <string.h>

/* Most systems name the file after the release. The others' boot loaders say which one they took. */
const char *reboot_running_kernel(const struct system *system)
{
    struct arena *arena = system->arena;
    const char *release = text_or(file_value(arena, "%s/proc/sys/kernel/osrelease", system->root), "");
    const char *usual = arena_printf(arena, "/boot/vmlinuz-%s", release);
    const struct strings words =
        text_words(arena, text_or(file_value(arena, "%s/proc/cmdline", system->root), ""));
    EACH (word, words)
        if (text_starts(*word, "BOOT_IMAGE=") && !file_exists(system_path(system, usual)))
            return arena_printf(arena, "/boot/%s", path_name(strchr(*word, '=') + 1));
    return usual;
}

static const char *find_initrd(const struct system *system, const char *kernel)
{
    static const char *const patterns[] = {"%s/initrd.img%s", "%s/initramfs%s.img", "%s/initrd%s"};
    const char *version = text_or(strchr(path_name(kernel), '-'), "");
    for (int i = 0; i < COUNT_OF(patterns); i++) {
        const char *path =
            arena_printf(system->arena, patterns[i], path_parent(system->arena, kernel), version);
        if (file_exists(system_path(system, path)))
            return path;
    }
    return NULL;
}

bool reboot_prepare(const struct system *system, struct one_shot *shot, struct error *err)
{
    shot->kernel = text_or(shot->kernel, reboot_running_kernel(system));
    shot->initrd = find_initrd(system, shot->kernel);
    return shot->method->inspect(system, shot, err);
}

bool reboot_check_images(const struct system *system, const struct one_shot *shot, struct error *err)
{
    if (!file_exists(system_path(system, shot->kernel)))
        return error_refuse(err, "there is no %s; name the kernel's file with --kernel", shot->kernel);
    return shot->initrd || error_refuse(err,
                                        "there is no initramfs beside %s; install that kernel as the "
                                        "distribution does, or use --via guest",
                                        shot->kernel);
}

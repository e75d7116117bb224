/* Checks that a kernel suits a guest, and finds its modules. */
#include "internal.h"

#include "mitibench/file.h"
#include "mitibench/kernel_file.h"

#include <stdlib.h>

static const char *modules_near(struct arena *arena, const char *folder, const char *release)
{
    static const char *const installed[] = {"lib/modules", "modules", "../lib/modules", "../usr/lib/modules"};
    /* The image is among its modules, or in the tree where it was built. */
    static const char *const trees[] = {".", "../../.."};
    for (int i = 0; i < COUNT_OF(installed); i++) {
        const char *path = arena_printf(arena, "%s/%s/%s", folder, installed[i], release);
        if (file_exists(path))
            return path;
    }
    for (int i = 0; i < COUNT_OF(trees); i++)
        if (file_exists(arena_printf(arena, "%s/%s/modules.order", folder, trees[i])))
            return arena_printf(arena, "%s/%s", folder, trees[i]);
    return NULL;
}

static const char *find_modules(struct arena *arena, const char *path, const char *release,
                                const char *architecture)
{
    char *real = realpath(path, NULL);
    const char *found = modules_near(arena, path_parent(arena, real ? real : path), release);
    free(real);
    if (!found)
        found = modules_near(arena, "/boot", release);
    if (found)
        return found;
    struct kernel_header usual;
    struct error absent;
    if (kernel_header_read(arena, guest_kit(arena, architecture, "vmlinuz"), &usual, &absent) &&
        text_equal(usual.release, release))
        return guest_kit(arena, architecture, "modules");
    return "";
}

const char *guest_kernel_modules(struct arena *arena, const char *path, const char *architecture,
                                 struct error *err)
{
    struct kernel_header image;
    const char *file = kernel_image_path(arena, path, err);
    if (!file || !kernel_header_read(arena, file, &image, err))
        return NULL;
    const bool needs_64_bit = !architecture;
    if (!image.release || !image.suits_guest)
        error_refuse(err, "%s is no x86 Linux kernel; --kernel takes a vmlinuz, bzImage, vmlinux or .deb",
                     path);
    else if (image.is_64_bit != needs_64_bit)
        error_refuse(err, "%s is a %s --arch i686", path,
                     image.is_64_bit ? "64-bit kernel; leave out" : "32-bit kernel; add");
    else if (kernel_is_package(path))
        return kernel_package_file(arena, path, image.release, "modules", err);
    else
        return find_modules(arena, path, image.release, architecture);
    return NULL;
}

const char *guest_usual_kernel(struct arena *arena, const struct plan *plan)
{
    return guest_kit(arena, plan->architecture, "vmlinuz");
}

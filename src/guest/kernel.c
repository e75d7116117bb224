/* Recognises a kernel image, and finds its modules. */
#include "internal.h"

#include "mitibench/file.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

/* Offsets in a bzImage, from the x86 boot protocol. */
enum { SETUP_START = 0x200, SETUP_MAGIC = 0x202, SETUP_VERSION_POINTER = 0x20e, SETUP_XLOADFLAGS = 0x236 };
enum { LARGEST_IMAGE_MIB = 1024, LONGEST_RELEASE = 64 };

struct image {
    const char *release; /* as uname -r gives it; NULL when the file is no kernel */
    bool is_64_bit;
};

static const char *find_banner(const char *bytes, size_t length)
{
    static const char BANNER[] = "Linux version ";
    const char *at = memmem(bytes, length, BANNER, strlen(BANNER));
    while (at) {
        at += strlen(BANNER);
        if (*at >= '1' && *at <= '9')
            return at;
        at = memmem(at, length - (size_t)(at - bytes), BANNER, strlen(BANNER));
    }
    return NULL;
}

static bool read_image(struct arena *arena, const char *path, struct image *image, struct error *err)
{
    struct arena scratch = {0};
    size_t length = 0;
    const char *bytes = file_read(&scratch, path, (size_t)LARGEST_IMAGE_MIB * MIB, &length, err);
    const char *version = NULL;
    *image = (struct image){0};
    if (bytes && length > SETUP_XLOADFLAGS && memcmp(bytes + SETUP_MAGIC, "HdrS", 4) == 0) {
        uint16_t pointer;
        memcpy(&pointer, bytes + SETUP_VERSION_POINTER, sizeof pointer);
        version = (size_t)SETUP_START + pointer < length ? bytes + SETUP_START + pointer : NULL;
        image->is_64_bit = bytes[SETUP_XLOADFLAGS] & 1;
    } else if (bytes && length > EI_NIDENT && memcmp(bytes, ELFMAG, SELFMAG) == 0) {
        version = find_banner(bytes, length);
        image->is_64_bit = bytes[EI_CLASS] == ELFCLASS64;
    }
    if (version && strcspn(version, " ") <= LONGEST_RELEASE)
        image->release = arena_copy_bytes(arena, version, strcspn(version, " "));
    arena_free(&scratch);
    return bytes != NULL;
}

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
    struct image usual;
    struct error absent;
    if (read_image(arena, guest_kit(arena, architecture, "vmlinuz"), &usual, &absent) &&
        text_equal(usual.release, release))
        return guest_kit(arena, architecture, "modules");
    return "";
}

const char *guest_kernel_modules(struct arena *arena, const char *path, const char *architecture,
                                 struct error *err)
{
    struct image image;
    if (!read_image(arena, path, &image, err))
        return NULL;
    const bool needs_64_bit = !architecture;
    if (!image.release)
        error_refuse(err, "%s is no x86 Linux kernel; --kernel takes a vmlinuz, bzImage or vmlinux", path);
    else if (image.is_64_bit != needs_64_bit)
        error_refuse(err, "%s is a %s --arch i686", path,
                     image.is_64_bit ? "64-bit kernel; leave out" : "32-bit kernel; add");
    else
        return find_modules(arena, path, image.release, architecture);
    return NULL;
}

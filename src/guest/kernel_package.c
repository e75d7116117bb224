/* Unpacks a kernel's Debian package into the cache, once. */
#include "internal.h"

#include "mitibench/file.h"
#include "mitibench/kernel_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool kernel_is_package(const char *path)
{
    static const char MAGIC[] = "!<arch>\ndebian-binary";
    char start[sizeof MAGIC] = "";
    struct stat status;
    FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!stream)
        return false;
    const bool is_package = fread(start, strlen(MAGIC), 1, stream) == 1 && text_equal(start, MAGIC);
    fclose(stream);
    return is_package;
}

/* Returns its folder in the cache. That is named after its contents, and after the script that chooses the
 * modules, since another release of mitibench may need others. */
static const char *unpack(struct arena *arena, const char *package, struct error *err)
{
    const char *real = path_real(arena, package), *contents = real ? file_fingerprint(arena, real) : NULL;
    if (!contents) {
        error_system(err, "cannot read %s", package);
        return NULL;
    }
    const char *choice = file_fingerprint(arena, path_join(arena, path_data(arena, "guest"), "modules.sh"));
    const char *folder =
        guest_cached(arena, arena_printf(arena, "packages/%s-%s", contents, text_or(choice, "")));
    if (file_exists(folder))
        return folder;
    if (!path_find_program(arena, "dpkg-deb", getenv("PATH"))) {
        error_refuse(err, "only dpkg-deb can unpack %s; install the package dpkg", package);
        return NULL;
    }
    if (!path_cache(arena, err) || !file_make_folder(path_parent(arena, folder), err))
        return NULL;
    if (guest_script_output(arena, (const char *const[]){"package.sh", real, folder, NULL}, err))
        return folder;
    error_refuse(err, "cannot unpack %s (%s); fetch it again, or make room in %s", package, err->message,
                 path_parent(arena, folder));
    return NULL;
}

const char *kernel_image_path(struct arena *arena, const char *path, struct error *err)
{
    if (!kernel_is_package(path))
        return path;
    const char *folder = unpack(arena, path, err);
    if (!folder)
        return NULL;
    if (file_exists(path_join(arena, folder, "vmlinuz")))
        return path_join(arena, folder, "vmlinuz");
    error_refuse(err,
                 "%s holds no kernel image; give the package that does, which has the release in its name, "
                 "such as linux-image-6.1.0-50-amd64",
                 path);
    return NULL;
}

/* Some distributions keep the modules in a package of their own. */
static const char *modules_package(struct arena *arena, const char *package, const char *release)
{
    const char *folder = path_parent(arena, package);
    const char *name = arena_printf(arena, "linux-modules-%s_", release);
    const char *version = text_or(strchr(path_name(package), '_'), "_");
    const char *twin = arena_printf(arena, "%s/%s%s", folder, name, version + 1);
    if (kernel_is_package(twin))
        return twin;
    const struct strings files = file_list(arena, folder);
    EACH (file, files)
        if (text_starts(*file, name) && kernel_is_package(path_join(arena, folder, *file)))
            return path_join(arena, folder, *file);
    return NULL;
}

const char *kernel_package_file(struct arena *arena, const char *package, const char *release,
                                const char *name, struct error *err)
{
    const char *const packages[] = {package, modules_package(arena, package, text_or(release, ""))};
    for (int i = 0; i < COUNT_OF(packages) && packages[i]; i++) {
        const char *folder = unpack(arena, packages[i], err);
        if (!folder)
            return NULL;
        if (file_exists(path_join(arena, folder, name)))
            return path_join(arena, folder, name);
    }
    return "";
}

/* Takes paths apart, and finds programs, the user's folders, and the files that ship with mitibench. */
#include "mitibench/file.h"

#include <libgen.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_parent(struct arena *arena, const char *path)
{
    return dirname(arena_copy(arena, path));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_join(struct arena *arena, const char *folder, const char *name)
{
    return arena_printf(arena, "%s/%s", folder, name);
}

const char *path_real(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    return arena_copy(arena, realpath(path, real));
}

bool path_is_within(const char *path, const char *folder)
{
    const size_t length = strlen(folder);
    return text_starts(path, folder) && (!path[length] || path[length] == '/' || text_ends(folder, "/"));
}

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

const char *path_find_program(struct arena *arena, const char *name, const char *folders)
{
    if (strchr(name, '/'))
        return is_program(name) ? name : NULL;
    const struct strings list = text_split(arena, text_or(folders, "/usr/bin:/bin"), ":");
    EACH (folder, list) {
        const char *path = arena_printf(arena, "%s/%s", text_or(*folder, "."), name);
        if (is_program(path))
            return path;
    }
    return NULL;
}

static const char *user_folder(struct arena *arena, const char *variable, const char *under_home,
                               struct error *err)
{
    const char *base = getenv(variable);
    if (base && base[0] == '/') /* the XDG specification ignores relative paths */
        return arena_printf(arena, "%s/mitibench", base);
    const char *home = getenv("HOME");
    if (text_empty(home)) {
        const struct passwd *user = getpwuid(geteuid());
        home = user ? user->pw_dir : NULL;
    }
    if (!text_empty(home))
        return arena_printf(arena, "%s/%s/mitibench", home, under_home);
    error_fail(err, "this user has no home folder; set HOME or %s", variable);
    return NULL;
}

const char *path_history(struct arena *arena, struct error *err)
{
    const char *chosen = getenv("MITIBENCH_HOME");
    if (text_empty(chosen))
        return user_folder(arena, "XDG_DATA_HOME", ".local/share", err);
    char here[PATH_MAX];
    return chosen[0] != '/' && getcwd(here, sizeof here) ? arena_printf(arena, "%s/%s", here, chosen)
                                                         : chosen;
}

const char *path_config(struct arena *arena, struct error *err)
{
    return user_folder(arena, "XDG_CONFIG_HOME", ".config", err);
}

const char *path_cache(struct arena *arena, struct error *err)
{
    return user_folder(arena, "XDG_CACHE_HOME", ".cache", err);
}

const char *path_self(struct arena *arena)
{
    char path[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    return length > 0 ? arena_copy_bytes(arena, path, (size_t)length) : BINDIR "/mitibench";
}

/* Where a kind of shipped file may be. The first two are relative to this program's folder. */
struct places {
    const char *in_build_tree, *in_moved_installation, *configured;
};

static const char *find_shipped(struct arena *arena, const char *name, struct places places)
{
    const char *own_folder = path_parent(arena, path_self(arena));
    const char *const nearby[] = {places.in_build_tree, places.in_moved_installation};
    for (int i = 0; i < COUNT_OF(nearby); i++) {
        const char *path = arena_printf(arena, "%s/%s%s", own_folder, nearby[i], name);
        if (access(path, F_OK) == 0)
            return path;
    }
    return arena_printf(arena, "%s/%s", places.configured, name);
}

const char *path_helper(struct arena *arena, const char *name)
{
    return find_shipped(arena, name, (struct places){"", "../libexec/mitibench/", PKGLIBEXECDIR});
}

const char *path_data(struct arena *arena, const char *name)
{
    return find_shipped(arena, name, (struct places){"mitibench-data/", "../share/mitibench/", PKGDATADIR});
}

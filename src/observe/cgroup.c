/* Reads and matches the paths of control groups. */
#include "mitibench/cgroup.h"

#include "mitibench/file.h"
#include "mitibench/json.h"
#include "mitibench/proc.h"

#include <string.h>

const char *cgroup_parse(struct arena *arena, const char *text)
{
    static const char unified[] = "0::", systemd[] = ":name=systemd:";
    const char *path = "/";
    char *rest = arena_copy(arena, text);
    for (const char *line = text_next_line(&rest); line; line = text_next_line(&rest)) {
        const char *controllers = line + strspn(line, "0123456789");
        if (text_starts(line, unified) && !text_equal(line + strlen(unified), "/"))
            return line + strlen(unified);
        if (text_starts(controllers, systemd))
            path = controllers + strlen(systemd);
    }
    return path;
}

bool cgroup_contains(const char *group, const char *path)
{
    if (text_equal(group, "/"))
        return true;
    return text_starts(path, group) && (path[strlen(group)] == '/' || !path[strlen(group)]);
}

const char *cgroup_normalize(struct arena *arena, const char *typed)
{
    static const char *const mounts[] = {"/sys/fs/cgroup/unified", "/sys/fs/cgroup/systemd",
                                         "/sys/fs/cgroup"};
    const struct strings parts = text_split(arena, typed, "/");
    const char *path = "";
    EACH (part, parts)
        if (**part)
            path = arena_printf(arena, "%s/%s", path, *part);
    for (int i = 0; i < COUNT_OF(mounts); i++)
        if (cgroup_contains(mounts[i], path))
            return text_or(path + strlen(mounts[i]), "/");
    return text_or(path, "/");
}

static bool is_service_or_scope(const char *name)
{
    return text_ends(name, ".service") || text_ends(name, ".scope");
}

const char *cgroup_unit(struct arena *arena, const char *path)
{
    const struct strings parts = text_split(arena, path, "/");
    const char *unit = NULL;
    EACH (part, parts)
        if (is_service_or_scope(*part))
            unit = *part;
    return unit;
}

const char *cgroup_of_unit(struct arena *arena, const char *path, const char *unit)
{
    const bool has_suffix = is_service_or_scope(unit) || text_ends(unit, ".slice");
    const char *folder = arena_printf(arena, "/%s%s/", unit, has_suffix ? "" : ".service");
    const char *whole = arena_printf(arena, "%s/", path);
    const char *found = strstr(whole, folder);
    return found ? arena_copy_bytes(arena, whole, (size_t)(found - whole) + strlen(folder) - 1) : NULL;
}

struct strings cgroups_occupied(struct arena *arena)
{
    struct strings paths = {0};
    const struct pids pids = proc_list(arena);
    EACH (pid, pids) {
        const char *text = file_value(arena, "/proc/%d/cgroup", *pid);
        if (text)
            strings_add(arena, &paths, cgroup_parse(arena, text));
    }
    strings_drop_repeats(&paths);
    return paths;
}

/* Finds what --pid, --service and --cgroup name. */
#include "mitibench/monitor.h"

#include "mitibench/cgroup.h"
#include "mitibench/file.h"
#include "mitibench/host.h"
#include "mitibench/number.h"
#include "mitibench/proc.h"

#include <limits.h>
#include <string.h>

static void add_once(struct arena *arena, struct top_choices *choices, struct top_choice choice)
{
    EACH (known, *choices)
        if (known->pid == choice.pid && text_equal(known->cgroup, choice.cgroup))
            return;
    *VECTOR_ADD(arena, *choices) = choice;
}

static bool add_pid(struct arena *arena, const char *typed, struct top_choices *choices, struct error *err)
{
    long long pid;
    struct proc_status status;
    if (!number_parse_integer(typed, &pid) || pid < 1 || pid > INT_MAX)
        return error_refuse(err, "--pid takes the number of a process, not '%s'; try --pid \"$(pidof NAME)\"",
                            typed);
    const char *text = file_value(arena, "/proc/%lld/status", pid);
    if (!text || !proc_read_status((pid_t)pid, &status) || (status.is_zombie && status.threads <= 1))
        return error_refuse(
            err,
            "no process %lld is running, or this user may not see it; `mitibench top` lists those that are",
            pid);
    const char *leader = proc_field(arena, text, "Tgid");
    if (!text_equal(leader, phrase_of("%lld", pid).text))
        return error_refuse(err, "%lld is a thread; give its process, --pid %s", pid, text_or(leader, "N"));
    add_once(arena, choices, (struct top_choice){.pid = (int)pid});
    return true;
}

/* `pidof` separates by spaces, `pgrep` by lines, and top(1) takes commas. */
static bool add_pids(struct arena *arena, const char *typed, struct top_choices *choices, struct error *err)
{
    const struct strings words = text_words(arena, text_replace(arena, typed, ",", " "));
    if (!words.count)
        return error_refuse(err, "--pid is empty; give the number of a running process");
    EACH (word, words)
        if (!add_pid(arena, *word, choices, err))
            return false;
    return true;
}

/* Several users may each run a unit of one name. */
static bool add_service(struct arena *arena, const char *unit, const struct strings *occupied,
                        struct top_choices *choices, struct error *err)
{
    const char *stem = arena_copy_bytes(arena, unit, strcspn(unit, "."));
    struct strings alike = {0};
    bool is_found = false;
    EACH (path, *occupied) {
        const char *cgroup = cgroup_of_unit(arena, *path, unit), *other = cgroup_unit(arena, *path);
        if (cgroup) {
            add_once(arena, choices, (struct top_choice){.cgroup = cgroup});
            is_found = true;
        } else if (other && strcasestr(other, stem)) {
            strings_add_once(arena, &alike, other);
        }
    }
    if (is_found)
        return true;
    if (alike.count)
        return error_refuse(err, "no process runs in a unit named '%s'; these have one: %s", unit,
                            strings_join(arena, &alike, ", "));
    return error_refuse(
        err, "no process runs in a unit named '%s'; `mitibench top --by cgroup` lists those that have one",
        unit);
}

static bool add_cgroup(struct arena *arena, const char *typed, const struct strings *occupied,
                       struct top_choices *choices, struct error *err)
{
    if (text_empty(typed))
        return error_refuse(err, "--cgroup is empty; give a path such as /system.slice");
    const char *cgroup = cgroup_normalize(arena, typed);
    EACH (path, *occupied)
        if (cgroup_contains(cgroup, *path)) {
            add_once(arena, choices, (struct top_choice){.cgroup = cgroup});
            return true;
        }
    return error_refuse(
        err, "no process runs in the cgroup %s; `mitibench top --by cgroup` lists those that have one",
        cgroup);
}

bool choices_resolve(struct arena *arena, const struct strings *pids, const struct strings *services,
                     const struct strings *cgroups, struct top_choices *choices, struct error *err)
{
    const struct strings occupied =
        services->count || cgroups->count ? cgroups_occupied(arena) : (struct strings){0};
    *choices = (struct top_choices){0};
    EACH (typed, *pids)
        if (!add_pids(arena, *typed, choices, err))
            return false;
    EACH (typed, *services)
        if (!add_service(arena, *typed, &occupied, choices, err))
            return false;
    EACH (typed, *cgroups)
        if (!add_cgroup(arena, *typed, &occupied, choices, err))
            return false;
    if (choices->count > MAX_CHOICES)
        return error_refuse(
            err, "more than the limit of %d processes and cgroups; choose their parent or their cgroup",
            MAX_CHOICES);
    return true;
}

/* The environment that Phoronix Test Suite gives a test's scripts. */
#include "internal.h"

#include "mitibench/file.h"
#include "mitibench/host.h"

#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

/* Each core counts through the first of its threads that we may use. */
int pts_physical_cores(struct arena *arena)
{
    struct strings cores = {0};
    const long cpus = sysconf(_SC_NPROCESSORS_CONF);
    for (int cpu = 0; cpu < cpus; cpu++) {
        if (!host_cpu_is_usable(cpu))
            continue;
        const char *threads =
            file_value(arena, "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu);
        strings_add_once(arena, &cores, text_or(threads, arena_printf(arena, "%d", cpu)));
    }
    return int_max(cores.count, 1);
}

double pts_memory_mib(void)
{
    return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / MIB;
}

static int count_nodes(struct arena *arena)
{
    const struct strings names = file_list(arena, "/sys/devices/system/node");
    int count = 0;
    EACH (name, names)
        if (text_starts(*name, "node"))
            count++;
    return int_max(count, 1);
}

static const char *release_field(struct arena *arena, const char *key)
{
    const char *fields = text_replace(arena, text_or(file_value(arena, "/etc/os-release"), ""), "=", ":");
    return text_replace(arena, text_or(proc_field(arena, fields, key), ""), "\"", "");
}

struct named_texts pts_variables(struct arena *arena, const struct pts_profile *profile, bool is_pinned)
{
    const int cpus = is_pinned ? 1 : host_usable_cpus(), cores = is_pinned ? 1 : pts_physical_cores(arena);
    struct utsname system = {0};
    uname(&system);
    const struct named_text all[] = {
        {"HOME", arena_printf(arena, "%s/", profile->place.installed)},
        {"DEBUG_REAL_HOME", arena_printf(arena, "%s/", text_or(getenv("HOME"), ""))},
        {"TEST_EXTENDS", profile->parent_installed},
        {"NUM_CPU_CORES", arena_printf(arena, "%d", cpus)},
        {"OMP_NUM_THREADS", arena_printf(arena, "%d", cpus)},
        {"NUM_CPU_JOBS", arena_printf(arena, "%d", 2 * cpus)},
        {"NUM_CPU_PHYSICAL_CORES", arena_printf(arena, "%d", cores)},
        {"CPU_THREADS_PER_CORE", arena_printf(arena, "%d", int_max(cpus / cores, 1))},
        {"NUM_CPU_NODES", arena_printf(arena, "%d", count_nodes(arena))},
        {"SYS_MEMORY", arena_printf(arena, "%.0f", pts_memory_mib())},
        {"OS_TYPE", "Linux"},
        {"OS_ARCH", arena_copy(arena, system.machine)},
        {"OS_VERSION", release_field(arena, "VERSION_ID")},
        {"OPERATING_SYSTEM", release_field(arena, "ID")},
        {"THIS_RUN_TIME", arena_printf(arena, "%lld", (long long)time(NULL))},
        {"CCACHE_DISABLE", "1"},
        {"LANG", "en_US.utf8"},
        {"LC_ALL", ""},
        {"LC_NUMERIC", ""},
    };
    struct named_texts variables = {0};
    for (int i = 0; i < COUNT_OF(all); i++)
        if (all[i].text)
            *VECTOR_ADD(arena, variables) = all[i];
    return variables;
}

/* Gathers a machine's facts and vulnerabilities from /proc and /sys. */
#include "internal.h"

#include "mitibench/file.h"
#include "mitibench/host.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

/* Counts a kernel list such as "0-3,8". */
static const char *count_cpus(struct arena *arena, const char *list)
{
    if (text_empty(list))
        return NULL;
    long count = 0;
    const struct strings ranges = text_split(arena, list, ",");
    EACH (range, ranges) {
        char *end;
        const long first = strtol(*range, &end, 10);
        count += *end == '-' ? strtol(end + 1, NULL, 10) - first + 1 : 1;
    }
    return arena_printf(arena, "%ld", count);
}

static const char *read_smt(struct arena *arena, const char *root)
{
    const char *active = file_value(arena, "%s" CPU_FOLDER "/smt/active", root);
    if (active)
        return text_equal(active, "1") ? "on" : "off";
    const char *siblings = file_value(arena, "%s" CPU_FOLDER "/cpu0/topology/thread_siblings_list", root);
    if (!siblings)
        return NULL;
    return strpbrk(siblings, ",-") ? "on" : "off";
}

static const char *read_memory_mib(struct arena *arena, const char *root)
{
    const char *kib = proc_field(arena, file_value(arena, "%s/proc/meminfo", root), "MemTotal");
    return kib ? arena_printf(arena, "%lld", strtoll(kib, NULL, 10) / KIB) : NULL;
}

/* A folder that is yet to be made will lie on the file system of its nearest ancestor. */
static const char *resolve_folder(struct arena *arena, const char *folder)
{
    char *resolved = realpath(folder, NULL);
    while (!resolved) {
        const char *parent = path_parent(arena, folder);
        if (text_equal(parent, folder))
            return folder;
        folder = parent;
        resolved = realpath(folder, NULL);
    }
    const char *copy = arena_copy(arena, resolved);
    free(resolved);
    return copy;
}

static const char *read_file_system(struct arena *arena, const char *root, const char *folder)
{
    struct arena scratch = {0};
    const char *path = arena_printf(&scratch, "%s/", resolve_folder(&scratch, folder)), *type = NULL;
    size_t longest = 0;
    char *rest = file_value(&scratch, "%s/proc/self/mounts", root);
    for (const char *line = text_next_line(&rest); line; line = text_next_line(&rest)) {
        const struct strings fields = text_words(&scratch, line);
        if (fields.count < 3)
            continue;
        const char *point = text_replace(&scratch, fields.items[1], "\\040", " ");
        const size_t length = text_equal(point, "/") ? 0 : strlen(point);
        /* A later mount on the same point covers an earlier one. */
        if (length >= longest && text_starts(path, point) && path[length] == '/') {
            longest = length;
            type = fields.items[2];
        }
    }
    type = arena_copy(arena, type);
    arena_free(&scratch);
    return type;
}

static void read_kernel(struct arena *arena, const char *root, const char **facts)
{
    struct utsname names;
    if (!*root && uname(&names) == 0) {
        facts[FACT_HOSTNAME] = text_valid(arena, names.nodename, strlen(names.nodename));
        facts[FACT_KERNEL] = arena_copy(arena, names.release);
        facts[FACT_ARCHITECTURE] = arena_copy(arena, names.machine);
    } else {
        facts[FACT_HOSTNAME] = file_value(arena, "%s/proc/sys/kernel/hostname", root);
        facts[FACT_KERNEL] = file_value(arena, "%s/proc/sys/kernel/osrelease", root);
        facts[FACT_ARCHITECTURE] = file_value(arena, "%s/proc/sys/kernel/arch", root);
    }
    facts[FACT_BOOT_LINE] = file_value(arena, "%s/proc/cmdline", root);
    facts[FACT_BOOT_ID] = file_value(arena, "%s/proc/sys/kernel/random/boot_id", root);

    const struct controls inherited = controls_parse_status(file_value(arena, "%s/proc/self/status", root));
    facts[FACT_SSBD] = switch_name(inherited.state[CONTROL_SSBD]);
    facts[FACT_INDIRECT_BRANCH] = switch_name(inherited.state[CONTROL_INDIRECT_BRANCH]);
    facts[FACT_SECCOMP] = switch_name(inherited.state[CONTROL_SECCOMP]);
}

static void read_vulnerabilities(struct arena *arena, const char *root, struct machine *machine)
{
    const char *folder = arena_printf(arena, "%s" CPU_FOLDER "/vulnerabilities", root);
    const struct strings names = file_list(arena, folder);
    EACH (name, names) {
        const char *text = file_value(arena, "%s/%s", folder, *name);
        if (text)
            named_set(arena, &machine->vulnerabilities, *name, text);
    }
}

struct machine host_snapshot(struct arena *arena, const char *root, const char *scratch_folder)
{
    struct machine machine = {0};
    const char **facts = machine.facts;
    read_kernel(arena, root, facts);
    processor_describe(arena, root, &machine);
    read_vulnerabilities(arena, root, &machine);
    processor_confirm_pti(&machine);
    facts[FACT_CPUS] = *root ? count_cpus(arena, file_value(arena, "%s" CPU_FOLDER "/online", root))
                             : arena_printf(arena, "%d", host_usable_cpus());
    facts[FACT_SMT] = read_smt(arena, root);
    facts[FACT_SMT_CONTROL] = file_value(arena, "%s" CPU_FOLDER "/smt/control", root);
    facts[FACT_GOVERNOR] = file_value(arena, "%s" CPU_FOLDER "/cpu%d/cpufreq/scaling_governor", root,
                                      *root ? 0 : host_quiet_cpu());
    facts[FACT_MEMORY_MIB] = read_memory_mib(arena, root);
    facts[FACT_FILE_SYSTEM] = scratch_folder ? read_file_system(arena, root, scratch_folder) : NULL;
    facts[FACT_COMPILER] = COMPILER;
    return machine;
}

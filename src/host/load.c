/* Which CPUs may be used, and what else is using them. */
#include "internal.h"

#include "mitibench/file.h"
#include "mitibench/host.h"
#include "mitibench/number.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { MOST_CPUS = 8192 }; /* the kernel's largest NR_CPUS */

struct affinity {
    cpu_set_t sets[MOST_CPUS / CPU_SETSIZE];
};

static struct affinity read_affinity(void)
{
    struct affinity affinity = {0};
    if (sched_getaffinity(0, sizeof affinity, affinity.sets) != 0)
        CPU_SET_S(0, sizeof affinity, affinity.sets);
    return affinity;
}

int host_usable_cpus(void)
{
    const struct affinity affinity = read_affinity();
    return CPU_COUNT_S(sizeof affinity, affinity.sets);
}

bool host_cpu_is_usable(int cpu)
{
    const struct affinity affinity = read_affinity();
    return cpu >= 0 && CPU_ISSET_S((size_t)cpu, sizeof affinity, affinity.sets);
}

/* The lowest CPU outside CPU 0's core: on hybrid processors the high numbers are the slow cores. */
int host_quiet_cpu(void)
{
    const struct affinity affinity = read_affinity();
    struct arena arena = {0};
    int chosen = 0;
    for (int cpu = 1; cpu < MOST_CPUS; cpu++) {
        if (!CPU_ISSET_S((size_t)cpu, sizeof affinity, affinity.sets))
            continue;
        chosen = cpu;
        const char *siblings = file_value(&arena, CPU_FOLDER "/cpu%d/topology/thread_siblings_list", cpu);
        if (!siblings || *siblings != '0')
            break;
    }
    arena_free(&arena);
    return chosen;
}

double host_busy_seconds(const char *root)
{
    enum { USER = 1, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ };
    struct arena arena = {0};
    char *rest = file_value(&arena, "%s/proc/stat", root);
    const struct strings words = text_words(&arena, text_or(text_next_line(&rest), ""));
    double ticks = words.count > SOFTIRQ && text_equal(words.items[0], "cpu") ? 0 : NAN;
    for (int column = USER; column <= SOFTIRQ && !isnan(ticks); column++)
        if (column != IDLE && column != IOWAIT)
            ticks += strtod(words.items[column], NULL);
    arena_free(&arena);
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

/* The average alone lags a minute behind, and the count of runnable tasks alone flickers. */
static void warn_of_load(struct arena *arena, const char *root, const struct machine *machine,
                         struct strings *warnings)
{
    const struct strings words = text_words(arena, text_or(file_value(arena, "%s/proc/loadavg", root), ""));
    double average, cpus;
    if (words.count < 4 || !number_parse(words.items[0], &average))
        return;
    if (!number_parse(text_or(machine->facts[FACT_CPUS], ""), &cpus))
        cpus = 1;
    if (average < fmax(0.75, cpus / 4))
        return;
    /* Twice, because our own start wakes the terminal and kernel threads for a moment. */
    nanosleep(&(struct timespec){.tv_nsec = 3000000}, NULL);
    const struct strings again = text_words(arena, text_or(file_value(arena, "%s/proc/loadavg", root), ""));
    if (again.count < 4)
        return;
    const int runnable =
        int_min((int)strtol(words.items[3], NULL, 10), (int)strtol(again.items[3], NULL, 10));
    const int others = runnable - 1;
    if (others > 0)
        strings_add(arena, warnings,
                    arena_printf(arena,
                                 "The machine is busy (load %.1f, %d other task%s running), which widens the "
                                 "intervals. Stop other work, or wait for it to end.",
                                 average, others, text_plural(others)));
}

void host_noise_warnings(struct arena *arena, const char *root, const struct machine *machine,
                         struct strings *warnings)
{
    const char *governor = machine->facts[FACT_GOVERNOR];
    warn_of_load(arena, root, machine, warnings);
    if (governor && !text_equal(governor, "performance") && !text_equal(governor, "userspace"))
        strings_add(
            arena, warnings,
            arena_printf(arena,
                         "The %s governor changes the CPU's speed during a run. For steadier figures: "
                         "sudo cpupower frequency-set -g performance",
                         governor));
}

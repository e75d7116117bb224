/* Divides the watching into intervals, and decides whom to follow closely in each. */
#include "monitor_state.h"

#include "mitibench/clock.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_FOLLOWED = 16, MOST_FOLLOWED_CHOSEN = 64 };
static const double PRIMING_SECONDS = 0.15, FIRST_LIVE_SECONDS = 0.5, INTERVAL_SECONDS = 1,
                    WINDOW_SECONDS = 0.008;
/* Where a scan takes more than this share of an interval, the intervals grow. A ring holds the longest. */
static const double MOST_OWN_SHARE = 0.012, LONGEST_INTERVAL_SECONDS = 4;
/* In a live view, what remains of the samples after each interval. A share then follows a change within a few
 * seconds, and a quiet process still gathers enough. */
static const double LIVE_MEMORY = 0.8;

static bool is_live(const struct monitor *monitor)
{
    return isinf(monitor->limit_seconds);
}

static double own_cpu_seconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static bool is_chosen(const struct monitor *monitor, const struct process *process)
{
    for (int i = 0; i < monitor->table.choices.count; i++)
        if (process_is_chosen(process, &monitor->table.choices, i))
            return true;
    return false;
}

static int compare_recent_cpu(const void *first, const void *second)
{
    const double a = (*(struct process *const *)first)->recent.cpu_seconds;
    const double b = (*(struct process *const *)second)->recent.cpu_seconds;
    if (a == b)
        return 0;
    return a > b ? -1 : 1;
}

static bool is_candidate(const struct monitor *monitor, const struct process *process)
{
    if (monitor->table.choices.count)
        return is_chosen(monitor, process);
    return !process->status.is_kernel_thread && process->recent.cpu_seconds > 0;
}

static void choose_followed(struct monitor *monitor)
{
    struct process_table *table = &monitor->table;
    struct processes *followed = &monitor->followed;
    followed->count = 0;
    EACH (item, table->listed) {
        (*item)->is_followed = false;
        if (is_candidate(monitor, *item))
            *VECTOR_ADD(&table->arena, *followed) = *item;
    }
    if (followed->count)
        qsort(followed->items, (size_t)followed->count, sizeof(struct process *), compare_recent_cpu);
    followed->count = int_min(followed->count, table->choices.count ? MOST_FOLLOWED_CHOSEN : MOST_FOLLOWED);
    EACH (item, *followed)
        (*item)->is_followed = true;
    struct process *focus = process_table_find(table, monitor->focus);
    if (focus && !focus->has_ended && !focus->is_followed) {
        focus->is_followed = true;
        *VECTOR_ADD(&table->arena, *followed) = focus;
    }
}

static void read_threads(struct monitor *monitor)
{
    EACH (item, monitor->table.listed) {
        struct process *process = *item;
        const bool has_run = process->recent.cpu_seconds > 0;
        if (process->threads ? has_run : process->is_followed) {
            process_read_threads(process);
            process_identify(&monitor->table, process);
        }
        if (!process->is_followed)
            process_forget_threads(process);
    }
}

/* Keeps that share of a process's evidence, and none of its use. */
static void fade(struct process *process, double share)
{
    sampled_work_add(&process->sampled, &process->sampled, share - 1);
    process->traced =
        (struct call_evidence){process->traced.calls * share, process->traced.cpu_seconds * share};
    process->use = (struct process_use){0};
}

static void add_interval(struct monitor *monitor, double seconds, double interrupts)
{
    EACH (item, monitor->table.listed) {
        struct process_use *use = &(*item)->use;
        const struct process_use *recent = &(*item)->recent;
        use->cpu_seconds += recent->cpu_seconds;
        use->faults += recent->faults;
        use->switches += recent->switches;
        use->switches_cpu_seconds += recent->switches_cpu_seconds;
    }
    monitor->seconds += seconds;
    monitor->interrupts += interrupts;
}

static void forget_figures(struct monitor *monitor, double evidence_kept)
{
    EACH (item, monitor->table.listed)
        fade(*item, evidence_kept);
    EACH (item, monitor->departed)
        fade(*item, 0);
    monitor->seconds = monitor->interrupts = 0;
}

static bool names_a_choice(const struct monitor *monitor, const struct process *process)
{
    const struct top_choices *choices = &monitor->table.choices;
    EACH (choice, *choices)
        if (choice->pid == process->status.pid &&
            process_is_chosen(process, choices, INDEX_OF(choice, *choices)))
            return true;
    return false;
}

static void sweep_ended(struct monitor *monitor)
{
    EACH (item, monitor->table.ended) {
        struct process *process = *item;
        const bool is_watched = !monitor->table.choices.count || is_chosen(monitor, process);
        const bool counts = !is_live(monitor) && is_watched && process->use.cpu_seconds > 0;
        if (counts || names_a_choice(monitor, process))
            *VECTOR_ADD(&monitor->table.arena, monitor->departed) = process;
        else
            process_free(process);
    }
    monitor->table.ended.count = 0;
}

/* A cgroup may get new processes, as when its service restarts. */
static bool has_work_left(const struct monitor *monitor)
{
    EACH (choice, monitor->table.choices)
        if (choice->cgroup)
            return true;
    EACH (item, monitor->followed)
        if (!(*item)->status.is_zombie || (*item)->status.threads > 1)
            return true;
    return !monitor->table.choices.count;
}

static double next_interval_seconds(struct monitor *monitor)
{
    const double used = own_cpu_seconds() - monitor->own_cpu_seconds;
    monitor->own_cpu_seconds += used;
    if (is_live(monitor) && monitor->phase == MONITOR_PRIMING)
        return FIRST_LIVE_SECONDS;
    const double seconds = fmin(fmax(used / MOST_OWN_SHARE, INTERVAL_SECONDS), LONGEST_INTERVAL_SECONDS);
    const double left = monitor->limit_seconds - monitor->seconds;
    return left < seconds + INTERVAL_SECONDS / 2 ? left : seconds;
}

/* The window falls at a random moment, so that it keeps step with no program's rhythm. */
static void start_interval(struct monitor *monitor, double last_seconds)
{
    const double seconds = next_interval_seconds(monitor);
    const double chance = fmod(clock_now() * 1e6, 1000) / 1000;
    monitor->phase = MONITOR_WATCHING;
    monitor->interval_end = monitor->interval_start + seconds;
    monitor->window_at = monitor->tracer.tracepoint < 0
                             ? INFINITY
                             : monitor->interval_start + seconds * (0.05 + 0.75 * chance);
    process_sampler_start(&monitor->sampler, &monitor->followed, seconds, last_seconds);
}

static void end_interval(struct monitor *monitor)
{
    process_sampler_stop(&monitor->sampler);
    const double now = clock_now(), seconds = now - monitor->interval_start;
    const double interrupts = proc_interrupts() - monitor->interrupts_so_far;
    monitor->interval_start = now;
    monitor->interrupts_so_far += interrupts;
    process_table_scan(&monitor->table);
    choose_followed(monitor);
    read_threads(monitor);
    if (is_live(monitor))
        forget_figures(monitor, LIVE_MEMORY);
    process_sampler_collect(&monitor->sampler, &monitor->table, seconds);
    if (monitor->phase == MONITOR_PRIMING)
        forget_figures(monitor, 0);
    else
        add_interval(monitor, seconds, interrupts);
    sweep_ended(monitor);
    const bool is_time_up = monitor->seconds >= monitor->limit_seconds;
    if (is_time_up || (monitor->seconds > 0 && !has_work_left(monitor)))
        monitor->phase = MONITOR_DONE;
    else
        start_interval(monitor, seconds);
}

struct monitor *monitor_open(const struct machine *machine, struct top_choices choices, double seconds)
{
    struct monitor *monitor = memory_resize(NULL, sizeof *monitor);
    *monitor = (struct monitor){.table = {.machine = machine, .choices = choices},
                                .tracer = call_tracer_new(),
                                .limit_seconds = seconds,
                                .window_at = INFINITY};
    /* A thread's sampler takes a descriptor for each CPU. */
    getrlimit(RLIMIT_NOFILE, &monitor->open_files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){monitor->open_files.rlim_max, monitor->open_files.rlim_max});
    process_sampler_open(&monitor->sampler);
    process_table_scan(&monitor->table);
    choose_followed(monitor);
    read_threads(monitor);
    monitor->own_cpu_seconds = own_cpu_seconds();
    monitor->interval_start = clock_now();
    monitor->interval_end = monitor->interval_start + PRIMING_SECONDS;
    return monitor;
}

void monitor_close(struct monitor *monitor)
{
    if (!monitor)
        return;
    process_sampler_close(&monitor->sampler);
    setrlimit(RLIMIT_NOFILE, &monitor->open_files);
    EACH (item, monitor->departed)
        process_free(*item);
    process_table_close(&monitor->table);
    free(monitor);
}

double monitor_due(const struct monitor *monitor)
{
    if (monitor->phase == MONITOR_DONE)
        return INFINITY;
    return fmin(monitor->interval_end, fmin(monitor->window_at, monitor->sampler.pause_at));
}

bool monitor_step(struct monitor *monitor)
{
    const double now = clock_now();
    if (now >= monitor->interval_end && monitor->phase != MONITOR_DONE) {
        end_interval(monitor);
        return monitor->seconds > 0;
    }
    if (now >= monitor->sampler.pause_at)
        process_sampler_pause(&monitor->sampler);
    if (now >= monitor->window_at && monitor->phase != MONITOR_DONE) {
        call_tracer_take_window(&monitor->tracer, &monitor->followed, WINDOW_SECONDS);
        monitor->window_at = INFINITY;
    }
    return false;
}

void monitor_finish(struct monitor *monitor)
{
    if (monitor->phase == MONITOR_WATCHING) {
        monitor->limit_seconds = 0;
        end_interval(monitor);
    }
    monitor->phase = MONITOR_DONE;
}

void monitor_focus(struct monitor *monitor, int pid)
{
    monitor->focus = pid;
}

double monitor_seconds(const struct monitor *monitor)
{
    return monitor->seconds;
}

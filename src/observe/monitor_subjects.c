/* Adds up a monitor's processes as subjects, and says why a figure is missing. */
#include "monitor_state.h"

#include "mitibench/cgroup.h"
#include "mitibench/file.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A figure stands for a subject when it was counted for this much of the subject's CPU time. */
static const double LEAST_COVERAGE = 0.8;
static const double LEAST_TRACED_SECONDS = 0.001;

#define NOT_AMONG_BUSIEST                                                                                    \
    "only the busiest processes are followed, and it has not been one for long; choose it with --pid, or "   \
    "select its row and wait"

/* A subject's processes, added up. Each piece of evidence is scaled to the CPU time of its process. */
struct sum {
    struct process_use use;
    struct sampled_work sampled;
    double sampled_seconds; /* as it was, before scaling */
    struct call_evidence traced;
    double traced_seconds; /* likewise */
    double followed_seconds;
    bool is_trace_refused; /* for some process that ran */
    const struct process *busiest, *busiest_unsampled;
};

static const struct process *busier(const struct process *known, const struct process *other)
{
    return known && known->use.cpu_seconds >= other->use.cpu_seconds ? known : other;
}

static void add_process(struct sum *sum, const struct process *process)
{
    const double seconds = process->use.cpu_seconds;
    sum->use.cpu_seconds += seconds;
    sum->use.faults += process->use.faults;
    sum->use.switches += process->use.switches;
    sum->use.switches_cpu_seconds += process->use.switches_cpu_seconds;
    sum->busiest = busier(sum->busiest, process);
    if (!(seconds > 0))
        return;
    if (process->trace_error == EACCES || process->trace_error == EPERM)
        sum->is_trace_refused = true;
    if (process->is_followed)
        sum->followed_seconds += seconds;
    if (process->sampled.cpu_seconds > 0) {
        sampled_work_add(&sum->sampled, &process->sampled, seconds / process->sampled.cpu_seconds);
        sum->sampled_seconds += process->sampled.cpu_seconds;
    } else {
        sum->busiest_unsampled = busier(sum->busiest_unsampled, process);
    }
    if (process->traced.cpu_seconds > 0) {
        sum->traced.calls += process->traced.calls * seconds / process->traced.cpu_seconds;
        sum->traced.cpu_seconds += seconds;
        sum->traced_seconds += process->traced.cpu_seconds;
    }
}

static bool covers(const struct sum *sum, double seconds)
{
    return seconds >= sum->use.cpu_seconds * LEAST_COVERAGE;
}

static const char *why_no_calls(const struct monitor *monitor, const struct sum *sum)
{
    if (!(sum->use.cpu_seconds > 0) ||
        (covers(sum, sum->traced.cpu_seconds) && sum->traced_seconds >= LEAST_TRACED_SECONDS))
        return NULL;
    if (monitor->tracer.tracepoint < 0)
        return "counting system calls needs root, and a kernel with tracepoints; run it with sudo";
    if (sum->is_trace_refused)
        return "this user may not trace it; run it with sudo";
    if (!covers(sum, sum->followed_seconds))
        return NOT_AMONG_BUSIEST;
    return "it hardly ran in the short windows in which calls are counted; watch it for longer, with --for";
}

static const char *why_no_switches(const struct sum *sum)
{
    if (covers(sum, sum->use.switches_cpu_seconds))
        return NULL;
    if (!covers(sum, sum->followed_seconds) || !(sum->use.switches_cpu_seconds > 0))
        return NOT_AMONG_BUSIEST;
    return "much of its CPU time was in threads or processes that came and went between two readings; "
           "`mitibench explain -- COMMAND` counts those too";
}

static struct kernel_share share_of(const struct monitor *monitor, const struct sum *sum, double calls)
{
    if (monitor->sampler.basis != SHARE_SAMPLED)
        return (struct kernel_share){NAN, monitor->sampler.basis};
    if (!(sum->use.cpu_seconds > 0))
        return (struct kernel_share){NAN, SHARE_TOO_SHORT};
    if (!covers(sum, sum->sampled.cpu_seconds))
        return (struct kernel_share){NAN, sum->busiest_unsampled ? sum->busiest_unsampled->why_unsampled
                                                                 : SHARE_NOT_SAMPLED};
    struct sampled_work work = {.period_ns = monitor->sampler.period_ns};
    sampled_work_add(&work, &sum->sampled, sum->sampled_seconds / sum->sampled.cpu_seconds);
    work.calls = calls * work.cpu_seconds / sum->use.cpu_seconds;
    work.undisturbed_cpu_seconds = monitor->sampler.is_by_cpu ? work.cpu_seconds : NAN;
    return kernel_share_of(&work, kernel_prices());
}

static const char *why_no_share(const struct monitor *monitor, enum share_basis basis)
{
    if (basis == SHARE_NOT_SAMPLED)
        return NOT_AMONG_BUSIEST;
    if (basis == SHARE_TOO_SHORT)
        return "it used too little CPU time to sample; watch it for longer, with --for";
    if (basis == SHARE_REFUSED && monitor->sampler.basis == SHARE_SAMPLED)
        return "it is another user's process, or a protected one; run it with sudo";
    if (basis == SHARE_OVER_LIMIT && monitor->sampler.basis == SHARE_SAMPLED)
        return "it has too many threads, or starts too many tasks, to sample each; run it with sudo, which "
               "samples by CPU";
    return share_reason(basis);
}

static void fill_activity(const struct monitor *monitor, const struct sum *sum, struct subject *subject)
{
    const double seconds = sum->use.cpu_seconds;
    const char *no_calls = why_no_calls(monitor, sum), *no_switches = why_no_switches(sum);
    const double calls = seconds > 0 ? sum->traced.calls * seconds / sum->traced.cpu_seconds : 0;
    const double switches = sum->use.switches * fmax(seconds / sum->use.switches_cpu_seconds, 1);
    const struct kernel_share share = share_of(monitor, sum, no_calls ? NAN : calls);
    subject->activity =
        (struct activity){.counts = {[ACTIVITY_CALLS] = no_calls ? NAN : round(calls),
                                     [ACTIVITY_SWITCHES] = no_switches ? NAN : round(switches),
                                     [ACTIVITY_PROCESS_SWITCHES] = NAN,
                                     [ACTIVITY_FAULTS] = sum->use.faults},
                          .interrupts = monitor->interrupts,
                          .seconds = monitor->seconds,
                          .cpu_seconds = seconds,
                          .kernel_share = share.share,
                          .share_basis = share.basis,
                          .call_ns = kernel_prices()->call_ns,
                          .switch_ns = kernel_prices()->switch_ns,
                          .under = {.ssbd = subject->speculation.ssbd > CAUSE_OFF,
                                    .indirect_branch = subject->speculation.indirect_branch > CAUSE_OFF,
                                    .seccomp = subject->speculation.has_seccomp},
                          .toggled_share = NAN};
    subject->why_unknown[GAP_KERNEL_SHARE] = why_no_share(monitor, share.basis);
    subject->why_unknown[GAP_CALLS] = no_calls;
    subject->why_unknown[GAP_SWITCHES] = no_switches;
}

static void add_speculation(struct speculation *all, const struct speculation *one)
{
    if (one->ssbd > all->ssbd)
        all->ssbd = one->ssbd;
    if (one->indirect_branch > all->indirect_branch)
        all->indirect_branch = one->indirect_branch;
    all->has_seccomp = all->has_seccomp || one->has_seccomp;
}

static bool is_alive(const struct process *process)
{
    return !process->has_ended && (!process->status.is_zombie || process->status.threads > 1);
}

static struct subject subject_of(struct arena *arena, const struct monitor *monitor, struct processes members,
                                 struct top_choice choice)
{
    struct subject subject = {
        .pid = choice.pid, .cgroup = arena_copy(arena, choice.cgroup), .name = "", .command = ""};
    struct sum sum = {0};
    const struct process *named = NULL;
    EACH (item, members) {
        const struct process *process = *item;
        add_process(&sum, process);
        add_speculation(&subject.speculation, &process->speculation);
        if (process->status.pid == choice.pid && (!named || process->has_ended))
            named = process;
        if (is_alive(process)) {
            subject.processes++;
            subject.threads += process->status.threads;
        }
    }
    if (!named)
        named = sum.busiest;
    if (named) {
        subject.name = arena_copy(arena, named->status.name);
        subject.command = arena_copy(arena, named->command);
        subject.user = arena_copy(arena, named->user);
    }
    if (choice.cgroup)
        subject.name = text_or(path_name(subject.cgroup), "/");
    if (choice.cgroup || named)
        subject.unit = cgroup_unit(arena, choice.cgroup ? choice.cgroup : named->cgroup);
    fill_activity(monitor, &sum, &subject);
    return subject;
}

/* `choice` is an index, or -1 for all that is watched. */
static bool is_member(const struct monitor *monitor, const struct process *process, int choice)
{
    const struct top_choices *choices = &monitor->table.choices;
    for (int i = 0; i < choices->count; i++)
        if ((choice < 0 || i == choice) && process_is_chosen(process, choices, i))
            return true;
    return !choices->count && !process->status.is_kernel_thread;
}

static struct processes members_of(struct arena *arena, const struct monitor *monitor, int choice)
{
    struct processes members = {0};
    const struct processes *lists[] = {&monitor->table.listed, &monitor->departed};
    for (int i = 0; i < COUNT_OF(lists); i++)
        EACH (item, *lists[i])
            if (is_member(monitor, *item, choice))
                *VECTOR_ADD(arena, members) = *item;
    return members;
}

static int compare_cgroups(const void *a, const void *b)
{
    return strcmp((*(struct process *const *)a)->cgroup, (*(struct process *const *)b)->cgroup);
}

static int compare_cpu(const void *first, const void *second)
{
    const struct subject *a = first, *b = second;
    if (a->activity.cpu_seconds != b->activity.cpu_seconds)
        return a->activity.cpu_seconds > b->activity.cpu_seconds ? -1 : 1;
    return a->pid ? a->pid - b->pid : strcmp(a->cgroup, b->cgroup);
}

static struct subjects group(struct arena *arena, const struct monitor *monitor, enum grouping grouping)
{
    struct subjects subjects = {0};
    const struct processes all = members_of(arena, monitor, -1);
    const bool by_cgroup = grouping == GROUP_BY_CGROUP;
    if (!all.count)
        return subjects;
    if (by_cgroup)
        qsort(all.items, (size_t)all.count, sizeof(struct process *), compare_cgroups);
    for (int start = 0, end = 1; start < all.count; start = end++) {
        const struct process *first = all.items[start];
        while (by_cgroup && end < all.count && text_equal(all.items[end]->cgroup, first->cgroup))
            end++;
        const struct top_choice choice = by_cgroup ? (struct top_choice){.cgroup = first->cgroup}
                                                   : (struct top_choice){.pid = first->status.pid};
        *VECTOR_ADD(arena, subjects) =
            subject_of(arena, monitor, (struct processes){all.items + start, end - start, 0}, choice);
    }
    if (subjects.count)
        qsort(subjects.items, (size_t)subjects.count, sizeof *subjects.items, compare_cpu);
    return subjects;
}

struct subjects monitor_subjects(struct arena *arena, const struct monitor *monitor, enum grouping grouping)
{
    struct subjects subjects = {0};
    if (!(monitor->seconds > 0))
        return subjects;
    if (grouping != GROUP_BY_CHOICE)
        return group(arena, monitor, grouping);
    EACH (choice, monitor->table.choices)
        *VECTOR_ADD(arena, subjects) = subject_of(
            arena, monitor, members_of(arena, monitor, INDEX_OF(choice, monitor->table.choices)), *choice);
    return subjects;
}

/* Opens the samplers of an interval, and finds the process behind each sample. */
#include "process_sampler.h"

#include "mitibench/clock.h"
#include "mitibench/file.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    SHORTEST_PERIOD_NS = 997000,
    CPUS_AT_FULL_RATE = 32, /* more share that many samples, which are all read here */
    RING_BYTES = 256 * KIB,
    MAX_THREAD_EVENTS = 4096,
    MAX_GENERATIONS = 64,
};
/* A thread's sampler stops and starts a timer at each switch. It is open only for so much of an interval that
 * this takes the first share of the process's CPU time, but for at least the second. */
static const double MOST_SLOWDOWN = 0.01, LEAST_DUTY = 0.05;
static const double LEAST_PERIOD_SHARE = 0.125; /* of the usual period */

/* Samples take at most this share of a CPU. In a nested guest, where each takes 20 microseconds, it sets the
 * period. */
static const double MOST_SAMPLING_SHARE = 0.008;
/* One timer can keep step with a program's own rhythm, and then sees the same part of it again and again. So
 * a CPU has several, with these shares of the rate, and a thread's has another period in each interval. */
static const double RATE_SHARES[] = {0.1931, 0.2293, 0.2677, 0.3099};
static const double PERIOD_SPREAD = 0.2;
/* A new task's sampler starts a period afresh, and misses half of one at its end. A process is not sampled by
 * thread when its new tasks could hide this share of its time. */
static const double MOST_MISSED_SHARE = 0.04;

struct cpu_ring {
    int cpu;
    struct perf_ring ring;
};

struct thread_event {
    struct process *process;
    int fd; /* -1 once it is closed */
    bool pauses;
};

struct birth {
    pid_t child, parent;
};

struct births {
    struct birth *items;
    int count, capacity;
};

/* It also records forks, which give a parent to a process that no scan saw. */
static struct perf_event_attr attributes_of(const struct process_sampler *sampler, double period_ns)
{
    struct perf_event_attr attributes = sampler_attributes((uint64_t)period_ns);
    attributes.task = 1;
    attributes.inherit = !sampler->is_by_cpu;
    return attributes;
}

static void close_rings(struct process_sampler *sampler)
{
    EACH (timer, sampler->timers)
        close(*timer);
    EACH (item, sampler->rings)
        perf_ring_close(&item->ring);
    sampler->rings.count = sampler->timers.count = 0;
}

/* Keeps errno on failure. */
static bool open_timers(struct process_sampler *sampler, int cpu, int ring_fd)
{
    for (int i = 0; i < COUNT_OF(RATE_SHARES); i++) {
        struct perf_event_attr attributes =
            attributes_of(sampler, (double)sampler->period_ns / RATE_SHARES[i]);
        attributes.task = i == 0;
        const int fd = perf_open(attributes, -1, cpu);
        if (fd < 0)
            return false;
        *VECTOR_ADD(&sampler->arena, sampler->timers) = fd;
        if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring_fd) != 0)
            return false;
    }
    return true;
}

/* All the samplers of a CPU write to the ring of one idle event, which is on that CPU or on this process. */
static enum share_basis open_rings(struct process_sampler *sampler)
{
    const struct perf_event_attr idle = {
        .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY, .exclude_kernel = 1};
    for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++) {
        struct perf_ring ring;
        bool is_open = perf_ring_open(&ring, perf_open(idle, sampler->is_by_cpu ? -1 : 0, cpu), RING_BYTES);
        if (is_open)
            *VECTOR_ADD(&sampler->arena, sampler->rings) = (struct cpu_ring){cpu, ring};
        if (is_open && sampler->is_by_cpu)
            is_open = open_timers(sampler, cpu, ring.fd);
        if (!is_open && errno != ENODEV) { /* which is a CPU that is offline */
            const enum share_basis basis = share_basis_of_errno(errno);
            close_rings(sampler);
            return basis;
        }
    }
    return sampler->rings.count ? SHARE_SAMPLED : SHARE_UNSUPPORTED;
}

void process_sampler_open(struct process_sampler *sampler)
{
    const struct kernel_prices *prices = kernel_prices();
    *sampler = (struct process_sampler){.basis = prices->basis, .is_by_cpu = true, .pause_at = INFINITY};
    if (!share_is_known(prices->basis))
        return;
    const double crowding = fmax((double)sysconf(_SC_NPROCESSORS_ONLN) / CPUS_AT_FULL_RATE, 1);
    const double least_ns = fmax((double)prices->least_period_ns, prices->sample_ns / MOST_SAMPLING_SHARE);
    sampler->period_ns = (uint64_t)fmax(SHORTEST_PERIOD_NS * crowding, least_ns);
    sampler->basis = open_rings(sampler);
    if (sampler->basis == SHARE_SAMPLED)
        return;
    sampler->is_by_cpu = false;
    sampler->period_ns = (uint64_t)fmax(SHORTEST_PERIOD_NS, least_ns);
    sampler->basis = open_rings(sampler);
}

/* An event counts its thread's time on its CPU. What that ran after the last whole period had no chance of a
 * sample, which adds up where there are many threads and CPUs. */
static void close_event(struct thread_event *event)
{
    if (event->fd < 0)
        return;
    event->process->unsampled_seconds +=
        fmax(fmod(perf_read_count(event->fd), event->process->period_ns), 0) / 1e9;
    close(event->fd);
    event->fd = -1;
}

static void close_events_from(struct process_sampler *sampler, int first)
{
    for (int i = first; i < sampler->events.count; i++)
        close_event(&sampler->events.items[i]);
    sampler->events.count = first;
}

void process_sampler_close(struct process_sampler *sampler)
{
    close_events_from(sampler, 0);
    close_rings(sampler);
    arena_free(&sampler->arena);
}

/* All of its threads or none, since the time of one that was left out would pass for the kernel's. */
static enum share_basis open_events(struct process_sampler *sampler, struct process *process, bool pauses)
{
    const int first = sampler->events.count;
    if (first + process->thread_count * sampler->rings.count > MAX_THREAD_EVENTS)
        return SHARE_OVER_LIMIT;
    for (int i = 0; i < process->thread_count; i++)
        EACH (item, sampler->rings) {
            const int fd =
                perf_open(attributes_of(sampler, process->period_ns), process->threads[i].id, item->cpu);
            if (fd < 0 && errno == ESRCH)
                break;
            if (fd >= 0)
                *VECTOR_ADD(&sampler->arena, sampler->events) = (struct thread_event){process, fd, pauses};
            if (fd < 0 || ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, item->ring.fd) != 0) {
                const enum share_basis basis = share_basis_of_errno(errno);
                close_events_from(sampler, first);
                return basis;
            }
        }
    return SHARE_SAMPLED;
}

/* What sampling throughout would take of a process's time; one that mostly sleeps has time to spare. */
static double slowdown_of(const struct process *process, double seconds)
{
    return process->recent.switches * fmax(kernel_prices()->sampler_switch_ns, 0) / 1e9 /
           fmax(process->recent.cpu_seconds, seconds);
}

void process_sampler_start(struct process_sampler *sampler, const struct processes *followed, double seconds,
                           double last_seconds)
{
    if (sampler->is_by_cpu || sampler->basis != SHARE_SAMPLED)
        return;
    const double start = clock_now();
    double worst = MOST_SLOWDOWN;
    EACH (item, *followed)
        worst = fmax(worst, slowdown_of(*item, last_seconds));
    const double duty = fmax(MOST_SLOWDOWN / worst, LEAST_DUTY);
    const double period_ns = (double)sampler->period_ns * (1 + PERIOD_SPREAD * fmod(start * 1e3, 1));
    /* One that is sampled for less time is sampled faster, to give about as many samples. */
    const double short_period_ns =
        fmax(period_ns * fmax(duty, LEAST_PERIOD_SHARE), (double)kernel_prices()->least_period_ns);
    EACH (item, *followed) {
        const bool pauses = slowdown_of(*item, last_seconds) > MOST_SLOWDOWN;
        (*item)->period_ns = round(pauses ? short_period_ns : period_ns);
        (*item)->sampling = open_events(sampler, *item, pauses);
        (*item)->sampled_from = process_clock_seconds(*item);
    }
    sampler->opened = (start + clock_now()) / 2;
    if (duty < 1)
        sampler->pause_at = clock_now() + seconds * duty;
}

void process_sampler_pause(struct process_sampler *sampler)
{
    EACH (event, sampler->events) {
        struct process *process = event->process;
        if (!event->pauses)
            continue;
        if (isnan(process->sampled_seconds))
            process->sampled_seconds = fmax(process_clock_seconds(process) - process->sampled_from, 0);
        close_event(event);
    }
    sampler->pause_at = INFINITY;
}

void process_sampler_stop(struct process_sampler *sampler)
{
    const double start = clock_now();
    close_events_from(sampler, 0);
    sampler->closed = (start + clock_now()) / 2;
    sampler->pause_at = INFINITY;
}

static int compare_births(const void *a, const void *b)
{
    return ((const struct birth *)a)->child - ((const struct birth *)b)->child;
}

static struct births read_births(struct arena *arena, const struct process_sampler *sampler)
{
    struct births births = {0};
    struct perf_record record;
    EACH (item, sampler->rings)
        for (uint64_t at = perf_ring_start(&item->ring); perf_ring_next(&item->ring, &at, &record);)
            if (record.header.type == PERF_RECORD_FORK && record.ids[0] != record.ids[1])
                *VECTOR_ADD(arena, births) = (struct birth){record.ids[0], record.ids[1]};
    if (births.count)
        qsort(births.items, (size_t)births.count, sizeof *births.items, compare_births);
    return births;
}

static const struct birth *find_birth(const struct births *births, pid_t child)
{
    return births->count ? bsearch(&(struct birth){.child = child}, births->items, (size_t)births->count,
                                   sizeof *births->items, compare_births)
                         : NULL;
}

/* The samples of an ended process go where its last CPU time does, to a living ancestor. May return NULL. */
static struct process *owner_of(const struct process_table *table, const struct births *births, pid_t pid)
{
    for (int generation = 0; pid && generation < MAX_GENERATIONS; generation++) {
        struct process *process = process_table_find(table, pid);
        if (process && !process->has_ended)
            return process;
        const struct birth *birth = find_birth(births, pid);
        if (!process && !birth)
            break;
        pid = process ? process->status.parent : birth->parent;
    }
    return NULL;
}

/* Returns false when samples were lost. */
static bool drain(struct perf_ring *ring, const struct process_table *table, const struct births *births)
{
    const uint64_t start = perf_ring_start(ring);
    uint64_t at = start;
    struct perf_record record;
    struct process *owner = NULL;
    pid_t pid = 0;
    bool is_throttled = false;
    while (perf_ring_next(ring, &at, &record)) {
        is_throttled = is_throttled || record.header.type == PERF_RECORD_THROTTLE;
        struct process *parent =
            record.header.type == PERF_RECORD_FORK ? owner_of(table, births, record.ids[1]) : NULL;
        if (parent)
            parent->new_tasks++;
        if (record.header.type != PERF_RECORD_SAMPLE)
            continue;
        if (record.ids[0] != pid) {
            pid = record.ids[0];
            owner = owner_of(table, births, pid);
        }
        if (owner)
            sample_tally_add(owner->status.pid == pid ? &owner->tally : &owner->children_tally, &record);
    }
    perf_ring_release(ring, at);
    return !is_throttled && at - start + 2 * (uint64_t)SAMPLE_BYTES < ring->bytes;
}

static bool is_sampled_throughout(const struct process *process)
{
    return process->sampling == SHARE_SAMPLED && isnan(process->sampled_seconds);
}

/* A child inherits its parent's events. One that ended without any leaves its parent time without samples. */
static void pass_on_sampling(const struct process_table *table, const struct births *births)
{
    EACH (item, table->listed) {
        const struct birth *birth = (*item)->is_new ? find_birth(births, (*item)->status.pid) : NULL;
        for (int generation = 0; birth && generation < MAX_GENERATIONS; generation++) {
            const struct process *ancestor = process_table_find(table, birth->parent);
            if (ancestor && is_sampled_throughout(ancestor)) {
                (*item)->sampling = SHARE_SAMPLED;
                (*item)->period_ns = ancestor->period_ns;
            }
            birth = find_birth(births, birth->parent);
        }
    }
    EACH (item, table->ended) {
        struct process *parent = process_table_find(table, (*item)->status.parent);
        if (parent && parent->reaped_seconds > 0 && parent->sampling == SHARE_SAMPLED &&
            !is_sampled_throughout(*item))
            parent->sampling = SHARE_NOT_SAMPLED;
    }
}

void sampled_work_add(struct sampled_work *sum, const struct sampled_work *work, double weight)
{
    sum->tally.samples += work->tally.samples * weight;
    sum->tally.held_back += work->tally.held_back * weight;
    sum->tally.compat += work->tally.compat * weight;
    sum->cpu_seconds += work->cpu_seconds * weight;
    sum->switches += work->switches * weight;
    sum->faults += work->faults * weight;
}

/* `duty` is the part of the interval in which the events were open. */
static void add_evidence(const struct process_sampler *sampler, struct process *process, double duty)
{
    const struct process_use *recent = &process->recent;
    const double open_seconds =
        isnan(process->sampled_seconds) ? recent->cpu_seconds * duty : process->sampled_seconds;
    /* Evidence counts by its samples, so it is put as the CPU time that would give them at the usual period.
     */
    const double weight = sampler->is_by_cpu ? 1 : (double)sampler->period_ns / process->period_ns;
    const double seconds = fmax(open_seconds - process->unsampled_seconds, 0) * weight;
    const double part = seconds / recent->cpu_seconds;
    sampled_work_add(&process->sampled,
                     &(struct sampled_work){.tally = process->tally,
                                            .cpu_seconds = seconds,
                                            .switches = recent->switches * part,
                                            .faults = recent->faults * part},
                     1);
    if (process->reaped_seconds > 0)
        sampled_work_add(&process->sampled, &(struct sampled_work){.tally = process->children_tally}, 1);
}

static enum share_basis basis_of(const struct process_sampler *sampler, const struct process *process,
                                 bool is_whole)
{
    if (sampler->basis != SHARE_SAMPLED)
        return sampler->basis;
    if (!sampler->is_by_cpu && process->sampling != SHARE_SAMPLED)
        return process->sampling;
    if (!isnan(process->sampled_seconds) && process->reaped_seconds > 0) /* its clock leaves them out */
        return SHARE_NOT_SAMPLED;
    const double missed_seconds = process->new_tasks * process->period_ns / 2e9;
    if (!sampler->is_by_cpu && missed_seconds > MOST_MISSED_SHARE * process->recent.cpu_seconds)
        return SHARE_OVER_LIMIT;
    return is_whole ? SHARE_SAMPLED : SHARE_SAMPLES_LOST;
}

void process_sampler_collect(struct process_sampler *sampler, struct process_table *table, double seconds)
{
    struct arena scratch = {0};
    const struct births births = read_births(&scratch, sampler);
    bool is_whole = true;
    EACH (item, sampler->rings)
        if (!drain(&item->ring, table, &births))
            is_whole = false;
    if (!sampler->is_by_cpu)
        pass_on_sampling(table, &births);
    const double duty = sampler->is_by_cpu ? 1 : fmin((sampler->closed - sampler->opened) / seconds, 1);
    EACH (item, table->listed) {
        struct process *process = *item;
        const enum share_basis basis = basis_of(sampler, process, is_whole);
        if (process->recent.cpu_seconds > 0 && basis == SHARE_SAMPLED)
            add_evidence(sampler, process, duty);
        if (process->recent.cpu_seconds > 0)
            process->why_unsampled = basis == SHARE_SAMPLED ? SHARE_TOO_SHORT : basis;
        process->tally = process->children_tally = (struct sample_tally){0};
        process->sampling = SHARE_NOT_SAMPLED;
        process->sampled_seconds = NAN;
        process->unsampled_seconds = 0;
        process->new_tasks = 0;
    }
    arena_free(&scratch);
}

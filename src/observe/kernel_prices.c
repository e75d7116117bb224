/* Measures what entering the kernel takes on this machine, and checks the sampler on loops whose share is
 * known. */
#include "mitibench/file.h"
#include "mitibench/kernel_share.h"
#include "mitibench/statistics.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    BATCH = 128, /* events between two readings of the clock, which is a system call itself */
    TIMINGS = 5,
    SHORTEST_PERIOD_NS = 101000, /* no round number, so that it keeps step with no timer of the workload */
    SWITCHES_IN_A_PERIOD = 20,   /* at least; this lengthens the period under an emulator */
    LONGEST_PERIOD_NS = 2003000, /* so that one disturbed timing cannot make the probes take long */
    CALL_PERIODS = 400,
    FAULT_PERIODS = 150,
    PROBE_RING_BYTES = 64 * KIB,
};

/* Each loop causes BATCH events. */
struct probe {
    char *pages; /* BATCH of them */
    size_t page_bytes;
    int to_partner, from_partner;
};
typedef void probe_loop(const struct probe *probe);

static void make_calls(const struct probe *probe)
{
    (void)probe;
    for (int i = 0; i < BATCH; i++)
        syscall(SYS_getppid);
}

/* A read maps the shared page of zeros, which is the least that a fault can do. */
static void make_faults(const struct probe *probe)
{
    for (size_t i = 0; i < BATCH; i++)
        (void)*(volatile const char *)(probe->pages + i * probe->page_bytes);
    madvise(probe->pages, BATCH * probe->page_bytes, MADV_DONTNEED);
}

/* A round trip is two switches, and this side's clock is charged with one. */
static void make_switches(const struct probe *probe)
{
    char byte = 0;
    for (int i = 0; i < BATCH; i++)
        if (write(probe->to_partner, &byte, 1) != 1 || read(probe->from_partner, &byte, 1) != 1)
            _exit(1);
}

static void stay_in_user_mode(const struct probe *probe)
{
    (void)probe;
    for (volatile int i = 0; i < BATCH * 1000; i++)
        continue;
}

static double cpu_ns(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec * 1e9 + (double)used.tv_nsec;
}

static double time_event(probe_loop *loop, const struct probe *probe)
{
    double times[TIMINGS];
    for (int i = 0; i < TIMINGS; i++) {
        const double start = cpu_ns();
        loop(probe);
        times[i] = (cpu_ns() - start) / BATCH;
    }
    return statistics_median((struct values){.items = times, .count = TIMINGS});
}

struct sampled_loop {
    double in_user_mode, held_back; /* shares of its CPU time */
    double event_ns;
};

static struct sampled_loop sample_loop(probe_loop *loop, const struct probe *probe, struct perf_ring *ring,
                                       double period_ns, int periods)
{
    struct sample_tally tally = {0};
    perf_ring_clear(ring);
    const double start = cpu_ns();
    double used_ns = 0, events = 0;
    while (used_ns < periods * period_ns) {
        loop(probe);
        events += BATCH;
        used_ns = cpu_ns() - start;
    }
    sample_tally_drain(&tally, ring);
    const double due = used_ns / period_ns;
    return (struct sampled_loop){tally.samples / due, tally.held_back / due, used_ns / events};
}

/* Without high-resolution timers most samples never come, and their time would pass for the kernel's. A pause
 * of a virtual CPU looks the same, but does not recur. */
static bool timer_keeps_up(const struct probe *probe, struct perf_ring *ring, double period_ns)
{
    enum { TRIES = 5, PERIODS = 40 };
    static const double LEAST_SHARE = 0.9;
    for (int i = 0; i < TRIES; i++)
        if (sample_loop(stay_in_user_mode, probe, ring, period_ns, PERIODS).in_user_mode >= LEAST_SHARE)
            return true;
    return false;
}

static void check_sampler(const struct probe *probe, struct kernel_prices *prices)
{
    const double fault_ns = time_event(make_faults, probe);
    const double wanted_ns = fmax(SHORTEST_PERIOD_NS, SWITCHES_IN_A_PERIOD * prices->switch_ns);
    prices->least_period_ns = sampler_period((uint64_t)fmin(wanted_ns, LONGEST_PERIOD_NS));
    const double period_ns = (double)prices->least_period_ns;
    struct perf_ring ring;
    if (!perf_ring_open(&ring, perf_open(sampler_attributes(prices->least_period_ns), 0, -1),
                        PROBE_RING_BYTES)) {
        prices->basis = share_basis_of_errno(errno);
        return;
    }
    if (timer_keeps_up(probe, &ring, period_ns)) {
        /* With FRED, and on other architectures, a return leaves no mark in the registers, and none is found.
         */
        const struct sampled_loop calls = sample_loop(make_calls, probe, &ring, period_ns, CALL_PERIODS);
        prices->basis = calls.held_back > calls.in_user_mode / 4 ? SHARE_SAMPLED : SHARE_PRICED;
        prices->blind_call_ns = prices->call_ns * calls.in_user_mode;
        prices->held_call_ns = prices->call_ns * calls.held_back;
        prices->sample_ns = period_ns * fmin(fmax(1 - prices->call_ns / calls.event_ns, 0), 0.5);
        const struct sampled_loop faults = sample_loop(make_faults, probe, &ring, period_ns, FAULT_PERIODS);
        prices->blind_fault_ns = fault_ns * fmax(faults.in_user_mode - faults.held_back, 0);
        prices->sampler_switch_ns = fmax(time_event(make_switches, probe) - prices->switch_ns, 0);
    } else {
        prices->basis = SHARE_COARSE_TIMER;
    }
    perf_ring_close(&ring);
}

/* Starts a process that returns each byte, until the pipe to it is closed. */
static pid_t start_partner(struct probe *probe)
{
    int there[2], back[2];
    if (pipe(there) != 0 || pipe(back) != 0)
        return -1;
    const pid_t partner = fork();
    if (partner == 0) {
        char byte;
        close(there[1]);
        while (read(there[0], &byte, 1) == 1)
            if (write(back[1], &byte, 1) != 1)
                break;
        _exit(0);
    }
    close(there[0]);
    close(back[1]);
    probe->to_partner = there[1];
    probe->from_partner = back[0];
    return partner;
}

/* The body of the child, whose exit releases what it holds. It stays on one CPU with its partner, so that
 * each wake-up is a switch. */
static bool measure(struct kernel_prices *prices)
{
    cpu_set_t here;
    CPU_ZERO(&here);
    CPU_SET((size_t)sched_getcpu(), &here);
    sched_setaffinity(0, sizeof here, &here);
    struct probe probe = {.page_bytes = (size_t)sysconf(_SC_PAGESIZE)};
    probe.pages = mmap(NULL, BATCH * probe.page_bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const pid_t partner = probe.pages == MAP_FAILED ? -1 : start_partner(&probe);
    if (partner < 0)
        return false;
    prices->call_ns = time_event(make_calls, &probe);
    prices->switch_ns = time_event(make_switches, &probe);
    check_sampler(&probe, prices);
    close(probe.to_partner);
    waitpid(partner, NULL, 0);
    return true;
}

/* Leaves `prices` as they are when no child can be started. */
static void measure_in_child(struct kernel_prices *prices)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return;
    struct kernel_prices measured = *prices;
    const pid_t child = fork();
    if (child == 0)
        _exit(measure(&measured) && file_write_all(report[1], &measured, sizeof measured) ? 0 : 1);
    close(report[1]);
    if (child > 0) {
        if (TEMP_FAILURE_RETRY(read(report[0], &measured, sizeof measured)) == sizeof measured)
            *prices = measured;
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    }
    close(report[0]);
}

const struct kernel_prices *kernel_prices(void)
{
    static struct kernel_prices prices = {.call_ns = NAN,
                                          .switch_ns = NAN,
                                          .basis = SHARE_OVER_LIMIT,
                                          .least_period_ns = SHORTEST_PERIOD_NS,
                                          .blind_call_ns = NAN,
                                          .blind_fault_ns = NAN,
                                          .held_call_ns = NAN,
                                          .sample_ns = NAN,
                                          .sampler_switch_ns = NAN};
    static bool is_measured;
    if (!is_measured)
        measure_in_child(&prices);
    is_measured = true;
    return &prices;
}

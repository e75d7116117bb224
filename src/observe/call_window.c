/* Takes one window of system calls, and allows for the time that counting them took. */
#include "call_window.h"

#include "mitibench/clock.h"

#include <errno.h>
#include <math.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_TRACED_THREADS = 256 };
/* Tracing has never been seen to take more of a window than this leaves. */
static const double LEAST_UNTRACED_SHARE = 0.2;

struct counter {
    struct process *process;
    int fd;
};

struct call_tracer call_tracer_new(void)
{
    return (struct call_tracer){.tracepoint = perf_call_tracepoint(), .traced_seconds = NAN};
}

/* It also covers the threads and children that start during the window. */
static int open_counter(const struct call_tracer *tracer, pid_t thread)
{
    return perf_open((struct perf_event_attr){.type = PERF_TYPE_TRACEPOINT,
                                              .config = (unsigned)tracer->tracepoint,
                                              .read_format = PERF_FORMAT_TOTAL_TIME_RUNNING,
                                              .inherit = 1},
                     thread, -1);
}

static double null_call_seconds(void)
{
    enum { BATCHES = 8, CALLS = 200 };
    double least = INFINITY;
    for (int batch = 0; batch < BATCHES; batch++) {
        const double start = clock_now();
        for (int i = 0; i < CALLS; i++)
            syscall(SYS_getppid);
        least = fmin(least, (clock_now() - start) / CALLS);
    }
    return least;
}

/* Returns our own counter, or -1. The caller closes it with the others, since only the last close is slow. */
static int price_tracing(struct call_tracer *tracer)
{
    const double plain = null_call_seconds();
    const int fd = open_counter(tracer, 0);
    if (fd >= 0)
        tracer->traced_seconds = fmax(null_call_seconds() - plain, 0);
    else if (errno == EACCES || errno == EPERM)
        tracer->tracepoint = -1;
    return fd;
}

static int open_counters(const struct call_tracer *tracer, const struct processes *processes,
                         struct counter *counters)
{
    int count = 0;
    EACH (item, *processes) {
        struct process *process = *item;
        process->trace_error = 0;
        for (int i = 0; i < process->thread_count && count < MAX_TRACED_THREADS; i++) {
            if (process->thread_count > 1 && !(process->threads[i].recent_seconds > 0))
                continue;
            const int fd = open_counter(tracer, process->threads[i].id);
            if (fd >= 0)
                counters[count++] = (struct counter){process, fd};
            else if (errno != ESRCH)
                process->trace_error = errno;
        }
    }
    return count;
}

/* A thread's event runs only while the thread does, so its time is CPU time. */
static void read_counter(const struct call_tracer *tracer, const struct counter *counter)
{
    struct {
        uint64_t calls, running_ns;
    } counted;
    if (read(counter->fd, &counted, sizeof counted) != sizeof counted)
        return;
    const double calls = (double)counted.calls, seconds = (double)counted.running_ns / 1e9;
    counter->process->traced.calls += calls;
    counter->process->traced.cpu_seconds +=
        fmax(seconds - calls * tracer->traced_seconds, seconds * LEAST_UNTRACED_SHARE);
}

void call_tracer_take_window(struct call_tracer *tracer, const struct processes *processes, double seconds)
{
    if (tracer->tracepoint < 0 || !processes->count)
        return;
    const int own = isnan(tracer->traced_seconds) ? price_tracing(tracer) : -1;
    if (isnan(tracer->traced_seconds))
        return;
    struct counter counters[MAX_TRACED_THREADS];
    const int count = open_counters(tracer, processes, counters);
    if (count)
        nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
    for (int i = 0; i < count; i++) {
        read_counter(tracer, &counters[i]);
        close(counters[i].fd);
    }
    if (own >= 0)
        close(own);
}

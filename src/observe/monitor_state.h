/* A monitor's state, which monitor.c keeps and monitor_subjects.c reads. */
#ifndef MITIBENCH_MONITOR_STATE_H
#define MITIBENCH_MONITOR_STATE_H

#include "call_window.h"
#include "process_sampler.h"

#include <sys/resource.h>

enum monitor_phase {
    MONITOR_PRIMING, /* a moment in which it finds who is busy; that counts for nothing */
    MONITOR_WATCHING,
    MONITOR_DONE
};

struct monitor {
    struct process_table table;
    struct process_sampler sampler;
    struct call_tracer tracer;
    struct processes followed; /* the busiest first; the table's */
    struct processes departed; /* ended, and still part of the figures; owned */
    struct rlimit open_files;  /* as it was found */
    int focus;                 /* a pid, or 0 */

    enum monitor_phase phase;
    double limit_seconds; /* INFINITY for a live one */
    /* By clock_now(). `window_at` is INFINITY once the interval's window is taken. */
    double interval_start, interval_end, window_at;
    double own_cpu_seconds, interrupts_so_far; /* at the interval's start */
    double seconds, interrupts;                /* that the figures cover */
};

#endif

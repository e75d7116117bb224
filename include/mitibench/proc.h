/* What /proc says of any process, whether it is ours or not. */
#ifndef MITIBENCH_PROC_H
#define MITIBENCH_PROC_H

#include "mitibench/memory.h"

#include <stdbool.h>
#include <sys/types.h>

struct pids {
    pid_t *items;
    int count, capacity;
};

/* Takes NULL. */
bool pids_contain(const struct pids *pids, pid_t pid);

/* One line of /proc/PID/stat. Faults and times include those of the children that the process has reaped. */
struct proc_status {
    pid_t pid, parent, group, session;
    char name[16]; /* as the kernel cuts it */
    bool is_kernel_thread;
    bool is_running; /* its first thread runs, or waits for a CPU */
    bool is_zombie;  /* it has ended, and waits to be reaped */
    bool is_being_reaped;
    int threads;
    long long start_ticks; /* since boot; tells it from a later process with the same pid */
    double minor_faults, major_faults;
    double reaped_seconds;               /* the CPU time of those children alone, in steps of a clock tick */
    double user_seconds, system_seconds; /* in steps of a clock tick */
};

/* Returns false when the process is gone. */
bool proc_read_status(pid_t pid, struct proc_status *status);
/* All the CPU time of the process and of the children that it has reaped; its own share is exact. NAN when it
 * is gone. */
double proc_cpu_seconds(const struct proc_status *status);
/* Its peak resident memory since it last executed a program; NAN when it is gone. */
double proc_peak_kib(pid_t pid);
/* Its threads that run or wait for a CPU, counted up to `most`. */
int proc_running_threads(const struct proc_status *status, int most);
/* The memory that new programs can have without swapping, or NAN. */
double proc_available_kib(void);
/* The interrupts that the whole machine has taken since it booted, or NAN. */
double proc_interrupts(void);
/* Every process that this user can see. */
struct pids proc_list(struct arena *arena);

#endif

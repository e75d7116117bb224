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

/* One line of /proc/PID/stat. Faults and times include those of the children that the process has reaped. */
struct proc_status {
    pid_t pid, parent, group, session;
    char name[16];  /* as the kernel cuts it */
    bool is_zombie; /* it has ended, and waits to be reaped */
    double minor_faults, major_faults;
    double user_seconds, system_seconds; /* in steps of a clock tick */
};

/* Returns false when the process is gone. */
bool proc_read_status(pid_t pid, struct proc_status *status);

#endif

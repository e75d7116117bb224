/* Every process that this user can see, and what each used between two scans. */
#ifndef MITIBENCH_PROCESS_TABLE_H
#define MITIBENCH_PROCESS_TABLE_H

#include "mitibench/kernel_share.h"
#include "mitibench/monitor.h"
#include "mitibench/proc.h"

#include <time.h>

struct thread {
    pid_t id;
    double cpu_seconds, switches; /* since it started */
    double recent_seconds;        /* of CPU time, since the reading before */
};

/* With the children that came and went between two scans. */
struct process_use {
    double cpu_seconds, faults;
    double switches, switches_cpu_seconds; /* of the threads that were read, and those threads' CPU time */
};

/* What was counted in part of a process's CPU time. */
struct call_evidence {
    double calls, cpu_seconds; /* that time is without what the tracing took */
};

struct process {
    struct proc_status status; /* as last read */
    clockid_t clock;
    double own_seconds;     /* on that clock */
    char *command, *cgroup; /* owned */
    const char *user;       /* the table's */
    struct speculation speculation;
    uint64_t trees; /* a bit for each choice of a pid that is this process or was its ancestor */
    bool is_new, has_ended;

    struct thread *threads; /* owned, by id; NULL unless it is followed */
    int thread_count;
    bool is_followed; /* its threads are read, sampled and traced in this interval */

    /* Of the present interval. */
    struct process_use recent;
    double reaped_seconds;                     /* the part of that CPU time which its ended children used */
    struct sample_tally tally, children_tally; /* the latter of those children */
    enum share_basis sampling;                 /* SHARE_SAMPLED, or why it is not */
    double period_ns;                          /* of its threads' samplers */
    double sampled_from;                       /* its CPU clock when its sampler was opened */
    double sampled_seconds;                    /* CPU time, if its sampler was closed early; else NAN */
    double unsampled_seconds;                  /* of CPU time while it was open */
    int new_tasks;                             /* the threads and children that it started */

    /* Of the whole time that the figures cover. */
    struct process_use use;
    struct sampled_work sampled;
    enum share_basis why_unsampled; /* should it have no evidence; from the latest interval in which it ran */
    struct call_evidence traced;
    int trace_error; /* the errno of its latest window, or 0 */
};

struct processes {
    struct process **items;
    int count, capacity;
};

/* Starts zeroed, but for the first two members. */
struct process_table {
    const struct machine *machine;
    struct top_choices choices;
    struct arena arena;
    struct processes listed; /* by pid; owned */
    struct processes ended;  /* since the scan before; owned until the caller empties it */
    VECTOR(struct user_name) users;
    bool has_scanned;
};

/* Reads only a CPU clock for a process that has not run. */
void process_table_scan(struct process_table *table);
void process_table_close(struct process_table *table);
/* A listed process, else one that has just ended, else NULL. */
struct process *process_table_find(const struct process_table *table, pid_t pid);
/* Reads its command line, cgroup, user and controls again. */
void process_identify(struct process_table *table, struct process *process);
bool process_is_chosen(const struct process *process, const struct top_choices *choices, int index);
/* What its CPU clock shows now; NAN when it is gone. */
double process_clock_seconds(const struct process *process);
void process_free(struct process *process);

/* process_threads.c */

/* Adds the switches since the last reading, if there was one, or since the start of a new process. */
void process_read_threads(struct process *process);
void process_forget_threads(struct process *process);

#endif

/* Follows the processes of one tree cheaply enough to stop and continue them many times a second. */
#ifndef MITIBENCH_ROSTER_H
#define MITIBENCH_ROSTER_H

#include "mitibench/error.h"
#include "mitibench/proc.h"

/* A pipe whose closing makes the kernel kill a process group. */
struct group_guard {
    pid_t group;
    int ends[2];
};

struct roster {
    pid_t ancestor; /* a subreaper, whose descendants are the members; set it after roster_open() */
    struct arena arena;
    struct pids seen;                   /* sorted: every process whose ancestry is known */
    VECTOR(struct proc_status) members; /* oldest first */
    VECTOR(struct group_guard) guards;
    double departed_seconds; /* the CPU time that former members were last seen to have used themselves */
};

/* Before the tree starts: no process that exists now will be a member. */
struct roster roster_open(void);
/* The threads that run or wait for a CPU, counted up to `most`. */
int roster_count_running(struct roster *roster, int most);
/* At least what its processes have used, whether or not anyone waited for them. */
double roster_cpu_seconds(const struct roster *roster);
/* Stops every member. Should this process die, in any way, the kernel kills them. */
bool roster_stop(struct roster *roster, struct error *err);
void roster_continue(const struct roster *roster);
void roster_close(struct roster *roster);

#endif

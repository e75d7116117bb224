/* What `top` saw of one process, one tree of processes, or one cgroup. What is unknown is NULL or NAN. */
#ifndef MITIBENCH_SUBJECT_H
#define MITIBENCH_SUBJECT_H

#include "mitibench/usage.h"

/* Whether a speculation control is on for a process, and why. */
enum control_cause {
    CAUSE_UNKNOWN,
    CAUSE_OFF,
    CAUSE_ASKED,   /* by the process or an ancestor, through prctl */
    CAUSE_SECCOMP, /* forced by the kernel, because the process has a filter */
    CAUSE_MACHINE, /* on for every process */
    CAUSE_COUNT
};

/* "asked", "seccomp" or "machine" for a control that is on; else NULL. */
const char *control_cause_name(enum control_cause cause);

/* Of several processes, it holds what is on for any. */
struct speculation {
    enum control_cause ssbd, indirect_branch;
    bool has_seccomp;
};

/* The figures that cannot always be had. */
enum subject_gap { GAP_KERNEL_SHARE, GAP_CALLS, GAP_SWITCHES, SUBJECT_GAPS };

struct subject {
    int pid;             /* 0 for a cgroup */
    const char *cgroup;  /* NULL for a process */
    const char *unit;    /* systemd's service or scope */
    const char *name;    /* the program's, as the kernel cuts it; of a cgroup, its last part. Never NULL */
    const char *command; /* of a cgroup, that of its busiest process. Never NULL */
    const char *user;
    int processes, threads; /* that were alive at the end */
    struct speculation speculation;
    struct activity activity;
    const char *why_unknown[SUBJECT_GAPS]; /* the reason and the remedy; NULL where there is a figure */
};

struct subjects {
    struct subject *items;
    int count, capacity;
};

/* Its CPU time a second: 1 is one whole CPU. */
double subject_cpu_share(const struct subject *subject);
/* Events a second. */
double subject_rate(const struct subject *subject, enum activity_kind kind);
/* The form that the journal and the report share. Returns a new reference. */
json_t *subject_to_json(const struct subject *subject);
struct subject subject_from_json(struct arena *arena, const json_t *object);

#endif

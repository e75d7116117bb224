/* Where the trials of a session happen. What each kind does is in the tables of src/planner/kinds.c and
 * src/run/kinds.c. */
#ifndef MITIBENCH_SESSION_KIND_H
#define MITIBENCH_SESSION_KIND_H

#include "mitibench/plan.h"

enum session_kind {
    SESSION_LOCAL,
    SESSION_GUEST,
    SESSION_REBOOT,
    SESSION_HOSTS,
    SESSION_IMPORT,
    SESSION_TOP, /* no trials: programs that were already running were watched */
    SESSION_KIND_COUNT
};

struct session_kind_info {
    const char *name;   /* in the journal */
    const char *subrun; /* what each of its subruns is, "boot" or "host"; NULL when it has none */
    bool is_measured;   /* by mitibench, so it has a plan */
    bool boots_kernels; /* it can switch a boot toggle, and each configuration has a machine state of its own
                         */
    bool is_elsewhere;  /* its trials run under another kernel than this machine's, with CPUs and toggles of
                           its own */
    bool is_remote;     /* and with programs, files and load of its own */
};

extern const struct session_kind_info session_kinds[SESSION_KIND_COUNT];

enum session_kind plan_kind(const struct plan *plan);
/* The kind that each machine of the plan runs: the same, but for a fleet. */
enum session_kind plan_kind_on_each_machine(const struct plan *plan);
/* Whether the machines that run it are rebooted: this one, or the hosts. */
bool plan_reboots(const struct plan *plan);

#endif

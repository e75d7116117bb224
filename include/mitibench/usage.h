/* What a trial used, and what it did. */
#ifndef MITIBENCH_USAGE_H
#define MITIBENCH_USAGE_H

#include "mitibench/json.h"

/* What one trial used, its waited-for descendants included. Unknown is NAN. */
struct usage {
    double elapsed, user, system; /* seconds */
    double minor_faults, major_faults;
    double voluntary_switches, involuntary_switches;
    double peak_memory_kib;
    bool peak_is_bound; /* the kernel counts the launcher's memory too, and the trial stayed below that */
};

/* Its numbers, with their keys in JSON. */
enum { USAGE_FIELDS = 8 };
extern const struct usage_field {
    const char *key;
    size_t offset;
} usage_fields[USAGE_FIELDS];
double usage_number(const struct usage *usage, int field);

enum activity_kind {
    ACTIVITY_CALLS,
    ACTIVITY_SWITCHES,
    ACTIVITY_PROCESS_SWITCHES,
    ACTIVITY_FAULTS,
    ACTIVITY_KINDS
};

extern const struct activity_name {
    const char *key, *label;
} activity_kinds[ACTIVITY_KINDS];

/* How a share of kernel time was found, or why there is none. */
enum share_basis {
    SHARE_SAMPLED,
    SHARE_PRICED, /* sampled, but the time with interrupts off is a count of system calls times their price */
    SHARE_REFUSED,
    SHARE_UNSUPPORTED,
    SHARE_COARSE_TIMER,
    SHARE_OVER_LIMIT,
    SHARE_NEEDS_CALLS,
    SHARE_TOO_SHORT,
    SHARE_SAMPLES_LOST,
    SHARE_NOT_SAMPLED,
    SHARE_BASES
};

bool share_is_known(enum share_basis basis);
/* "cause; remedy", without a capital or a full stop. NULL where the share is known. */
const char *share_reason(enum share_basis basis);

/* What one untimed trial did, with its whole process tree and its server. */
struct activity {
    double counts[ACTIVITY_KINDS]; /* in the whole trial */
    double interrupts;             /* on the whole machine meanwhile, so at least those that it met; or NAN */
    double seconds, cpu_seconds;
    double kernel_share; /* of its CPU time, from 0 to 1; NAN unless share_is_known() */
    enum share_basis share_basis;
    double call_ns, switch_ns; /* a null call and a switch between processes, in that boot; or NAN */
    struct {
        bool ssbd, indirect_branch, seccomp;
    } under; /* the controls that were on for it */
    /* Of its switches between processes, those to or from one under the toggles of a process. NAN where all
     * its processes are under them. */
    double toggled_share;
};

struct usage usage_from_json(const json_t *object);
json_t *activity_to_json(const struct activity *activity);
struct activity activity_from_json(const json_t *object);

#endif

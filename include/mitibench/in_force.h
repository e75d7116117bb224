/* The mitigations in force for one program: the most that they can be costing it, an estimate where a
 * calibration gives a basis, and whether to measure. Percentages are savings, as shares of its CPU time. What
 * is unknown is NAN. */
#ifndef MITIBENCH_IN_FORCE_H
#define MITIBENCH_IN_FORCE_H

#include "mitibench/calibration.h"

/* The last two lie outside the ceiling. */
enum paid { PAID_ENTRY, PAID_SWITCH, PAID_KERNEL_CODE, PAID_USER_CODE, PAID_CAPACITY };

/* "entry", "kernel-code" */
const char *paid_name(enum paid paid);
bool paid_is_outside_ceiling(enum paid paid);

struct saving {
    double low_pct, high_pct;
    const char *basis; /* where the range comes from, or why there is none; never NULL */
};

struct in_force_item {
    const char *name;
    enum paid paid;
    enum charge charge;
    const char *toggles;  /* those that switch it, joined by '+'; NULL where none does */
    bool is_shared;       /* its toggle is priced at another item */
    bool is_refill;       /* it follows the events of its toggle's other item */
    bool is_unrecognised; /* the kernel's words are new to us, so it may be paid anywhere */
    double events_per_second;
    struct saving saving;
};

struct in_force_items {
    struct in_force_item *items;
    int count, capacity;
};

struct in_force {
    double kernel_share; /* from 0 to 1 */
    double saving_at_most_pct;
    const char *ceiling_basis; /* what bounds it, or why it is unknown and the remedy */
    struct in_force_items items;
    struct saving all;      /* of `mitigations` as a whole */
    struct strings outside; /* what the ceiling does not cover */
    bool is_emulated;
    const char *command; /* that would measure it; NULL when it is not worth a reboot */
    const char *advice;  /* the closing sentence, which `command` completes */
};

/* One program. All is borrowed. */
struct in_force_subject {
    const struct machine *machine;
    const struct activity *activity;   /* NULL when nothing was counted */
    bool has_our_filter;               /* the `seccomp` toggle's, the only one that has a price */
    bool flushes_l1d, has_core_cookie; /* the controls that activity.under lacks */
    /* What runs it, for the command that the advice gives. NULL puts a placeholder there. */
    const struct plan *plan;
};

/* Reads no file. The result is in `arena`. */
struct in_force in_force_make(struct arena *arena, const struct in_force_subject *subject,
                              const struct calibrations *calibrations);

#endif

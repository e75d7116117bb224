/* A session of `explain`, taken apart: what each mitigation costs a workload, why, and what was to be
 * expected. */
#ifndef MITIBENCH_EXPLANATION_H
#define MITIBENCH_EXPLANATION_H

#include "mitibench/comparison.h"
#include "mitibench/in_force.h"

/* What switching a toggle on should cost a workload, by its calibration and the workload's events. */
struct forecast {
    const struct toggle *toggle;
    enum activity_kind event;
    double light_ns, heavy_ns;       /* an event, in a tight loop and in a heavy one; NAN when unknown */
    int session;                     /* of the calibration, or 0 */
    double low_pct, high_pct;        /* of extra time; NAN when there is no forecast */
    const char *why_unavailable;     /* NULL when there is one */
    const struct estimate *measured; /* or NULL */
};

/* One mitigation alone. */
struct share {
    const char *name;
    const struct toggle *toggle; /* the first, of several that are switched as one */
    const char *mechanism, *setting;
    const struct estimate *estimate;
    bool is_apart; /* it conflicts with another, so all together are without it */
};

/* One workload's cost, by mitigation. */
struct breakdown {
    const struct row *row;
    const struct activity *activity; /* NULL when nothing was counted */
    VECTOR(struct share) shares;     /* the largest first */
    const struct share *largest;     /* NULL unless that is a confirmed cost */
    const struct estimate *together; /* NULL for one share */
    /* What all together cost beyond the sum of the shares, in percent of the baseline's time. The ends add up
     * all the others' intervals, and are NAN when one is missing. */
    double remainder_pct, remainder_low_pct, remainder_high_pct;
    VECTOR(struct forecast) forecasts;
    struct in_force in_force;
};

struct explanation {
    VECTOR(struct breakdown) breakdowns;
    const struct configuration *in_force_in; /* the one that each `in_force` describes */
};

/* Whether the comparison is one whole session of `explain`, against its own baseline. */
bool explanation_applies(const struct comparison *comparison);
/* The explanation is in `arena`, and points into the comparison, which must outlive it. */
struct explanation explanation_make(struct arena *arena, const struct comparison *comparison,
                                    const struct history *history);

#endif

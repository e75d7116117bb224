/* A session of `explain`, taken apart: what each mitigation costs a workload, why, and what was to be
 * expected. */
#ifndef MITIBENCH_EXPLANATION_H
#define MITIBENCH_EXPLANATION_H

#include "mitibench/comparison.h"
#include "mitibench/history.h"
#include "mitibench/toggle.h"

/* What one event costs under a toggle on this machine, in a tight loop and in a heavy one. */
struct calibration {
    const struct toggle *toggle;
    enum activity_kind event;
    const char *loops[2];
    double nanoseconds[2]; /* NAN while the history lacks that loop */
    int session;           /* the newest that they came from */
};

struct forecast {
    const struct calibration *calibration;
    double low_pct, high_pct;        /* NAN when there is none */
    const char *why_unavailable;     /* and then why */
    const struct estimate *measured; /* or NULL */
};

/* One mitigation alone. */
struct share {
    const char *name;
    const struct toggle *toggle; /* the first, of several that are switched as one */
    const char *mechanism;
    const struct estimate *estimate;
};

struct breakdown {
    const struct row *row;
    const struct activity *activity; /* NULL when nothing was counted */
    VECTOR(struct share) shares;     /* the largest first */
    const struct share *largest;     /* NULL unless that is a confirmed cost */
    const struct estimate *together; /* NULL for one share */
    /* Percent of the baseline's time. The ends add up all the others' intervals, and are NAN when one is
     * missing. */
    double remainder_pct, remainder_low_pct, remainder_high_pct;
    VECTOR(struct forecast) forecasts;
};

struct explanation {
    VECTOR(struct breakdown) breakdowns;
    VECTOR(struct calibration) calibrations;
};

/* Whether the comparison is one whole session of `explain`, against its own baseline. */
bool explanation_applies(const struct comparison *comparison);
/* It points into the comparison. */
struct explanation explanation_make(struct arena *arena, const struct comparison *comparison,
                                    const struct history *history);

/* forecast.c */
void forecast_calibrate(struct arena *arena, const struct history *history, const struct machine *machine,
                        struct explanation *explanation);
struct forecast forecast_make(struct arena *arena, const struct calibration *calibration,
                              const struct breakdown *breakdown, const struct configuration *counted_in);

#endif

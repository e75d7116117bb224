/* Rare slow trials, which a median does not count. See "Stalls" in docs/verdicts.md. */
#ifndef MITIBENCH_STALLS_H
#define MITIBENCH_STALLS_H

#include "mitibench/statistics.h"

/* No fewer rounds can rule out a stall in one trial of ten; by then it has shown with a chance of 98%. */
enum { STALL_LEAST_ROUNDS = 38 };

/* Fills in the stalls of an estimate, from the paired rounds of y = ln(time) that gave it. */
void estimate_check_stalls(struct estimate *estimate, struct values baseline, struct values other,
                           struct method method);
/* The same for the geometric mean of rows. */
void estimate_gather_stalls(struct estimate *overall, const struct estimate *rows, int count);
/* Whether the rounds are still too few to tell if one side stalls. */
bool stalls_are_undecided(const struct stalls *stalls);
/* For an estimate whose typical trial is under the limit: where its stalls put it. */
enum limit_side stalls_against_limit(const struct estimate *estimate, double limit_pct);

#endif

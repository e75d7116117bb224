/* Costs between two builds, whose code also lies in different places. See "Layouts" in docs/verdicts.md. */
#ifndef MITIBENCH_LAYOUTS_H
#define MITIBENCH_LAYOUTS_H

#include "mitibench/statistics.h"

/* A round in which each build ran its own layout of that number. */
struct layout_round {
    int layout;
    double ratio; /* ln(time / the baseline's time) */
};

/* With the layout as the unit. The rounds are in the order in which they ran, and `planned` is as for
 * estimate_rounds(). */
struct estimate estimate_layouts(const struct layout_round *rounds, int count, int planned,
                                 struct method method);
/* For an estimate between two builds whose interval does not take in their placement. */
void estimate_allow_for_placement(struct estimate *estimate);

#endif

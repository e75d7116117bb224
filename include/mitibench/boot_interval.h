/* The interval between boots. Its 5% holds for the boots that were planned and any number that are added
 * later, however that number is chosen. */
#ifndef MITIBENCH_BOOT_INTERVAL_H
#define MITIBENCH_BOOT_INTERVAL_H

#include "mitibench/statistics.h"

enum {
    LEAST_BOOTS = 2,     /* a side, for any interval */
    MAX_MORE_BOOTS = 64, /* a side, in one `resume --more` */
};

/* One side of a sum of means, such as a cost or a difference of two costs. */
struct boot_side {
    struct values units; /* y of each boot, in the order in which they ran */
    int planned;         /* how many of them came before any were added; 0 when none were added */
    int sign;            /* -1 for a baseline, and 1 for the other side */
};

/* Each side needs LEAST_BOOTS units. */
struct estimate estimate_boots(const struct boot_side *sides, int count, struct method method);
/* The boots to add to each side for a half-width of `reach`, if the noise stays as it is. 0 when
 * MAX_MORE_BOOTS would not do. */
int boots_to_reach(const struct boot_side *sides, int count, double reach, struct method method);

#endif

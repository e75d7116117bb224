/* The interval over shuffled rounds, which holds after all of them at once. See docs/verdicts.md. */
#ifndef MITIBENCH_SEQUENTIAL_H
#define MITIBENCH_SEQUENTIAL_H

/* One round of y = ln(time) in two arms. */
struct paired_round {
    double ratio; /* the other's y less the baseline's */
    double level; /* their mean, which is the same whichever ran first */
};

struct bounds {
    double low, high;
};

/* The first round that has an interval. `alpha` is the chance that it misses after any round. */
int sequential_fewest_rounds(double alpha);
/* From at least that many rounds, in the order in which they ran. It is widened to hold `estimate`. */
struct bounds sequential_bounds(const struct paired_round *rounds, int count, double estimate, double alpha);

#endif

/* The table of costs, without any drawing: workloads down, and across the sessions, machines or mitigations
 * that have a cost. It points into its comparison, which must outlive it. */
#ifndef MITIBENCH_COST_MATRIX_H
#define MITIBENCH_COST_MATRIX_H

#include "mitibench/comparison.h"

enum cost_order { ORDER_BY_COST, ORDER_BY_PLAN, ORDER_BY_NAME, COST_ORDER_COUNT };

/* One pair of the comparison. No two have the same place, setting and baseline. */
struct matrix_column {
    int pair;
    const char *place;    /* its session or machine; NULL where every column has the same */
    const char *setting;  /* what is paid for: "ssbd=on" */
    const char *baseline; /* what that is measured against: "all-off" */
    const char *name;     /* as much of those three as tells it from the other columns */
    bool needs_baseline;  /* it is another session's, or all that tells two columns apart */
    bool is_emulated;     /* some of its costs are an emulator's */
};

/* One result. An emulator's row of the comparison shares the line of the same result on hardware. */
struct matrix_line {
    VECTOR(int) rows;   /* of the comparison; never empty */
    const char *name;   /* which no other line has */
    const char *figure; /* of a further figure that follows its main one: "p99 latency"; else NULL */
};

struct matrix_cell {
    const struct row *row; /* where the column lacks the result, the line's first */
    const struct pair *pair;
    const struct estimate *estimate; /* its cost is NAN where there is none */
    const char *why_missing;         /* NULL when there is a cost */
    bool is_absent;                  /* neither side has the result */
    bool is_emulated;
};

struct cost_matrix {
    const struct comparison *comparison;
    VECTOR(struct matrix_column) columns; /* one for each pair, in their order */
    VECTOR(struct matrix_line) lines;     /* the results that some column has */
    const char *setting, *baseline;       /* that every column has; else NULL */
};

struct cost_matrix cost_matrix_make(struct arena *arena, const struct comparison *comparison,
                                    enum cost_order order);
struct matrix_cell cost_matrix_cell(const struct cost_matrix *matrix, int line, int column);
/* "Cost of ssbd=on against all-off", or that the columns hold different mitigations. */
const char *cost_matrix_title(struct arena *arena, const struct cost_matrix *matrix);

#endif

/* The one axis on which all the cost bars of a comparison are drawn. It holds every bar, so none is clipped.
 */
#ifndef MITIBENCH_COST_AXIS_H
#define MITIBENCH_COST_AXIS_H

#include "mitibench/canvas.h"
#include "mitibench/comparison.h"

/* A logarithmic axis is close to linear below this, and so has a zero. */
#define COST_AXIS_KNEE_PCT 5.0

struct cost_axis {
    double lowest_pct, highest_pct; /* round numbers on either side of zero, or zero */
    bool is_logarithmic;            /* away from zero, so that a huge cost does not flatten the rest */
};

struct cost_axis cost_axis_of(const struct comparison *comparison);
/* Whether it differs from zero, as far as is known. Any other gets its mark in place of a bar. */
bool cost_has_bar(const struct estimate *estimate);
/* Each of these appends at most `width` columns. */
void cost_axis_labels(struct line *line, const struct cost_axis *axis, int width);
void cost_axis_bar(struct line *line, const struct cost_axis *axis, const struct estimate *estimate,
                   int width);

#endif

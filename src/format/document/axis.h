/* The axis of a chart. */
#ifndef MITIBENCH_AXIS_H
#define MITIBENCH_AXIS_H

#include "mitibench/number.h"

/* Round ends around zero and the given values. */
struct axis {
    double low, high, step; /* in the unit of the values */
    int steps;              /* from low to high */
};

struct axis axis_around(double low, double high);
/* From 0 to 100; what lies outside stops at the edge. */
double axis_place(const struct axis *axis, double value);
double axis_tick(const struct axis *axis, int index);
/* "+25%", or "0". */
struct phrase axis_percent_label(double percent);

#endif

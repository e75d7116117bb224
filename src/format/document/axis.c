/* Chooses round ticks for a chart, and places values between them. */
#include "axis.h"

#include "mitibench/memory.h"

#include <math.h>

struct axis axis_around(double low, double high)
{
    static const double WIDEST = 1e300, NARROWEST = 1e-300; /* so that no step overflows or vanishes */
    low = fmax(fmin(low, 0), -WIDEST);
    high = fmin(fmax(high, 0), WIDEST);
    if (high - low < NARROWEST)
        high = 1;
    const double least = (high - low) / 5, power = pow(10, floor(log10(least)));
    double step = 10 * power;
    static const int multiples[] = {5, 2, 1};
    for (int i = 0; i < COUNT_OF(multiples); i++)
        if (multiples[i] * power >= least)
            step = multiples[i] * power;
    const double first = floor(low / step), last = ceil(high / step);
    return (struct axis){first * step, last * step, step, (int)(last - first)};
}

double axis_place(const struct axis *axis, double value)
{
    return fmin(fmax((value - axis->low) / (axis->high - axis->low) * 100, 0), 100);
}

double axis_tick(const struct axis *axis, int index)
{
    return (round(axis->low / axis->step) + index) * axis->step;
}

struct phrase axis_percent_label(double percent)
{
    return percent == 0 ? phrase_of("0") : phrase_of("%+g%%", percent);
}

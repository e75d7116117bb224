/* Draws a toggle's cost at each value of a parameter, with the values evenly spaced. */
#include "html.h"

#include <math.h>

enum { MOST_LABELS = 12 };

static double place_of(const struct curve *curve, const struct curve_point *point)
{
    return 100 * (INDEX_OF(point, curve->points) + 0.5) / curve->points.count;
}

static double height_of(const struct axis *axis, double cost)
{
    return 100 - axis_place(axis, cost_percent(cost));
}

static void put_point(const struct page *page, const struct axis *axis, const struct estimate *estimate,
                      double x)
{
    if (estimate_has_interval(estimate))
        html_put(page, "<line class='whisker' x1='%f%%' x2='%f%%' y1='%f%%' y2='%f%%'/>", x, x,
                 height_of(axis, estimate->low), height_of(axis, estimate->high));
    html_put(page, "<circle class='point %s' cx='%f%%' cy='%f%%' r='5'/>\n", html_verdict_class(estimate), x,
             height_of(axis, estimate->cost));
}

void html_curve(const struct page *page, const struct curve *curve, const struct row *row)
{
    double low = 0, high = 0;
    int costs = 0;
    EACH (point, curve->points) {
        const struct estimate *estimate = row_estimate(row, point->pair);
        low = fmin(low, cost_percent(fmin(estimate->cost, estimate->low)));
        high = fmax(high, cost_percent(fmax(estimate->cost, estimate->high)));
        if (!isnan(estimate->cost))
            costs++;
    }
    if (costs < 2)
        return;
    const struct axis axis = axis_around(low, high);
    const int stride = (curve->points.count + MOST_LABELS - 1) / MOST_LABELS;
    html_put(page, "<div class='card'>");
    html_open_chart(page, &axis, "%");
    EACH (point, curve->points) {
        const int index = INDEX_OF(point, curve->points);
        const struct estimate *estimate = row_estimate(row, point->pair);
        const double x = place_of(curve, point);
        const double next = index + 1 < curve->points.count ? row_estimate(row, point[1].pair)->cost : NAN;
        if (index % stride == 0)
            html_put(page, "<text x='%f%%' y='100%%' dy='18' text-anchor='middle'>%s</text>", x,
                     point->value);
        if (isnan(estimate->cost))
            continue;
        if (!isnan(next))
            html_put(page, "<line class='curve' x1='%f%%' y1='%f%%' x2='%f%%' y2='%f%%'/>", x,
                     height_of(&axis, estimate->cost), place_of(curve, point + 1), height_of(&axis, next));
        put_point(page, &axis, estimate, x);
    }
    html_put(page,
             "</svg><p class='quiet'>Extra time by %s. A whisker is the interval. Only a confirmed cost or "
             "saving has colour.</p></div>\n",
             curve->parameter);
}

/* One pair's costs on a common axis, with their intervals. */
#include "html.h"

#include <math.h>

/* One very wide interval must not flatten every bar, so the axis stops at this multiple of the largest cost.
 */
static const double FURTHEST_REACH = 2, LEAST_REACH_PCT = 5;

static struct axis cost_axis(const struct comparison *comparison, int pair)
{
    double low = 0, high = 0, reach = LEAST_REACH_PCT;
    EACH (row, comparison->rows) {
        const struct estimate *estimate = row_estimate(row, pair);
        low = fmin(low, cost_percent(fmin(estimate->cost, estimate->low)));
        high = fmax(high, cost_percent(fmax(estimate->cost, estimate->high)));
        reach = fmax(reach, FURTHEST_REACH * fabs(cost_percent(estimate->cost)));
    }
    return axis_around(fmax(low, -reach), fmin(high, reach));
}

/* An end beyond the axis is an arrow. */
static void put_interval_end(const struct page *page, const struct axis *axis, double percent)
{
    const char *path = "M0 -4V4";
    if (percent < axis->low || percent > axis->high)
        path = percent < axis->low ? "M5 -4L0 0L5 4" : "M-5 -4L0 0L-5 4";
    html_put(page, "<svg x='%f%%' y='50%%'><path class='whisker' d='%s'/></svg>", axis_place(axis, percent),
             path);
}

static void put_cost(const struct page *page, const struct axis *axis, const struct estimate *estimate,
                     const char *wording)
{
    const double zero = axis_place(axis, 0), end = axis_place(axis, cost_percent(estimate->cost));
    html_put(page, "<svg class='%s' aria-hidden='true'>", html_verdict_class(estimate));
    for (int i = 0; i <= axis->steps; i++) {
        const double x = 100.0 * i / axis->steps;
        html_put(page, "<line class='%s' x1='%f%%' x2='%f%%' y2='100%%'/>",
                 axis_tick(axis, i) == 0 ? "zero" : "grid", x, x);
    }
    if (!isnan(estimate->cost))
        html_put(page, "<rect x='%f%%' width='%f%%' y='22%%' height='56%%' rx='2'/>", fmin(zero, end),
                 fabs(end - zero));
    if (estimate_has_interval(estimate)) {
        const double low = cost_percent(estimate->low), high = cost_percent(estimate->high);
        html_put(page, "<line class='whisker interval' x1='%f%%' x2='%f%%' y1='50%%' y2='50%%'/>",
                 axis_place(axis, low), axis_place(axis, high));
        put_interval_end(page, axis, low);
        put_interval_end(page, axis, high);
    }
    html_put(page, "</svg><span class='verdict %s'>%s</span></div>\n", html_verdict_class(estimate), wording);
}

void html_cost_chart(const struct page *page, int pair)
{
    const struct comparison *comparison = page->comparison;
    const struct pair *sides = &comparison->pairs.items[pair];
    const struct cost_table table = cost_table_make(page->arena, comparison, pair, ORDER_BY_COST);
    const struct axis axis = cost_axis(comparison, pair);
    html_put(page, "<div class='cost axis'><span></span><svg aria-hidden='true'>");
    for (int i = 0; i <= axis.steps; i++)
        html_put(page, "<text x='%f%%' y='70%%' text-anchor='middle'>%s</text>", 100.0 * i / axis.steps,
                 phrase_of(axis_tick(&axis, i) == 0 ? "%g" : "%+g%%", axis_tick(&axis, i)).text);
    html_put(page, "</svg></div>\n");
    for (int i = 0; i < table.row_count; i++) {
        const struct row *row = &comparison->rows.items[table.rows[i]];
        html_put(page, "<div class='cost'><a href='#result-%d'>%s</a>", table.rows[i] + 1,
                 report_row_name(page->arena, row));
        put_cost(page, &axis, row_estimate(row, pair), page_verdict(page->arena, comparison, row, sides));
    }
    if (sides->results > 1) {
        html_put(page, "<div class='cost total'><span>Geometric mean</span>");
        put_cost(page, &axis, &sides->overall, estimate_wording(&sides->overall).text);
    }
}

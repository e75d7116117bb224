/* Draws bars of percentages on one axis, with their whiskers. */
#include "html.h"

#include <math.h>

enum { MOST_TICKS = 16 };

struct scale {
    struct axis axis; /* of what position_of() gives */
    bool is_logarithmic;
    double ticks[MOST_TICKS]; /* percent */
    int tick_count;
};

static double position_of(const struct scale *scale, double percent)
{
    static const double LARGEST_PCT = 1e300; /* an overflow must not reach the coordinates */
    if (!scale->is_logarithmic)
        return percent;
    return copysign(log1p(fmin(fabs(percent), LARGEST_PCT) / COST_AXIS_KNEE_PCT), percent);
}

static double place_of(const struct scale *scale, double percent)
{
    return axis_place(&scale->axis, position_of(scale, percent));
}

static bool is_beyond(const struct scale *scale, double percent)
{
    const double position = position_of(scale, percent);
    return position < scale->axis.low || position > scale->axis.high;
}

/* Outwards from zero, as many as have room for their labels. */
static void add_ticks(struct scale *scale, const double *candidates, int count)
{
    static const double LEAST_GAP = 13; /* percent of the width */
    double previous = place_of(scale, 0);
    for (int i = 0; i < count && !is_beyond(scale, candidates[i]); i++)
        if (fabs(place_of(scale, candidates[i]) - previous) >= LEAST_GAP) {
            scale->ticks[scale->tick_count++] = candidates[i];
            previous = place_of(scale, candidates[i]);
        }
}

static struct scale scale_of(const struct bar_chart *chart)
{
    static const double above[] = {10, 30, 100, 300, 1e3, 3e3, 1e4, 1e5};
    static const double below[] = {-10, -30, -100};
    struct scale scale = {.is_logarithmic = chart->is_logarithmic};
    if (chart->is_logarithmic) {
        scale.axis =
            (struct axis){.low = position_of(&scale, chart->low), .high = position_of(&scale, chart->high)};
        scale.tick_count = 1; /* zero */
        add_ticks(&scale, above, COUNT_OF(above));
        add_ticks(&scale, below, COUNT_OF(below));
        return scale;
    }
    scale.axis = axis_around(chart->low, chart->high);
    for (; scale.tick_count <= scale.axis.steps; scale.tick_count++)
        scale.ticks[scale.tick_count] = axis_tick(&scale.axis, scale.tick_count);
    return scale;
}

/* An end beyond the axis is an arrow. */
static void put_whisker_end(const struct page *page, const struct scale *scale, double percent)
{
    const char *path = "M0 -4V4";
    if (is_beyond(scale, percent))
        path = percent < 0 ? "M5 -4L0 0L5 4" : "M-5 -4L0 0L-5 4";
    html_put(page, "<svg x='%f%%' y='50%%'><path class='whisker' d='%s'/></svg>", place_of(scale, percent),
             path);
}

static void put_bar(const struct page *page, const struct scale *scale, const struct chart_bar *bar)
{
    const char *style = html_role_class(bar->role);
    html_put(page, bar->is_total ? "<div class='cost total'>" : "<div class='cost'>");
    if (bar->result)
        html_put(page, "<a href='#result-%d'>%s</a>", bar->result, bar->label);
    else
        html_put(page, "<span>%s</span>", bar->label);
    html_put(page, "<svg class='%s' aria-hidden='true'>", style);
    for (int i = 0; i < scale->tick_count; i++) {
        const double x = place_of(scale, scale->ticks[i]);
        html_put(page, "<line class='%s' x1='%f%%' x2='%f%%' y2='100%%'/>",
                 scale->ticks[i] == 0 ? "zero" : "grid", x, x);
    }
    const double start = place_of(scale, bar->from), end = place_of(scale, bar->to);
    if (!isnan(bar->to))
        html_put(page, "<rect x='%f%%' width='%f%%' y='22%%' height='56%%' rx='2'/>", fmin(start, end),
                 fabs(end - start));
    if (!isnan(bar->low) && !isnan(bar->high)) {
        html_put(page, "<line class='whisker interval' x1='%f%%' x2='%f%%' y1='50%%' y2='50%%'/>",
                 place_of(scale, bar->low), place_of(scale, bar->high));
        put_whisker_end(page, scale, bar->low);
        put_whisker_end(page, scale, bar->high);
    }
    html_put(page, "</svg><span class='verdict %s'>%s</span></div>\n", style, bar->wording);
}

void html_bars(const struct page *page, const struct bar_chart *chart)
{
    const struct scale scale = scale_of(chart);
    html_put(page, "<div class='card'><div class='cost axis'><span>%s</span><svg aria-hidden='true'>",
             chart->is_logarithmic ? "logarithmic, so that small costs show" : "");
    for (int i = 0; i < scale.tick_count; i++)
        html_put(page, "<text x='%f%%' y='70%%' text-anchor='middle'>%s</text>",
                 place_of(&scale, scale.ticks[i]), axis_percent_label(scale.ticks[i]).text);
    html_put(page, "</svg></div>\n");
    EACH (bar, chart->bars)
        put_bar(page, &scale, bar);
    html_put(page, "</div>\n");
}

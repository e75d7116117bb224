/* What stands behind a result: its samples on an axis of their own range, and the cost in each round. */
#include "html.h"

#include <math.h>

enum { MOST_ROUND_CHARTS = 8 };

/* A line of no length is drawn as a dot, which stays round however the chart is stretched. */
static void open_dots(const struct page *page, int column)
{
    html_put(page, "<svg viewBox='0 0 100 100' preserveAspectRatio='none'><path class='dots %s' d='",
             html_column_class(page, column).text);
}

static void put_dot(const struct page *page, double x, double y)
{
    html_put(page, "M%f %fh0", x, y);
}

static void close_dots(const struct page *page)
{
    html_put(page, "'/></svg>");
}

static int stride_of(int count)
{
    return (count + MOST_DOTS - 1) / MOST_DOTS;
}

static bool has_strip(const struct reading *reading)
{
    return reading->samples.count && !reading->entry->error;
}

static void put_strip(const struct page *page, const struct reading *reading, const struct axis *axis)
{
    const struct samples *samples = &reading->samples;
    const double median = axis_place(axis, statistics_median(samples_values(page->arena, samples)));
    html_put(page, "<div class='strip'><span>%s</span><svg aria-hidden='true'>",
             page->comparison->columns.items[reading->column].label);
    open_dots(page, reading->column);
    for (int i = 0, stride = stride_of(samples->count); i < samples->count; i += stride)
        put_dot(page, axis_place(axis, samples->items[i].value), html_scatter(i / stride));
    close_dots(page);
    html_put(page, "<line class='typical' x1='%f%%' x2='%f%%' y2='100%%'/></svg></div>\n", median, median);
}

static void put_strips(const struct page *page, const struct row *row, const struct axis *axis)
{
    const struct shown_unit unit = report_unit(page->comparison, row);
    html_put(page,
             "<p class='quiet'>Each dot is a sample, and the line is their median. This axis does not start "
             "at zero.</p>\n"
             "<div class='strip'><span></span><svg aria-hidden='true'><text y='70%%'>%s</text>"
             "<text x='100%%' y='70%%' text-anchor='end'>%s %s</text></svg></div>\n",
             number_figure(axis->low * unit.factor).text, number_figure(axis->high * unit.factor).text,
             unit.name);
    EACH (reading, row->present)
        if (has_strip(reading))
            put_strip(page, reading, axis);
}

static void put_round_chart(const struct page *page, const struct pair *pair, const struct round_costs *costs,
                            double typical)
{
    struct axis axis = {0};
    EACH (round, *costs) {
        axis.low = fmin(axis.low, cost_percent(round->cost));
        axis.high = fmax(axis.high, cost_percent(round->cost));
    }
    axis = axis_around(axis.low, axis.high);
    const double zero = 100 - axis_place(&axis, 0), level = 100 - axis_place(&axis, cost_percent(typical));
    html_put(page,
             "<div class='strip rounds'><span>%s, %d rounds</span><svg aria-hidden='true'>"
             "<text x='-6' dy='4' text-anchor='end'>%s</text><text x='-6' y='100%%' dy='4' "
             "text-anchor='end'>%s</text>"
             "<line class='zero' x2='100%%' y1='%f%%' y2='%f%%'/><line class='typical' x2='100%%' y1='%f%%' "
             "y2='%f%%'/>",
             report_pair_label(page->arena, page->comparison, pair), costs->count,
             axis_percent_label(axis.high).text, axis_percent_label(axis.low).text, zero, zero, level, level);
    open_dots(page, pair->other);
    for (int i = 0; i < costs->count; i += stride_of(costs->count))
        put_dot(page, 100 * (i + 0.5) / costs->count,
                100 - axis_place(&axis, cost_percent(costs->items[i].cost)));
    close_dots(page);
    html_put(page, "</svg></div>\n");
}

static void put_rounds(const struct page *page, const struct row *row)
{
    int charts = 0;
    EACH (cost, row->costs) {
        const struct pair *pair = &page->comparison->pairs.items[cost->pair];
        const struct reading *baseline = row_reading(row, pair->baseline),
                             *other = row_reading(row, pair->other);
        if (isnan(cost->estimate.cost) || row->is_rescaled || !readings_share_rounds(baseline, other))
            continue;
        const struct round_costs costs =
            samples_round_costs(page->arena, &baseline->samples, &other->samples, row->heading.direction);
        if (costs.count < 2)
            continue;
        if (!charts)
            html_put(page, "<p class='quiet'>The cost in each round, from first to last. The solid line is "
                           "zero, and the dashed one is the cost over all rounds.</p>\n");
        if (charts < MOST_ROUND_CHARTS)
            put_round_chart(page, pair, &costs, cost->estimate.cost);
        charts++;
    }
    if (charts > MOST_ROUND_CHARTS)
        html_put(page, "<p class='quiet'>The rounds of %d more comparisons are not drawn.</p>\n",
                 charts - MOST_ROUND_CHARTS);
}

void html_samples(const struct page *page, const struct row *row, bool is_open)
{
    struct axis axis = {.low = NAN, .high = NAN};
    bool has_several = false;
    EACH (reading, row->present)
        for (int i = 0; has_strip(reading) && i < reading->samples.count; i++) {
            has_several = has_several || i > 0;
            axis.low = fmin(axis.low, reading->samples.items[i].value);
            axis.high = fmax(axis.high, reading->samples.items[i].value);
        }
    if (!has_several || !(axis.high > axis.low))
        return;
    html_put(page, "<details %s><summary>The samples</summary>\n", is_open ? "open" : "");
    put_strips(page, row, &axis);
    put_rounds(page, row);
    html_put(page, "</details>\n");
}

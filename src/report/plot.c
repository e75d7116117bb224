/* Draws the frame of a graph, and puts points in it. */
#include "plot.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

struct extent extent_join(struct extent a, struct extent b)
{
    return (struct extent){fmin(a.low, b.low), fmax(a.high, b.high)};
}

struct extent extent_of(struct values values)
{
    struct extent extent = {NAN, NAN};
    EACH (value, values)
        extent = extent_join(extent, (struct extent){*value, *value});
    return extent;
}

struct extent extent_of_bulk(struct values values)
{
    enum { FEWEST_VALUES = 8, REACH = 5 /* distances between the quartiles */ };
    if (values.count < FEWEST_VALUES)
        return extent_of(values);
    struct arena scratch = {0};
    const size_t count = (size_t)values.count;
    double *sorted =
        memcpy(ARENA_ARRAY(&scratch, double, values.count), values.items, count * sizeof *sorted);
    gsl_sort(sorted, 1, count);
    const double lower = gsl_stats_quantile_from_sorted_data(sorted, 1, count, 0.25);
    const double upper = gsl_stats_quantile_from_sorted_data(sorted, 1, count, 0.75);
    arena_free(&scratch);
    const struct extent fences = {lower - REACH * (upper - lower), upper + REACH * (upper - lower)};
    struct extent bulk = {NAN, NAN};
    EACH (value, values)
        if (extent_holds(fences, *value))
            bulk = extent_join(bulk, (struct extent){*value, *value});
    return bulk;
}

struct extent extent_to_show(struct extent whole, struct extent bulk)
{
    static const double LEAST_SHARE = 0.4;
    const double span = bulk.high - bulk.low;
    return span > 0 && span < LEAST_SHARE * (whole.high - whole.low) ? bulk : whole;
}

bool extent_holds(struct extent extent, double value)
{
    return value >= extent.low && value <= extent.high;
}

double extent_share(struct extent extent, double value)
{
    if (!(extent.high > extent.low))
        return 0.5;
    return fmin(fmax((value - extent.low) / (extent.high - extent.low), 0), 1);
}

struct plot plot_open(struct canvas *canvas, double low, double high, const char *low_label,
                      const char *high_label)
{
    struct plot plot = {.width = int_max(canvas->width - PLOT_AXIS_WIDTH - 3, 1), .low = low, .high = high};
    for (int y = PLOT_HEIGHT - 1; y >= 0; y--) {
        plot.lines[y] = canvas_line(canvas);
        const char *label = "";
        if (y == PLOT_HEIGHT - 1)
            label = high_label;
        else if (y == 0)
            label = low_label;
        line_right(plot.lines[y], ROLE_QUIET, label, PLOT_AXIS_WIDTH);
        line_add(plot.lines[y], ROLE_RULE, " |");
        line_repeat(plot.lines[y], ROLE_TEXT, ' ', plot.width);
    }
    struct line *axis = canvas_line(canvas);
    line_fit(axis, PLOT_AXIS_WIDTH + 1);
    line_add(axis, ROLE_RULE, "+");
    line_repeat(axis, ROLE_RULE, '-', plot.width);
    plot.axis = axis->items + PLOT_AXIS_WIDTH + 2;
    return plot;
}

struct glyph *plot_cell(const struct plot *plot, int x, int y)
{
    return &plot->lines[int_clamp(y, 0, PLOT_HEIGHT - 1)]
                ->items[PLOT_AXIS_WIDTH + 2 + int_clamp(x, 0, plot->width - 1)];
}

void plot_point(const struct plot *plot, int x, double value, wchar_t symbol, enum role role)
{
    const double share = extent_share((struct extent){plot->low, plot->high}, value);
    struct glyph *cell = plot_cell(plot, x, (int)lround(share * (PLOT_HEIGHT - 1)));
    const bool is_free = cell->character == ' ' || cell->character == '.' || cell->character == symbol;
    *cell = (struct glyph){is_free ? symbol : L'*', 0, role};
}

void plot_label(const struct canvas *canvas, struct line *labels, int x, const char *text)
{
    const int start = PLOT_AXIS_WIDTH + 2 + x;
    if (start <= labels->count || start + text_width(text) > canvas->width)
        return;
    line_fit(labels, start);
    line_add(labels, ROLE_TEXT, text);
}

void cost_range_add(struct cost_range *range, const struct estimate *estimate)
{
    range->low = fmin(range->low, cost_percent(estimate->cost));
    range->high = fmax(range->high, cost_percent(fmax(estimate->cost, estimate->margin)));
    range->lowest_end = fmin(range->lowest_end, cost_percent(estimate->low));
    range->highest_end = fmax(range->highest_end, cost_percent(estimate->high));
}

struct phrase plot_percent_label(double percent)
{
    if (percent == 0)
        return phrase_of("0%%");
    if (fabs(percent) >= 1e6)
        return phrase_of("%+.1e%%", percent);
    if (fabs(percent) < 1)
        return phrase_of("%+.2f%%", percent);
    return phrase_of("%+.*f%%", fabs(percent) < 100 ? 1 : 0, percent);
}

struct plot plot_open_percent(struct canvas *canvas, struct extent percents)
{
    return plot_open(canvas, percents.low, percents.high, plot_percent_label(percents.low).text,
                     plot_percent_label(percents.high).text);
}

struct plot plot_open_costs(struct canvas *canvas, struct cost_range range)
{
    const double span = range.high - range.low;
    const double low = fmin(range.low, fmax(range.lowest_end, range.low - span));
    const double high = fmax(range.high, fmin(range.highest_end, range.high + span));
    const struct plot plot = plot_open_percent(canvas, (struct extent){low, high});
    for (int x = 0; low < 0 && x < plot.width; x++)
        *plot_cost_cell(&plot, x, 0) = (struct glyph){'.', 0, ROLE_QUIET};
    return plot;
}

static int height_of(const struct plot *plot, double cost)
{
    const double share = (cost_percent(cost) - plot->low) / (plot->high - plot->low);
    return (int)lround(fmin(fmax(share, 0), 1) * (PLOT_HEIGHT - 1));
}

struct glyph *plot_cost_cell(const struct plot *plot, int x, double cost)
{
    return plot_cell(plot, x, height_of(plot, cost));
}

void plot_level(const struct plot *plot, double cost, wchar_t stroke, enum role role, const char *label)
{
    const int y = height_of(plot, cost);
    for (int x = 0; x < plot->width; x++)
        *plot_cell(plot, x, y) = (struct glyph){stroke, 0, role};
    struct glyph *axis = plot->lines[y]->items;
    if (axis[PLOT_AXIS_WIDTH - 1].character != ' ')
        return;
    struct line text = {.arena = plot->lines[y]->arena};
    line_right(&text, role, label, PLOT_AXIS_WIDTH);
    memcpy(axis, text.items, PLOT_AXIS_WIDTH * sizeof *axis);
}

void plot_interval(const struct plot *plot, int x, const struct estimate *estimate)
{
    if (!estimate_has_interval(estimate))
        return;
    for (int y = height_of(plot, estimate->low); y <= height_of(plot, estimate->high); y++)
        *plot_cell(plot, x, y) = (struct glyph){'|', 0, ROLE_QUIET};
    if (cost_percent(estimate->high) > plot->high)
        plot_cell(plot, x, PLOT_HEIGHT - 1)->character = '^';
    if (cost_percent(estimate->low) < plot->low)
        plot_cell(plot, x, 0)->character = 'v';
}

/* Draws the frame of a graph, and puts points in it. */
#include "plot.h"

#include <math.h>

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
    const double share = plot->high > plot->low ? (value - plot->low) / (plot->high - plot->low) : 0.5;
    struct glyph *cell = plot_cell(plot, x, (int)lround(fmin(fmax(share, 0), 1) * (PLOT_HEIGHT - 1)));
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

static struct phrase axis_label(double percent)
{
    return percent == 0 ? phrase_of("0%%") : phrase_of("%+.*f%%", fabs(percent) < 100 ? 1 : 0, percent);
}

struct plot plot_open_costs(struct canvas *canvas, struct cost_range range)
{
    const double span = range.high - range.low;
    const double low = fmin(range.low, fmax(range.lowest_end, range.low - span));
    const double high = fmax(range.high, fmin(range.highest_end, range.high + span));
    const struct plot plot = plot_open(canvas, low, high, axis_label(low).text, axis_label(high).text);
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

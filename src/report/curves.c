/* A toggle's cost at each value of a parameter, as a table and as a curve. */
#include "mitibench/report.h"

#include "mitibench/marks.h"
#include "mitibench/shorten.h"
#include "plot.h"

#include <math.h>

enum { VALUE_WIDTH = 10, WIDEST_SLOT = 14 };

const char *report_curve_title(struct arena *arena, const struct curve *curve)
{
    return arena_printf(arena, "Cost of %s at each value of %s", curve->name, curve->parameter);
}

static double percent_at(const struct curve *curve, const struct row *row, int point)
{
    return cost_percent(row_estimate(row, curve->points.items[point].pair)->cost);
}

static struct strings short_values(struct arena *arena, const struct curve *curve, int width)
{
    struct strings values = {0};
    EACH (point, curve->points)
        strings_add(arena, &values, point->value);
    return shorten_distinct(arena, &values, width);
}

/* The middle of a point's share of the width. */
static int place_of(const struct curve *curve, int width, int point)
{
    return (2 * point + 1) * width / (2 * curve->points.count);
}

/* Leaves out a label that would touch the one before it. */
static void draw_values(struct canvas *canvas, const struct curve *curve, int width)
{
    struct line *line = canvas_line(canvas);
    line_right(line, ROLE_QUIET, curve->parameter, PLOT_AXIS_WIDTH);
    const struct strings values = short_values(canvas->arena, curve, WIDEST_SLOT - 1);
    for (int i = 0; i < curve->points.count; i++) {
        const char *value = values.items[i];
        const int length = text_width(value);
        const int start = PLOT_AXIS_WIDTH + 2 + place_of(curve, width, i) - length / 2;
        if (start <= line->count || start + length > canvas->width)
            continue;
        line_fit(line, start);
        line_left(line, ROLE_TEXT, value, length);
    }
}

void report_curve_plot(struct canvas *canvas, const struct curve *curve, const struct row *row)
{
    double low = 0, high = 0;
    int costs = 0;
    for (int i = 0; i < curve->points.count; i++) {
        if (isnan(percent_at(curve, row, i)))
            continue;
        costs++;
        low = fmin(low, percent_at(curve, row, i));
        high = fmax(high, percent_at(curve, row, i));
    }
    if (costs < 2)
        return;
    /* Noise within the margin must not fill the plot. */
    EACH (point, curve->points)
        high = fmax(high, cost_percent(row_estimate(row, point->pair)->margin));
    const struct plot plot = plot_open_percent(canvas, (struct extent){low, high});
    const int width = int_min(plot.width, WIDEST_SLOT * curve->points.count);
    for (int i = 0; i < curve->points.count; i++) {
        const double percent = percent_at(curve, row, i);
        if (isnan(percent))
            continue;
        const int x = place_of(curve, width, i), run = place_of(curve, width, i + 1) - x;
        const double next = i + 1 < curve->points.count ? percent_at(curve, row, i + 1) : NAN;
        for (int step = 1; !isnan(next) && step < run; step++)
            plot_point(&plot, x + step, percent + (next - percent) * step / run, '.', ROLE_QUIET);
        const struct estimate *estimate = row_estimate(row, curve->points.items[i].pair);
        const char *symbol = text_or(mark_sign(mark_of_verdict(estimate_verdict(estimate))), "o");
        plot_point(&plot, x, percent, (wchar_t)*symbol, report_verdict_role(estimate));
    }
    draw_values(canvas, curve, width);
}

static void draw_value(struct line *line, double value)
{
    line_figure(line, ROLE_TEXT, isnan(value) ? "-" : number_within(value, VALUE_WIDTH - 1).text,
                VALUE_WIDTH);
}

static void draw_table(struct canvas *canvas, const struct comparison *comparison, const struct curve *curve,
                       const struct row *row)
{
    const double factor = report_unit(comparison, row).factor;
    int width = text_width(curve->parameter);
    EACH (point, curve->points)
        width = int_max(width, text_width(point->value));
    width = int_min(width, canvas->width / 3);
    const struct strings values = short_values(canvas->arena, curve, width);
    struct line *line = canvas_line(canvas);
    line_fit(line, 3);
    line_left(line, ROLE_QUIET, curve->parameter, width);
    line_right(line, ROLE_QUIET, "baseline", VALUE_WIDTH);
    line_right(line, ROLE_QUIET, "with it", VALUE_WIDTH);
    EACH (point, curve->points) {
        const struct pair *pair = &comparison->pairs.items[point->pair];
        const enum role role = report_verdict_role(row_estimate(row, point->pair));
        const char *verdict = report_verdict(canvas->arena, comparison, row, pair);
        line = canvas_line(canvas);
        line_fit(line, 3);
        line_left(line, ROLE_TEXT, values.items[INDEX_OF(point, curve->points)], width);
        draw_value(line, row_reading(row, pair->baseline)->shown * factor);
        draw_value(line, row_reading(row, pair->other)->shown * factor);
        if (line->count + 2 + text_width(verdict) <= canvas->width)
            line_printf(line, role, "  %s", verdict);
        else
            canvas_wrap(canvas, role, "       ", verdict);
    }
}

static struct phrase status_of(const struct comparison *comparison, const struct row *row)
{
    const struct phrase extent = report_row_extent(comparison, row);
    for (int i = 0; i < comparison->columns.count; i++)
        if (row_reading(row, i)->is_unfinished)
            return phrase_of("unfinished%s%s", *extent.text ? ", " : "", extent.text);
    return extent;
}

void report_curves(struct canvas *canvas, const struct comparison *comparison)
{
    EACH (row, comparison->rows) {
        if (canvas->count)
            canvas_line(canvas);
        report_heading(canvas, comparison, row, status_of(comparison, row).text);
        EACH (curve, comparison->curves) {
            canvas_wrap(canvas, ROLE_MARK, "  ", report_curve_title(canvas->arena, curve));
            draw_table(canvas, comparison, curve, row);
            report_curve_plot(canvas, curve, row);
        }
    }
}

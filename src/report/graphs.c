/* One result as upright bars or as lines, with a legend that carries the verdicts. */
#include "mitibench/report.h"

#include "plot.h"

#include <math.h>

enum { WIDEST_SLOT = 14, LEAST_SLOT = 2 };

static wchar_t symbol_of(int column)
{
    return (wchar_t)('A' + column % 26);
}

static struct plot open_values(struct canvas *canvas, double low, double high, double factor)
{
    return plot_open(canvas, low, high, number_within(low * factor, PLOT_AXIS_WIDTH - 1).text,
                     number_within(high * factor, PLOT_AXIS_WIDTH - 1).text);
}

static void draw_series(struct canvas *canvas, const struct comparison *comparison, const struct row *row)
{
    double low = INFINITY, high = -INFINITY;
    int longest = 0;
    for (int i = 0; i < comparison->columns.count; i++) {
        if (!row_reading(row, i)->result)
            continue;
        longest = int_max(longest, row_reading(row, i)->entry->series.count);
        EACH (value, row_reading(row, i)->entry->series) {
            low = fmin(low, *value);
            high = fmax(high, *value);
        }
    }
    if (!longest)
        return;
    const struct plot plot = open_values(canvas, low, high, 1);
    for (int i = 0; i < comparison->columns.count; i++)
        for (int x = 0; row_reading(row, i)->result && x < plot.width; x++) {
            const struct entry *entry = row_reading(row, i)->entry;
            const int from = (int)((long long)x * longest / plot.width);
            const int to = int_min(int_max((int)((long long)(x + 1) * longest / plot.width), from + 1),
                                   entry->series.count);
            if (from < to)
                plot_point(&plot, x, statistics_mean((struct values){entry->series.items + from, to - from}),
                           symbol_of(i), report_column_role(comparison, i));
        }
}

static void draw_columns(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                         int first, int count, bool as_line)
{
    const struct plot plot =
        open_values(canvas, 0, report_largest(comparison, row), report_unit(comparison, row).factor);
    const int slot = int_min(plot.width / count, WIDEST_SLOT), thickness = int_max(slot * 2 / 3, 1);
    struct line *names = canvas_line(canvas);
    for (int i = 0; i < count; i++) {
        const double value = row_reading(row, first + i)->shown;
        const double next = i + 1 < count ? row_reading(row, first + i + 1)->shown : NAN;
        const enum role role = report_column_role(comparison, first + i);
        const int left = i * slot + 1, middle = left + thickness / 2;
        line_fit(names, PLOT_AXIS_WIDTH + 2 + middle);
        line_repeat(names, ROLE_TEXT, symbol_of(first + i), 1);
        if (!(value > 0))
            continue;
        for (int x = 1; as_line && next > 0 && x < slot; x++)
            plot_point(&plot, middle + x, value + (next - value) * x / slot, '.', ROLE_QUIET);
        if (as_line)
            plot_point(&plot, middle, value, symbol_of(first + i), role);
        for (int y = 0; !as_line && y < lround(value / plot.high * PLOT_HEIGHT); y++)
            for (int x = left; x < left + thickness; x++)
                *plot_cell(&plot, x, y) = (struct glyph){'#', 0, role};
    }
}

static const char *legend_value(struct arena *arena, const struct comparison *comparison,
                                const struct row *row, const struct reading *reading)
{
    const struct entry *entry = reading->entry;
    double low = NAN, high = NAN;
    EACH (value, entry->series) {
        low = fmin(low, *value);
        high = fmax(high, *value);
    }
    if (row->heading.shape == SHAPE_SERIES && entry->series.count)
        return arena_printf(
            arena, "min %s, mean %s, max %s, of %d", number_figure(low).text,
            number_figure(statistics_mean((struct values){entry->series.items, entry->series.count})).text,
            number_figure(high).text, entry->series.count);
    return entry->error
               ? arena_printf(arena, "failed: %s", entry->error)
               : arena_copy(arena, number_figure(reading->shown * report_unit(comparison, row).factor).text);
}

static void draw_legend(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                        int index)
{
    enum { SYMBOL_COLUMN = 3 };
    const struct column *column = &comparison->columns.items[index];
    const int first = canvas->count;
    canvas_wrap(canvas, ROLE_TEXT, column->highlighted ? "    *" : "     ",
                arena_printf(canvas->arena, "%s: %s", column->label,
                             legend_value(canvas->arena, comparison, row, row_reading(row, index))));
    canvas->items[first]->items[SYMBOL_COLUMN] =
        (struct glyph){symbol_of(index), 0, report_column_role(comparison, index)};
}

bool report_graph_is_bars(const struct comparison *comparison, const struct row *row)
{
    const bool is_horizontal = text_equal(text_or(comparison->options.graph, "horizontal"), "horizontal");
    return row->heading.shape != SHAPE_SERIES && (is_horizontal || !(report_largest(comparison, row) > 0));
}

void report_graph(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                  const char *status)
{
    if (report_graph_is_bars(comparison, row)) {
        report_bars(canvas, comparison, row, status);
        return;
    }
    const int across = int_clamp((canvas->width - PLOT_AXIS_WIDTH - 4) / LEAST_SLOT, 1, 26);
    report_heading(canvas, comparison, row, status);
    if (row->heading.shape == SHAPE_SERIES)
        draw_series(canvas, comparison, row);
    else
        for (int first = 0; first < comparison->columns.count; first += across)
            draw_columns(canvas, comparison, row, first, int_min(across, comparison->columns.count - first),
                         text_equal(comparison->options.graph, "line"));
    for (int i = 0; i < comparison->columns.count; i++) {
        if (!row_reading(row, i)->result)
            continue;
        draw_legend(canvas, comparison, row, i);
        if (row->heading.shape != SHAPE_SERIES)
            report_verdicts(canvas, NULL, comparison, row, i);
    }
}

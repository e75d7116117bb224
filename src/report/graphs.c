/* One result as upright bars or as lines, with a legend that carries the verdicts. */
#include "mitibench/report.h"

#include <math.h>

enum { HEIGHT = 8, AXIS_WIDTH = 11, WIDEST_SLOT = 14, LEAST_SLOT = 2 };

struct plot {
    struct line *lines[HEIGHT]; /* the lowest first */
    int width;                  /* columns right of the axis */
    double low, high;           /* the values at the bottom and the top, in the row's unit */
};

static wchar_t symbol_of(int column)
{
    return (wchar_t)('A' + column % 26);
}

static struct plot plot_open(struct canvas *canvas, double low, double high, double factor)
{
    struct plot plot = {.width = int_max(canvas->width - AXIS_WIDTH - 3, 1), .low = low, .high = high};
    for (int y = HEIGHT - 1; y >= 0; y--) {
        plot.lines[y] = canvas_line(canvas);
        struct phrase label = {""};
        if (y == HEIGHT - 1)
            label = number_figure(high * factor);
        else if (y == 0)
            label = number_figure(low * factor);
        line_right(plot.lines[y], ROLE_QUIET, label.text, AXIS_WIDTH);
        line_add(plot.lines[y], ROLE_RULE, " |");
        line_repeat(plot.lines[y], ROLE_TEXT, ' ', plot.width);
    }
    struct line *axis = canvas_line(canvas);
    line_fit(axis, AXIS_WIDTH + 1);
    line_add(axis, ROLE_RULE, "+");
    line_repeat(axis, ROLE_RULE, '-', plot.width);
    return plot;
}

static struct glyph *plot_cell(const struct plot *plot, int x, int y)
{
    return &plot->lines[int_clamp(y, 0, HEIGHT - 1)]
                ->items[AXIS_WIDTH + 2 + int_clamp(x, 0, plot->width - 1)];
}

/* Where two columns meet, neither hides the other. */
static void plot_point(const struct plot *plot, int x, double value, wchar_t symbol, enum role role)
{
    const double share = plot->high > plot->low ? (value - plot->low) / (plot->high - plot->low) : 0.5;
    struct glyph *cell = plot_cell(plot, x, (int)lround(fmin(fmax(share, 0), 1) * (HEIGHT - 1)));
    const bool is_free = cell->character == ' ' || cell->character == '.' || cell->character == symbol;
    *cell = (struct glyph){is_free ? symbol : L'*', 0, role};
}

static void draw_series(struct canvas *canvas, const struct comparison *comparison, const struct row *row)
{
    double low = INFINITY, high = -INFINITY;
    int longest = 0;
    for (int i = 0; i < comparison->columns.count; i++) {
        if (!row->readings[i].result)
            continue;
        longest = int_max(longest, row->readings[i].entry->series.count);
        EACH (value, row->readings[i].entry->series) {
            low = fmin(low, *value);
            high = fmax(high, *value);
        }
    }
    if (!longest)
        return;
    const struct plot plot = plot_open(canvas, low, high, 1);
    for (int i = 0; i < comparison->columns.count; i++)
        for (int x = 0; row->readings[i].result && x < plot.width; x++) {
            const struct entry *entry = row->readings[i].entry;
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
        plot_open(canvas, 0, report_largest(comparison, row), report_unit(comparison, row).factor);
    const int slot = int_min(plot.width / count, WIDEST_SLOT), thickness = int_max(slot * 2 / 3, 1);
    struct line *names = canvas_line(canvas);
    for (int i = 0; i < count; i++) {
        const double value = row->readings[first + i].value;
        const double next = i + 1 < count ? row->readings[first + i + 1].value : NAN;
        const enum role role = report_column_role(comparison, first + i);
        const int left = i * slot + 1, middle = left + thickness / 2;
        line_fit(names, AXIS_WIDTH + 2 + middle);
        line_repeat(names, ROLE_TEXT, symbol_of(first + i), 1);
        if (!(value > 0))
            continue;
        for (int x = 1; as_line && next > 0 && x < slot; x++)
            plot_point(&plot, middle + x, value + (next - value) * x / slot, '.', ROLE_QUIET);
        if (as_line)
            plot_point(&plot, middle, value, symbol_of(first + i), role);
        for (int y = 0; !as_line && y < lround(value / plot.high * HEIGHT); y++)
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
               : arena_copy(arena, number_figure(reading->value * report_unit(comparison, row).factor).text);
}

void report_graph(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                  const char *status)
{
    const char *graph = text_or(comparison->options.graph, "horizontal");
    if (row->heading.shape != SHAPE_SERIES &&
        (text_equal(graph, "horizontal") || !(report_largest(comparison, row) > 0))) {
        report_bars(canvas, comparison, row, status);
        return;
    }
    const struct row shared = report_shared_rounds(canvas->arena, comparison, row);
    const int across = int_clamp((canvas->width - AXIS_WIDTH - 4) / LEAST_SLOT, 1, 26);
    report_heading(canvas, comparison, &shared, status);
    if (row->heading.shape == SHAPE_SERIES)
        draw_series(canvas, comparison, row);
    else
        for (int first = 0; first < comparison->columns.count; first += across)
            draw_columns(canvas, comparison, &shared, first,
                         int_min(across, comparison->columns.count - first), text_equal(graph, "line"));
    for (int i = 0; i < comparison->columns.count; i++) {
        if (!row->readings[i].result)
            continue;
        struct line *line = canvas_line(canvas);
        line_fit(line, 3);
        line_repeat(line, report_column_role(comparison, i), symbol_of(i), 1);
        line_printf(line, ROLE_TEXT, "%c%s: %s", comparison->columns.items[i].highlighted ? '*' : ' ',
                    comparison->columns.items[i].label,
                    legend_value(canvas->arena, comparison, &shared, &shared.readings[i]));
        if (row->heading.shape != SHAPE_SERIES)
            report_verdicts(canvas, NULL, comparison, row, i);
    }
}

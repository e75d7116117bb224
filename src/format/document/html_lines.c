/* Draws a result's series, or its samples, as a line graph. */
#include "html.h"

#include <math.h>

/* A longer series is drawn by the lowest and highest reading of each stretch, so that no peak is lost. */
enum { MOST_STRETCHES = 1000 };

static struct values points_of(struct arena *arena, const struct row *row, int column)
{
    const struct reading *reading = row_reading(row, column);
    if (!reading->result || reading->entry->error)
        return (struct values){0};
    if (row->heading.shape == SHAPE_SERIES)
        return (struct values){reading->entry->series.items, reading->entry->series.count};
    return samples_values(arena, &reading->samples);
}

static void put_line(const struct page *page, int column, struct values points, int longest,
                     const struct axis *axis, double factor)
{
    const int stride = (longest + MOST_STRETCHES - 1) / MOST_STRETCHES;
    html_put(page, "<polyline class='%s' points='", html_column_class(page, column).text);
    for (int i = 0; i < points.count; i += stride) {
        double low = NAN, high = NAN;
        for (int j = i; j < int_min(i + stride, points.count); j++) {
            low = fmin(low, points.items[j]);
            high = fmax(high, points.items[j]);
        }
        const double x = 100.0 * i / int_max(longest - 1, 1);
        html_put(page, "%f,%f ", x, 100 - axis_place(axis, low * factor));
        if (high != low || points.count == 1) /* a point given twice is drawn as a dot */
            html_put(page, "%f,%f ", x, 100 - axis_place(axis, high * factor));
    }
    html_put(page, "'/>\n");
}

static void put_legend(const struct page *page, const struct row *row, struct shown_unit unit)
{
    for (int i = 0; i < page->comparison->columns.count; i++) {
        if (!row_reading(row, i)->result)
            continue;
        html_put(page, "<div class='legend %s'><span class='label'>%s</span><span>%s</span>",
                 html_column_class(page, i).text, page->comparison->columns.items[i].label,
                 page_value(page->arena, row_reading(row, i), unit));
        if (row->heading.shape == SHAPE_SCALAR)
            html_verdicts(page, row, i);
        html_put(page, "</div>\n");
    }
}

void html_line_graph(const struct page *page, const struct row *row)
{
    const int count = page->comparison->columns.count;
    const struct shown_unit unit = report_unit(page->comparison, row);
    struct values *lines = ARENA_ARRAY(page->arena, struct values, count);
    double low = 0, high = 0;
    int longest = 1;
    for (int i = 0; i < count; i++) {
        lines[i] = points_of(page->arena, row, i);
        longest = int_max(longest, lines[i].count);
        EACH (point, lines[i]) {
            low = fmin(low, *point * unit.factor);
            high = fmax(high, *point * unit.factor);
        }
    }
    const struct axis axis = axis_around(low, high);
    html_open_chart(page, &axis, "");
    html_put(
        page,
        "<text y='100%%' dy='18'>%s 1</text><text x='100%%' y='100%%' dy='18' text-anchor='end'>%d</text>\n"
        "<svg viewBox='0 0 100 100' preserveAspectRatio='none'>\n",
        row->heading.shape == SHAPE_SERIES ? "reading" : "sample", longest);
    for (int i = 0; i < count; i++)
        if (lines[i].count)
            put_line(page, i, lines[i], longest, &axis, unit.factor);
    html_put(page, "</svg></svg>\n");
    put_legend(page, row, unit);
}

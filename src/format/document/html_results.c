/* Each result as bars from zero, with its samples as dots. */
#include "html.h"

#include <math.h>

enum { MOST_OPEN_RESULTS = 24 };

static bool has_bar(const struct reading *reading)
{
    return !isnan(reading->shown) && !reading->entry->error;
}

/* Rows that are drawn together share one axis. */
static struct axis bar_axis(const struct row *rows, int count)
{
    struct axis axis = {0};
    for (const struct row *row = rows; row < rows + count; row++)
        EACH (reading, row->present) {
            if (!has_bar(reading))
                continue;
            axis.low = fmin(axis.low, reading->shown);
            axis.high = fmax(axis.high, reading->shown);
            EACH (sample, reading->samples) {
                axis.low = fmin(axis.low, sample->value);
                axis.high = fmax(axis.high, sample->value);
            }
        }
    return axis;
}

static void put_marks(const struct page *page, const struct axis *axis, const struct reading *reading,
                      bool upright)
{
    const double zero = axis_place(axis, 0), end = axis_place(axis, reading->shown);
    html_put(page, "<svg aria-hidden='true'>");
    html_put(page,
             upright ? "<rect y='%f%%' height='%f%%' x='20%%' width='60%%' rx='2'/>"
                     : "<rect x='%f%%' width='%f%%' y='12%%' height='76%%' rx='2'/>",
             upright ? 100 - fmax(zero, end) : fmin(zero, end), fabs(end - zero));
    const int stride = (reading->samples.count + MOST_DOTS - 1) / MOST_DOTS;
    for (int i = 0; i < reading->samples.count; i += stride) {
        const double along = axis_place(axis, reading->samples.items[i].value);
        const double across = html_scatter(i / stride);
        html_put(page, "<circle cx='%f%%' cy='%f%%' r='2'/>", upright ? across : along,
                 upright ? 100 - along : across);
    }
    html_put(page, "</svg>");
}

static void put_bars(const struct page *page, const struct row *row, const struct axis *axis)
{
    const struct comparison *comparison = page->comparison;
    const bool upright = text_equal(comparison->options.graph, "vertical");
    const struct shown_unit unit = report_unit(comparison, row);
    html_put(page, "<div class='%s'>\n", upright ? "upright" : "bars");
    for (int i = 0; i < comparison->columns.count; i++) {
        const struct reading *reading = row_reading(row, i);
        if (!reading->result)
            continue;
        html_put(page, "<div class='bar %s'><span class='label'>%s</span>", html_column_class(page, i).text,
                 comparison->columns.items[i].label);
        if (has_bar(reading)) {
            html_put(page, "<span class='value'>%s</span>", page_value(page->arena, reading, unit));
            put_marks(page, axis, reading, upright);
            html_verdicts(page, row, i);
        } else {
            html_put(page, "<span class='words %s'>%s</span>", reading->entry->error ? "costs" : "",
                     page_value(page->arena, reading, unit));
        }
        html_put(page, "</div>\n");
    }
    html_put(page, "</div>\n");
}

static bool is_line_graph(const struct comparison *comparison, const struct row *row)
{
    const bool wanted = text_equal(comparison->options.graph, "line");
    for (int i = 0; i < comparison->columns.count; i++) {
        const struct reading *reading = row_reading(row, i);
        if (reading->result && ((row->heading.shape == SHAPE_SERIES && reading->entry->series.count) ||
                                (wanted && reading->samples.count > 1)))
            return true;
    }
    return false;
}

static void put_result(const struct page *page, int first, int count)
{
    const struct comparison *comparison = page->comparison;
    const struct row *rows = &comparison->rows.items[first];
    const struct axis axis = bar_axis(rows, count);
    struct row shared = *rows;
    if (rows->condensed.description)
        shared.heading.description = rows->condensed.description;
    html_put(page, "<article class='card' id='result-%d'><h3>%s</h3>\n", first + 1,
             report_row_title(page->arena, &shared));
    for (int i = 0; i < count; i++) {
        const struct row *row = &rows[i];
        html_put(page, i ? "<p class='quiet' id='result-%d'>" : "<p class='quiet'>", first + i + 1);
        if (row->condensed.description)
            html_put(page, "<b>%s</b> ", row->condensed.option);
        html_put(page, "%s</p>\n", page_row_meaning(page->arena, comparison, row));
        if (is_line_graph(comparison, row))
            html_line_graph(page, row);
        else
            put_bars(page, row, &axis);
        html_samples(page, row, !row->heading.secondary && comparison->rows.count <= MOST_OPEN_RESULTS);
    }
    html_put(page, "</article>\n");
}

void html_results(const struct page *page)
{
    const struct comparison *comparison = page->comparison;
    html_put(page,
             "<p class='quiet'>Bars start at zero. Each dot is a "
             "sample; of more "
             "than %d, an even selection is drawn.</p>\n",
             MOST_DOTS);
    int first = 0;
    while (first < comparison->rows.count) {
        int end = first + 1;
        while (end < comparison->rows.count && comparison->rows.items[end].condensed.continues)
            end++;
        put_result(page, first, end - first);
        first = end;
        arena_free(page->arena);
    }
}

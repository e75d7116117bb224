/* Every cost at a glance: a line for each result, a column for each pair. */
#include "mitibench/report.h"

#include <math.h>

enum { LEAST_NAME_WIDTH = 15, LEAST_CELL_WIDTH = 11, WIDEST_CELL = 28 };

static void draw_cell(struct line *line, const struct estimate *estimate, int width)
{
    line_right(line, report_verdict_role(estimate), report_short_cost(estimate).text,
               width == WIDEST_CELL ? LEAST_CELL_WIDTH - 1 : width);
    const struct phrase beside = estimate->stalls.state == STALLS_FOUND
                                     ? phrase_of("typical %s", estimate_cost_text(estimate).text)
                                     : estimate_interval_text(estimate);
    if (width == WIDEST_CELL)
        line_left(line, ROLE_QUIET, phrase_of(" %s", beside.text).text, width - LEAST_CELL_WIDTH + 1);
}

static void draw_block(struct canvas *canvas, const struct comparison *comparison, int first, int count,
                       int name_width)
{
    const int width = int_min((canvas->width - name_width - 1) / count, WIDEST_CELL);
    struct line *line = canvas_line(canvas);
    line_left(line, ROLE_TITLE, " Cost, ~ unclear", name_width + 1);
    for (int i = first; i < first + count; i++) {
        const char *label = comparison->columns.items[comparison->pairs.items[i].other].label;
        if (width == WIDEST_CELL) {
            line_left(line, ROLE_TITLE, arena_printf(canvas->arena, "   %s", label), width);
            continue;
        }
        /* A label may reach into the empty space on its left. */
        const int end = name_width + 1 + (i - first + 1) * width;
        while (line->items[line->count - 1].character == ' ')
            line->count--;
        line_add(line, ROLE_TEXT, " ");
        line_right(line, ROLE_TITLE, text_replace(canvas->arena, label, "=on", ""), end - line->count);
    }
    EACH (row, comparison->rows) {
        line = canvas_line(canvas);
        line_fit(line, 3);
        line_left(line, ROLE_TEXT, report_row_name(canvas->arena, row), name_width - 2);
        for (int i = first; i < first + count; i++)
            draw_cell(line, row_estimate(row, i), width);
    }
    if (comparison->pairs.count == 1) {
        line = canvas_line(canvas);
        line_left(line, ROLE_TITLE,
                  comparison->pairs.items[0].emulated ? "   " EMULATED_MARK "all" : "   overall",
                  name_width + 1);
        draw_cell(line, &comparison->pairs.items[0].overall, width);
    }
}

void report_cost_grid(struct canvas *canvas, const struct comparison *comparison)
{
    int name_width = LEAST_NAME_WIDTH;
    EACH (row, comparison->rows)
        name_width = int_max(name_width,
                             int_min(text_width(report_row_name(canvas->arena, row)) + 2, canvas->width / 2));
    const int across = int_max((canvas->width - name_width - 2) / LEAST_CELL_WIDTH, 1);
    for (int first = 0; first < comparison->pairs.count; first += across)
        draw_block(canvas, comparison, first, int_min(across, comparison->pairs.count - first), name_width);
    if (comparison->pairs.count == 1 && comparison->rows.count > 1)
        canvas_wrap(canvas, ROLE_QUIET, "   ", report_overall_limits(canvas->arena, comparison, NULL));
}

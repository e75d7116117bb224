/* Every cost at a glance: a line for each result, a column for each pair. */
#include "mitibench/report.h"

#include "mitibench/shorten.h"

enum { INDENT = 3, GAP = 2, LEAST_NAME_WIDTH = 8, LEAST_HEADING_WIDTH = 15, WIDEST_HEADING = 30 };

/* Widths are in terminal columns, and leave out the gaps. */
struct grid {
    const struct comparison *comparison;
    struct strings names, headings; /* by row, and by pair */
    int name_width;
    int *cost_widths, *interval_widths; /* by pair; an interval's is 0 where they have no room */
};

static struct phrase cost_text(const struct row *row, int pair)
{
    return report_marked_cost(row_estimate(row, pair), row->heading.is_emulated);
}

static struct phrase interval_text(const struct estimate *estimate)
{
    return estimate->stalls.state == STALLS_FOUND ? phrase_of("typical %s", estimate_cost_text(estimate).text)
                                                  : estimate_interval_text(estimate);
}

static int column_width(const struct grid *grid, int pair)
{
    const int interval = grid->interval_widths[pair];
    return GAP + grid->cost_widths[pair] + (interval ? 1 + interval : 0);
}

static struct strings headings_of(struct arena *arena, const struct comparison *comparison, int room)
{
    struct strings labels = {0};
    EACH (pair, comparison->pairs) {
        const char *label = comparison->columns.items[pair->other].label;
        const bool is_one_toggle = text_ends(label, "=on") && text_words(arena, label).count == 1;
        strings_add(arena, &labels, is_one_toggle ? text_replace(arena, label, "=on", "") : label);
    }
    const int share = room / int_max(comparison->pairs.count, 1) - GAP;
    return shorten_distinct(arena, &labels, int_clamp(share, LEAST_HEADING_WIDTH, WIDEST_HEADING));
}

static struct grid grid_of(const struct canvas *canvas, const struct comparison *comparison)
{
    struct arena *arena = canvas->arena;
    struct grid grid = {.comparison = comparison,
                        .cost_widths = ARENA_ARRAY(arena, int, comparison->pairs.count),
                        .interval_widths = ARENA_ARRAY(arena, int, comparison->pairs.count)};
    EACH (row, comparison->rows)
        strings_add(arena, &grid.names, report_row_name(arena, row));
    grid.names = shorten_distinct(arena, &grid.names, canvas->width / 2);
    grid.name_width = int_max(strings_widest(&grid.names), LEAST_NAME_WIDTH);
    const int room = canvas->width - INDENT - grid.name_width - 1;
    grid.headings = headings_of(arena, comparison, room);
    int needed = 0;
    for (int pair = 0; pair < comparison->pairs.count; pair++) {
        grid.cost_widths[pair] = text_width(grid.headings.items[pair]);
        EACH (row, comparison->rows) {
            grid.cost_widths[pair] = int_max(grid.cost_widths[pair], text_width(cost_text(row, pair).text));
            grid.interval_widths[pair] =
                int_max(grid.interval_widths[pair], text_width(interval_text(row_estimate(row, pair)).text));
        }
        needed += column_width(&grid, pair);
    }
    for (int pair = 0; needed > room && pair < comparison->pairs.count; pair++)
        grid.interval_widths[pair] = 0;
    return grid;
}

static void draw_cell(struct line *line, const struct grid *grid, int pair, enum role role, const char *text,
                      const char *interval)
{
    line_right(line, role, text, GAP + grid->cost_widths[pair]);
    if (!grid->interval_widths[pair])
        return;
    line_add(line, ROLE_TEXT, " ");
    line_left(line, ROLE_QUIET, interval, grid->interval_widths[pair]);
}

static void draw_block(struct canvas *canvas, const struct grid *grid, int first, int end)
{
    struct line *line = canvas_line(canvas);
    line_fit(line, INDENT + grid->name_width);
    for (int pair = first; pair < end; pair++)
        draw_cell(line, grid, pair, ROLE_TITLE, grid->headings.items[pair], "");
    EACH (row, grid->comparison->rows) {
        line = canvas_line(canvas);
        line_fit(line, INDENT);
        line_left(line, ROLE_TEXT, grid->names.items[INDEX_OF(row, grid->comparison->rows)],
                  grid->name_width);
        for (int pair = first; pair < end; pair++)
            draw_cell(line, grid, pair, report_verdict_role(row_estimate(row, pair)),
                      cost_text(row, pair).text, interval_text(row_estimate(row, pair)).text);
    }
}

void report_cost_grid(struct canvas *canvas, const struct comparison *comparison)
{
    const struct grid grid = grid_of(canvas, comparison);
    const char *legend = report_legend(canvas->arena, comparison);
    struct line *title = canvas_line(canvas);
    line_add(title, ROLE_TITLE, " Extra time");
    if (title->count + INDENT + text_width(legend) <= canvas->width)
        line_printf(title, ROLE_QUIET, "   %s", legend);
    else
        canvas_wrap(canvas, ROLE_QUIET, "   ", legend);
    for (int first = 0, end = 0; first < comparison->pairs.count; first = end) {
        int used = INDENT + grid.name_width + column_width(&grid, end++);
        while (end < comparison->pairs.count && used + column_width(&grid, end) < canvas->width)
            used += column_width(&grid, end++);
        draw_block(canvas, &grid, first, end);
    }
}

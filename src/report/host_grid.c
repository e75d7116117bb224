/* A line for each machine and a column for each result, grouped by setting and CPU. */
#include "mitibench/report.h"

#include "mitibench/shorten.h"

enum { LEAST_CELL = 9, WIDEST_CELL = 22, WIDEST_HOST = 24 };

enum { MOST_ACROSS = 64, OVERALL_ROW = -1 };

/* As many results as fit across the canvas. Widths are in terminal columns. */
struct block {
    int rows[MOST_ACROSS]; /* indexes of the comparison's rows, or OVERALL_ROW */
    int widths[MOST_ACROSS];
    int count;
    int host_width;
    struct strings hosts;    /* by place in comparison->by_machine */
    struct strings headings; /* by row, after that of OVERALL_ROW */
    int most_results;        /* that any host has; an overall cost of fewer would mislead beside it */
};

static const struct column *other_of(const struct comparison *comparison, int pair)
{
    return &comparison->columns.items[comparison->pairs.items[pair].other];
}

static const char *heading_of(struct arena *arena, const struct comparison *comparison, int row)
{
    if (row != OVERALL_ROW)
        return report_row_name(arena, &comparison->rows.items[row]);
    EACH (pair, comparison->pairs)
        if (pair->emulated)
            return EMULATED_MARK "overall";
    return "overall";
}

/* Results of one name differ in their version or unit. `headings` opens with the overall cost's. */
static void tell_namesakes_apart(struct arena *arena, const struct comparison *comparison,
                                 struct strings *headings)
{
    bool *has_namesake = ARENA_ARRAY(arena, bool, headings->count);
    for (int i = 1; i < headings->count; i++) {
        const int first = strings_find(headings, headings->items[i]);
        if (first != i)
            has_namesake[first] = has_namesake[i] = true;
    }
    for (int i = 1; i < headings->count; i++) {
        const struct heading *heading = &comparison->rows.items[i - 1].heading;
        if (has_namesake[i])
            headings->items[i] = arena_printf(arena, "%s %s %s", headings->items[i], heading->unit,
                                              text_or(heading_version(heading), ""));
    }
}

static void draw_host(struct canvas *canvas, const struct comparison *comparison, const struct block *block,
                      int place)
{
    const int index = comparison->by_machine.items[place];
    const struct pair *pair = &comparison->pairs.items[index];
    const struct estimate overall =
        pair->results < block->most_results ? estimate_none(pair->method) : pair->overall;
    struct line *line = canvas_line(canvas);
    line_add(line, ROLE_WARNING, pair->is_odd ? "  !" : "   ");
    line_left(line, pair->is_odd ? ROLE_WARNING : ROLE_TEXT, block->hosts.items[place], block->host_width);
    for (int i = 0; i < block->count; i++) {
        const struct estimate *estimate = block->rows[i] == OVERALL_ROW
                                              ? &overall
                                              : row_estimate(&comparison->rows.items[block->rows[i]], index);
        const bool is_odd = block->rows[i] != OVERALL_ROW && estimate->is_odd;
        const bool is_emulated = block->rows[i] == OVERALL_ROW
                                     ? pair->emulated
                                     : comparison->rows.items[block->rows[i]].heading.is_emulated;
        line_figure(line, is_odd ? ROLE_WARNING : report_verdict_role(estimate),
                    report_marked_cost(estimate, is_emulated).text, block->widths[i] - 1);
        line_add(line, ROLE_WARNING, is_odd ? "!" : " ");
    }
}

static void draw_block(struct canvas *canvas, const struct comparison *comparison, const struct block *block)
{
    const char *setting = NULL, *cpu = NULL;
    EACH (index, comparison->by_machine) {
        const bool opens_setting = !text_equal(setting, other_of(comparison, *index)->setting);
        setting = other_of(comparison, *index)->setting;
        if (opens_setting) {
            if (canvas->count)
                canvas_line(canvas);
            canvas_wrap(
                canvas, ROLE_TITLE, " ",
                arena_printf(canvas->arena, "Cost of %s against %s", setting,
                             comparison->columns.items[comparison->pairs.items[*index].baseline].setting));
        }
        if (opens_setting || !text_equal(cpu, comparison_pair_cpu(comparison, *index))) {
            cpu = comparison_pair_cpu(comparison, *index);
            line_printf(canvas_line(canvas), ROLE_MARK, "  %s", cpu);
            struct line *line = canvas_line(canvas);
            line_fit(line, 3 + block->host_width);
            for (int i = 0; i < block->count; i++) {
                line_add(line, ROLE_TEXT, " ");
                line_right(line, ROLE_QUIET, block->headings.items[block->rows[i] - OVERALL_ROW],
                           block->widths[i] - 2);
                line_add(line, ROLE_TEXT, " ");
            }
        }
        draw_host(canvas, comparison, block, INDEX_OF(index, comparison->by_machine));
    }
}

/* With a space before the widest cost, and the place of its "!". */
static int cell_width(const struct comparison *comparison, const struct block *block, int row)
{
    int width = text_width(block->headings.items[row - OVERALL_ROW]);
    EACH (index, comparison->by_machine) {
        const struct pair *pair = &comparison->pairs.items[*index];
        const struct estimate *estimate =
            row == OVERALL_ROW ? &pair->overall : row_estimate(&comparison->rows.items[row], *index);
        width = int_max(width, text_width(report_marked_cost(estimate, pair->emulated).text));
    }
    return int_max(width + 2, LEAST_CELL);
}

static void name_hosts_and_results(struct arena *arena, const struct comparison *comparison,
                                   struct block *block)
{
    EACH (index, comparison->by_machine)
        strings_add(arena, &block->hosts, other_of(comparison, *index)->group);
    block->hosts = shorten_distinct(arena, &block->hosts, WIDEST_HOST);
    EACH (host, block->hosts)
        block->host_width = int_max(block->host_width, text_width(*host));
    for (int row = OVERALL_ROW; row < comparison->rows.count; row++)
        strings_add(arena, &block->headings, heading_of(arena, comparison, row));
    tell_namesakes_apart(arena, comparison, &block->headings);
    block->headings = shorten_distinct(arena, &block->headings, WIDEST_CELL - 2);
}

static void draw_legend(struct canvas *canvas, const struct comparison *comparison, const struct block *block)
{
    struct marks marks = {0};
    bool has_odd = false;
    EACH (index, comparison->by_machine) {
        const struct pair *pair = &comparison->pairs.items[*index];
        has_odd = has_odd || pair->is_odd;
        if (block->most_results > 1 && pair->results == block->most_results)
            marks_add(&marks, &pair->overall, pair->emulated);
        EACH (row, comparison->rows)
            if (!row->heading.secondary)
                marks_add(&marks, row_estimate(row, *index), row->heading.is_emulated);
    }
    const char *legend = marks_legend(canvas->arena, &marks);
    if (has_odd)
        legend = arena_printf(canvas->arena, "%s%s! odd among its kind", legend, *legend ? "   " : "");
    if (*legend)
        canvas_wrap(canvas, ROLE_QUIET, " ", legend);
}

void report_host_grid(struct canvas *canvas, const struct comparison *comparison)
{
    struct block block = {0};
    const struct pair *widest = NULL;
    EACH (index, comparison->by_machine) {
        if (comparison->pairs.items[*index].results > block.most_results) {
            widest = &comparison->pairs.items[*index];
            block.most_results = widest->results;
        }
    }
    name_hosts_and_results(canvas->arena, comparison, &block);
    int used = 4 + block.host_width;
    for (int row = block.most_results > 1 ? OVERALL_ROW : 0; row < comparison->rows.count; row++) {
        if (row != OVERALL_ROW && comparison->rows.items[row].heading.secondary)
            continue;
        const int width = cell_width(comparison, &block, row);
        if (block.count && (used + width > canvas->width || block.count == COUNT_OF(block.rows))) {
            draw_block(canvas, comparison, &block);
            block.count = 0;
            used = 4 + block.host_width;
        }
        block.rows[block.count] = row;
        block.widths[block.count++] = width;
        used += width;
    }
    draw_block(canvas, comparison, &block);
    draw_legend(canvas, comparison, &block);
    if (block.most_results > 1)
        canvas_wrap(canvas, ROLE_QUIET, " ", report_overall_limits(canvas->arena, comparison, widest));
}

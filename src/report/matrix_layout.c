/* Fits the table of costs to a width, and draws it. Names give way; a figure never does. */
#include "mitibench/matrix_layout.h"

#include "mitibench/report.h"
#include "mitibench/shorten.h"

#include <math.h>
#include <string.h>

#define MEAN_NAME "geometric mean"

enum {
    MARGIN = 2,  /* before a name */
    PADDING = 2, /* in a cell, where the signs of the selection go */
    LEAST_CELL_WIDTH = 11,
    WIDEST_CELL = 44,
};

/* With stalls the cell holds the mean, which has no such interval. */
static struct phrase interval_of(const struct estimate *estimate)
{
    return estimate->stalls.state == STALLS_FOUND ? phrase_of("%s", "") : estimate_interval_text(estimate);
}

struct figure_widths {
    int cost, interval;
};

static void widen(struct figure_widths *widths, const struct estimate *estimate, bool is_emulated)
{
    widths->cost = int_max(widths->cost, text_width(report_marked_cost(estimate, is_emulated).text));
    widths->interval = int_max(widths->interval, text_width(interval_of(estimate).text));
}

static struct figure_widths measure_figures(const struct comparison *comparison)
{
    struct figure_widths widths = {.cost = (int)strlen("no data")};
    EACH (row, comparison->rows)
        EACH (cost, row->costs)
            widen(&widths, &cost->estimate, row->heading.is_emulated);
    EACH (pair, comparison->pairs)
        widen(&widths, &pair->overall, pair->emulated);
    return widths;
}

static bool counts_in_mean(const struct cost_matrix *matrix, int line, int column)
{
    const struct matrix_cell cell = cost_matrix_cell(matrix, line, column);
    return comparison_counts_overall(matrix->comparison, cell.row, cell.pair);
}

/* Means of different workloads would invite a comparison that says nothing. */
static bool means_are_alike(const struct cost_matrix *matrix)
{
    for (int line = 0; line < matrix->lines.count; line++)
        for (int column = 1; column < matrix->columns.count; column++)
            if (counts_in_mean(matrix, line, column) != counts_in_mean(matrix, line, 0))
                return false;
    return matrix->comparison->pairs.items[0].results > 1;
}

/* Where the text breaks into two lines of that width: after a space or a comma, else a hyphen. NULL if it
 * cannot. */
static const char *find_break(struct arena *arena, const char *text, int width)
{
    static const char *const separators[] = {" ,", "-+"};
    for (int i = 0; i < COUNT_OF(separators); i++)
        for (const char *at = strpbrk(text, separators[i]); at; at = strpbrk(at + 1, separators[i])) {
            if (text_width(at + 1) > width || at[1] == ' ')
                continue;
            if (text_width(text_trim(arena_copy_bytes(arena, text, (size_t)(at + 1 - text)))) <= width)
                return at + 1;
            break;
        }
    return NULL;
}

/* One line where the texts fit, two where they then do, and else one of their short forms. */
static void add_heading(struct arena *arena, struct matrix_layout *layout, const struct strings *texts)
{
    const int width = layout->cell_width - PADDING;
    if (!strings_widest(texts))
        return;
    if (strings_widest(texts) <= width) {
        *VECTOR_ADD(arena, layout->headings) = *texts;
        return;
    }
    struct strings upper = {0}, lower = {0};
    EACH (text, *texts) {
        const char *rest = text_width(*text) <= width ? *text : find_break(arena, *text, width);
        if (!rest) {
            *VECTOR_ADD(arena, layout->headings) = shorten_distinct(arena, texts, width);
            layout->is_abridged = true;
            return;
        }
        strings_add(arena, &upper, text_trim(arena_copy_bytes(arena, *text, (size_t)(rest - *text))));
        strings_add(arena, &lower, rest);
    }
    *VECTOR_ADD(arena, layout->headings) = upper;
    *VECTOR_ADD(arena, layout->headings) = lower;
}

/* A text for every column in each; it is empty where the title says it. */
struct heading_texts {
    struct strings places, settings, baselines;
};

static struct heading_texts list_headings(struct arena *arena, const struct cost_matrix *matrix)
{
    struct heading_texts texts = {0};
    EACH (column, matrix->columns) {
        const bool shows_setting =
            !column->place || (!matrix->setting && !text_equal(column->place, column->setting));
        strings_add(arena, &texts.places, text_or(column->place, ""));
        strings_add(arena, &texts.settings, shows_setting ? column->setting : "");
        strings_add(arena, &texts.baselines,
                    column->needs_baseline ? arena_printf(arena, "vs %s", column->baseline) : "");
    }
    return texts;
}

static struct strings list_names(struct arena *arena, const struct cost_matrix *matrix)
{
    struct strings names = {0};
    EACH (line, matrix->lines) {
        const char *name = line->name;
        if (line->figure) /* its cells have the emulator's mark */
            name = arena_printf(arena, "  %s", text_replace(arena, line->figure, EMULATED_MARK, ""));
        strings_add(arena, &names, name);
    }
    return names;
}

struct matrix_layout matrix_lay_out(struct arena *arena, const struct cost_matrix *matrix, int width)
{
    struct matrix_layout layout = {
        .matrix = matrix, .is_abridged = !matrix->baseline, .has_mean = means_are_alike(matrix)};
    const struct strings names = list_names(arena, matrix);
    const struct heading_texts texts = list_headings(arena, matrix);
    const struct figure_widths figures = measure_figures(matrix->comparison);
    const int count = matrix->columns.count, room = width - MARGIN - 1;
    const int least_cell = int_max(figures.cost + PADDING, LEAST_CELL_WIDTH);
    const int heading_cell =
        int_max(strings_widest(&texts.places),
                int_max(strings_widest(&texts.settings), strings_widest(&texts.baselines))) +
        PADDING;
    const int interval_cell = figures.cost + 1 + figures.interval + PADDING;
    const int wanted_cell = int_clamp(heading_cell, least_cell, WIDEST_CELL);

    /* Names keep at least two fifths of the room, if they need that much. */
    const int longest_name = int_max(strings_widest(&names), (int)strlen(MEAN_NAME));
    layout.name_width = int_min(longest_name, int_max(room - count * wanted_cell, room * 2 / 5));
    layout.across = int_clamp((room - layout.name_width) / least_cell, 1, count);
    const int share = int_max((room - layout.name_width) / layout.across, least_cell);
    layout.cell_width = int_min(wanted_cell, share);
    if (figures.interval && interval_cell <= share) {
        layout.interval_width = figures.interval + 1;
        layout.cell_width = int_max(layout.cell_width, interval_cell);
    }
    layout.names = shorten_distinct(arena, &names, layout.name_width);
    add_heading(arena, &layout, &texts.places);
    add_heading(arena, &layout, &texts.settings);
    add_heading(arena, &layout, &texts.baselines);
    return layout;
}

static int window_end(const struct matrix_layout *layout, struct matrix_window window)
{
    return int_min(window.first + layout->across, layout->matrix->columns.count);
}

static struct line *start_line(struct canvas *canvas, const struct matrix_layout *layout, enum role role,
                               const char *name)
{
    struct line *line = canvas_line(canvas);
    line_fit(line, MARGIN);
    line_left(line, role, name, layout->name_width);
    return line;
}

void matrix_draw_headings(struct canvas *canvas, const struct matrix_layout *layout,
                          struct matrix_window window)
{
    EACH (texts, layout->headings) {
        const bool is_last = INDEX_OF(texts, layout->headings) == layout->headings.count - 1;
        struct line *line = start_line(canvas, layout, ROLE_QUIET, is_last ? "workload" : "");
        for (int i = window.first; i < window_end(layout, window); i++) {
            /* A heading ends above the costs, if it fits there. */
            const int end =
                int_max(layout->cell_width - layout->interval_width - 1, text_width(texts->items[i]) + 1);
            line_right(line, i == window.selected ? ROLE_MARK : ROLE_TITLE, texts->items[i], end);
            line_repeat(line, ROLE_TEXT, ' ', layout->cell_width - end);
        }
    }
}

static void draw_cell(struct line *line, const struct matrix_layout *layout, const char *text,
                      const struct estimate *estimate, bool is_selected)
{
    const struct phrase interval = interval_of(estimate);
    const int end = line->count + layout->cell_width;
    line_repeat(line, ROLE_TEXT, ' ',
                layout->cell_width - layout->interval_width - PADDING - text_width(text));
    line_add(line, ROLE_MARK, is_selected ? ">" : " ");
    line_add(line, isnan(estimate->cost) ? ROLE_QUIET : report_verdict_role(estimate), text);
    if (layout->interval_width && *interval.text)
        line_printf(line, ROLE_QUIET, " %s", interval.text);
    line_add(line, ROLE_MARK, is_selected ? "<" : " ");
    line_repeat(line, ROLE_TEXT, ' ', end - line->count);
}

static struct phrase cell_text(const struct matrix_cell *cell)
{
    if (!cell->why_missing || cell->is_absent)
        return report_marked_cost(cell->estimate, cell->is_emulated);
    return phrase_of("%s", text_ends(cell->why_missing, "failed") ? "failed" : "no data");
}

void matrix_draw_line(struct canvas *canvas, const struct matrix_layout *layout, int index,
                      struct matrix_window window)
{
    struct line *line = start_line(canvas, layout, ROLE_TEXT, layout->names.items[index]);
    for (int i = window.first; i < window_end(layout, window); i++) {
        const struct matrix_cell cell = cost_matrix_cell(layout->matrix, index, i);
        draw_cell(line, layout, cell_text(&cell).text, cell.estimate, i == window.selected);
    }
}

void matrix_draw_mean(struct canvas *canvas, const struct matrix_layout *layout, struct matrix_window window)
{
    struct line *line = start_line(canvas, layout, ROLE_TITLE, MEAN_NAME);
    for (int i = window.first; i < window_end(layout, window); i++) {
        const struct pair *pair = &layout->matrix->comparison->pairs.items[i];
        draw_cell(line, layout, report_marked_cost(&pair->overall, pair->emulated).text, &pair->overall,
                  i == window.selected);
    }
}

const char *matrix_describe_column(struct arena *arena, const struct matrix_column *column)
{
    if (!column->place || text_equal(column->place, column->setting))
        return arena_printf(arena, "%s against %s", column->setting, column->baseline);
    return arena_printf(arena, "%s: %s against %s", column->place, column->setting, column->baseline);
}

static bool has_result(const struct matrix_layout *layout, int index, struct matrix_window window)
{
    for (int i = window.first; i < window_end(layout, window); i++)
        if (!cost_matrix_cell(layout->matrix, index, i).is_absent)
            return true;
    return false;
}

static void draw_block(struct canvas *canvas, const struct matrix_layout *layout, struct matrix_window window)
{
    matrix_draw_headings(canvas, layout, window);
    for (int i = 0; i < layout->matrix->lines.count; i++)
        if (has_result(layout, i, window))
            matrix_draw_line(canvas, layout, i, window);
    if (layout->has_mean)
        matrix_draw_mean(canvas, layout, window);
}

void matrix_draw(struct canvas *canvas, const struct comparison *comparison)
{
    struct arena *arena = canvas->arena;
    const struct cost_matrix matrix = cost_matrix_make(arena, comparison, ORDER_BY_COST);
    const struct matrix_layout layout = matrix_lay_out(arena, &matrix, canvas->width);
    canvas_wrap(canvas, ROLE_TITLE, " ",
                arena_printf(arena, "%s: extra time for the same work", cost_matrix_title(arena, &matrix)));
    for (int first = 0; first < matrix.columns.count; first += layout.across) {
        if (first)
            canvas_line(canvas);
        draw_block(canvas, &layout, (struct matrix_window){first, NO_COLUMN});
    }
    const char *legend = report_legend(arena, comparison);
    if (*legend)
        canvas_wrap(canvas, ROLE_QUIET, "  ", legend);
    if (layout.has_mean)
        canvas_wrap(canvas, ROLE_QUIET, "  ", report_overall_limits(arena, comparison, NULL));
    for (int i = 0; layout.is_abridged && i < matrix.columns.count; i++)
        canvas_wrap(canvas, ROLE_QUIET, phrase_of("  Column %d: ", i + 1).text,
                    matrix_describe_column(arena, &matrix.columns.items[i]));
}

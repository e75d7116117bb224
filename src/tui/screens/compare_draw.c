/* Draws Compare's views: one table of costs, costs pair by pair, a bar for each configuration, or the
 * summary. */
#include "compare_draw.h"

#include "../result_page.h"
#include "compare_table.h"
#include "compare_trend.h"

#include <math.h>

enum { LEAST_EVIDENCE_LINES = 16 };

struct compare_item compare_selected(const struct app *app)
{
    const struct compare_state *state = app->comparing;
    if (compare_mode(state) == MODE_TABLE)
        return compare_table_selected(state);
    if (!state->items.count)
        return (struct compare_item){0, OVERALL_ROW};
    return state->items.items[int_min(state->cursor.at, state->items.count - 1)];
}

const struct row *compare_selected_row(const struct app *app)
{
    const int row = compare_selected(app).row;
    return row == OVERALL_ROW ? NULL : &app->comparing->comparison->rows.items[row];
}

const struct pair *compare_selected_pair(const struct app *app)
{
    const struct comparison *comparison = app->comparing->comparison;
    if (!comparison || !comparison->pairs.count)
        return NULL;
    return &comparison->pairs.items[int_max(compare_selected(app).pair, 0)];
}

static int draw_cost_item(const struct app *app, struct canvas *canvas, int index)
{
    const struct compare_state *state = app->comparing;
    const struct comparison *comparison = state->comparison;
    const struct compare_item *item = &state->items.items[index];
    const struct cost_table *table = &state->tables[item->pair];
    const int first = canvas->count;
    if (comparison->pairs.count > 1 && (!index || item[-1].pair != item->pair)) {
        struct line *line = canvas_line(canvas);
        line_printf(line, ROLE_TITLE, " %s",
                    report_pair_label(canvas->arena, comparison, &comparison->pairs.items[item->pair]));
    }
    if (item->row == OVERALL_ROW)
        cost_table_overall(canvas, table);
    else
        cost_table_row(canvas, table, item->row);
    return canvas->count - first - 1;
}

static int draw_bars_item(const struct app *app, struct canvas *canvas, int index)
{
    const struct comparison *comparison = app->comparing->comparison;
    const struct row *row = &comparison->rows.items[app->comparing->items.items[index].row];
    report_graph(canvas, comparison, row, report_row_extent(comparison, row).text);
    return 0;
}

static int draw_summary_line(const struct app *app, struct canvas *canvas, int index)
{
    line_join(canvas_line(canvas), app->comparing->summary.items[index]);
    return 0;
}

static void fill_summary(struct canvas *canvas, const struct comparison *comparison,
                         const struct history *history)
{
    line_add(canvas_line(canvas), ROLE_TITLE, " Conclusion");
    report_draw_conclusion(canvas, comparison, history);
    canvas_line(canvas);
    report_overall(canvas, comparison);
    report_sections(canvas, comparison);
    report_comparison_notes(canvas, comparison);
    report_read_back(canvas, comparison);
    EACH (pair, comparison->pairs) {
        canvas_wrap(canvas, ROLE_TITLE, " ", report_pair_label(canvas->arena, comparison, pair));
        canvas_wrap(canvas, ROLE_TEXT, "   ", report_differences(canvas->arena, comparison, pair));
    }
}

/* Draws the title of the summary or the overview, and fills its lines, which are kept until the width
 * changes. */
static void prepare_summary(struct app *app)
{
    struct compare_state *state = app->comparing;
    const struct comparison *comparison = state->comparison;
    const struct report_view *overview =
        compare_mode(state) == MODE_OVERVIEW ? report_view_find(comparison, NULL) : NULL;
    canvas_rule(&app->frame.screen, overview ? overview->title : "Summary", NULL);
    if (state->summary.width == app->width)
        return;
    state->summary = canvas_new(&state->arena, app->width);
    if (!overview) {
        fill_summary(&state->summary, comparison, &app->history);
        return;
    }
    overview->draw(&state->summary, comparison, &app->history);
    EACH (session, comparison->sessions)
        report_subrun_failures(&state->summary, *session);
}

static void prepare_trend(struct app *app)
{
    struct compare_state *state = app->comparing;
    canvas_rule(&app->frame.screen, "The cost over time", "whole history");
    if (state->summary.width == app->width)
        return;
    state->summary = canvas_new(&state->arena, app->width);
    compare_trend_draw(&state->summary, app);
}

static void draw_side(const struct app *app, struct line *line, const char *letter,
                      const struct column *column, const char *remark)
{
    line_add(line, ROLE_MARK, letter);
    line_left(line, ROLE_TEXT,
              arena_printf(line->arena, "%s (%ssession %d)", column->label, remark, column->session->id),
              app->width / 2 - 3);
}

static void draw_context(struct app *app)
{
    const struct comparison *comparison = app->comparing->comparison;
    const struct pair *pair = compare_selected_pair(app);
    struct canvas *screen = &app->frame.screen;
    struct line *line = canvas_line(screen);
    if (pair && compare_mode(app->comparing) == MODE_COSTS) {
        draw_side(app, line, " A ", &comparison->columns.items[pair->baseline], "baseline, ");
        draw_side(app, line, " B ", &comparison->columns.items[pair->other], "");
        line_left(canvas_line(screen), ROLE_QUIET,
                  arena_printf(screen->arena, " %s", report_differences(screen->arena, comparison, pair)),
                  app->width - 1);
        return;
    }
    struct strings names = {0};
    EACH (session, comparison->sessions)
        strings_add(screen->arena, &names,
                    arena_printf(screen->arena, "%d: %s", (*session)->id, (*session)->name));
    line_left(line, ROLE_QUIET,
              arena_printf(screen->arena, " Session%s %s", text_plural(names.count),
                           strings_join(screen->arena, &names, "   ")),
              app->width - 1);
}

static const char *why_no_cost(const struct row *row, const struct pair *pair)
{
    if (!row_reading(row, pair->other)->result)
        return "not measured";
    return text_or(comparison_why_unavailable(row, pair), "no round in common");
}

/* The table has no room for the values behind a cost. They are left out before one would be cut. */
static void add_values(struct line *line, const struct comparison *comparison, const struct row *row,
                       const struct pair *pair, int width)
{
    const struct shown_unit unit = report_unit(comparison, row);
    const char *values = arena_printf(
        line->arena, "; %s -> %s %s",
        number_figure(row_reading(row, pair->baseline)->shown * unit.factor).text,
        number_figure(comparison_other_value(comparison, row, pair) * unit.factor).text, unit.name);
    if (line->count + text_width(values) <= width)
        line_add(line, ROLE_TEXT, values);
}

/* `spare` is the number of lines that the list leaves free; the evidence is drawn where it fits in them. */
static struct canvas row_details(struct app *app, int spare)
{
    const struct comparison *comparison = app->comparing->comparison;
    const struct row *row = compare_selected_row(app);
    const struct pair *pair = compare_selected_pair(app);
    struct canvas canvas = frame_canvas(&app->frame);
    const struct estimate *estimate =
        row ? row_estimate(row, INDEX_OF(pair, comparison->pairs)) : &pair->overall;
    canvas_rule(&canvas,
                row ? report_row_title(canvas.arena, row)
                    : arena_printf(canvas.arena, "Geometric mean of %s", report_coverage(pair).text),
                row ? report_row_extent(comparison, row).text : NULL);
    struct line *verdict = canvas_line(&canvas);
    line_printf(verdict, report_verdict_role(estimate), " %s", estimate_wording(estimate).text);
    if (row && isnan(estimate->cost))
        line_printf(verdict, ROLE_TEXT, ": %s", why_no_cost(row, pair));
    else if (row && compare_mode(app->comparing) == MODE_TABLE)
        add_values(verdict, comparison, row, pair, canvas.width);
    else if (row && row->heading.direction == DIRECTION_LOWER) {
        const struct shown_unit unit = report_unit(comparison, row);
        const double change =
            (comparison_other_value(comparison, row, pair) - row_reading(row, pair->baseline)->shown) *
            unit.factor;
        const char *text = arena_printf(canvas.arena, "; %s%s %s", change < 0 ? "" : "+",
                                        number_figure(change).text, unit.name);
        if (verdict->count + text_width(text) <= canvas.width)
            line_add(verdict, ROLE_TEXT, text);
    }
    if (compare_mode(app->comparing) == MODE_TABLE) {
        const struct matrix_column *column =
            &app->comparing->matrix.columns.items[compare_selected(app).pair];
        canvas_wrap(&canvas, ROLE_TEXT, " ", matrix_describe_column(canvas.arena, column));
    }
    if (row) {
        report_failures(&canvas, comparison, row);
        struct canvas evidence = frame_canvas(&app->frame);
        if (spare >= LEAST_EVIDENCE_LINES)
            report_evidence(&evidence, comparison, row, pair);
        if (evidence.count && canvas.count + evidence.count <= spare)
            canvas_append(&canvas, &evidence);
        else
            report_samples(&canvas, comparison, row, pair);
    } else {
        canvas_wrap(&canvas, ROLE_QUIET, " ", report_overall_limits(canvas.arena, comparison, pair));
    }
    while (canvas.count < (compare_mode(app->comparing) == MODE_TABLE ? 6 : 5))
        canvas_line(&canvas);
    return canvas;
}

/* A list of `lines` lines that leaves room has its details right below it, and they get all of that room. */
static void draw_with_row_details(struct app *app, struct list list, int lines)
{
    struct frame *frame = &app->frame;
    const int spare = frame_room(frame) - lines - 1;
    const struct canvas about = list.count ? row_details(app, spare) : frame_canvas(frame);
    if (spare <= frame_room(frame) * 2 / 5) {
        frame_list_and_details(frame, app, list, &about);
        return;
    }
    list.width = app->width;
    list.height = lines + 1;
    const struct canvas rows = frame_list(frame, app, list);
    canvas_append(&frame->screen, &rows);
    frame_put(frame, &about, spare);
}

static void draw_table(struct app *app, const char *order)
{
    const struct list list = compare_table_begin(app, order);
    draw_with_row_details(app, list, list.count);
    compare_table_split_targets(app);
}

static void draw_costs(struct app *app, const char *order)
{
    struct compare_state *state = app->comparing;
    const int pairs = state->comparison->pairs.count, headings = pairs > 1 ? pairs : 0;
    const struct list list = {.cursor = &state->cursor, .count = state->items.count, .draw = draw_cost_item};
    canvas_rule(&app->frame.screen, "Cost of B: extra time for the same work", order);
    cost_table_heading(&app->frame.screen, &state->tables[compare_selected(app).pair]);
    draw_with_row_details(app, list, list.count + headings);
}

void compare_draw(struct app *app)
{
    static const char *const orders[] = {
        [ORDER_BY_COST] = "largest first", [ORDER_BY_PLAN] = "in the order run", [ORDER_BY_NAME] = "by name"};
    struct compare_state *state = app->comparing;
    struct frame *frame = &app->frame;
    const struct canvas no_details = frame_canvas(frame);
    struct list list = {.cursor = &state->cursor, .count = state->items.count, .draw = draw_bars_item};
    if (!state->comparison) {
        canvas_line(&frame->screen);
        canvas_rule(&frame->screen, "Compare", NULL);
        canvas_wrap(&frame->screen, ROLE_TEXT, " ",
                    "Nothing to compare yet. Press 1 to choose workloads, then r; or i to open a file.");
        return;
    }
    if (compare_mode(state) == MODE_TABLE) {
        draw_table(app, orders[state->order]);
        return;
    }
    draw_context(app);
    if (compare_mode(state) == MODE_COSTS) {
        draw_costs(app, orders[state->order]);
        return;
    }
    if (compare_mode(state) == MODE_BARS) {
        canvas_rule(&frame->screen, "One bar for each configuration",
                    phrase_of("%d result%s", list.count, text_plural(list.count)).text);
    } else {
        if (compare_mode(state) == MODE_TREND)
            prepare_trend(app);
        else
            prepare_summary(app);
        list.count = state->summary.count;
        list.draw = draw_summary_line;
    }
    frame_list_and_details(frame, app, list, &no_details);
}

void compare_details(const struct app *app, struct canvas *canvas)
{
    const struct compare_state *state = app->comparing;
    if (compare_selected_row(app))
        result_page_of_pair(canvas, state->comparison, compare_selected_row(app),
                            compare_mode(state) == MODE_BARS ? NULL : compare_selected_pair(app));
    else if (state->comparison)
        fill_summary(canvas, state->comparison, &app->history);
}

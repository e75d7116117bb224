/* The Compare screen's table of costs, which scrolls down and sideways. */
#include "compare_table.h"

enum { TABLE_MARGIN = 2 /* columns that matrix_draw_line() leaves before a name */ };

static int count_lines(const struct compare_state *state)
{
    return state->matrix.lines.count + (state->layout.has_mean ? 1 : 0);
}

struct compare_item compare_table_selected(const struct compare_state *state)
{
    const int line = int_min(state->cursor.at, count_lines(state) - 1);
    if (line < 0 || line == state->matrix.lines.count)
        return (struct compare_item){state->window.selected, OVERALL_ROW};
    const struct matrix_cell cell = cost_matrix_cell(&state->matrix, line, state->window.selected);
    return (struct compare_item){state->window.selected, INDEX_OF(cell.row, state->comparison->rows)};
}

static int draw_line(const struct app *app, struct canvas *canvas, int index)
{
    const struct compare_state *state = app->comparing;
    struct matrix_window window = state->window;
    if (index != state->cursor.at)
        window.selected = NO_COLUMN;
    if (index < state->matrix.lines.count)
        matrix_draw_line(canvas, &state->layout, index, window);
    else
        matrix_draw_mean(canvas, &state->layout, window);
    return 0;
}

static void scroll_sideways(struct compare_state *state)
{
    struct matrix_window *window = &state->window;
    const int across = state->layout.across;
    window->first = int_clamp(window->first, window->selected - across + 1, window->selected);
    window->first = int_clamp(window->first, 0, state->matrix.columns.count - across);
}

static struct phrase position_text(const struct compare_state *state, const char *order)
{
    const int count = state->matrix.columns.count, first = state->window.first;
    const int end = first + state->layout.across;
    if (state->layout.across == count)
        return phrase_of("%s", order);
    return phrase_of("%scolumns %d-%d of %d%s", first ? "< " : "", first + 1, end, count,
                     end < count ? " >" : "");
}

void compare_table_split_targets(struct app *app)
{
    struct compare_state *state = app->comparing;
    struct frame *frame = &app->frame;
    const int count = frame->targets.count, width = state->layout.cell_width;
    const int left = TABLE_MARGIN + state->layout.name_width;
    for (int i = 0; i < count; i++) {
        if (frame->targets.items[i].cursor != &state->cursor)
            continue;
        frame->targets.items[i].right = left;
        struct target cell = frame->targets.items[i];
        cell.selected_column = &state->window.selected;
        for (int shown = 0; shown < state->layout.across; shown++) {
            cell.column = state->window.first + shown;
            cell.left = left + shown * width;
            cell.right = cell.left + width;
            *VECTOR_ADD(&frame->arena, frame->targets) = cell;
        }
    }
}

struct list compare_table_begin(struct app *app, const char *order)
{
    struct compare_state *state = app->comparing;
    struct canvas *screen = &app->frame.screen;
    const char *title = cost_matrix_title(screen->arena, &state->matrix);
    if (state->layout_width != app->width) {
        state->layout = matrix_lay_out(&state->arena, &state->matrix, app->width);
        state->layout_width = app->width;
    }
    scroll_sideways(state);
    if (state->comparison->sessions.count == 1)
        title = arena_printf(screen->arena, "%s, in %s", title, state->comparison->sessions.items[0]->name);
    line_left(canvas_line(screen), ROLE_TITLE, arena_printf(screen->arena, " %s", title), app->width - 1);
    canvas_rule(screen, "Extra time for the same work", position_text(state, order).text);
    if (*state->legend)
        canvas_wrap(screen, ROLE_QUIET, "  ", state->legend);
    matrix_draw_headings(screen, &state->layout, state->window);
    return (struct list){.cursor = &state->cursor, .count = count_lines(state), .draw = draw_line};
}

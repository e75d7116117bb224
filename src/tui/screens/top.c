/* The Top screen: what the mitigations in force can be costing the programs that run now. */
#include "screens.h"
#include "top_state.h"

#include "mitibench/top_session.h"

enum { BRIEF_LINES = 4 };

/* The key that sorts by each column; a click on its heading presses it. */
static const int sort_keys[SUBJECT_COLUMNS] = {
    [COLUMN_ID] = 'N',      [COLUMN_CPU] = 'P',      [COLUMN_KERNEL] = 'K',
    [COLUMN_CALLS] = 'S',   [COLUMN_SWITCHES] = 'W', [COLUMN_FAULTS] = 'F',
    [COLUMN_CEILING] = 'C', [COLUMN_ESTIMATE] = 'E', [COLUMN_NAME] = 'A'};

static struct in_force in_force_of(const struct app *app, struct arena *arena, const struct subject *subject)
{
    return subject_in_force(arena, subject, &app->survey.machine, &app->watching->calibrations);
}

static int draw_item(const struct app *app, struct canvas *canvas, int index)
{
    subject_table_row(canvas, &app->watching->layout, &app->watching->rows.items[index], NULL);
    return 0;
}

static void draw_title(struct app *app)
{
    static const char *const titles[GROUPINGS] = {[GROUP_BY_CHOICE] = "Chosen, with their children",
                                                  [GROUP_BY_PROCESS] = "Processes",
                                                  [GROUP_BY_CGROUP] = "Cgroups and units"};
    const struct top_state *state = app->watching;
    struct frame *frame = &app->frame;
    double cpus = 0;
    EACH (row, state->rows)
        cpus += subject_cpu_share(row->subject);
    line_left(canvas_line(&frame->screen), ROLE_QUIET,
              arena_printf(&frame->arena, " %s", machine_headline(&frame->arena, &app->survey.machine)),
              app->width - 1);
    canvas_rule(&frame->screen, titles[state->request.grouping],
                state->has_figures ? phrase_of("%d, using %.1f CPUs; by %s%s", state->rows.count, cpus,
                                               subject_column_order_name(state->request.order),
                                               state->is_reversed ? ", reversed" : "")
                                         .text
                                   : NULL);
}

static void draw_heading(struct app *app)
{
    struct frame *frame = &app->frame;
    const struct subject_layout *layout = &app->watching->layout;
    subject_table_heading(&frame->screen, layout, app->watching->request.order);
    for (enum subject_column column = 0; column < SUBJECT_COLUMNS; column++)
        if (sort_keys[column])
            *VECTOR_ADD(&frame->arena, frame->targets) =
                (struct target){.y = frame->screen.count - 1,
                                .left = subject_layout_left(layout, column),
                                .right = subject_layout_left(layout, column + 1),
                                .key = sort_keys[column]};
}

static bool is_waiting_for_run(const struct app *app)
{
    return app->run.runner || app->watching->timed_session;
}

static const char *why_empty(const struct app *app)
{
    if (app->watching->all.count)
        return "Nothing matches the filter. Esc clears it.";
    if (app->watching->has_figures)
        return "Nothing that was chosen is running.";
    return is_waiting_for_run(app) || app->watching->is_paused ? "Nothing has been watched yet."
                                                               : "Taking the first readings.";
}

static void draw(struct app *app)
{
    struct top_state *state = app->watching;
    struct frame *frame = &app->frame;
    const struct subject *subject = top_selected(app);
    draw_title(app);
    if (!subject) {
        canvas_wrap(&frame->screen, ROLE_TEXT, " ", why_empty(app));
        return;
    }
    state->layout = subject_layout_make(&state->all, app->width);
    draw_heading(app);
    struct canvas brief = frame_canvas(frame);
    const struct in_force in_force = in_force_of(app, &frame->arena, subject);
    subject_draw_brief(&brief, subject, &in_force);
    frame_list_and_details(frame, app,
                           (struct list){.cursor = &state->cursor,
                                         .count = state->rows.count,
                                         .draw = draw_item,
                                         .details_limit = BRIEF_LINES},
                           &brief);
}

static void details(const struct app *app, struct canvas *canvas)
{
    const struct subject *subject = top_selected(app);
    if (!subject)
        return;
    const struct in_force in_force = in_force_of(app, canvas->arena, subject);
    subject_draw(canvas, subject, &in_force);
}

static const char *hint(struct app *app)
{
    const struct subject *subject = top_selected(app);
    if (is_waiting_for_run(app))
        return "! Paused while a run is being timed.";
    if (app->watching->is_paused)
        return "! Paused. Press p to go on.";
    if (!subject)
        return NULL;
    for (enum subject_gap gap = 0; gap < SUBJECT_GAPS; gap++)
        if (subject->why_unknown[gap] && subject->activity.cpu_seconds > 0)
            return "Enter lists the mitigations, and says why a figure is -.";
    return "Enter lists the mitigations in force for it.";
}

static struct cursor *cursor(struct app *app)
{
    return &app->watching->cursor;
}

static void list_from_top(struct app *app)
{
    app->watching->cursor.at = 0;
    top_list(app);
}

static void reverse(struct app *app)
{
    app->watching->is_reversed = !app->watching->is_reversed;
    list_from_top(app);
}

static void sort_by(struct app *app, enum subject_column column)
{
    struct top_state *state = app->watching;
    state->is_reversed = state->request.order == column && !state->is_reversed;
    state->request.order = column;
    list_from_top(app);
}

#define SORT(function, column)                                                                               \
    static void function(struct app *app)                                                                    \
    {                                                                                                        \
        sort_by(app, column);                                                                                \
    }
SORT(sort_by_id, COLUMN_ID)
SORT(sort_by_cpu, COLUMN_CPU)
SORT(sort_by_kernel, COLUMN_KERNEL)
SORT(sort_by_calls, COLUMN_CALLS)
SORT(sort_by_switches, COLUMN_SWITCHES)
SORT(sort_by_faults, COLUMN_FAULTS)
SORT(sort_by_ceiling, COLUMN_CEILING)
SORT(sort_by_estimate, COLUMN_ESTIMATE)
SORT(sort_by_name, COLUMN_NAME)

static void sort_by_next(struct app *app)
{
    const struct top_state *state = app->watching;
    for (unsigned step = 1; step < SUBJECT_COLUMNS; step++) {
        const enum subject_column column = (state->request.order + step) % SUBJECT_COLUMNS;
        if (sort_keys[column] && state->layout.widths[column]) {
            sort_by(app, column);
            return;
        }
    }
}

static void cycle_grouping(struct app *app)
{
    struct top_request *request = &app->watching->request;
    request->grouping = (request->grouping + 1) % GROUPINGS;
    if (request->grouping == GROUP_BY_CHOICE && !request->choices.count)
        request->grouping = GROUP_BY_PROCESS;
    list_from_top(app);
}

static const struct binding bindings[] = {
    {{INPUT_F(5), 'v'}, "View", "By process, or by cgroup and systemd unit", .act = cycle_grouping},
    {{INPUT_F(6), 's'},
     "Sort",
     "Sort by the next column; a click on a heading sorts by it",
     .act = sort_by_next},
    {{INPUT_F(7), 'p'}, "Pause", "Stop watching and keep the figures, or go on", .act = top_pause},
    {{'I'}, NULL, "Reverse the order", .act = reverse},
    {{'P'}, NULL, "Sort by CPU%: its use of one CPU", .act = sort_by_cpu},
    {{'K'}, NULL, "Sort by Kern%: the kernel's share of that", .act = sort_by_kernel},
    {{'S'}, NULL, "Sort by system calls a second", .act = sort_by_calls},
    {{'W'}, NULL, "Sort by context switches a second", .act = sort_by_switches},
    {{'F'}, NULL, "Sort by page faults a second", .act = sort_by_faults},
    {{'C'}, NULL, "Sort by the ceiling: the most that mitigations take", .act = sort_by_ceiling},
    {{'E'}, NULL, "Sort by the estimate, which needs a calibration", .act = sort_by_estimate},
    {{'A'}, NULL, "Sort by name", .act = sort_by_name},
    {{'N'}, NULL, "Sort by pid", .act = sort_by_id},
};

const struct screen_ops top_screen = {.name = "Top",
                                      .keymap = KEYMAP(bindings),
                                      .open = top_open,
                                      .close = top_close,
                                      .refilter = list_from_top,
                                      .draw = draw,
                                      .cursor = cursor,
                                      .details = details,
                                      .hint = hint};

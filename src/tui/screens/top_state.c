/* Runs the Top screen's monitor while that screen shows and no run is being timed, and lists its rows. */
#include "top_state.h"

#include "mitibench/clock.h"

#include <math.h>
#include <unistd.h>

static const double RECHECK_SECONDS = 2; /* whether another program's run has ended */

void top_open(struct app *app)
{
    app->watching = ARENA_ARRAY(&app->arena, struct top_state, 1);
    *app->watching =
        (struct top_state){.request = {.grouping = GROUP_BY_PROCESS, .order = COLUMN_CPU}, .turn = -1};
}

void top_rest(struct app *app)
{
    monitor_close(app->watching->monitor);
    app->watching->monitor = NULL;
}

void top_close(struct app *app)
{
    struct top_state *state = app->watching;
    top_rest(app);
    if (state->turn >= 0)
        close(state->turn);
    arena_free(&state->calibration_arena);
    arena_free(&state->arena);
}

const struct subject *top_selected(const struct app *app)
{
    const struct top_state *state = app->watching;
    return state->rows.count ? state->rows.items[int_min(state->cursor.at, state->rows.count - 1)].subject
                             : NULL;
}

static bool passes_filter(const struct app *app, const struct subject *subject)
{
    return app_filter_passes(app, SCREEN_TOP, subject->name, subject->command) ||
           app_filter_passes(app, SCREEN_TOP, text_or(subject->cgroup, phrase_of("%d", subject->pid).text),
                             text_or(subject->unit, "")) ||
           app_filter_passes(app, SCREEN_TOP, text_or(subject->user, ""), "");
}

void top_list(struct app *app)
{
    struct top_state *state = app->watching;
    struct subjects *subjects = &state->subjects[state->request.grouping];
    if (!subjects->count && state->monitor)
        *subjects = monitor_subjects(&state->arena, state->monitor, state->request.grouping);
    struct subject_rows all =
        subject_rows_make(&state->arena, subjects, &app->survey.machine, &state->calibrations);
    subject_rows_sort(&all, state->request.order);
    state->all = all;
    state->rows.count = 0;
    for (int i = 0; i < all.count; i++) {
        const struct subject_row *row = &all.items[state->is_reversed ? all.count - 1 - i : i];
        if (!app->filters[SCREEN_TOP].regex || passes_filter(app, row->subject))
            *VECTOR_ADD(&state->arena, state->rows) = *row;
    }
}

/* Every grouping is taken first, so that a paused screen can still change between them. */
void top_pause(struct app *app)
{
    struct top_state *state = app->watching;
    state->is_paused = !state->is_paused;
    for (enum grouping grouping = 0; state->monitor && grouping < GROUPINGS; grouping++)
        if (!state->subjects[grouping].count)
            state->subjects[grouping] = monitor_subjects(&state->arena, state->monitor, grouping);
}

static bool select_like(struct top_state *state, const struct subject *subject)
{
    EACH (row, state->rows)
        if (row->subject->pid == subject->pid && text_equal(row->subject->cgroup, subject->cgroup)) {
            state->cursor.at = INDEX_OF(row, state->rows);
            return true;
        }
    return false;
}

/* At the top the cursor stays there. Elsewhere, or under its details, it stays with its subject. */
static void take_figures(struct app *app)
{
    struct top_state *state = app->watching;
    const struct subject *kept = state->cursor.at || app->panel.title ? top_selected(app) : NULL;
    struct arena before = state->arena;
    state->arena = (struct arena){0};
    state->rows = (struct subject_rows){0};
    for (enum grouping grouping = 0; grouping < GROUPINGS; grouping++)
        state->subjects[grouping] = (struct subjects){0};
    state->has_figures = true;
    /* A pattern's time limit covers all that it has ever matched, so a list that never ends needs it anew. */
    struct filter *filter = &app->filters[SCREEN_TOP];
    if (filter->regex) {
        struct error ignored; /* it compiled before */
        regex_free(filter->regex);
        filter->regex = regex_compile(filter->text, REGEX_ANY_CASE, &ignored);
    }
    top_list(app);
    if (kept && !select_like(state, kept) && app->panel.fill_page == app_screen(app)->details) {
        app->panel = (struct panel){0};
        app_say(app, "The details are closed, since '%s' is no longer listed.", kept->name);
    }
    arena_free(&before);
}

static bool is_wanted(const struct app *app)
{
    return app->screen == SCREEN_TOP && !app->run.runner && !app->watching->is_paused;
}

double top_due(const struct app *app)
{
    if (!is_wanted(app))
        return INFINITY;
    return app->watching->monitor ? monitor_due(app->watching->monitor) : app->watching->start_at;
}

static void start(struct app *app)
{
    struct top_state *state = app->watching;
    arena_free(&state->calibration_arena);
    state->calibrations =
        calibrations_load(&state->calibration_arena, &app->history, &app->survey.machine, false);
    state->monitor = monitor_open(&app->survey.machine, state->request.choices, INFINITY);
}

bool top_tick(struct app *app)
{
    struct top_state *state = app->watching;
    if (!is_wanted(app))
        top_rest(app);
    if (clock_now() < top_due(app))
        return false;
    struct error ignored; /* without a history that can be written, no run of this user's is under way */
    if (state->turn < 0)
        state->turn = history_turn_open(&app->history, &ignored);
    const int timed_before = state->timed_session;
    state->timed_session = history_turn_holder(state->turn);
    if (state->timed_session) {
        top_rest(app);
        state->start_at = clock_now() + RECHECK_SECONDS;
    } else if (!state->monitor) {
        start(app);
    } else {
        const struct subject *selected = top_selected(app);
        monitor_focus(state->monitor, selected ? selected->pid : 0);
        if (monitor_step(state->monitor)) {
            take_figures(app);
            return true;
        }
    }
    return state->timed_session != timed_before;
}

/* Loads the Compare screen's sessions, builds their comparison, and lists its items. */
#include "compare_state.h"

#include "study_page.h"

#include <string.h>

void compare_open(struct app *app)
{
    app->comparing = ARENA_ARRAY(&app->arena, struct compare_state, 1);
}

void compare_close(struct app *app)
{
    struct compare_state *state = app->comparing;
    comparison_free(state->comparison);
    state->comparison = NULL;
    for (int i = 0; i < state->pick_count; i++)
        session_free(state->sessions[i]);
    state->pick_count = 0;
    compare_list(app);
}

enum compare_mode compare_mode(const struct compare_state *state)
{
    const struct comparison *comparison = state->comparison;
    if (state->mode == MODE_OVERVIEW && comparison && report_view_find(comparison, NULL))
        return MODE_OVERVIEW;
    if (state->mode == MODE_BARS || state->mode == MODE_SUMMARY || state->mode == MODE_TREND)
        return state->mode;
    if (state->mode != MODE_COSTS && comparison && comparison->pairs.count > 1 &&
        !comparison_is_of_top(comparison))
        return MODE_TABLE;
    return comparison && !comparison->pairs.count ? MODE_BARS : MODE_COSTS;
}

static void add_item(struct app *app, int pair, int row)
{
    struct compare_state *state = app->comparing;
    *VECTOR_ADD(&state->arena, state->items) = (struct compare_item){pair, row};
}

void compare_list(struct app *app)
{
    struct compare_state *state = app->comparing;
    const struct comparison *comparison = state->comparison;
    arena_free(&state->arena);
    memset(&state->items, 0, sizeof state->items);
    state->summary = canvas_new(&state->arena, 0);
    if (comparison && compare_mode(state) == MODE_TABLE) {
        state->matrix = cost_matrix_make(&state->arena, comparison, state->order);
        state->layout = (struct matrix_layout){0};
        state->layout_width = 0;
        state->legend = report_legend(&state->arena, comparison);
        state->window.selected = int_clamp(state->window.selected, 0, comparison->pairs.count - 1);
    }
    if (!comparison || (compare_mode(state) != MODE_COSTS && compare_mode(state) != MODE_BARS))
        return;
    if (compare_mode(state) == MODE_BARS) {
        for (int row = 0; row < comparison->rows.count; row++)
            add_item(app, -1, row);
        return;
    }
    state->tables = ARENA_ARRAY(&state->arena, struct cost_table, comparison->pairs.count);
    for (int pair = 0; pair < comparison->pairs.count; pair++) {
        state->tables[pair] = cost_table_make(&state->arena, comparison, pair, state->order);
        for (int i = 0; i < state->tables[pair].row_count; i++)
            add_item(app, pair, state->tables[pair].rows[i]);
        add_item(app, pair, OVERALL_ROW);
    }
}

bool compare_rebuild(struct app *app, struct comparison_options options, struct error *err)
{
    struct compare_state *state = app->comparing;
    options.filter = state->options.filter = app->filters[SCREEN_COMPARE].regex;
    struct comparison *comparison =
        state->pick_count ? comparison_build(state->picks, state->pick_count, &options, err) : NULL;
    if (state->pick_count && !comparison)
        return false;
    comparison_free(state->comparison);
    state->comparison = comparison;
    state->options = options;
    compare_list(app);
    return true;
}

void compare_refilter(struct app *app)
{
    struct error err;
    if (!compare_rebuild(app, app->comparing->options, &err))
        app_fail(app, &err);
}

static int count_sections(const struct comparison_options *options)
{
    const bool sections[] = {options->geomean, options->categories, options->harmonic,
                             options->wins,    options->systems,    options->runs};
    int count = 0;
    for (int i = 0; i < COUNT_OF(sections); i++)
        if (sections[i])
            count++;
    return count;
}

static bool shows_in_graphs(const struct comparison_options *before, const struct comparison_options *after)
{
    return !text_equal(after->graph, before->graph) ||
           (after->condense_options && !before->condense_options) ||
           after->highlight.count > before->highlight.count || after->order.count > before->order.count;
}

bool compare_change(struct app *app, struct comparison_options options, struct error *err)
{
    struct compare_state *state = app->comparing;
    const struct comparison_options before = state->options;
    options.category_patterns = (struct named_texts){0};
    if (!categories_load(&app->arena, &options, err) || !compare_rebuild(app, options, err))
        return false;
    enum compare_mode mode = state->mode;
    if (count_sections(&options) > count_sections(&before))
        mode = MODE_SUMMARY;
    else if (shows_in_graphs(&before, &options))
        mode = MODE_BARS;
    else if (options.across != before.across)
        mode = options.across ? MODE_COSTS : MODE_TABLE;
    if (mode != state->mode) {
        state->mode = mode;
        state->cursor = (struct cursor){0};
        compare_list(app);
    }
    return true;
}

static bool add_pick(struct app *app, struct mark mark, struct error *err)
{
    struct compare_state *state = app->comparing;
    const struct session *session = NULL;
    for (int i = 0; i < state->pick_count; i++)
        if (state->picks[i].session->id == mark.session)
            session = state->picks[i].session;
    struct session *loaded = session ? NULL : history_load(&app->history, mark.session, err);
    if (!session && !loaded)
        return false;
    state->sessions[state->pick_count] = loaded;
    state->marks[state->pick_count] = mark;
    state->picks[state->pick_count++] = (struct pick){session ? session : loaded, mark.configuration};
    return true;
}

static int unmarked_session(struct app *app)
{
    struct error none;
    const int opened = app->opened_session
                           ? history_resolve(&app->history, phrase_of("%d", app->opened_session).text, &none)
                           : 0;
    return opened ? opened : history_resolve(&app->history, "last", &none);
}

void compare_load(struct app *app)
{
    struct compare_state *state = app->comparing;
    study_page_mark_sessions(app);
    const struct mark fallback = {app->mark_count ? 0 : unmarked_session(app), WHOLE_SESSION};
    const struct mark *marks = app->mark_count ? app->marks : &fallback;
    const int count = fallback.session ? 1 : app->mark_count;
    bool is_new = false;
    struct error err;
    if (count != state->pick_count || memcmp(marks, state->marks, sizeof *marks * (size_t)count) != 0) {
        state->options = (struct comparison_options){0};
        state->mode = MODE_TABLE;
        state->window = (struct matrix_window){0};
        is_new = true;
        state->cursor = (struct cursor){0};
    }
    compare_close(app);
    for (int i = 0; i < count; i++)
        if (!add_pick(app, marks[i], &err))
            app_fail(app, &err);
    if (!compare_rebuild(app, state->options, &err) &&
        !compare_rebuild(app, (struct comparison_options){0}, &err))
        app_fail(app, &err);
    if (is_new && state->comparison && report_view_default(state->comparison) &&
        (state->pick_count == 1 || comparison_is_of_top(state->comparison))) {
        state->mode = MODE_OVERVIEW;
        compare_list(app);
    }
}

/* The Compare screen's keys and hints. */
#include "compare_baseline.h"
#include "compare_draw.h"
#include "compare_export.h"
#include "screens.h"
#include "study_page.h"

static const char *view_hint(struct app *app)
{
    const struct compare_state *state = app->comparing;
    switch (compare_mode(state)) {
    case MODE_TABLE:
        return "Arrows choose a cost.";
    case MODE_COSTS:
        return cost_table_summary(&app->frame.arena, &state->tables[compare_selected(app).pair]);
    case MODE_BARS:
        return "Enter shows the samples.";
    case MODE_OVERVIEW:
        return "Enter shows the conclusion.";
    default:
        return "v shows the next view.";
    }
}

static const char *hint(struct app *app)
{
    const struct compare_state *state = app->comparing;
    struct arena *arena = &app->frame.arena;
    if (!state->comparison)
        return NULL;
    const int warnings = state->comparison->warnings.count;
    if (state->options.filter && !state->comparison->rows.count)
        return "No result matches.";
    if (!state->comparison->pairs.count && !warnings && compare_mode(state) != MODE_OVERVIEW)
        return "A cost takes two configurations: mark them in History (3).";
    if (!warnings || compare_mode(state) == MODE_SUMMARY)
        return view_hint(app);
    const char *counted = arena_printf(arena, "! %d warning%s", warnings, text_plural(warnings));
    const char *full = arena_printf(arena, "%s (Enter). %s", counted, view_hint(app));
    const char *brief = arena_printf(arena, "%s. %s", counted, view_hint(app));
    const bool only_brief_fits = text_width(full) >= app->width && text_width(brief) < app->width;
    return only_brief_fits || text_starts(view_hint(app), "Enter") ? brief : full;
}

static struct cursor *cursor(struct app *app)
{
    return &app->comparing->cursor;
}

static void cycle_order(struct app *app)
{
    app->comparing->order = (app->comparing->order + 1) % COST_ORDER_COUNT;
    compare_list(app);
}

/* From the table, the costs pair by pair open on the cell that was selected. */
static void cycle_mode(struct app *app)
{
    struct compare_state *state = app->comparing;
    const bool leaves_table = compare_mode(state) == MODE_TABLE;
    const struct compare_item before = compare_selected(app);
    state->mode = (compare_mode(state) + 1) % COMPARE_MODE_COUNT;
    state->cursor = (struct cursor){0};
    compare_list(app);
    EACH (item, state->items)
        if (leaves_table && item->pair == before.pair && item->row == before.row)
            state->cursor.at = INDEX_OF(item, state->items);
}

static void switch_across(struct app *app)
{
    struct comparison_options options = app->comparing->options;
    struct error err;
    options.across = !options.across;
    if (!compare_change(app, options, &err))
        app_fail(app, &err);
}

static void swap_baseline(struct app *app)
{
    const struct pair *pair = compare_selected_pair(app);
    struct comparison_options options = app->comparing->options;
    struct error err;
    const struct column *column = &app->comparing->comparison->columns.items[pair->other];
    options.baseline = arena_copy(&app->arena, column->group ? column->setting : column->label);
    if (!compare_rebuild(app, options, &err))
        app_fail(app, &err);
}

static void next_pair(struct app *app)
{
    struct compare_state *state = app->comparing;
    const int pair = compare_selected(app).pair;
    if (compare_mode(state) == MODE_TABLE) {
        state->window.selected = (pair + 1) % state->matrix.columns.count;
        return;
    }
    int at = state->cursor.at;
    while (at < state->items.count && state->items.items[at].pair == pair)
        at++;
    state->cursor.at = state->cursor.top = at % state->items.count;
}

static void move_left(struct app *app)
{
    app->comparing->window.selected = int_max(compare_selected(app).pair - 1, 0);
}

static void move_right(struct app *app)
{
    app->comparing->window.selected =
        int_min(compare_selected(app).pair + 1, app->comparing->matrix.columns.count - 1);
}

/* The selected cost's session if that is an import, else the first import; NULL without one. */
static const struct session *shown_study(const struct app *app)
{
    const struct comparison *comparison = app->comparing->comparison;
    if (!comparison)
        return NULL;
    const struct pair *pair = compare_selected_pair(app);
    const struct session *own = pair ? comparison->columns.items[pair->other].session : NULL;
    if (own && own->kind == SESSION_IMPORT && own->id)
        return own;
    EACH (session, comparison->sessions)
        if ((*session)->kind == SESSION_IMPORT)
            return *session;
    return NULL;
}

static void rerun_study(struct app *app)
{
    study_page_open(app, shown_study(app), app->filters[SCREEN_COMPARE].regex);
}

static const char *why_no_study(const struct app *app)
{
    return shown_study(app)
               ? NULL
               : "This key runs an imported study here. In History (3), r runs any session again.";
}

static const char *why_empty(const struct app *app)
{
    return app->comparing->comparison ? NULL : "There is nothing to compare yet.";
}

static const char *why_no_baseline(const struct app *app)
{
    const struct comparison *comparison = app->comparing->comparison;
    if (comparison && (comparison->columns.count < 2 || comparison_is_of_top(comparison)))
        return "A baseline takes two configurations that were measured. Mark them in History (3).";
    return why_empty(app);
}

static const char *why_no_costs(const struct app *app)
{
    const enum compare_mode mode = compare_mode(app->comparing);
    if (app->comparing->comparison && mode != MODE_TABLE && mode != MODE_COSTS)
        return "This key is for the views of costs; v changes the view.";
    return why_empty(app);
}

static const char *why_no_table(const struct app *app)
{
    return compare_mode(app->comparing) == MODE_TABLE
               ? NULL
               : "Only the table of costs has columns to move through.";
}

static const char *why_not_across(const struct app *app)
{
    const struct comparison *comparison = app->comparing->comparison;
    if (comparison && !comparison->omits_pairs_across && !comparison->options.across)
        return "Every pair is shown already. Raw differences are between sessions with their own baselines.";
    return why_empty(app);
}

static const char *across_label(const struct app *app)
{
    return app->comparing->options.across ? "Costs" : "Raw";
}

static const struct binding bindings[] = {
    {{INPUT_F(4), 'e'},
     "Export",
     "Write what is shown as a page, a table or another tool's file",
     .act = compare_export,
     .why_not = why_empty},
    {{'v'},
     "View",
     "An overview, the table, each pair, the graphs, the summary, or the trend",
     .act = cycle_mode,
     .why_not = why_empty},
    {{'r'},
     "Rerun",
     "Run this study's workloads on this machine",
     .act = rerun_study,
     .why_not = why_no_study},
    {{'d'},
     "Raw",
     "The raw differences between the sessions, or their own costs",
     .act = switch_across,
     .why_not = why_not_across,
     .label_now = across_label},
    {{'b'},
     "Baseline",
     "Pick the baseline from a list",
     .act = compare_choose_baseline,
     .why_not = why_no_baseline},
    {{INPUT_F(6), 's'},
     "Sort",
     "Sort by cost, by name, or as run",
     .act = cycle_order,
     .why_not = why_no_costs},
    {{'x'}, NULL, "Make B the baseline", .act = swap_baseline, .why_not = why_no_costs},
    {{INPUT_LEFT, 'h'}, NULL, "The column on the left", .act = move_left, .why_not = why_no_table},
    {{INPUT_RIGHT, 'l'}, NULL, "The column on the right", .act = move_right, .why_not = why_no_table},
    {{INPUT_TAB},
     NULL,
     "The next column, or pair of configurations",
     .act = next_pair,
     .why_not = why_no_costs},
};

const struct screen_ops compare_screen = {.name = "Compare",
                                          .keymap = KEYMAP(bindings),
                                          .open = compare_open,
                                          .close = compare_close,
                                          .enter = compare_load,
                                          .refilter = compare_refilter,
                                          .why_empty = why_empty,
                                          .draw = compare_draw,
                                          .cursor = cursor,
                                          .details = compare_details,
                                          .hint = hint};

/* Keeps the ticks and choices of the Setup screen. */
#include "setup_state.h"

/* Keeps only those that every ticked workload can have. */
static void drop_build_toggles(const struct app *app, struct setup_state *setup)
{
    for (int i = 0; i < toggle_count; i++)
        if (setup_why_unbuilt(app, setup, i))
            setup->choices[i] = CHOICE_KEEP;
}

void setup_ticks_changed(struct app *app)
{
    app->setup->has_ticked = true;
    app->setup->left_out = (struct strings){0};
    drop_build_toggles(app, app->setup);
    setup_list_rows(app);
    setup_replan(app);
}

void setup_drop_opening_ticks(struct app *app, int workload)
{
    struct setup_state *setup = app->setup;
    const struct workloads *workloads = &app->survey.registry.workloads;
    if (setup->has_ticked || workload == workloads->count || workloads->items[workload].kind->is_built_by_us)
        return;
    for (int i = 0; i < workloads->count; i++)
        setup->ticked[i] = false;
    setup->has_ticked = true;
    app_say(app, "The built-in loops are no longer ticked.");
}

bool setup_drop_opening_choices(struct app *app, int toggle)
{
    struct setup_state *setup = app->setup;
    const bool is_first = !toggle_kind_of(&toggles[toggle])->is_harmless && !setup->has_chosen;
    for (int i = 0; is_first && i < toggle_count; i++)
        setup->choices[i] = CHOICE_KEEP;
    setup->has_chosen = true;
    return is_first;
}

void setup_cycle_toggle(struct app *app, int toggle)
{
    enum choice *choice = &app->setup->choices[toggle];
    if (setup_drop_opening_choices(app, toggle))
        *choice = CHOICE_BOTH;
    else if (*choice >= CHOICE_BOTH || setup_why_locked(app, toggle))
        *choice = CHOICE_KEEP;
    else
        *choice += 1;
    setup_list_rows(app);
    setup_replan(app);
}

void setup_tick_suite(struct app *app, const struct suite *suite)
{
    struct setup_state *setup = app->setup;
    const struct workloads *workloads = &app->survey.registry.workloads;
    struct strings left_out = {0};
    int unready = 0;
    for (int i = 0; i <= workloads->count; i++) {
        const bool member =
            i < workloads->count && strings_find(&suite->members, workloads->items[i].name) >= 0;
        setup->ticked[i] = member && !setup->unavailable_reasons[i];
        if (member && setup->unavailable_reasons[i])
            unready++;
        if (member && setup_is_remedy(setup->unavailable_reasons[i]))
            strings_add(&app->arena, &left_out, workloads->items[i].name);
    }
    if (unready)
        app_say(app, "Left out, as not ready: %d of its workloads.%s", unready,
                left_out.count ? phrase_of(" Press S to set up %d.", left_out.count).text : "");
    setup_ticks_changed(app);
    setup->left_out = left_out;
}

/* Makes all that follows from app->survey anew, with nothing ticked. */
static void read_survey(struct app *app)
{
    struct arena *arena = &app->arena;
    struct setup_state *setup = app->setup;
    const struct workloads *workloads = &app->survey.registry.workloads;
    setup->ticked = ARENA_ARRAY(arena, bool, workloads->count + 1);
    setup->unavailable_reasons = ARENA_ARRAY(arena, const char *, workloads->count + 1);
    setup->supports = ARENA_ARRAY(arena, struct toggle_support, toggle_count);
    setup->shown[PANE_WORKLOADS] = (struct setup_rows){ARENA_ARRAY(arena, int, workloads->count + 1), 0};
    for (int i = 0; i < workloads->count; i++)
        setup->unavailable_reasons[i] = workload_why_unavailable(arena, &workloads->items[i]);
    for (int i = 0; i < toggle_count; i++)
        setup->supports[i] =
            toggle_support_of(arena, toggles[i].name, &app->survey.machine, &app->survey.probe);
    setup->switchable = survey_switchable(arena, &app->survey);
    if (setup->supports[toggle_find(SMT_TOGGLE) - toggles].available)
        strings_add(arena, &setup->switchable, SMT_TOGGLE);
}

void setup_open(struct app *app)
{
    struct setup_state *setup = ARENA_ARRAY(&app->arena, struct setup_state, 1);
    app->setup = setup;
    setup->command = plan_default();
    setup->filtered_pane = PANE_COUNT;
    setup->choices = ARENA_ARRAY(&app->arena, enum choice, toggle_count);
    setup->modes = ARENA_ARRAY(&app->arena, struct strings, toggle_count);
    setup->shown[PANE_TOGGLES].items = ARENA_ARRAY(&app->arena, int, toggle_count + SECTION_COUNT);
    read_survey(app);
    for (int i = 0; i < toggle_count; i++)
        if (setup->supports[i].available && toggle_kind_of(&toggles[i])->is_harmless &&
            (toggles[i].is_in_loops || !toggle_kind_of(&toggles[i])->needs_our_build))
            setup->choices[i] = CHOICE_BOTH;
    setup->cursors[PANE_WORKLOADS].at = 1; /* below the command */
    setup_tick_suite(app, &app->survey.registry.suites.items[0]);
    setup->has_ticked = false;
}

/* Where a row of an earlier list of workloads is now, by its name; -1 when it is gone. */
static int present_index(const struct app *app, const struct workloads *earlier, int index)
{
    if (index == earlier->count)
        return setup_command_index(app);
    const struct workload *workload = registry_find(&app->survey.registry, earlier->items[index].name);
    return workload ? INDEX_OF(workload, app->survey.registry.workloads) : -1;
}

void setup_take_survey(struct app *app, struct survey survey)
{
    struct setup_state *setup = app->setup;
    const struct workloads earlier = app->survey.registry.workloads;
    const bool *was_ticked = setup->ticked;
    const int was_selected = setup_selected(app, PANE_WORKLOADS);
    app->survey = survey;
    read_survey(app);
    for (int i = 0; i <= earlier.count; i++) {
        const int index = was_ticked[i] ? present_index(app, &earlier, i) : -1;
        if (index >= 0)
            setup->ticked[index] = true;
    }
    setup_list_rows(app);
    if (was_selected >= 0)
        setup_select(app, PANE_WORKLOADS, present_index(app, &earlier, was_selected));
    setup_replan(app);
}

void setup_survey_again(struct app *app)
{
    setup_take_survey(app, survey_machine(&app->arena, &app->options, registry_load(&app->arena)));
}

static bool is_saved_command(const struct setup_state *setup, const struct workload *workload)
{
    return setup->saved_name && text_equal(workload->family, setup->saved_name);
}

/* Whoever types a first command wants to measure just that, and a changed one takes the place of its saved
 * copy. */
static void take_command(const struct app *app, struct setup_state *setup, const struct plan *command)
{
    const struct workloads *workloads = &app->survey.registry.workloads;
    const bool has_command = command->commands.count > 0, is_first = !setup->command.commands.count;
    for (int i = 0; has_command && i < workloads->count; i++)
        if (is_first || (!setup->ticked[workloads->count] && is_saved_command(setup, &workloads->items[i])))
            setup->ticked[i] = false;
    setup->command = *command;
    setup->ticked[workloads->count] = has_command;
    drop_build_toggles(app, setup);
}

void setup_set_command(struct app *app, const struct plan *command)
{
    take_command(app, app->setup, command);
    setup_ticks_changed(app);
    if (command->commands.count)
        setup_select(app, PANE_WORKLOADS, setup_command_index(app));
}

void setup_tick_saved(struct app *app, const char *name)
{
    struct setup_state *setup = app->setup;
    struct survey survey = app->survey;
    survey.registry = registry_load(&app->arena);
    setup_take_survey(app, survey);
    setup->saved_name = name;
    setup->ticked[setup_command_index(app)] = false;
    const struct workloads *workloads = &app->survey.registry.workloads;
    for (int i = 0; i < workloads->count; i++)
        if (is_saved_command(setup, &workloads->items[i])) {
            setup->ticked[i] = true;
            setup->pane = PANE_WORKLOADS;
            setup_select(app, PANE_WORKLOADS, i);
        }
    setup_ticks_changed(app);
}

struct session *setup_try_command(const struct app *app, const struct plan *command, struct error *err)
{
    struct arena scratch = {0};
    struct setup_state draft = *app->setup;
    draft.plan_arena = (struct arena){0};
    draft.ticked = ARENA_ARRAY(&scratch, bool, setup_command_index(app) + 1);
    draft.choices = ARENA_ARRAY(&scratch, enum choice, toggle_count);
    for (int i = 0; i <= setup_command_index(app); i++)
        draft.ticked[i] = app->setup->ticked[i];
    for (int i = 0; i < toggle_count; i++)
        draft.choices[i] = app->setup->choices[i];
    take_command(app, &draft, command);
    setup_make_plan(app, &draft);
    *err = draft.refusal;
    arena_free(&draft.plan_arena);
    arena_free(&scratch);
    return draft.planned_session;
}

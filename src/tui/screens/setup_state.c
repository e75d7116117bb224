/* Keeps the ticks and choices of the Setup screen, and makes a plan of them. */
#include "setup_state.h"

#include "../dialog.h"

static bool has_ticked_build(const struct app *app, const struct setup_state *setup)
{
    const struct workloads *workloads = &app->survey.registry.workloads;
    bool has_build = setup->ticked[workloads->count] && setup->command.build;
    for (int i = 0; i < workloads->count; i++)
        has_build = has_build || (setup->ticked[i] && workload_is_built(&workloads->items[i]));
    return has_build;
}

/* Keeps only those that every ticked workload can have. */
static void drop_build_toggles(const struct app *app, struct setup_state *setup)
{
    const struct workloads *workloads = &app->survey.registry.workloads;
    bool has_foreign = setup->ticked[workloads->count] && !setup->command.build, has_loop = false;
    for (int i = 0; i < workloads->count; i++) {
        const struct workload *workload = &workloads->items[i];
        if (!setup->ticked[i] || workload_is_built(workload))
            continue;
        has_loop = has_loop || workload->kind->is_built_by_us;
        has_foreign = has_foreign || !workload->kind->is_built_by_us;
    }
    for (int i = 0; i < toggle_count; i++) {
        const bool lacks_build = !toggles[i].is_in_loops && (has_loop || !has_ticked_build(app, setup));
        if (toggle_kind_of(&toggles[i])->needs_our_build && (has_foreign || lacks_build))
            setup->choices[i] = CHOICE_KEEP;
    }
}

/* The compiler's toggles are listed only beside a build. */
static bool is_offered(const struct app *app, const struct toggle *toggle)
{
    return !toggle_kind_of(toggle)->needs_our_build || toggle->is_in_loops ||
           has_ticked_build(app, app->setup);
}

void setup_drop_build_toggles(struct app *app)
{
    drop_build_toggles(app, app->setup);
    setup_refilter(app);
}

bool setup_can_choose(const struct app *app, int toggle)
{
    return app->setup->supports[toggle].available || toggle_kind_of(&toggles[toggle])->needs_boot ||
           session_kinds[plan_kind(&app->setup->plan)].is_elsewhere || app->options.hosts;
}

void setup_cycle_toggle(struct app *app, int toggle)
{
    struct setup_state *setup = app->setup;
    /* Whoever first turns to SMT or a boot wants to compare that, not also all that the console opened with.
     */
    const bool is_first = !toggle_kind_of(&toggles[toggle])->is_harmless && !setup->has_chosen;
    for (int i = 0; is_first && i < toggle_count; i++)
        setup->choices[i] = CHOICE_KEEP;
    setup->choices[toggle] = is_first ? CHOICE_BOTH : (setup->choices[toggle] + 1) % CHOICE_COUNT;
    setup->has_chosen = true;
}

void setup_tick_suite(struct app *app, const struct suite *suite)
{
    const struct workloads *workloads = &app->survey.registry.workloads;
    int unready = 0;
    for (int i = 0; i <= workloads->count; i++) {
        const bool member =
            i < workloads->count && strings_find(&suite->members, workloads->items[i].name) >= 0;
        app->setup->ticked[i] = member && !app->setup->unavailable_reasons[i];
        if (member && app->setup->unavailable_reasons[i])
            unready++;
    }
    if (unready)
        app_say(app, "%d of its workloads are not ready, and are left out. Run: mitibench setup %s", unready,
                suite->name);
    setup_drop_build_toggles(app);
    setup_replan(app);
}

int setup_selected(const struct app *app, enum pane pane)
{
    const struct setup_state *setup = app->setup;
    const int at = int_min(setup->cursors[pane].at, setup->shown[pane].count - 1);
    return at < 0 ? -1 : setup->shown[pane].items[at];
}

void setup_refilter(struct app *app)
{
    struct setup_state *setup = app->setup;
    const struct workloads *workloads = &app->survey.registry.workloads;
    setup->shown[PANE_WORKLOADS].count = setup->shown[PANE_TOGGLES].count = 0;
    if (app_filter_passes(app, SCREEN_SETUP, "command",
                          strings_join(&app->frame.arena, &setup->command.commands, " ")))
        setup->shown[PANE_WORKLOADS].items[setup->shown[PANE_WORKLOADS].count++] = workloads->count;
    for (int i = 0; i < workloads->count; i++)
        if (app_filter_passes(app, SCREEN_SETUP, workloads->items[i].name, workloads->items[i].summary) ||
            app_filter_passes(app, SCREEN_SETUP, workloads->items[i].group, ""))
            setup->shown[PANE_WORKLOADS].items[setup->shown[PANE_WORKLOADS].count++] = i;
    for (int i = 0; i < toggle_count; i++)
        if (is_offered(app, &toggles[i]) &&
            (app_filter_passes(app, SCREEN_SETUP, toggles[i].name, toggles[i].title) ||
             app_filter_passes(app, SCREEN_SETUP, text_or(toggles[i].alias, ""), "")))
            setup->shown[PANE_TOGGLES].items[setup->shown[PANE_TOGGLES].count++] = i;
    if (!setup->shown[setup->pane].count)
        setup->pane = setup->shown[PANE_TOGGLES].count ? PANE_TOGGLES : PANE_WORKLOADS;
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
    setup->shown[PANE_WORKLOADS].items = ARENA_ARRAY(arena, int, workloads->count + 1);
    setup->shown[PANE_TOGGLES].items = ARENA_ARRAY(arena, int, toggle_count);
    for (int i = 0; i < workloads->count; i++)
        setup->unavailable_reasons[i] = workload_why_unavailable(arena, &workloads->items[i]);
    for (int i = 0; i < toggle_count; i++)
        setup->supports[i] =
            toggle_support_of(arena, toggles[i].name, &app->survey.machine, &app->survey.probe);
    setup->switchable = survey_switchable(arena, &app->survey);
    setup_refilter(app);
}

void setup_open(struct app *app)
{
    struct setup_state *setup = ARENA_ARRAY(&app->arena, struct setup_state, 1);
    app->setup = setup;
    setup->command = plan_default();
    read_survey(app);
    setup->choices = ARENA_ARRAY(&app->arena, enum choice, toggle_count);
    for (int i = 0; i < toggle_count; i++)
        if (setup->supports[i].available && toggle_kind_of(&toggles[i])->is_harmless &&
            (toggles[i].is_in_loops || !toggle_kind_of(&toggles[i])->needs_our_build))
            setup->choices[i] = CHOICE_BOTH;
    setup->cursors[PANE_WORKLOADS].at = 1; /* below the command */
    setup_tick_suite(app, &app->survey.registry.suites.items[0]);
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
    const int selected = was_selected < 0 ? -1 : present_index(app, &earlier, was_selected);
    EACH (index, setup->shown[PANE_WORKLOADS])
        if (*index == selected)
            setup->cursors[PANE_WORKLOADS].at = INDEX_OF(index, setup->shown[PANE_WORKLOADS]);
    setup_replan(app);
}

void setup_close(struct app *app)
{
    session_free(app->setup->planned_session);
    arena_free(&app->setup->plan_arena);
}

bool setup_is_command_option(const struct field *field)
{
    return text_has_word(COMMAND_OPTIONS " command label unit higher-is-better lower-is-better save-as",
                         field->name);
}

struct plan setup_command_plan(const struct app *app, struct arena *arena, const struct plan *command)
{
    struct plan plan = app->options;
    struct error already_checked;
    for (const struct field *field = plan_fields; field < plan_fields + plan_field_count; field++) {
        const struct strings texts =
            setup_is_command_option(field) ? plan_get(arena, command, field) : (struct strings){0};
        EACH (text, texts)
            field_set(arena, &plan, field, *text, &already_checked);
    }
    /* The options have these too, for the servers and builds of workload files. */
    plan.toggle_on = text_or(command->toggle_on, plan.toggle_on);
    plan.cc = text_or(command->cc, plan.cc);
    plan.cflags = text_or(command->cflags, plan.cflags);
    return plan;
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
    setup_refilter(app);
    setup_replan(app);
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
    EACH (workload, *workloads)
        if (is_saved_command(setup, workload))
            setup->ticked[INDEX_OF(workload, *workloads)] = true;
    EACH (index, setup->shown[PANE_WORKLOADS])
        if (*index < workloads->count && is_saved_command(setup, &workloads->items[*index])) {
            setup->pane = PANE_WORKLOADS;
            setup->cursors[PANE_WORKLOADS].at = INDEX_OF(index, setup->shown[PANE_WORKLOADS]);
        }
    setup_drop_build_toggles(app);
    setup_replan(app);
}

/* The ticked workloads, or the name of the suite that has just those. */
static struct strings ticked_names(const struct app *app, const struct setup_state *setup,
                                   struct arena *arena)
{
    struct strings names = {0};
    EACH (workload, app->survey.registry.workloads)
        if (setup->ticked[INDEX_OF(workload, app->survey.registry.workloads)])
            strings_add(arena, &names, workload->name);
    EACH (suite, app->survey.registry.suites) {
        bool same = suite->members.count == names.count && names.count > 1;
        EACH (member, suite->members)
            same = same && strings_find(&names, *member) >= 0;
        if (same)
            return text_words(arena, suite->name);
    }
    return names;
}

static void add_toggles(const struct setup_state *setup, struct arena *arena, struct plan *plan)
{
    struct strings varied = {0};
    for (int i = 0; i < toggle_count; i++) {
        if (setup->choices[i] == CHOICE_BOTH)
            strings_add(arena, &varied, toggles[i].name);
        else if (setup->choices[i] != CHOICE_KEEP)
            strings_add(
                arena, &plan->set,
                arena_printf(arena, "%s=%s", toggles[i].name, setup->choices[i] == CHOICE_ON ? "on" : "off"));
    }
    if (varied.count > 1 && setup->combining == COMBINE_EACH)
        strings_add(arena, &plan->each, strings_join(arena, &varied, ","));
    else if (varied.count > 1 && setup->combining == COMBINE_TOGETHER)
        strings_add(arena, &plan->vary, strings_join(arena, &varied, "+"));
    else
        EACH (name, varied)
            strings_add(arena, &plan->vary, *name);
}

static bool is_as_now(enum choice choice, enum switch_state now)
{
    return choice == CHOICE_KEEP || (choice == CHOICE_ON && now == SWITCH_ON) ||
           (choice == CHOICE_OFF && now == SWITCH_OFF);
}

/* Modes and boot parameters are typed among the options. */
static bool options_need_boots(struct arena *arena, const struct plan *options)
{
    EACH (text, options->vary) {
        const struct strings names = text_split(arena, text_split(arena, *text, "=").items[0], "+");
        EACH (name, names)
            if (toggle_find(*name) && toggle_kind_of(toggle_find(*name))->needs_boot)
                return true;
    }
    return options->boot_args.count > 0;
}

/* Fills the plan, and the session or the refusal, from the ticks and choices of `setup`. */
static void make_plan(const struct app *app, struct setup_state *setup)
{
    struct arena *arena = &setup->plan_arena;
    setup->planned_session = NULL;
    setup->plan = setup->ticked[setup_command_index(app)] ? setup_command_plan(app, arena, &setup->command)
                                                          : app->options;
    /* Full lists are copied at the next addition, so the options keep their own. */
    setup->plan.vary.capacity = setup->plan.vary.count;
    setup->plan.each.capacity = setup->plan.each.count;
    setup->plan.set.capacity = setup->plan.set.count;
    setup->plan.workloads = ticked_names(app, setup, arena);
    add_toggles(setup, arena, &setup->plan);
    for (int i = 0; i < toggle_count; i++) /* a guest is the safe way */
        if (toggle_kind_of(&toggles[i])->needs_boot && !is_as_now(setup->choices[i], setup->supports[i].now))
            setup->plan.via = text_or(setup->plan.via, "guest");
    if (options_need_boots(arena, &app->options))
        setup->plan.via = text_or(setup->plan.via, "guest");
    if (setup->plan.workloads.count || setup->plan.commands.count)
        setup->planned_session = planner_plan(&app->survey, &setup->plan, &setup->refusal);
    else
        error_refuse(&setup->refusal,
                     "No workload is ticked. Tick one with Space, or type a command with c.");
}

void setup_replan(struct app *app)
{
    setup_close(app);
    make_plan(app, app->setup);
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
    make_plan(app, &draft);
    *err = draft.refusal;
    arena_free(&draft.plan_arena);
    arena_free(&scratch);
    return draft.planned_session;
}

static void cycle_combining(struct app *app, const struct menu_item *item)
{
    (void)item;
    app->setup->combining = (app->setup->combining + 1) % COMBINING_COUNT;
    setup_replan(app);
}

void setup_fill_options(const struct app *app, struct menu *menu)
{
    static const char *const names[] = {[COMBINE_EACH] = "each alone",
                                        [COMBINE_TOGETHER] = "all together",
                                        [COMBINE_ALL] = "every combination"};
    menu_add(menu,
             (struct menu_item){
                 "several toggles", names[app->setup->combining],
                 "How toggles at \"both\" combine: each on alone, all on together, or in every combination.",
                 cycle_combining, NULL});
}

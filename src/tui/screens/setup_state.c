/* Keeps the ticks and choices of the Setup screen, and makes a plan of them. */
#include "setup_state.h"

#include "../dialog.h"

#include <string.h>

void setup_drop_build_toggles(struct app *app)
{
    const struct workloads *workloads = &app->survey.registry.workloads;
    bool foreign = app->setup->ticked[workloads->count];
    for (int i = 0; i < workloads->count; i++)
        foreign = foreign || (app->setup->ticked[i] && !workloads->items[i].kind->is_built_by_us);
    for (int i = 0; foreign && i < toggle_count; i++)
        if (toggle_kind_of(&toggles[i])->needs_our_build)
            app->setup->choices[i] = CHOICE_KEEP;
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
    if (app_filter_passes(app, SCREEN_SETUP, "command", text_or(setup->command, "")))
        setup->shown[PANE_WORKLOADS].items[setup->shown[PANE_WORKLOADS].count++] = workloads->count;
    for (int i = 0; i < workloads->count; i++)
        if (app_filter_passes(app, SCREEN_SETUP, workloads->items[i].name, workloads->items[i].summary) ||
            app_filter_passes(app, SCREEN_SETUP, workloads->items[i].group, ""))
            setup->shown[PANE_WORKLOADS].items[setup->shown[PANE_WORKLOADS].count++] = i;
    for (int i = 0; i < toggle_count; i++)
        if (app_filter_passes(app, SCREEN_SETUP, toggles[i].name, toggles[i].title) ||
            app_filter_passes(app, SCREEN_SETUP, text_or(toggles[i].alias, ""), ""))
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
    setup_refilter(app);
}

void setup_open(struct app *app)
{
    struct setup_state *setup = ARENA_ARRAY(&app->arena, struct setup_state, 1);
    app->setup = setup;
    read_survey(app);
    setup->choices = ARENA_ARRAY(&app->arena, enum choice, toggle_count);
    for (int i = 0; i < toggle_count; i++)
        if (setup->supports[i].available && toggle_kind_of(&toggles[i])->is_harmless)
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

bool setup_set_command(struct app *app, const char *text, struct error *err)
{
    (void)err;
    struct setup_state *setup = app->setup;
    const bool is_new = !setup->command && *text;
    setup->command = *text ? arena_copy(&app->arena, text) : NULL;
    /* Whoever types a command wants to measure that. */
    for (int i = 0; is_new && i < setup_command_index(app); i++)
        setup->ticked[i] = false;
    setup->ticked[setup_command_index(app)] = *text != '\0';
    setup_drop_build_toggles(app);
    setup_replan(app);
    return true;
}

/* A plain command runs without a shell, whose start-up would be timed with it. */
static struct strings command_words(struct arena *arena, const char *text)
{
    struct strings words = text_words(arena, text);
    if (strpbrk(text, "|&;<>()$`\\\"'*?[#~") || (words.count && strchr(words.items[0], '='))) {
        words = text_words(arena, "sh -c");
        strings_add(arena, &words, text);
    }
    return words;
}

/* The ticked workloads, or the name of the suite that has just those. */
static struct strings ticked_names(const struct app *app, struct arena *arena)
{
    struct strings names = {0};
    EACH (workload, app->survey.registry.workloads)
        if (app->setup->ticked[INDEX_OF(workload, app->survey.registry.workloads)])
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

void setup_replan(struct app *app)
{
    struct setup_state *setup = app->setup;
    struct arena *arena = &setup->plan_arena;
    setup_close(app);
    setup->planned_session = NULL;
    setup->plan = app->options;
    /* Full lists are copied at the next addition, so the options keep their own. */
    setup->plan.vary.capacity = setup->plan.vary.count;
    setup->plan.each.capacity = setup->plan.each.count;
    setup->plan.set.capacity = setup->plan.set.count;
    setup->plan.workloads = ticked_names(app, arena);
    if (setup->ticked[setup_command_index(app)])
        setup->plan.command = command_words(arena, setup->command);
    add_toggles(setup, arena, &setup->plan);
    for (int i = 0; i < toggle_count; i++) /* a guest is the safe way */
        if (toggle_kind_of(&toggles[i])->needs_boot && !is_as_now(setup->choices[i], setup->supports[i].now))
            setup->plan.via = text_or(setup->plan.via, "guest");
    if (setup->plan.workloads.count || setup->plan.command.count)
        setup->planned_session = planner_plan(&app->survey, &setup->plan, &setup->refusal);
    else
        error_refuse(&setup->refusal,
                     "No workload is ticked. Tick one with Space, or type a command with c.");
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

/* Lists the rows of Setup's two panes: what passes the filter, and the toggles by what is possible here. */
#include "setup_state.h"

static bool has_ticked_build(const struct app *app, const struct setup_state *setup)
{
    const struct workloads *workloads = &app->survey.registry.workloads;
    bool has_build = setup->ticked[workloads->count] && setup->command.build;
    for (int i = 0; i < workloads->count; i++)
        has_build = has_build || (setup->ticked[i] && workload_is_built(&workloads->items[i]));
    return has_build;
}

const char *setup_why_unbuilt(const struct app *app, const struct setup_state *setup, int toggle)
{
    const struct workloads *workloads = &app->survey.registry.workloads;
    bool has_loop = false;
    if (!toggle_kind_of(&toggles[toggle])->needs_our_build)
        return NULL;
    if (setup->ticked[workloads->count] && !setup->command.build)
        return "It is compiled into a program, and your command has no build. Press e, and give it one.";
    for (int i = 0; i < workloads->count; i++) {
        const struct workload *workload = &workloads->items[i];
        if (!setup->ticked[i] || workload_is_built(workload))
            continue;
        if (!workload->kind->is_built_by_us)
            return "It is compiled into a program, and a ticked workload comes ready-built. To build that "
                   "from its source, press e and give the command a build.";
        has_loop = true;
    }
    if (!toggles[toggle].is_in_loops && (has_loop || !has_ticked_build(app, setup)))
        return "The built-in loops are not compiled with it. Tick only workloads that have a build.";
    return NULL;
}

const char *setup_why_locked(const struct app *app, int toggle)
{
    const struct setup_state *setup = app->setup;
    const bool is_elsewhere = toggle_kind_of(&toggles[toggle])->needs_boot ||
                              session_kinds[plan_kind(&setup->plan)].is_elsewhere || app->options.hosts;
    if (!setup->supports[toggle].available && !is_elsewhere)
        return setup->supports[toggle].reason;
    return setup_why_unbuilt(app, setup, toggle);
}

enum section setup_section_of(const struct app *app, int index)
{
    if (setup_is_fold(index))
        return (enum section)(index - toggle_count);
    const struct toggle_support *support = &app->setup->supports[index];
    if (toggle_kind_of(support->toggle)->needs_boot)
        return text_equal(support->state, "not affected") ? SECTION_UNAFFECTED : SECTION_BOOT;
    return support->available && !setup_why_unbuilt(app, app->setup, index) ? SECTION_SWITCHABLE
                                                                            : SECTION_LOCKED;
}

int setup_section_size(const struct app *app, enum section section)
{
    int size = 0;
    for (int i = 0; i < toggle_count; i++)
        if (setup_section_of(app, i) == section)
            size++;
    return size;
}

static bool workload_matches(const struct app *app, int index)
{
    if (index == setup_command_index(app)) {
        bool matches = app_filter_passes(app, SCREEN_SETUP, "command", "command");
        EACH (command, app->setup->command.commands)
            matches = matches || app_filter_passes(app, SCREEN_SETUP, *command, *command);
        return matches;
    }
    const struct workload *workload = &app->survey.registry.workloads.items[index];
    return app_filter_passes(app, SCREEN_SETUP, workload->name, workload->summary) ||
           app_filter_passes(app, SCREEN_SETUP, workload->group, workload->group);
}

static bool toggle_matches(const struct app *app, int index)
{
    const struct toggle *toggle = &toggles[index];
    return app_filter_passes(app, SCREEN_SETUP, toggle->name, toggle->title) ||
           app_filter_passes(app, SCREEN_SETUP, text_or(toggle->alias, toggle->name), toggle->protects);
}

static void add_row(struct setup_rows *rows, int index)
{
    rows->items[rows->count] = index;
    rows->count++;
}

static void list_workloads(struct app *app)
{
    struct setup_rows *rows = &app->setup->shown[PANE_WORKLOADS];
    const bool is_filtered = app->setup->filtered_pane == PANE_WORKLOADS;
    const int command = setup_command_index(app);
    if (!is_filtered || workload_matches(app, command))
        add_row(rows, command);
    for (int i = 0; i < command; i++)
        if (!is_filtered || workload_matches(app, i))
            add_row(rows, i);
}

/* A search looks into the folds, and what is in the plan is never folded away. The compiler's toggles wait
 * for a build. */
static bool toggle_shows(const struct app *app, int index, enum section section)
{
    const struct setup_state *setup = app->setup;
    if (setup->filtered_pane == PANE_TOGGLES)
        return toggle_matches(app, index);
    if (setup->choices[index] != CHOICE_KEEP)
        return true;
    if (section == SECTION_BOOT || section == SECTION_UNAFFECTED)
        return setup->is_unfolded[SECTION_BOOT] && setup->is_unfolded[section];
    return !toggle_kind_of(&toggles[index])->needs_our_build || toggles[index].is_in_loops ||
           has_ticked_build(app, setup);
}

static bool fold_shows(const struct app *app, enum section section)
{
    if (app->setup->filtered_pane == PANE_TOGGLES)
        return false;
    if (section == SECTION_UNAFFECTED)
        return app->setup->is_unfolded[SECTION_BOOT] && setup_section_size(app, section) > 0;
    return section == SECTION_BOOT;
}

static void list_toggles(struct app *app)
{
    struct setup_rows *rows = &app->setup->shown[PANE_TOGGLES];
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        if (fold_shows(app, section))
            add_row(rows, setup_fold_index(section));
        for (int i = 0; i < toggle_count; i++)
            if (setup_section_of(app, i) == section && toggle_shows(app, i, section))
                add_row(rows, i);
    }
}

int setup_selected(const struct app *app, enum pane pane)
{
    const struct setup_state *setup = app->setup;
    const int at = int_min(setup->cursors[pane].at, setup->shown[pane].count - 1);
    return at < 0 ? -1 : setup->shown[pane].items[at];
}

void setup_select(struct app *app, enum pane pane, int index)
{
    struct setup_state *setup = app->setup;
    EACH (row, setup->shown[pane])
        if (*row == index)
            setup->cursors[pane].at = INDEX_OF(row, setup->shown[pane]);
}

void setup_list_rows(struct app *app)
{
    struct setup_state *setup = app->setup;
    for (enum pane pane = 0; pane < PANE_COUNT; pane++) {
        const int selected = setup_selected(app, pane);
        setup->shown[pane].count = 0;
        if (pane == PANE_WORKLOADS)
            list_workloads(app);
        else
            list_toggles(app);
        if (pane == setup->filtered_pane)
            setup->cursors[pane].at = 0;
        setup_select(app, pane, selected);
    }
}

static bool has_match(const struct app *app, enum pane pane)
{
    const int count = pane == PANE_WORKLOADS ? setup_command_index(app) + 1 : toggle_count;
    for (int i = 0; i < count; i++)
        if (pane == PANE_WORKLOADS ? workload_matches(app, i) : toggle_matches(app, i))
            return true;
    return false;
}

void setup_refilter(struct app *app)
{
    struct setup_state *setup = app->setup;
    if (setup->filtered_pane == PANE_COUNT)
        setup->searched_pane = setup->pane;
    setup->filtered_pane = PANE_COUNT;
    if (app->filters[SCREEN_SETUP].regex) {
        const enum pane own = setup->searched_pane, other = (own + 1) % PANE_COUNT;
        setup->filtered_pane = !has_match(app, own) && has_match(app, other) ? other : own;
        setup->pane = setup->filtered_pane;
    }
    setup_list_rows(app);
}

/* The Setup screen's keys. */
#include "../dialog.h"
#include "../launch.h"
#include "command_form.h"
#include "screens.h"
#include "setup_draw.h"
#include "setup_install.h"
#include "setup_modes.h"
#include "setup_state.h"
#include "setup_text.h"

#include <math.h>

enum { ROUNDS_STEP = 5 };

static const char *hint(struct app *app)
{
    const struct setup_state *setup = app->setup;
    if (!setup_install_why_not(app))
        return "Press S to set up what is not ready.";
    if (app->survey.warnings.count)
        return arena_printf(&app->frame.arena, "! %s", app->survey.warnings.items[0]);
    if (setup->plan.commands.count && !setup->planned_session)
        return "Press e for the command's options.";
    if (!setup->planned_session || app->run.runner)
        return NULL;
    if (!setup->switchable.count && !setup->has_chosen)
        return "Tick your workloads (/ finds one), then press x.";
    return setup->plan.commands.count ? "Press r to run this plan, or e for the command's options."
                                      : "Press r to run this plan, or / to find a workload.";
}

static struct cursor *cursor(struct app *app)
{
    return &app->setup->cursors[app->setup->pane];
}

static void close_screen(struct app *app)
{
    setup_install_close(app);
    setup_release_plan(app->setup);
}

static bool lacks_command(const struct app *app, int index)
{
    return index == setup_command_index(app) && !app->setup->command.commands.count;
}

static const char *why_no_change(const struct app *app)
{
    const struct setup_state *setup = app->setup;
    const int index = setup_selected(app, setup->pane);
    if (index < 0)
        return "Nothing matches the filter; Esc clears it.";
    if (setup->pane == PANE_WORKLOADS || setup_is_fold(index) || setup->choices[index] != CHOICE_KEEP)
        return NULL;
    return setup_why_locked(app, index);
}

static const char *change_label(const struct app *app)
{
    const struct setup_state *setup = app->setup;
    const int index = setup_selected(app, setup->pane);
    if (setup->pane == PANE_WORKLOADS)
        return setup->ticked[index] ? "Untick" : "Tick";
    if (!setup_is_fold(index))
        return "Change";
    return setup->is_unfolded[setup_section_of(app, index)] ? "Fold" : "Unfold";
}

static void change_workload(struct app *app, int index)
{
    if (lacks_command(app, index)) {
        command_ask(app);
        return;
    }
    setup_drop_opening_ticks(app, index);
    app->setup->ticked[index] = !app->setup->ticked[index];
    setup_ticks_changed(app);
}

static void change(struct app *app)
{
    struct setup_state *setup = app->setup;
    const int index = setup_selected(app, setup->pane);
    if (setup->pane == PANE_WORKLOADS) {
        change_workload(app, index);
    } else if (setup_is_fold(index)) {
        const enum section section = setup_section_of(app, index);
        setup->is_unfolded[section] = !setup->is_unfolded[section];
        setup_list_rows(app);
        if (setup->is_unfolded[section]) /* so that what it holds comes into view */
            setup->cursors[PANE_TOGGLES].top = setup->cursors[PANE_TOGGLES].at;
    } else {
        setup_cycle_toggle(app, index);
    }
}

static const char *why_not_alone(const struct app *app)
{
    const int index = setup_selected(app, app->setup->pane);
    if (index < 0 || (app->setup->pane == PANE_TOGGLES && setup_is_fold(index)))
        return "Select a workload or a toggle first.";
    if (app->setup->pane == PANE_TOGGLES)
        return setup_why_locked(app, index);
    return lacks_command(app, index) ? "There is no command yet; press c." : NULL;
}

static void only_this(struct app *app)
{
    struct setup_state *setup = app->setup;
    const int index = setup_selected(app, setup->pane);
    if (setup->pane == PANE_WORKLOADS) {
        for (int i = 0; i <= setup_command_index(app); i++)
            setup->ticked[i] = i == index;
        setup_ticks_changed(app);
        return;
    }
    for (int i = 0; i < toggle_count; i++)
        setup->choices[i] = i == index ? CHOICE_BOTH : CHOICE_KEEP;
    setup->has_chosen = true;
    setup_list_rows(app);
    setup_replan(app);
}

/* What a search has found is ticked even if it has yet to be set up. */
static void all_or_no_workloads(struct app *app)
{
    struct setup_state *setup = app->setup;
    const struct setup_rows *rows = &setup->shown[PANE_WORKLOADS];
    bool any = false;
    EACH (index, *rows)
        any = any || setup->ticked[*index];
    EACH (index, *rows)
        if (!any)
            setup_drop_opening_ticks(app, *index);
    EACH (index, *rows) {
        const char *reason = setup->unavailable_reasons[*index];
        const bool can_run = !reason || (setup->filtered_pane == PANE_WORKLOADS && setup_is_remedy(reason));
        setup->ticked[*index] = !any && can_run && !lacks_command(app, *index);
    }
    setup_ticks_changed(app);
}

static void all_or_no_toggles(struct app *app)
{
    struct setup_state *setup = app->setup;
    const struct setup_rows *rows = &setup->shown[PANE_TOGGLES];
    bool any = false;
    EACH (index, *rows)
        any = any || (!setup_is_fold(*index) && setup->choices[*index] != CHOICE_KEEP);
    EACH (index, *rows) {
        if (setup_is_fold(*index))
            continue;
        const bool is_tried = setup_section_of(app, *index) == SECTION_SWITCHABLE &&
                              toggle_kind_of(&toggles[*index])->is_harmless;
        setup->choices[*index] = !any && is_tried ? CHOICE_BOTH : CHOICE_KEEP;
    }
    setup_list_rows(app);
    setup_replan(app);
}

/* Clears the pane's rows if any is set, and otherwise sets all that can run. */
static void all_or_none(struct app *app)
{
    if (app->setup->pane == PANE_WORKLOADS)
        all_or_no_workloads(app);
    else
        all_or_no_toggles(app);
}

static void switch_pane(struct app *app)
{
    app->setup->pane = (app->setup->pane + 1) % PANE_COUNT;
}

static void left_pane(struct app *app)
{
    app->setup->pane = PANE_WORKLOADS;
}

static void right_pane(struct app *app)
{
    app->setup->pane = PANE_TOGGLES;
}

static void add_rounds(struct app *app, int steps)
{
    const double rounds = (isnan(app->options.rounds) ? 0 : app->options.rounds) + steps * ROUNDS_STEP;
    app->options.rounds = rounds < 1 ? NAN : fmin(rounds, MAX_ROUNDS);
    setup_replan(app);
}

static void more_rounds(struct app *app)
{
    add_rounds(app, isnan(app->options.rounds) ? 2 : 1);
}

static void fewer_rounds(struct app *app)
{
    add_rounds(app, -1);
}

static void choose_suite(struct app *app, const struct menu_item *item)
{
    setup_tick_suite(app, item->data);
    app->panel = (struct panel){0};
}

static void fill_suites(const struct app *app, struct menu *menu)
{
    EACH (suite, app->survey.registry.suites)
        menu_add(menu,
                 (struct menu_item){suite->name, suite->summary,
                                    strings_join(menu->arena, &suite->members, " "), choose_suite, suite});
}

static void switch_via(struct app *app)
{
    app->options.via = app->options.via ? NULL : "reboot";
    app_say(app, app->options.via ? "Boot toggles now reboot this machine. It asks first."
                                  : "Boot toggles now boot guests.");
    setup_replan(app);
}

static void show_suites(struct app *app)
{
    dialog_menu(app, "Suites", fill_suites);
}

static void check_again(struct app *app)
{
    int unready = 0;
    setup_survey_again(app);
    for (int i = 0; i < setup_command_index(app); i++)
        if (app->setup->unavailable_reasons[i])
            unready++;
    app_say(app, "Checked again: %d of %d workloads are ready.", setup_command_index(app) - unready,
            setup_command_index(app));
}

static const char *why_no_check(const struct app *app)
{
    return app->run.runner ? "Checking would disturb the run that is in progress." : NULL;
}

static const char *why_no_start(const struct app *app)
{
    return app->run.runner ? "A run is in progress, and a second would disturb it. Stop it first, with K on "
                             "the Run screen."
                           : NULL;
}

/* The keys work for a plan that was refused too, since what it lacked may have come meanwhile. */
static const char *run_label(const struct app *app)
{
    return app->setup->planned_session ? "Run" : NULL;
}

static const char *why_no_explaining(const struct app *app)
{
    for (int i = 0; i < toggle_count; i++)
        if (app->setup->choices[i] == CHOICE_MODES && app->setup->modes[i].count > 1)
            return "x switches toggles off and on, so it cannot compare the modes that you chose; r does.";
    if (app->options.vary.count)
        return "x varies only toggles. Clear vary in the options (o), or press r to run this plan.";
    return why_no_start(app);
}

static const char *explain_label(const struct app *app)
{
    return app->setup->planned_session ? "Explain" : NULL;
}

/* Where it cannot, it offers to set up what is missing, or says why. */
static bool can_start(struct app *app)
{
    struct setup_state *setup = app->setup;
    if (!setup->planned_session)
        setup_survey_again(app);
    if (setup->planned_session)
        return true;
    if (setup->needs_setup && !setup_install_why_not(app))
        setup_install_ask(app);
    else
        app_fail(app, &setup->refusal);
    return false;
}

static void start(struct app *app)
{
    if (can_start(app))
        launch_start(app, &app->setup->plan);
}

/* Toggles that the user has not touched are left to `explain`, which takes all that it can switch. */
static void explain(struct app *app)
{
    if (!can_start(app))
        return;
    struct plan plan = app->setup->plan;
    struct strings names = {0};
    EACH (name, app->options.each)
        strings_add(&app->arena, &names, *name);
    for (int i = 0; app->setup->has_chosen && i < toggle_count; i++)
        if (app->setup->choices[i] == CHOICE_BOTH)
            strings_add_once(&app->arena, &names, toggles[i].name);
    plan.explain = true;
    plan.vary = (struct strings){0};
    plan.each = names;
    launch_start(app, &plan);
}

static const struct binding bindings[] = {
    {{'S', INPUT_F(6)},
     "Set up",
     "Install what the ticked or selected workloads, or a guest, lack; it asks first",
     .act = setup_install_ask,
     .why_not = setup_install_why_not},
    {{INPUT_F(5), 'r'}, "Run", "Run the plan", .act = start, .why_not = why_no_start, .label_now = run_label},
    {{'x'},
     "Explain",
     "Find which mitigation costs these workloads, and the most that those in force can cost",
     .act = explain,
     .why_not = why_no_explaining,
     .label_now = explain_label},
    {{' '},
     "Change",
     "Tick a workload; cycle a toggle through keep, off, on and both; unfold the boot toggles",
     .act = change,
     .why_not = why_no_change,
     .label_now = change_label},
    {{'m'},
     "Modes",
     "Choose among a boot toggle's modes",
     .act = setup_modes_open,
     .why_not = setup_modes_why_not},
    {{INPUT_TAB}, "Pane", "The other pane", .act = switch_pane},
    {{INPUT_LEFT, 'h'}, NULL, "The workloads", .act = left_pane},
    {{INPUT_RIGHT, 'l'}, NULL, "The mitigations", .act = right_pane},
    {{'a'}, NULL, "All or none of the rows in this pane", .act = all_or_none},
    {{'O'}, NULL, "Only this workload, or only this toggle", .act = only_this, .why_not = why_not_alone},
    {{'R'},
     NULL,
     "Check again what is ready, and what can be switched",
     .act = check_again,
     .why_not = why_no_check},
    {{'c'}, NULL, "Type a command of your own", .act = command_ask},
    {{'e', INPUT_F(4)},
     NULL,
     "Edit that command's server, steps and figures, or save it",
     .act = command_form_open},
    {{'b'}, NULL, "Switch boot toggles in guests, or by rebooting this machine", .act = switch_via},
    {{'s'}, NULL, "Choose a suite", .act = show_suites},
    {{'+', '='}, NULL, "A fixed number of rounds, or more of them", .act = more_rounds},
    {{'-'}, NULL, "Fewer rounds; below that, stop when each is clear", .act = fewer_rounds},
};

const struct screen_ops setup_screen = {.name = "Setup",
                                        .keymap = KEYMAP(bindings),
                                        .open = setup_open,
                                        .close = close_screen,
                                        .refilter = setup_refilter,
                                        .draw = setup_draw,
                                        .cursor = cursor,
                                        .details = setup_details,
                                        .hint = hint};

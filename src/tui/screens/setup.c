/* The Setup screen: workloads on the left, toggles on the right, and the plan below. */
#include "../dialog.h"
#include "../launch.h"
#include "command_form.h"
#include "command_text.h"
#include "screens.h"
#include "setup_state.h"

#include <math.h>

enum { PLAN_LINES = 3, DETAIL_LINES = 4, ROUNDS_STEP = 5 };

static int draw_workload(const struct app *app, struct canvas *canvas, int item)
{
    const struct setup_state *setup = app->setup;
    const struct workloads *workloads = &app->survey.registry.workloads;
    const int index = setup->shown[PANE_WORKLOADS].items[item],
              before = item ? setup->shown[PANE_WORKLOADS].items[item - 1] : workloads->count;
    const struct workload *workload = index < workloads->count ? &workloads->items[index] : NULL;
    const bool opens_group = workload && (before == workloads->count ||
                                          !text_equal(workloads->items[before].group, workload->group));
    if (opens_group)
        line_printf(canvas_line(canvas), ROLE_TITLE, " %s", workload->group);
    struct line *line = canvas_line(canvas);
    line_add(line, setup->ticked[index] ? ROLE_MARK : ROLE_TEXT, setup->ticked[index] ? "  [x] " : "  [ ] ");
    line_add(line, ROLE_TEXT, workload ? workload->name : "command");
    line_fit(line, int_max(line->count + 1, 20));
    const char *summary = workload ? workload->summary : command_summary(canvas->arena, &setup->command);
    if (canvas->width - line->count >= 10)
        line_left(line, setup->unavailable_reasons[index] ? ROLE_WARNING : ROLE_QUIET,
                  setup->unavailable_reasons[index] ? "not ready" : summary, canvas->width - line->count - 1);
    return opens_group ? 1 : 0;
}

static const char *group_of(int toggle)
{
    return toggle_kind_of(&toggles[toggle])->group;
}

static int draw_toggle(const struct app *app, struct canvas *canvas, int item)
{
    static const char *const choices[] = {[CHOICE_KEEP] = "  keep",
                                          [CHOICE_OFF] = "< off >",
                                          [CHOICE_ON] = "< on >",
                                          [CHOICE_BOTH] = "< both >"};
    const struct setup_state *setup = app->setup;
    const int index = setup->shown[PANE_TOGGLES].items[item];
    const struct toggle_support *support = &setup->supports[index];
    const int name_width = int_clamp(canvas->width - 22, 16, 27),
              state_width = int_clamp(canvas->width - name_width - 11, 5, 14);
    const int first = canvas->count;
    if (!item || !text_equal(group_of(setup->shown[PANE_TOGGLES].items[item - 1]), group_of(index))) {
        struct line *heading = canvas_line(canvas);
        line_left(heading, ROLE_TITLE, phrase_of(" %s", group_of(index)).text, name_width + 2);
        line_left(heading, ROLE_QUIET, "now", state_width);
        line_add(heading, ROLE_QUIET, "run with");
    }
    struct line *line = canvas_line(canvas);
    line_fit(line, 2);
    line_left(line, ROLE_TEXT, support->toggle->name, name_width - 1);
    line_add(line, ROLE_TEXT, " ");
    const bool open = setup_can_choose(app, index);
    line_left(line, open ? ROLE_TEXT : ROLE_QUIET, support->state,
              open ? state_width : canvas->width - line->count);
    if (open)
        line_add(line, setup->choices[index] ? ROLE_MARK : ROLE_TEXT, choices[setup->choices[index]]);
    return canvas->count - first - 1;
}

static const char *describe_trial(struct arena *arena, const struct workload *workload)
{
    if (workload->pts)
        return " A trial is one whole run of the test.";
    if (workload->trial_seconds > 0)
        return arena_printf(arena, " A quick trial takes about %s.",
                            number_duration(workload->trial_seconds).text);
    return " A built-in loop: each trial is the same work, about 10 ms on one CPU.";
}

static void describe_workload(const struct app *app, struct canvas *canvas, int index)
{
    if (index == setup_command_index(app)) {
        canvas_rule(canvas, "command", "c types it, e has its options");
        command_describe_typed(app, canvas);
        return;
    }
    const struct workload *workload = &app->survey.registry.workloads.items[index];
    canvas_rule(canvas, workload->name, NULL);
    if (app->setup->unavailable_reasons[index])
        canvas_wrap(canvas, ROLE_WARNING, " ", app->setup->unavailable_reasons[index]);
    if (workload->mistake)
        return;
    if (workload->recipe && workload->recipe->has_command_steps) {
        command_describe_saved(app, canvas, workload);
        return;
    }
    const struct heading *heading = &workload->figures.items[0].heading;
    canvas_wrap(canvas, ROLE_TEXT, " ",
                arena_printf(canvas->arena, "%s. %s, in %s; %s is better.%s", workload->summary,
                             text_or(heading->description, heading->title), heading->unit,
                             direction_name(heading->direction), describe_trial(canvas->arena, workload)));
    if (heading->stand_in)
        canvas_wrap(canvas, ROLE_WARNING, " The original is not installed. Its stand-in is ",
                    heading->stand_in);
    if (workload->parameters.count)
        canvas_wrap(canvas, ROLE_QUIET,
                    " To vary or set (o): ", strings_join(canvas->arena, &workload->parameters, ", "));
}

static void describe_toggle(const struct app *app, struct canvas *canvas, int index)
{
    const struct toggle_support *support = &app->setup->supports[index];
    const struct toggle *toggle = support->toggle;
    canvas_rule(canvas, toggle->name, toggle->title);
    if (support->available)
        canvas_wrap(
            canvas, ROLE_TEXT, " ",
            arena_printf(canvas->arena, "Here, on means %s. %s", support->mechanism, toggle->protects));
    else if (toggle_kind_of(toggle)->needs_boot)
        canvas_wrap(canvas, ROLE_TEXT, " ",
                    text_equal(app->options.via, "reboot")
                        ? "Switched by rebooting this machine; b uses guests instead."
                        : "Switched in QEMU guests; b reboots this machine instead.");
    else
        canvas_wrap(canvas, ROLE_WARNING, " ",
                    arena_printf(canvas->arena, "%s Press x or 5 for what the mitigations in force can cost.",
                                 support->reason));
    if (!support->available)
        canvas_wrap(canvas, ROLE_TEXT, " ", toggle->protects);
    canvas_wrap(canvas, ROLE_QUIET, " Set with ", support->setting);
}

static void describe(const struct app *app, struct canvas *canvas)
{
    const int index = setup_selected(app, app->setup->pane);
    if (index < 0)
        canvas_rule(canvas, "Nothing matches the filter", NULL);
    else if (app->setup->pane == PANE_WORKLOADS)
        describe_workload(app, canvas, index);
    else
        describe_toggle(app, canvas, index);
}

static void details(const struct app *app, struct canvas *canvas)
{
    describe(app, canvas);
    canvas_rule(canvas, "Plan", NULL);
    if (!app->setup->planned_session)
        canvas_wrap(canvas, ROLE_ERROR, " ", app->setup->refusal.message);
    command_wrap_for_shell(canvas, plan_command_line(canvas->arena, &app->setup->plan));
    report_notes(canvas, &app->survey.warnings);
    canvas_rule(canvas, "This machine", NULL);
    report_machine(canvas, &app->survey.machine);
}

static void draw_panes(struct app *app, int height)
{
    struct frame *frame = &app->frame;
    struct setup_state *setup = app->setup;
    const int right = int_max((app->width - 1) * 48 / 100, 35);
    const int widths[] = {app->width - 1 - right, right};
    int ticked = 0;
    for (int i = 0; i <= setup_command_index(app); i++)
        if (setup->ticked[i])
            ticked++;
    const int tickable = app->survey.registry.workloads.count + (setup->command.commands.count ? 1 : 0);
    struct canvas rules[] = {canvas_new(&frame->arena, widths[0]), canvas_new(&frame->arena, widths[1])};
    canvas_rule(&rules[0], "Workloads", phrase_of("%d of %d", ticked, tickable).text);
    canvas_rule(&rules[1], "Mitigations", NULL);
    line_repeat(rules[0].items[0], ROLE_RULE, GLYPH_TEE_DOWN, 1);
    line_join(rules[0].items[0], rules[1].items[0]);
    canvas_append(&frame->screen, &rules[0]);

    struct canvas panes[PANE_COUNT];
    for (enum pane pane = 0; pane < PANE_COUNT; pane++)
        panes[pane] = frame_list(frame, app,
                                 (struct list){.cursor = &setup->cursors[pane],
                                               .count = setup->shown[pane].count,
                                               .draw = pane == PANE_TOGGLES ? draw_toggle : draw_workload,
                                               .unfocused = pane != setup->pane,
                                               .left = pane == PANE_TOGGLES ? widths[0] + 1 : 0,
                                               .width = widths[pane],
                                               .height = height});
    for (int y = 0; y < height; y++) {
        line_repeat(panes[0].items[y], ROLE_RULE, GLYPH_POST, 1);
        line_join(panes[0].items[y], panes[1].items[y]);
    }
    canvas_append(&frame->screen, &panes[0]);
}

/* One line, which is short enough for 60 columns where nothing can be switched. */
static void draw_outlook(struct app *app)
{
    struct arena *arena = &app->frame.arena;
    const struct strings *names = &app->setup->switchable;
    struct line *line = canvas_line(&app->frame.screen);
    const char *here = names->count
                           ? arena_printf(arena, " %s can be switched.", strings_join(arena, names, ", "))
                           : " No CPU mitigation can be switched.";
    const char *const ways[] = {" x or 5: what those in force can cost.", " x or 5: what all can cost.",
                                " x or 5: their ceiling."};
    line_add(line, names->count ? ROLE_TEXT : ROLE_WARNING, here);
    for (int i = 0; i < COUNT_OF(ways); i++)
        if (line->count + text_width(ways[i]) <= app->width) {
            line_add(line, ROLE_TEXT, ways[i]);
            return;
        }
}

static int detail_height(const struct app *app)
{
    if (app->height < 22)
        return 0;
    return app->height < 28 ? DETAIL_LINES : DETAIL_LINES + 1;
}

static void draw(struct app *app)
{
    struct frame *frame = &app->frame;
    const struct setup_state *setup = app->setup;
    struct canvas about = frame_canvas(frame), plan = frame_canvas(frame);
    line_printf(canvas_line(&frame->screen), ROLE_QUIET, " %s",
                machine_headline(&frame->arena, &app->survey.machine));
    draw_outlook(app);
    const int detail_lines = detail_height(app);
    draw_panes(app, frame_room(frame) - 1 - detail_lines - PLAN_LINES);
    describe(app, &about);
    frame_put(frame, &about, detail_lines);
    canvas_rule(&plan, "Plan", setup->planned_session ? planner_duration(setup->planned_session).text : NULL);
    if (setup->planned_session) {
        line_printf(canvas_line(&plan), ROLE_TEXT, " %s",
                    planner_describe(&frame->arena, setup->planned_session));
        canvas_wrap(&plan, ROLE_QUIET, " $ ", plan_command_line(&frame->arena, &setup->plan));
    } else {
        canvas_wrap(&plan, ROLE_ERROR, " ", setup->refusal.message);
    }
    frame_put(frame, &plan, PLAN_LINES);
}

static const char *hint(struct app *app)
{
    if (app->survey.warnings.count)
        return arena_printf(&app->frame.arena, "! %s", app->survey.warnings.items[0]);
    if (app->setup->plan.commands.count)
        return app->setup->planned_session ? "Press r to run this plan, or e for the command's options."
                                           : "Press e for the command's options.";
    return app->setup->planned_session ? "Press r to run this plan." : NULL;
}

static struct cursor *cursor(struct app *app)
{
    return &app->setup->cursors[app->setup->pane];
}

static void change(struct app *app)
{
    struct setup_state *setup = app->setup;
    const int index = setup_selected(app, setup->pane);
    if (index < 0)
        return;
    if (setup->pane == PANE_TOGGLES && !setup_can_choose(app, index) && !setup->choices[index])
        app_say(app, "%s is locked. %s", toggles[index].name, setup->supports[index].reason);
    else if (setup->pane == PANE_TOGGLES)
        setup_cycle_toggle(app, index);
    else if (index == setup_command_index(app) && !setup->command.commands.count)
        command_ask(app);
    else
        setup->ticked[index] = !setup->ticked[index];
    if (setup->pane == PANE_WORKLOADS)
        setup_drop_build_toggles(app);
    setup_replan(app);
}

/* Clears the pane's rows if any is set, and otherwise sets all that can run. */
static void all_or_none(struct app *app)
{
    struct setup_state *setup = app->setup;
    const bool of_toggles = setup->pane == PANE_TOGGLES;
    bool any = false;
    EACH (index, setup->shown[setup->pane])
        any = any || (of_toggles ? setup->choices[*index] != CHOICE_KEEP : setup->ticked[*index]);
    EACH (index, setup->shown[setup->pane]) {
        if (of_toggles)
            setup->choices[*index] =
                !any && setup->supports[*index].available && toggle_kind_of(&toggles[*index])->is_harmless
                    ? CHOICE_BOTH
                    : CHOICE_KEEP;
        else
            setup->ticked[*index] = !any && !setup->unavailable_reasons[*index] &&
                                    (*index != setup_command_index(app) || setup->command.commands.count);
    }
    setup_drop_build_toggles(app);
    setup_replan(app);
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

static void start(struct app *app)
{
    if (app->setup->planned_session)
        launch_start(app, &app->setup->plan);
    else
        app_fail(app, &app->setup->refusal);
}

/* Toggles that the user has not touched are left to `explain`, which takes all that it can switch. */
static void explain(struct app *app)
{
    struct plan plan = app->setup->plan;
    struct strings names = {0};
    for (int i = 0; app->setup->has_chosen && i < toggle_count; i++)
        if (app->setup->choices[i] == CHOICE_BOTH)
            strings_add(&app->arena, &names, toggles[i].name);
    plan.explain = true;
    plan.vary = (struct strings){0};
    plan.each = names;
    if (app->setup->planned_session)
        launch_start(app, &plan);
    else
        app_fail(app, &app->setup->refusal);
}

static const struct binding bindings[] = {
    {{INPUT_F(5), 'r'}, "Run", "Run the plan", .act = start},
    {{'x'}, "Explain", "Find which mitigation costs these workloads, and why", .act = explain},
    {{' '}, "Change", "Tick a workload; cycle a toggle through keep, off, on and both", .act = change},
    {{INPUT_TAB}, "Pane", "The other pane", .act = switch_pane},
    {{INPUT_LEFT, 'h'}, NULL, "The workloads", .act = left_pane},
    {{INPUT_RIGHT, 'l'}, NULL, "The mitigations", .act = right_pane},
    {{'a'}, NULL, "All or none of the rows in this pane", .act = all_or_none},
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
                                        .close = setup_close,
                                        .refilter = setup_refilter,
                                        .draw = draw,
                                        .cursor = cursor,
                                        .details = details,
                                        .hint = hint};

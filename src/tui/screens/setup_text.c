/* Describes the selected workload or toggle: what it is, why it cannot be had, and the next step. */
#include "setup_text.h"

#include "command_text.h"
#include "setup_state.h"

#include "mitibench/boot_mode.h"
#include "mitibench/guest.h"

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
        canvas_wrap(canvas, ROLE_WARNING, " ",
                    setup_reword(canvas->arena, app->setup->unavailable_reasons[index]));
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

static const char *boot_method(const struct app *app)
{
    if (text_equal(app->options.via, "reboot"))
        return "Switched by rebooting this machine; b uses guests instead.";
    return guest_is_emulated() ? "Switched in QEMU guests, which are emulated unless set-up has found KVM; b "
                                 "reboots this machine instead."
                               : "Switched in QEMU guests; b reboots this machine instead.";
}

static void describe_boot_toggle(const struct app *app, struct canvas *canvas, int index)
{
    struct arena *arena = canvas->arena;
    const struct machine *machine = &app->survey.machine;
    const struct toggle *toggle = &toggles[index];
    const struct strings values = toggle_values(arena, toggle, machine->facts[FACT_ARCHITECTURE]);
    const char *limit = toggle_boot_limit(toggle, machine).reason;
    if (setup_section_of(app, index) == SECTION_UNAFFECTED)
        canvas_wrap(
            canvas, ROLE_WARNING, " ",
            "This CPU is not affected, so it pays nothing for this. The CPU of an emulated guest may be.");
    else if (limit)
        canvas_wrap(canvas, ROLE_WARNING, " ", limit);
    if (app->setup->choices[index] == CHOICE_MODES)
        canvas_wrap(canvas, ROLE_MARK, " Run with: ", strings_join(arena, &app->setup->modes[index], "  "));
    canvas_wrap(canvas, ROLE_TEXT, " ",
                arena_printf(arena, "Now: %s. %s %s", app->setup->supports[index].state, toggle->protects,
                             boot_method(app)));
    if (values.count > 2)
        canvas_wrap(canvas, ROLE_QUIET, " Modes (m): ", strings_join(arena, &values, "  "));
}

static void describe_toggle(const struct app *app, struct canvas *canvas, int index)
{
    const struct toggle_support *support = &app->setup->supports[index];
    const struct toggle *toggle = support->toggle;
    const char *reason = text_or(support->reason, setup_why_unbuilt(app, app->setup, index));
    canvas_rule(canvas, toggle->name, toggle->title);
    if (toggle_kind_of(toggle)->needs_boot) {
        describe_boot_toggle(app, canvas, index);
    } else if (reason) {
        canvas_wrap(canvas, ROLE_WARNING, " ", reason);
        canvas_wrap(canvas, ROLE_TEXT, " ", toggle->protects);
    } else {
        canvas_wrap(
            canvas, ROLE_TEXT, " ",
            arena_printf(canvas->arena, "Here, on means %s. %s", support->mechanism, toggle->protects));
    }
    canvas_wrap(canvas, ROLE_QUIET, " Set with ", support->setting);
}

static void describe_fold(const struct app *app, struct canvas *canvas, enum section section)
{
    struct arena *arena = canvas->arena;
    struct strings names = {0};
    for (int i = 0; i < toggle_count; i++)
        if (setup_section_of(app, i) == section)
            strings_add(arena, &names, toggles[i].name);
    canvas_rule(canvas, section == SECTION_BOOT ? "Set at boot" : "Not affected",
                app->setup->is_unfolded[section] ? "Space folds them" : "Space lists them");
    canvas_wrap(canvas, ROLE_TEXT, " ",
                section == SECTION_BOOT ? boot_method(app)
                                        : "This CPU does not have these faults, and pays nothing for them.");
    canvas_wrap(canvas, ROLE_QUIET, " ", strings_join(arena, &names, ", "));
}

void setup_describe_selected(const struct app *app, struct canvas *canvas)
{
    const int index = setup_selected(app, app->setup->pane);
    if (index < 0)
        canvas_rule(canvas, "Nothing matches the filter", NULL);
    else if (app->setup->pane == PANE_WORKLOADS)
        describe_workload(app, canvas, index);
    else if (setup_is_fold(index))
        describe_fold(app, canvas, setup_section_of(app, index));
    else
        describe_toggle(app, canvas, index);
}

void setup_details(const struct app *app, struct canvas *canvas)
{
    setup_describe_selected(app, canvas);
    canvas_rule(canvas, "Plan", NULL);
    if (!app->setup->planned_session)
        canvas_wrap(canvas, ROLE_ERROR, " ", app->setup->refusal.message);
    command_wrap_for_shell(canvas, plan_command_line(canvas->arena, &app->setup->plan));
    report_notes(canvas, &app->survey.warnings);
    canvas_rule(canvas, "This machine", NULL);
    report_machine(canvas, &app->survey.machine);
}

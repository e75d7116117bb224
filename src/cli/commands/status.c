/* `status`: this machine's mitigations, and which of them can be switched. */
#include "../output.h"
#include "commands.h"

#include "mitibench/boot_mode.h"
#include "mitibench/campaign.h"
#include "mitibench/hardening.h"
#include "mitibench/host.h"
#include "mitibench/planner.h"
#include "mitibench/report.h"

static json_t *support_json(struct arena *arena, const struct toggle_support *support,
                            const struct machine *machine)
{
    const struct strings values = toggle_values(arena, support->toggle, machine->facts[FACT_ARCHITECTURE]);
    json_t *object = json_object();
    json_put_text(object, "name", support->toggle->name);
    json_put_text(object, "alias", support->toggle->alias);
    json_put_text(object, "kind", toggle_kind_of(support->toggle)->name);
    json_put(object, "available", json_boolean(support->available));
    json_put_text(object, "reason", support->available ? NULL : support->reason);
    json_put_text(object, "now", switch_name(support->now));
    json_put_text(object, "state", support->state);
    json_put_text(object, "mechanism", support->mechanism);
    json_put_text(object, "title", support->toggle->title);
    json_put_text(object, "protects", support->toggle->protects);
    json_put_text(object, "setting", support->setting);
    json_put(object, "values", json_of_strings(&values));
    return object;
}

static void draw_modes(struct canvas *canvas, const struct toggle *toggle, const struct machine *machine)
{
    const struct strings values = toggle_values(canvas->arena, toggle, machine->facts[FACT_ARCHITECTURE]);
    struct strings modes = {0};
    EACH (value, values)
        if (switch_parse(*value) == SWITCH_UNKNOWN)
            strings_add(canvas->arena, &modes, *value);
    if (modes.count)
        canvas_wrap(canvas, ROLE_QUIET, "       Modes: ", strings_join(canvas->arena, &modes, " "));
}

static void draw_support(struct canvas *canvas, const struct toggle_support *support,
                         const struct machine *machine, bool live)
{
    enum { NAME_WIDTH = 27, STATE_WIDTH = 15 };
    struct line *line = canvas_line(canvas);
    line_fit(line, 3);
    line_left(line, support->available ? ROLE_MARK : ROLE_TEXT, support->toggle->name, NAME_WIDTH);
    line_left(line, ROLE_TEXT, support->state, STATE_WIDTH);
    if (!live)
        return;
    const bool at_boot = toggle_kind_of(support->toggle)->needs_boot;
    if (support->available) {
        line_add(line, ROLE_SAVES, "can be switched");
        canvas_wrap(canvas, ROLE_QUIET, "       ",
                    arena_printf(canvas->arena, "%s. %s", support->mechanism, support->toggle->protects));
    } else if (at_boot) {
        line_add(line, ROLE_QUIET, support->setting);
        draw_modes(canvas, support->toggle, machine);
    } else {
        line_add(line, ROLE_QUIET, "cannot be switched");
        canvas_wrap(canvas, ROLE_QUIET, "       ", support->reason);
    }
}

static void draw_way(struct canvas *canvas, const char *what, const char *command)
{
    canvas_wrap(canvas, ROLE_TEXT, "   ", what);
    canvas_wrap(canvas, ROLE_MARK, "       ", command);
}

static void draw_outlook(struct canvas *canvas, const struct survey *survey)
{
    struct arena *arena = canvas->arena;
    const struct strings names = survey_switchable(arena, survey);
    line_add(canvas_line(canvas), ROLE_TITLE, " What can be learnt here");
    if (names.count)
        draw_way(canvas,
                 arena_printf(arena,
                              "The exact cost of %s, with no reboot:", strings_join(arena, &names, " and ")),
                 arena_printf(arena, "mitibench run --vary %s -c 'YOUR COMMAND'", names.items[0]));
    else
        canvas_wrap(canvas, ROLE_TEXT, "   ",
                    "No CPU mitigation can be switched for a process on this machine.");
    draw_way(canvas,
             "The most that the mitigations in force can cost, with no reboot, for what is running or for a "
             "command:",
             "mitibench top");
    canvas_wrap(canvas, ROLE_MARK, "       ", "mitibench explain -c 'YOUR COMMAND'");
    if (toggle_state(toggle_find("mitigations"), &survey->machine) == SWITCH_ON)
        draw_way(canvas, "Their exact cost, by rebooting this machine:",
                 "sudo mitibench run --vary mitigations --via reboot -c 'YOUR COMMAND'");
    canvas_line(canvas);
}

static void print_status(struct invocation *invocation, const struct survey *survey,
                         const struct toggle_support *supports, bool live, const char *unprotected,
                         const struct strings *warnings)
{
    struct canvas canvas = output_canvas(invocation, &invocation->arena);
    if (unprotected) {
        canvas_wrap(&canvas, ROLE_ERROR, " ! ", unprotected);
        canvas_line(&canvas);
    }
    if (live)
        draw_outlook(&canvas, survey);
    line_add(canvas_line(&canvas), ROLE_TITLE, live ? " This machine" : " The machine in that file");
    report_machine(&canvas, &survey->machine);
    for (enum toggle_kind kind = 0; kind < TOGGLE_KIND_COUNT; kind++) {
        if (!live && toggle_kinds[kind].is_harmless) /* a dump says nothing of these */
            continue;
        canvas_line(&canvas);
        line_printf(canvas_line(&canvas), ROLE_TITLE, " %s%s", toggle_kinds[kind].heading,
                    live && toggle_kinds[kind].needs_boot ? ": switch them with --via guest or --via reboot"
                                                          : "");
        for (int i = 0; i < toggle_count; i++)
            if (toggles[i].kind == kind)
                draw_support(&canvas, &supports[i], &survey->machine, live);
    }
    report_notes(&canvas, warnings);
    output_print(invocation, &canvas, stdout);
}

enum exit_status command_status(struct invocation *invocation)
{
    struct arena *arena = &invocation->arena;
    const char *dump = invocation->options.dump;
    const struct plan plan = plan_default();
    struct survey survey = dump ? (struct survey){0} : survey_machine(arena, &plan, registry_load(arena));
    struct strings warnings = {0};
    struct error err;
    if (dump && !host_read_dump(arena, dump, &survey.machine, &err))
        return output_error(&err);
    if (!dump) {
        host_noise_warnings(arena, "", &survey.machine, &warnings);
        hardening_probe(arena, NULL, &survey.probe);
    }
    const char *unprotected = dump ? NULL : campaign_warning(&(struct system){arena, ""});
    struct toggle_support *supports = ARENA_ARRAY(arena, struct toggle_support, toggle_count);
    for (int i = 0; i < toggle_count; i++)
        supports[i] = toggle_support_of(arena, toggles[i].name, &survey.machine, dump ? NULL : &survey.probe);
    if (!invocation->options.json) {
        print_status(invocation, &survey, supports, !dump, unprotected, &warnings);
        return EXIT_DONE;
    }
    json_t *machine = machine_to_json(&survey.machine), *list = json_array();
    for (int i = 0; i < toggle_count; i++)
        json_array_append_new(list, support_json(arena, &supports[i], &survey.machine));
    output_json(json_pack("{si so sO so so so}", "format", 1, "machine", machine, "vulnerabilities",
                          json_object_get(machine, "vulnerabilities"), "toggles", list, "warnings",
                          json_of_strings(&warnings), "unprotected", json_of_text(unprotected)));
    return EXIT_DONE;
}

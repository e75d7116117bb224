/* `status` and `list`: what this machine offers. */
#include "../invocation.h"

#include "mitibench/campaign.h"
#include "mitibench/draft.h"
#include "mitibench/host.h"
#include "mitibench/report.h"

static json_t *offer_json(const struct offer *offer)
{
    json_t *object = json_object();
    json_put_text(object, "name", offer->toggle->name);
    json_put_text(object, "alias", offer->toggle->alias);
    json_put_text(object, "kind", toggle_kind_name(offer->toggle->kind));
    json_put(object, "available", json_boolean(offer->available));
    json_put_text(object, "reason", offer->available ? NULL : offer->reason);
    json_put_text(object, "now", switch_name(offer->now));
    json_put_text(object, "state", offer->state);
    json_put_text(object, "mechanism", offer->mechanism);
    json_put_text(object, "title", offer->toggle->title);
    json_put_text(object, "protects", offer->toggle->protects);
    json_put_text(object, "setting", offer->toggle->setting);
    return object;
}

static void draw_offer(struct sheet *sheet, const struct offer *offer, bool live)
{
    enum { NAME_WIDTH = 27, STATE_WIDTH = 15 };
    struct line *line = sheet_line(sheet);
    line_fit(line, 3);
    line_left(line, offer->available ? ROLE_MARK : ROLE_TEXT, offer->toggle->name, NAME_WIDTH);
    line_left(line, ROLE_TEXT, offer->state, STATE_WIDTH);
    if (!live)
        return;
    const bool at_boot = offer->toggle->kind == TOGGLE_BOOT;
    line_add(line, offer->available ? ROLE_SAVES : ROLE_QUIET,
             offer->available ? "can be switched"
             : at_boot        ? offer->toggle->setting
                              : "cannot be switched");
    if (offer->available)
        sheet_wrap(sheet, ROLE_QUIET, "       ",
                   arena_printf(sheet->arena, "%s. %s", offer->mechanism, offer->toggle->protects));
    else if (!at_boot)
        sheet_wrap(sheet, ROLE_QUIET, "       ", offer->reason);
}

static void print_status(struct invocation *invocation, const struct machine *machine,
                         const struct offer *offers, bool live, const char *unprotected,
                         const struct strings *warnings)
{
    static const char *const titles[] = {[TOGGLE_PROCESS] = " Toggles of a process",
                                         [TOGGLE_BUILD] = " Toggles of a build",
                                         [TOGGLE_MACHINE] = " Toggles of the whole machine",
                                         [TOGGLE_BOOT] = " Toggles set at boot"};
    struct sheet sheet = output_sheet(invocation, &invocation->arena);
    if (unprotected) {
        sheet_wrap(&sheet, ROLE_ERROR, " ! ", unprotected);
        sheet_line(&sheet);
    }
    line_add(sheet_line(&sheet), ROLE_TITLE, live ? " This machine" : " The machine in that file");
    report_machine(&sheet, machine);
    for (enum toggle_kind kind = live ? TOGGLE_PROCESS : TOGGLE_MACHINE; kind <= TOGGLE_BOOT; kind++) {
        sheet_line(&sheet);
        line_printf(sheet_line(&sheet), ROLE_TITLE, "%s%s", titles[kind],
                    live && kind == TOGGLE_BOOT ? ": switch them with --via guest or --via reboot" : "");
        for (int i = 0; i < toggle_count; i++)
            if (toggles[i].kind == kind)
                draw_offer(&sheet, &offers[i], live);
    }
    report_notes(&sheet, warnings);
    output_print(invocation, &sheet, stdout);
}

enum exit_status command_status(struct invocation *invocation)
{
    struct arena *arena = &invocation->arena;
    const char *dump = option_text(invocation, "from");
    const struct plan plan = plan_default();
    struct site site = dump ? (struct site){0} : site_survey(arena, &plan, registry_load(arena));
    struct strings warnings = {0};
    struct error err;
    if (dump && !host_read_dump(arena, dump, &site.machine, &err))
        return output_error(&err);
    if (!dump)
        host_noise_warnings(arena, "", &site.machine, &warnings);
    const char *unprotected = dump ? NULL : campaign_warning(&(struct system){arena, ""});
    struct offer *offers = ARENA_ARRAY(arena, struct offer, toggle_count);
    for (int i = 0; i < toggle_count; i++)
        offers[i] = toggle_offer(arena, toggles[i].name, &site.machine, dump ? NULL : &site.probe);
    if (!option_given(invocation, "json")) {
        print_status(invocation, &site.machine, offers, !dump, unprotected, &warnings);
        return EXIT_DONE;
    }
    json_t *machine = machine_to_json(&site.machine), *list = json_array();
    for (int i = 0; i < toggle_count; i++)
        json_array_append_new(list, offer_json(&offers[i]));
    output_json(json_pack("{si so sO so so so}", "format", 1, "machine", machine, "vulnerabilities",
                          json_object_get(machine, "vulnerabilities"), "toggles", list, "warnings",
                          json_of_strings(&warnings), "unprotected", json_of_text(unprotected)));
    return EXIT_DONE;
}

static json_t *listed_json(const char *name, const char *kind, const char *summary, const char *obstacle)
{
    return json_pack("{so sb so ss so}", "name", json_of_text(name), "available", !obstacle, "reason",
                     json_of_text(obstacle), "kind", kind, "summary", json_of_text(summary));
}

enum exit_status command_list(struct invocation *invocation)
{
    enum { NAME_WIDTH = 28 };
    struct arena *arena = &invocation->arena;
    const struct registry registry = registry_load(arena);
    struct sheet sheet = output_sheet(invocation, arena);
    json_t *array = json_array();
    const char *group = NULL, *said = NULL;
    EACH (workload, registry.workloads) {
        const char *obstacle = workload_obstacle(arena, workload);
        json_array_append_new(array, listed_json(workload->name, "workload", workload->summary, obstacle));
        if (!text_equal(group, workload->group))
            line_printf(sheet_line(&sheet), ROLE_TITLE, " %s", group = workload->group);
        sheet_wrap(&sheet, ROLE_TEXT, phrase_of("   %-*s ", NAME_WIDTH, workload->name).text,
                   workload->summary);
        if (obstacle && !text_equal(obstacle, said))
            sheet_wrap(&sheet, ROLE_WARNING, "     ! ", obstacle);
        said = obstacle;
    }
    line_add(sheet_line(&sheet), ROLE_TITLE, " Suites");
    EACH (suite, registry.suites) {
        const char *obstacle = NULL;
        EACH (member, suite->members)
            obstacle = obstacle ? obstacle : workload_obstacle(arena, registry_find(&registry, *member));
        json_t *object = listed_json(suite->name, "suite", suite->summary, obstacle);
        json_put(object, "workloads", json_of_strings(&suite->members));
        json_array_append_new(array, object);
        sheet_wrap(&sheet, ROLE_TEXT, phrase_of("   %-*s ", NAME_WIDTH, suite->name).text,
                   arena_printf(arena, "%s (%d)", suite->summary, suite->members.count));
    }
    if (option_given(invocation, "json"))
        output_json(json_incref(array));
    else
        output_print(invocation, &sheet, stdout);
    json_decref(array);
    return EXIT_DONE;
}

/* Gives the first event of format 1 what format 2 states outright. The other events are the same in both. */
#include "events.h"

#include "mitibench/toggle.h"

#include <string.h>

static enum session_kind kind_of(const json_t *event)
{
    const json_t *stored = json_object_get(event, "plan");
    if (!json_array_size(json_object_get(event, "workloads")))
        return SESSION_IMPORT;
    return plan_kind(&(struct plan){.via = json_text(stored, "via"), .hosts = json_text(stored, "hosts")});
}

static void name_hosts(json_t *event)
{
    size_t index;
    const json_t *subrun;
    json_array_foreach (json_object_get(event, "parts"), index, subrun) {
        const json_t *own = json_object_get(subrun, "configurations");
        for (size_t i = 0; i < json_array_size(own); i++) {
            json_t *configuration = json_array_get(json_object_get(event, "configurations"),
                                                   (size_t)json_integer_value(json_array_get(own, i)));
            json_object_set(configuration, "host", json_object_get(subrun, "host"));
        }
    }
}

/* The plan's one command was called "command". Any other workload is found by its name. */
static void identify_command(json_t *event)
{
    const json_t *plan = json_object_get(event, "plan");
    size_t index;
    json_t *workload;
    json_array_foreach (json_object_get(event, "workloads"), index, workload)
        if (text_equal(json_text(workload, "name"), "command")) {
            json_put_text(workload, "kind", "command");
            json_object_set(workload, "command", json_object_get(plan, "command"));
            json_object_set(workload, "directory", json_object_get(plan, "directory"));
        }
}

/* A pattern's figure was better lower, unless the plan said otherwise. */
static void state_direction(json_t *plan)
{
    if (json_text(plan, "pattern") && !json_flag(plan, "higher-is-better"))
        json_put(plan, "lower-is-better", json_true());
}

static bool sets_a_process_toggle(const json_t *event)
{
    size_t index;
    const char *name;
    const json_t *configuration, *setting;
    json_array_foreach (json_object_get(event, "configurations"), index, configuration)
        json_object_foreach (json_object_get(configuration, "toggles"), name, setting) {
            const struct toggle *toggle = toggle_find(name);
            if (toggle && toggle->kind == TOGGLE_PROCESS)
                return true;
        }
    return false;
}

/* Of the workloads that shipped. Of a user's file, the journal does not say. */
static bool had_server(const json_t *heading)
{
    const char *name = text_or(json_text(heading, "workload"), "");
    if (text_starts(name, "netperf/"))
        return !text_equal(json_text(heading, "stand_in"), "our own ping-pong on loopback");
    return text_starts(name, "redis/") || text_starts(name, "pgbench/") || text_equal(name, "nginx") ||
           text_equal(name, "apache");
}

/* A server's client ran under the toggles too. The plan says so wherever a workload file ran, since any may
 * have had a server. */
static void state_toggled_side(json_t *event)
{
    size_t index, figure;
    json_t *workload, *heading;
    json_t *workloads = json_object_get(event, "workloads");
    bool has_file = false, has_server = false;
    json_array_foreach (workloads, index, workload) {
        heading = json_array_get(json_object_get(workload, "results"), 0);
        has_file = has_file || json_text(heading, "size");
        has_server = has_server || had_server(heading);
    }
    if (!has_file || !sets_a_process_toggle(event))
        return;
    json_put_text(json_object_get(event, "plan"), "toggle-on", "both");
    if (!has_server)
        return;
    workloads = json_deep_copy(workloads);
    json_put(event, "workloads", workloads);
    json_array_foreach (workloads, index, workload)
        json_array_foreach (json_object_get(workload, "results"), figure, heading)
            if (had_server(heading))
                json_put_text(heading, "toggle_on", "both");
}

/* Only a note said so. */
static json_t *left_out_of(const json_t *notes)
{
    struct arena scratch = {0};
    struct strings families = {0};
    const struct strings texts = json_copy_strings(&scratch, notes);
    EACH (note, texts) {
        const size_t length = strcspn(*note, " ");
        if (text_starts(*note + length, " is left out. "))
            strings_add(&scratch, &families, arena_copy_bytes(&scratch, *note, length));
    }
    strings_drop_repeats(&families);
    json_t *array = json_of_strings(&families);
    arena_free(&scratch);
    return array;
}

/* Shares the members that stay as they are: a fleet has a `begin` for each host, and most of one is its
 * workloads. */
static json_t *copy_for_changes(const json_t *old)
{
    json_t *event = json_copy((json_t *)old);
    json_put(event, "plan", json_deep_copy(json_object_get(old, "plan")));
    json_put(event, "configurations", json_deep_copy(json_object_get(old, "configurations")));
    size_t index;
    const json_t *workload;
    json_array_foreach (json_object_get(old, "workloads"), index, workload)
        if (text_equal(json_text(workload, "name"), "command")) {
            json_put(event, "workloads", json_deep_copy(json_object_get(old, "workloads")));
            break;
        }
    return event;
}

json_t *event_migrate_begin(const json_t *old)
{
    json_t *event = copy_for_changes(old);
    const enum session_kind kind = kind_of(event);
    json_put_text(event, "kind", session_kinds[kind].name);
    json_put(event, "left_out", left_out_of(json_object_get(event, "notes")));
    json_put(event, "labels_name_machines", json_boolean(kind == SESSION_IMPORT));
    name_hosts(event);
    identify_command(event);
    state_direction(json_object_get(event, "plan"));
    state_toggled_side(event);
    return event;
}

/* Reads a journal's first event, which describes the whole session. */
#include "events.h"

#include "mitibench/subrun_state.h"

#include <math.h>

static bool read_workload(struct session *session, const json_t *object, struct error *err)
{
    struct heading headings[MAX_FIGURES];
    const json_t *results = json_object_get(object, "results");
    const size_t count = json_array_size(results);
    if (!json_text(object, "name") || count < 1 || count > MAX_FIGURES || !session->configurations.count)
        return error_fail(err, "a workload needs a name, a configuration and 1 to %d results", MAX_FIGURES);
    if (session->results.count > MAX_RESULTS ||
        (double)session->results.count * session->configurations.count > MAX_READINGS)
        return error_fail(err, "more results than the limit");
    for (size_t i = 0; i < count; i++)
        headings[i] = heading_from_json(&session->arena, json_array_get(results, i));
    struct workload_run *workload_run = session_add_workload_run(
        session, json_copy_text(&session->arena, object, "name"), headings, (int)count);
    workload_run->kind = json_copy_text(&session->arena, object, "kind");
    workload_run->command = json_copy_strings(&session->arena, json_object_get(object, "command"));
    workload_run->directory = json_copy_text(&session->arena, object, "directory");
    const json_t *environment = json_object_get(object, "environment");
    workload_run->environment = (struct environment_marks){
        json_copy_text(&session->arena, environment, "whole"),
        named_from_json(&session->arena, json_object_get(environment, "variables"))};
    workload_run->defaults = named_from_json(&session->arena, json_object_get(object, "defaults"));
    workload_run->steps = named_from_json(&session->arena, json_object_get(object, "steps"));
    workload_run->program = json_copy_text(&session->arena, object, "program");
    workload_run->least_seconds = fmax(json_number(object, "least_seconds"), 0);
    workload_run->iterations = json_number(object, "iterations");
    if (json_flag(object, "skipped"))
        workload_run->state = WORKLOAD_RUN_SKIPPED;
    return true;
}

static bool read_kind(struct session *session, const json_t *event, struct error *err)
{
    const char *name = json_text(event, "kind");
    for (enum session_kind kind = 0; kind < SESSION_KIND_COUNT; kind++)
        if (text_equal(name, session_kinds[kind].name)) {
            session->kind = kind;
            return true;
        }
    if (!name)
        return error_fail(err, "the first event lacks the kind of session");
    return error_refuse(
        err, "it was written by a newer mitibench (a session of the kind '%.40s'); upgrade to read it", name);
}

static bool read_configurations(struct session *session, const json_t *event, struct error *err)
{
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(event, "configurations"), index, item)
        if (!configuration_from_json(session, item, err))
            return false;
    if (!session_check_properties(session, err)) {
        session->configurations.count = 0; /* a damaged session is still shown */
        return false;
    }
    if (!json_object_get(event, "pairs") && session_kind_of(session)->is_measured) /* format 1 */
        session_pair_arms(session);
    json_array_foreach (json_object_get(event, "pairs"), index, item) {
        const int count = session->configurations.count;
        const struct arm_pair pair = {json_index(item, "baseline", count), json_index(item, "other", count)};
        if (pair.baseline < 0 || pair.other < 0 || pair.baseline == pair.other ||
            session->pairs.count >= count)
            return error_fail(
                err, "a pair needs two configurations of the session, and each has one baseline at most");
        *VECTOR_ADD(&session->arena, session->pairs) = pair;
    }
    return true;
}

/* A later release may have more options. They say nothing that a reader needs. */
static bool read_plan(struct session *session, const json_t *object, struct error *err)
{
    const char *key;
    json_t *value, *known = json_object();
    json_object_foreach ((json_t *)object, key, value)
        if (plan_has_key(key))
            json_object_set(known, key, value);
        else
            session->unknown_option = arena_copy(&session->arena, key);
    const bool read =
        plan_from_json(&session->arena, json_is_object(object) ? known : object, &session->plan, err);
    json_decref(known);
    err->kind = ERROR_FAILED; /* a mistake in it is damage, and no sign of a newer release */
    return read;
}

static bool read_begin(struct session *session, const json_t *event, struct error *err)
{
    struct arena *arena = &session->arena;
    size_t index;
    const json_t *item;
    if (!json_text(event, "started") || !json_text(event, "name") || !(json_number(event, "margin_pct") > 0))
        return error_fail(err, "the first event lacks the name, start time or margin");
    session->started = json_copy_text(arena, event, "started");
    session->added = text_or(json_copy_text(arena, event, "added"), session->started);
    session->name = json_copy_text(arena, event, "name");
    session->source = json_copy_text(arena, event, "source");
    session->description = json_copy_text(arena, event, "description");
    session->method = (struct method){int_max(json_index(event, "comparisons", MAX_READINGS), 1),
                                      json_number(event, "margin_pct")};
    session->gate = gate_from_json(arena, json_object_get(event, "gate"));
    session->seeks_nearer_end = json_flag(event, "seeks_nearer_end");
    session->machine = machine_from_json(arena, json_object_get(event, "machine"));
    session->boot = session->machine.facts[FACT_BOOT_ID];
    session->notes = json_copy_strings(arena, json_object_get(event, "notes"));
    session->left_out = json_copy_strings(arena, json_object_get(event, "left_out"));
    session->labels_name_machines = json_flag(event, "labels_name_machines");
    if (!read_kind(session, event, err) || !read_configurations(session, event, err))
        return false;
    json_array_foreach (json_object_get(event, "workloads"), index, item)
        if (!read_workload(session, item, err))
            return false;
    json_array_foreach (json_object_get(event, "parts"), index, item)
        if (!subrun_from_json(session, item, err))
            return false;
    if (session->subruns.count && !session_kind_of(session)->subrun)
        return error_fail(err, "a session of this kind has no parts");
    return read_plan(session, json_object_get(event, "plan"), err);
}

bool event_apply_begin(struct session *session, const json_t *event, struct error *err)
{
    if (json_number(event, "format") == JOURNAL_FORMAT)
        return read_begin(session, event, err);
    json_t *migrated = event_migrate_begin(event);
    const bool read = read_begin(session, migrated, err);
    json_decref(migrated);
    return read;
}

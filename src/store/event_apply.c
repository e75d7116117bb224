#include "event_subruns.h"

#include "mitibench/subrun_state.h"

#include <limits.h>
#include <math.h>
#include <string.h>

/* An event with the workload and configuration that it names. */
struct event_context {
    struct session *session;
    const json_t *event;
    struct workload_run *workload_run;
    int configuration;
};

static bool apply_workload_run(struct session *session, const json_t *object, struct error *err)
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
    workload_run->program = json_copy_text(&session->arena, object, "program");
    workload_run->least_seconds = fmax(json_number(object, "least_seconds"), 0);
    return true;
}

/* Format 1 records them only in its notes. */
static struct strings read_left_out(struct session *session)
{
    struct strings families = {0};
    EACH (note, session->notes) {
        const size_t length = strcspn(*note, " ");
        if (text_starts(*note + length, " is left out. "))
            strings_add_once(&session->arena, &families, arena_copy_bytes(&session->arena, *note, length));
    }
    return families;
}

static bool apply_begin(const struct event_context *event_context, struct error *err)
{
    struct session *session = event_context->session;
    struct arena *arena = &session->arena;
    const json_t *event = event_context->event, *item;
    size_t index;
    if (json_number(event, "format") > JOURNAL_FORMAT)
        return error_fail(err, "it was written by a newer mitibench (format %g); upgrade to read it",
                          json_number(event, "format"));
    if (!json_text(event, "started") || !json_text(event, "name") || !(json_number(event, "margin_pct") > 0))
        return error_fail(err, "the first event lacks the name, start time or margin");
    session->started = json_copy_text(arena, event, "started");
    session->added = text_or(json_copy_text(arena, event, "added"), session->started);
    session->name = json_copy_text(arena, event, "name");
    session->source = json_copy_text(arena, event, "source");
    session->description = json_copy_text(arena, event, "description");
    session->method = (struct method){int_max(json_index(event, "comparisons", MAX_READINGS), 1),
                                      json_number(event, "margin_pct")};
    session->machine = machine_from_json(arena, json_object_get(event, "machine"));
    session->boot = session->machine.facts[FACT_BOOT_ID];
    session->notes = json_copy_strings(arena, json_object_get(event, "notes"));
    session->left_out = read_left_out(session);
    session->gate = gate_from_json(arena, json_object_get(event, "gate"));
    json_array_foreach (json_object_get(event, "configurations"), index, item)
        if (!configuration_from_json(session, item, err))
            return false;
    if (!session_check_properties(session, err)) {
        session->configurations.count = 0; /* a damaged session is still shown */
        return false;
    }
    json_array_foreach (json_object_get(event, "workloads"), index, item)
        if (!apply_workload_run(session, item, err))
            return false;
    json_array_foreach (json_object_get(event, "parts"), index, item)
        if (!subrun_from_json(session, item, err))
            return false;
    return plan_from_json(arena, json_object_get(event, "plan"), &session->plan, err);
}

static bool apply_resume(const struct event_context *event_context, struct error *err)
{
    (void)err;
    event_context->session->status = STATUS_RUNNING;
    event_context->session->boot =
        json_copy_text(&event_context->session->arena, event_context->event, "boot_id");
    return true;
}

static bool apply_gate(const struct event_context *event_context, struct error *err)
{
    (void)err;
    event_context->session->gate =
        gate_from_json(&event_context->session->arena, json_object_get(event_context->event, "gate"));
    return true;
}

static bool apply_state(const struct event_context *event_context, struct error *err)
{
    struct session *session = event_context->session;
    struct setting *setting =
        configuration_setting(&session->configurations.items[event_context->configuration],
                              json_text(event_context->event, "toggle"));
    if (!setting)
        return error_fail(err, "a state is read back for a toggle that is not in the plan");
    setting->read_back = json_copy_text(&session->arena, event_context->event, "read_back");
    return true;
}

static struct result *workload_run_result(const struct event_context *event_context, int figure)
{
    return &event_context->session->results.items[event_context->workload_run->first_result + figure];
}

static bool apply_start(const struct event_context *event_context, struct error *err)
{
    const int limit = json_index(event_context->event, "round_limit", MAX_ROUNDS + 1);
    if (limit < 1 || event_context->workload_run->state != WORKLOAD_RUN_WAITING)
        return error_fail(err, "a workload starts twice, or without a round limit");
    for (int i = 0; i < event_context->workload_run->result_count; i++) {
        workload_run_result(event_context, i)->round_limit = limit;
        workload_run_result(event_context, i)->heading.version =
            json_copy_text(&event_context->session->arena, event_context->event, "version");
    }
    event_context->workload_run->iterations = json_number(event_context->event, "iterations");
    event_context->workload_run->program =
        text_or(json_copy_text(&event_context->session->arena, event_context->event, "program"),
                event_context->workload_run->program);
    event_context->workload_run->state = WORKLOAD_RUN_RUNNING;
    return true;
}

bool event_add_trial(struct session *session, struct workload_run *workload_run, const struct trial *trial,
                     struct error *err)
{
    if (trial->round == 0)
        return true;
    if (trial->round > workload_run->last_round)
        workload_run->pending.count = 0; /* the earlier round was abandoned */
    else if (trial->round < workload_run->last_round || !workload_run->pending.count)
        return error_fail(err, "a trial's round is out of order");
    EACH (earlier, workload_run->pending)
        if (earlier->configuration == trial->configuration)
            return error_fail(err, "a trial is there twice");
    workload_run->last_round = trial->round;
    *VECTOR_ADD(&session->arena, workload_run->pending) = *trial;
    session->trials++;
    return true;
}

static bool apply_trial(const struct event_context *event_context, struct error *err)
{
    struct trial trial = {.configuration = event_context->configuration,
                          .round = json_index(event_context->event, "round", INT_MAX - 1),
                          .usage = usage_from_json(event_context->event)};
    const json_t *values = json_object_get(event_context->event, "values");
    for (int i = 0; i < event_context->workload_run->result_count; i++)
        if (isnan(trial.values[i] = json_as_number(json_array_get(values, (size_t)i))))
            return error_fail(err, "a trial lacks a value");
    return event_add_trial(event_context->session, event_context->workload_run, &trial, err);
}

bool event_end_round(struct session *session, struct workload_run *workload_run, int round, struct error *err)
{
    struct result *results = &session->results.items[workload_run->first_result];
    if (round != workload_run->last_round || !workload_run->pending.count ||
        workload_run->rounds >= results[0].round_limit)
        return error_fail(err, "a round ends that has no trials, or lies past the limit");
    EACH (trial, workload_run->pending) {
        struct usage *usage = ARENA_ARRAY(&session->arena, struct usage, 1);
        *usage = trial->usage;
        for (int i = 0; i < workload_run->result_count; i++)
            *VECTOR_ADD(&session->arena, results[i].entries.items[trial->configuration].samples) =
                (struct sample){trial->values[i], trial->round, session->boot, usage};
    }
    workload_run->pending.count = 0;
    workload_run->rounds++;
    return true;
}

static bool apply_round(const struct event_context *event_context, struct error *err)
{
    return event_end_round(event_context->session, event_context->workload_run,
                           json_index(event_context->event, "round", INT_MAX - 1), err);
}

static bool apply_failure(const struct event_context *event_context, struct error *err)
{
    (void)err;
    struct arena *arena = &event_context->session->arena;
    for (int i = 0; i < event_context->workload_run->result_count; i++) {
        struct entry *entry =
            &workload_run_result(event_context, i)->entries.items[event_context->configuration];
        entry->error = text_or(json_copy_text(arena, event_context->event, "cause"), "failed");
        entry->output = json_copy_text(arena, event_context->event, "output");
    }
    return true;
}

static bool apply_finish(const struct event_context *event_context, struct error *err)
{
    for (enum workload_run_state state = WORKLOAD_RUN_DONE; state <= WORKLOAD_RUN_FAILED; state++)
        if (text_equal(json_text(event_context->event, "state"), workload_run_state_name(state))) {
            event_context->workload_run->state = state;
            return true;
        }
    return error_fail(err, "a workload finishes in an unknown state");
}

static bool apply_entries(const struct event_context *event_context, struct result *result, struct error *err)
{
    struct session *session = event_context->session;
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(event_context->event, "entries"), index, item) {
        const int configuration = json_index(item, "configuration", session->configurations.count);
        if (configuration < 0)
            return error_fail(err, "an entry names no configuration of the session");
        if (!entry_from_json(&session->arena, item, session_add_entry(session, result, configuration), err))
            return false;
    }
    return result_check_entries(result, err);
}

static bool apply_result(const struct event_context *event_context, struct error *err)
{
    struct session *session = event_context->session;
    if (session->workload_runs.count || session->results.count >= MAX_RESULTS ||
        (double)session->results.count * session->configurations.count > MAX_READINGS)
        return error_fail(err, "an imported result stands in a measured session, or past the limit");
    struct result *result = session_add_result(
        session, heading_from_json(&session->arena, json_object_get(event_context->event, "heading")));
    result->round_limit = int_max(json_index(event_context->event, "round_limit", MAX_ROUNDS + 1), 0);
    if (apply_entries(event_context, result, err))
        return true;
    session->results.count--; /* a damaged session is still shown */
    return false;
}

static bool apply_direction(const struct event_context *event_context, struct error *err)
{
    (void)err;
    EACH (result, event_context->session->results)
        if (!result->heading.direction)
            result->heading.direction = direction_from_name(json_text(event_context->event, "direction"));
    return true;
}

static bool apply_subrun(const struct event_context *event_context, struct error *err)
{
    return event_subruns_apply_state(event_context->session, event_context->event, err);
}

static bool apply_activity(const struct event_context *event_context, struct error *err)
{
    (void)err;
    struct activity *activity = ARENA_ARRAY(&event_context->session->arena, struct activity, 1);
    *activity = activity_from_json(json_object_get(event_context->event, "activity"));
    event_context->workload_run->activity = activity;
    return true;
}

static bool apply_note(const struct event_context *event_context, struct error *err)
{
    if (!json_text(event_context->event, "text"))
        return error_fail(err, "a note has no text");
    session_note(event_context->session, "%s", json_text(event_context->event, "text"));
    return true;
}

static bool apply_rename(const struct event_context *event_context, struct error *err)
{
    if (!json_text(event_context->event, "name"))
        return error_fail(err, "a new name has no text");
    event_context->session->name =
        json_copy_text(&event_context->session->arena, event_context->event, "name");
    return true;
}

static bool apply_end(const struct event_context *event_context, struct error *err)
{
    for (enum session_status status = STATUS_COMPLETE; status <= STATUS_IMPORTED; status++)
        if (text_equal(json_text(event_context->event, "status"), session_status_name(status))) {
            event_context->session->status = status;
            return true;
        }
    return error_fail(err, "the session ends with an unknown status");
}

static const struct {
    const char *kind;
    bool names_workload, names_configuration;
    bool (*apply)(const struct event_context *event_context, struct error *err);
} kinds[] = {
    {"trial", true, true, apply_trial},        {"round", true, false, apply_round},
    {"begin", false, false, apply_begin},      {"resume", false, false, apply_resume},
    {"gate", false, false, apply_gate},        {"state", false, true, apply_state},
    {"start", true, false, apply_start},       {"failure", true, true, apply_failure},
    {"finish", true, false, apply_finish},     {"note", false, false, apply_note},
    {"rename", false, false, apply_rename},    {"end", false, false, apply_end},
    {"result", false, false, apply_result},    {"part", false, false, apply_subrun},
    {"activity", true, false, apply_activity}, {"direction", false, false, apply_direction},
};

bool event_apply(struct session *session, const json_t *event, struct error *err)
{
    return event_apply_at(session, event, 0, err);
}

bool event_apply_at(struct session *session, const json_t *event, size_t depth, struct error *err)
{
    const char *kind = json_text(event, "event");
    if (!kind)
        return error_fail(err, "not an event");
    if (depth < json_array_size(json_object_get(event, "part")))
        return depth < DEEPEST_SUBRUN ? event_subruns_apply(session, event, depth, err)
                                      : error_fail(err, "parts are nested too deeply");
    if (text_equal(kind, "begin") == (session->started != NULL))
        return error_fail(err, "a journal must have one \"begin\" event, at its start");
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        if (!text_equal(kinds[i].kind, kind))
            continue;
        const int workload_run = json_index(event, "workload", session->workload_runs.count);
        const struct event_context event_context = {
            session, event, workload_run < 0 ? NULL : &session->workload_runs.items[workload_run],
            json_index(event, "configuration", session->configurations.count)};
        if (session->subruns.count && kinds[i].names_workload && kinds[i].apply != apply_finish)
            return error_fail(err, "a \"%s\" event names no part", kind);
        if ((kinds[i].names_workload && !event_context.workload_run) ||
            (kinds[i].names_configuration && event_context.configuration < 0))
            return error_fail(err, "a \"%s\" event names a workload or configuration that is not in the plan",
                              kind);
        session->seconds = fmax(session->seconds, json_number(event, "seconds"));
        return kinds[i].apply(&event_context, err);
    }
    return true;
}

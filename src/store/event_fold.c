#include "event_parts.h"

#include "mitibench/part.h"

#include <limits.h>
#include <math.h>
#include <string.h>

/* An event with the workload and configuration that it names. */
struct folding {
    struct session *session;
    const json_t *event;
    struct job *job;
    int configuration;
};

static bool fold_job(struct session *session, const json_t *object, struct error *err)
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
    struct job *job =
        session_add_job(session, json_copy_text(&session->arena, object, "name"), headings, (int)count);
    job->program = json_copy_text(&session->arena, object, "program");
    job->least_seconds = fmax(json_number(object, "least_seconds"), 0);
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

static bool fold_begin(const struct folding *folding, struct error *err)
{
    struct session *session = folding->session;
    struct arena *arena = &session->arena;
    const json_t *event = folding->event, *item;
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
        if (!fold_job(session, item, err))
            return false;
    json_array_foreach (json_object_get(event, "parts"), index, item)
        if (!part_from_json(session, item, err))
            return false;
    return plan_from_json(arena, json_object_get(event, "plan"), &session->plan, err);
}

static bool fold_resume(const struct folding *folding, struct error *err)
{
    (void)err;
    folding->session->status = STATUS_RUNNING;
    folding->session->boot = json_copy_text(&folding->session->arena, folding->event, "boot_id");
    return true;
}

static bool fold_gate(const struct folding *folding, struct error *err)
{
    (void)err;
    folding->session->gate =
        gate_from_json(&folding->session->arena, json_object_get(folding->event, "gate"));
    return true;
}

static bool fold_state(const struct folding *folding, struct error *err)
{
    struct session *session = folding->session;
    struct setting *setting = configuration_setting(&session->configurations.items[folding->configuration],
                                                    json_text(folding->event, "toggle"));
    if (!setting)
        return error_fail(err, "a state is read back for a toggle that is not in the plan");
    setting->read_back = json_copy_text(&session->arena, folding->event, "read_back");
    return true;
}

static struct result *job_result(const struct folding *folding, int figure)
{
    return &folding->session->results.items[folding->job->first_result + figure];
}

static bool fold_start(const struct folding *folding, struct error *err)
{
    const int limit = json_index(folding->event, "round_limit", MAX_ROUNDS + 1);
    if (limit < 1 || folding->job->state != JOB_WAITING)
        return error_fail(err, "a workload starts twice, or without a round limit");
    for (int i = 0; i < folding->job->result_count; i++) {
        job_result(folding, i)->round_limit = limit;
        job_result(folding, i)->heading.version =
            json_copy_text(&folding->session->arena, folding->event, "version");
    }
    folding->job->iterations = json_number(folding->event, "iterations");
    folding->job->program =
        text_or(json_copy_text(&folding->session->arena, folding->event, "program"), folding->job->program);
    folding->job->state = JOB_RUNNING;
    return true;
}

bool event_add_trial(struct session *session, struct job *job, const struct trial *trial, struct error *err)
{
    if (trial->round == 0)
        return true;
    if (trial->round > job->last_round)
        job->pending.count = 0; /* the earlier round was abandoned */
    else if (trial->round < job->last_round || !job->pending.count)
        return error_fail(err, "a trial's round is out of order");
    EACH (earlier, job->pending)
        if (earlier->configuration == trial->configuration)
            return error_fail(err, "a trial is there twice");
    job->last_round = trial->round;
    *VECTOR_ADD(&session->arena, job->pending) = *trial;
    session->trials++;
    return true;
}

static bool fold_trial(const struct folding *folding, struct error *err)
{
    struct trial trial = {.configuration = folding->configuration,
                          .round = json_index(folding->event, "round", INT_MAX - 1),
                          .usage = usage_from_json(folding->event)};
    const json_t *values = json_object_get(folding->event, "values");
    for (int i = 0; i < folding->job->result_count; i++)
        if (isnan(trial.values[i] = json_as_number(json_array_get(values, (size_t)i))))
            return error_fail(err, "a trial lacks a value");
    return event_add_trial(folding->session, folding->job, &trial, err);
}

bool event_end_round(struct session *session, struct job *job, int round, struct error *err)
{
    struct result *results = &session->results.items[job->first_result];
    if (round != job->last_round || !job->pending.count || job->rounds >= results[0].round_limit)
        return error_fail(err, "a round ends that has no trials, or lies past the limit");
    EACH (trial, job->pending) {
        struct usage *usage = ARENA_ARRAY(&session->arena, struct usage, 1);
        *usage = trial->usage;
        for (int i = 0; i < job->result_count; i++)
            *VECTOR_ADD(&session->arena, results[i].entries.items[trial->configuration].samples) =
                (struct sample){trial->values[i], trial->round, session->boot, usage};
    }
    job->pending.count = 0;
    job->rounds++;
    return true;
}

static bool fold_round(const struct folding *folding, struct error *err)
{
    return event_end_round(folding->session, folding->job, json_index(folding->event, "round", INT_MAX - 1),
                           err);
}

static bool fold_failure(const struct folding *folding, struct error *err)
{
    (void)err;
    struct arena *arena = &folding->session->arena;
    for (int i = 0; i < folding->job->result_count; i++) {
        struct entry *entry = &job_result(folding, i)->entries.items[folding->configuration];
        entry->error = text_or(json_copy_text(arena, folding->event, "cause"), "failed");
        entry->output = json_copy_text(arena, folding->event, "output");
    }
    return true;
}

static bool fold_finish(const struct folding *folding, struct error *err)
{
    for (enum job_state state = JOB_DONE; state <= JOB_FAILED; state++)
        if (text_equal(json_text(folding->event, "state"), job_state_name(state))) {
            folding->job->state = state;
            return true;
        }
    return error_fail(err, "a workload finishes in an unknown state");
}

static bool fold_entries(const struct folding *folding, struct result *result, struct error *err)
{
    struct session *session = folding->session;
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(folding->event, "entries"), index, item) {
        const int configuration = json_index(item, "configuration", session->configurations.count);
        if (configuration < 0)
            return error_fail(err, "an entry names no configuration of the session");
        if (!entry_from_json(&session->arena, item, session_add_entry(session, result, configuration), err))
            return false;
    }
    return result_check_entries(result, err);
}

static bool fold_result(const struct folding *folding, struct error *err)
{
    struct session *session = folding->session;
    if (session->jobs.count || session->results.count >= MAX_RESULTS ||
        (double)session->results.count * session->configurations.count > MAX_READINGS)
        return error_fail(err, "an imported result stands in a measured session, or past the limit");
    struct result *result = session_add_result(
        session, heading_from_json(&session->arena, json_object_get(folding->event, "heading")));
    result->round_limit = int_max(json_index(folding->event, "round_limit", MAX_ROUNDS + 1), 0);
    if (fold_entries(folding, result, err))
        return true;
    session->results.count--; /* a damaged session is still shown */
    return false;
}

static bool fold_direction(const struct folding *folding, struct error *err)
{
    (void)err;
    EACH (result, folding->session->results)
        if (!result->heading.direction)
            result->heading.direction = direction_from_name(json_text(folding->event, "direction"));
    return true;
}

static bool fold_part(const struct folding *folding, struct error *err)
{
    return event_parts_fold_state(folding->session, folding->event, err);
}

static bool fold_activity(const struct folding *folding, struct error *err)
{
    (void)err;
    struct activity *activity = ARENA_ARRAY(&folding->session->arena, struct activity, 1);
    *activity = activity_from_json(json_object_get(folding->event, "activity"));
    folding->job->activity = activity;
    return true;
}

static bool fold_note(const struct folding *folding, struct error *err)
{
    if (!json_text(folding->event, "text"))
        return error_fail(err, "a note has no text");
    session_note(folding->session, "%s", json_text(folding->event, "text"));
    return true;
}

static bool fold_rename(const struct folding *folding, struct error *err)
{
    if (!json_text(folding->event, "name"))
        return error_fail(err, "a new name has no text");
    folding->session->name = json_copy_text(&folding->session->arena, folding->event, "name");
    return true;
}

static bool fold_end(const struct folding *folding, struct error *err)
{
    for (enum session_status status = STATUS_COMPLETE; status <= STATUS_IMPORTED; status++)
        if (text_equal(json_text(folding->event, "status"), session_status_name(status))) {
            folding->session->status = status;
            return true;
        }
    return error_fail(err, "the session ends with an unknown status");
}

static const struct {
    const char *kind;
    bool names_job, names_configuration;
    bool (*fold)(const struct folding *folding, struct error *err);
} kinds[] = {
    {"trial", true, true, fold_trial},        {"round", true, false, fold_round},
    {"begin", false, false, fold_begin},      {"resume", false, false, fold_resume},
    {"gate", false, false, fold_gate},        {"state", false, true, fold_state},
    {"start", true, false, fold_start},       {"failure", true, true, fold_failure},
    {"finish", true, false, fold_finish},     {"note", false, false, fold_note},
    {"rename", false, false, fold_rename},    {"end", false, false, fold_end},
    {"result", false, false, fold_result},    {"part", false, false, fold_part},
    {"activity", true, false, fold_activity}, {"direction", false, false, fold_direction},
};

bool event_fold(struct session *session, const json_t *event, struct error *err)
{
    return event_fold_at(session, event, 0, err);
}

bool event_fold_at(struct session *session, const json_t *event, size_t depth, struct error *err)
{
    const char *kind = json_text(event, "event");
    if (!kind)
        return error_fail(err, "not an event");
    if (depth < json_array_size(json_object_get(event, "part")))
        return depth < DEEPEST_PART ? event_parts_fold(session, event, depth, err)
                                    : error_fail(err, "parts are nested too deeply");
    if (text_equal(kind, "begin") == (session->started != NULL))
        return error_fail(err, "a journal must have one \"begin\" event, at its start");
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        if (!text_equal(kinds[i].kind, kind))
            continue;
        const int job = json_index(event, "workload", session->jobs.count);
        const struct folding folding = {session, event, job < 0 ? NULL : &session->jobs.items[job],
                                        json_index(event, "configuration", session->configurations.count)};
        if (session->parts.count && kinds[i].names_job && kinds[i].fold != fold_finish)
            return error_fail(err, "a \"%s\" event names no part", kind);
        if ((kinds[i].names_job && !folding.job) ||
            (kinds[i].names_configuration && folding.configuration < 0))
            return error_fail(err, "a \"%s\" event names a workload or configuration that is not in the plan",
                              kind);
        session->seconds = fmax(session->seconds, json_number(event, "seconds"));
        return kinds[i].fold(&folding, err);
    }
    return true;
}

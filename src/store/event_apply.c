/* Applies an event to the session that it belongs to. */
#include "events.h"

#include "mitibench/subrun_state.h"

#include <limits.h>
#include <math.h>

/* An event with the workload and configuration that it names. */
struct event_context {
    struct session *session;
    const json_t *event;
    struct workload_run *workload_run;
    int configuration;
};

static bool apply_begin(const struct event_context *context, struct error *err)
{
    return event_apply_begin(context->session, context->event, err);
}

static bool apply_resume(const struct event_context *context, struct error *err)
{
    (void)err;
    context->session->status = STATUS_RUNNING;
    context->session->boot = json_copy_text(&context->session->arena, context->event, "boot_id");
    return true;
}

static bool apply_gate(const struct event_context *context, struct error *err)
{
    (void)err;
    context->session->gate =
        gate_from_json(&context->session->arena, json_object_get(context->event, "gate"));
    return true;
}

static void drop_outdated_notes(struct session *session)
{
    int kept = 0;
    EACH (note, session->notes)
        if (!text_starts(*note, ONE_ROUND_NOTE))
            session->notes.items[kept++] = *note;
    session->notes.count = kept;
}

static bool apply_more(const struct event_context *context, struct error *err)
{
    struct session *session = context->session;
    const double seconds = json_number(context->event, "more_seconds");
    if (session->kind != SESSION_LOCAL || session->subruns.count || !(seconds > 0))
        return error_fail(err, "a session is continued that did not run here, or for no time");
    size_t position;
    const json_t *item;
    json_array_foreach (json_object_get(context->event, "workloads"), position, item) {
        const json_int_t index = json_is_integer(item) ? json_integer_value(item) : -1;
        if (index < 0 || index >= session->workload_runs.count)
            return error_fail(err, "a workload is continued that is not in the plan");
        struct workload_run *run = &session->workload_runs.items[index];
        run->state = run->schedule ? WORKLOAD_RUN_RUNNING : WORKLOAD_RUN_WAITING;
    }
    session->continued_until = session->seconds + seconds;
    session->status = STATUS_INTERRUPTED; /* until a runner takes it up */
    drop_outdated_notes(session);
    return apply_gate(context, err);
}

static bool apply_more_boots(const struct event_context *context, struct error *err)
{
    return event_apply_more_boots(context->session, context->event, err);
}

static bool apply_state(const struct event_context *context, struct error *err)
{
    struct session *session = context->session;
    struct setting *setting = configuration_setting(&session->configurations.items[context->configuration],
                                                    json_text(context->event, "toggle"));
    if (!setting)
        return error_fail(err, "a state is read back for a toggle that is not in the plan");
    setting->read_back = json_copy_text(&session->arena, context->event, "read_back");
    setting->mechanism =
        text_or(json_copy_text(&session->arena, context->event, "mechanism"), setting->mechanism);
    return true;
}

static struct result *workload_run_result(const struct event_context *context, int figure)
{
    return &context->session->results.items[context->workload_run->first_result + figure];
}

static void read_builds(const struct event_context *context)
{
    struct session *session = context->session;
    const json_t *keys = json_object_get(context->event, "builds");
    if (!json_is_array(keys))
        return;
    const char **builds = ARENA_ARRAY(&session->arena, const char *, session->configurations.count);
    for (int arm = 0; arm < session->configurations.count; arm++)
        builds[arm] = arena_copy(&session->arena, json_string_value(json_array_get(keys, (size_t)arm)));
    context->workload_run->builds = builds;
}

static bool apply_start(const struct event_context *context, struct error *err)
{
    const int limit = json_index(context->event, "round_limit", MAX_ROUNDS + 1);
    if (limit < 1 || context->workload_run->state != WORKLOAD_RUN_WAITING)
        return error_fail(err, "a workload starts twice, or without a round limit");
    for (int i = 0; i < context->workload_run->result_count; i++) {
        workload_run_result(context, i)->round_limit = limit;
        workload_run_result(context, i)->heading.version =
            json_copy_text(&context->session->arena, context->event, "version");
    }
    struct heading *main_figure = &workload_run_result(context, 0)->heading;
    main_figure->unit =
        text_or(json_copy_text(&context->session->arena, context->event, "unit"), main_figure->unit);
    if (!main_figure->direction)
        main_figure->direction = direction_from_name(json_text(context->event, "direction"));
    context->workload_run->schedule =
        text_or(json_copy_text(&context->session->arena, context->event, "schedule"), SERIAL_SCHEDULE);
    context->workload_run->iterations = json_number(context->event, "iterations");
    context->workload_run->program = text_or(
        json_copy_text(&context->session->arena, context->event, "program"), context->workload_run->program);
    read_builds(context);
    if (text_equal(json_text(context->event, "clock"), "cpu"))
        workload_run_use_cpu_clock(context->session, context->workload_run);
    context->workload_run->state = WORKLOAD_RUN_RUNNING;
    return true;
}

static bool apply_reschedule(const struct event_context *context, struct error *err)
{
    const char *schedule = json_copy_text(&context->session->arena, context->event, "schedule");
    /* The whole session has copied a part's samples, and could not take them back. */
    if (!schedule || context->workload_run->state != WORKLOAD_RUN_RUNNING || context->session->source)
        return error_fail(err,
                          "a workload changes its schedule to none, in a part, or while it is not running");
    workload_run_discard_rounds(context->session, context->workload_run);
    context->workload_run->schedule = schedule;
    return true;
}

static bool apply_files(const struct event_context *context, struct error *err)
{
    (void)err;
    context->workload_run->files =
        named_from_json(&context->session->arena, json_object_get(context->event, "fingerprints"));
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

static bool apply_trial(const struct event_context *context, struct error *err)
{
    struct trial trial = {.configuration = context->configuration,
                          .round = json_index(context->event, "round", INT_MAX - 1),
                          .layout = int_max(json_index(context->event, "layout", INT_MAX), 0),
                          .usage = usage_from_json(context->event)};
    for (int i = 0; i < context->workload_run->result_count; i++) {
        const json_t *value = json_array_get(json_object_get(context->event, "values"), (size_t)i);
        if (!json_is_number(value) && !json_is_null(value))
            return error_fail(err, "a trial lacks a value");
        trial.values[i] = json_as_number(value);
    }
    return event_add_trial(context->session, context->workload_run, &trial, err);
}

bool event_end_round(struct session *session, struct workload_run *workload_run, int round, struct error *err)
{
    struct result *results = &session->results.items[workload_run->first_result];
    if (round != workload_run->last_round || !workload_run->pending.count || !results[0].round_limit ||
        workload_run->rounds >= MAX_ROUNDS)
        return error_fail(err, "a round ends that has no trials, or lies past the limit");
    EACH (trial, workload_run->pending) {
        struct usage *usage = ARENA_ARRAY(&session->arena, struct usage, 1);
        *usage = trial->usage;
        const char *build = workload_run->builds ? workload_run->builds[trial->configuration] : NULL;
        for (int i = 0; i < workload_run->result_count; i++)
            if (isnan(trial->values[i])) /* a missing figure is lost alone */
                results[i].entries.items[trial->configuration].missing++;
            else
                *VECTOR_ADD(&session->arena, results[i].entries.items[trial->configuration].samples) =
                    (struct sample){.value = trial->values[i],
                                    .round = trial->round,
                                    .layout = trial->layout,
                                    .build = build,
                                    .boot = session->boot,
                                    .schedule = workload_run->schedule,
                                    .usage = usage};
    }
    workload_run->pending.count = 0;
    workload_run->rounds++;
    workload_run->seconds += session->seconds - session->seconds_at_last_round;
    session->seconds_at_last_round = session->seconds;
    return true;
}

static bool apply_round(const struct event_context *context, struct error *err)
{
    return event_end_round(context->session, context->workload_run,
                           json_index(context->event, "round", INT_MAX - 1), err);
}

/* -1 where the event names none of its workload's. */
static int named_figure(const struct event_context *context)
{
    return json_index(context->event, "figure", context->workload_run->result_count);
}

static bool apply_units(const struct event_context *context, struct error *err)
{
    struct arena *arena = &context->session->arena;
    const json_t *figures = json_object_get(context->event, "figures");
    if (json_array_size(figures) != (size_t)context->workload_run->result_count)
        return error_fail(err, "units are given for other figures than the workload has");
    for (int i = 0; i < context->workload_run->result_count; i++) {
        const json_t *figure = json_array_get(figures, (size_t)i);
        struct result *result = workload_run_result(context, i);
        if (!json_is_object(figure) || result->first_unit)
            continue;
        result->first_unit = arena_copy(arena, text_or(json_text(figure, "printed"), ""));
        result->converts_units = json_flag(figure, "captured");
        if (!*result->heading.unit)
            result->heading.unit = arena_copy(arena, text_or(json_text(figure, "unit"), ""));
        if (!result->heading.direction)
            result->heading.direction = direction_from_name(json_text(figure, "direction"));
    }
    return true;
}

static bool apply_missing(const struct event_context *context, struct error *err)
{
    const int figure = named_figure(context);
    if (figure < 0)
        return error_fail(err, "a figure is missing that the workload does not have");
    workload_run_result(context, figure)->entries.items[context->configuration].why_missing =
        json_copy_text(&context->session->arena, context->event, "cause");
    return true;
}

static bool apply_failure(const struct event_context *context, struct error *err)
{
    (void)err;
    struct arena *arena = &context->session->arena;
    const int only = named_figure(context);
    for (int i = 0; i < context->workload_run->result_count; i++) {
        if (only >= 0 && i != only)
            continue;
        struct entry *entry = &workload_run_result(context, i)->entries.items[context->configuration];
        entry->error = text_or(json_copy_text(arena, context->event, "cause"), "failed");
        entry->output = json_copy_text(arena, context->event, "output");
    }
    return true;
}

static bool apply_finish(const struct event_context *context, struct error *err)
{
    for (enum workload_run_state state = WORKLOAD_RUN_DONE; state <= WORKLOAD_RUN_FAILED; state++)
        if (text_equal(json_text(context->event, "state"), workload_run_state_name(state))) {
            context->workload_run->state = state;
            return true;
        }
    return error_fail(err, "a workload finishes in an unknown state");
}

static bool apply_entries(const struct event_context *context, struct result *result, struct error *err)
{
    struct session *session = context->session;
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(context->event, "entries"), index, item) {
        const int configuration = json_index(item, "configuration", session->configurations.count);
        if (configuration < 0)
            return error_fail(err, "an entry names no configuration of the session");
        if (!entry_from_json(&session->arena, item, session_add_entry(session, result, configuration), err))
            return false;
    }
    return result_check_entries(result, err);
}

static bool apply_result(const struct event_context *context, struct error *err)
{
    struct session *session = context->session;
    if (session->workload_runs.count || session->results.count >= MAX_RESULTS ||
        (double)session->results.count * session->configurations.count > MAX_READINGS)
        return error_fail(err, "an imported result stands in a measured session, or past the limit");
    struct result *result = session_add_result(
        session, heading_from_json(&session->arena, json_object_get(context->event, "heading")));
    result->round_limit = int_max(json_index(context->event, "round_limit", MAX_ROUNDS + 1), 0);
    if (apply_entries(context, result, err))
        return true;
    session->results.count--; /* a damaged session is still shown */
    return false;
}

static bool apply_figures(const struct event_context *context, struct error *err)
{
    struct session *session = context->session;
    if (session->workload_runs.count || !session->results.count)
        return error_fail(err, "imported figures follow no imported result");
    const struct result *result = &session->results.items[session->results.count - 1];
    const int index = json_index(context->event, "entry", result->entries.count);
    if (index < 0)
        return error_fail(err, "imported figures name no entry of their result");
    return entry_figures_from_json(&session->arena, json_object_get(context->event, "figures"),
                                   &result->entries.items[index], err);
}

static bool apply_direction(const struct event_context *context, struct error *err)
{
    (void)err;
    EACH (result, context->session->results)
        if (!result->heading.direction)
            result->heading.direction = direction_from_name(json_text(context->event, "direction"));
    return true;
}

static bool apply_subrun(const struct event_context *context, struct error *err)
{
    struct session *whole = context->session;
    const json_t *event = context->event;
    const int index = json_index(event, "number", whole->subruns.count);
    for (enum subrun_state state = SUBRUN_WAITING; index >= 0 && state <= SUBRUN_FAILED; state++) {
        if (!text_equal(json_text(event, "state"), subrun_state_name(state)))
            continue;
        struct subrun *subrun = &whole->subruns.items[index];
        subrun->state = state;
        subrun->cause = json_copy_text(&whole->arena, event, "cause");
        subrun->output = json_copy_text(&whole->arena, event, "output");
        subrun_settle(whole, subrun);
        return true;
    }
    return error_fail(err, "a part that is not in the plan changes its state, or to an unknown one");
}

static bool apply_log(const struct event_context *context, struct error *err)
{
    struct session *whole = context->session;
    const int index = json_index(context->event, "number", whole->subruns.count);
    const char *text = json_copy_text(&whole->arena, context->event, "text");
    if (index < 0 || !text)
        return error_fail(err, "a log has no text, or names no part of the session");
    strings_add(&whole->arena, &whole->subruns.items[index].logs, text);
    return true;
}

static bool apply_activity(const struct event_context *context, struct error *err)
{
    (void)err;
    struct activity *activity = ARENA_ARRAY(&context->session->arena, struct activity, 1);
    *activity = activity_from_json(json_object_get(context->event, "activity"));
    context->workload_run->activity = activity;
    return true;
}

static bool apply_subject(const struct event_context *context, struct error *err)
{
    struct session *session = context->session;
    const struct subject subject =
        subject_from_json(&session->arena, json_object_get(context->event, "subject"));
    if (session->kind != SESSION_TOP || session->subjects.count >= MAX_SUBJECTS)
        return error_fail(err, "a subject stands in a session that is not of `top`, or past the limit");
    if ((!subject.pid && !subject.cgroup) || !(subject.activity.seconds > 0) ||
        !(subject.activity.cpu_seconds >= 0))
        return error_fail(err, "a subject lacks its pid or cgroup, or its times");
    *VECTOR_ADD(&session->arena, session->subjects) = subject;
    return true;
}

static bool apply_note(const struct event_context *context, struct error *err)
{
    if (!json_text(context->event, "text"))
        return error_fail(err, "a note has no text");
    session_note(context->session, "%s", json_text(context->event, "text"));
    return true;
}

static bool apply_rename(const struct event_context *context, struct error *err)
{
    if (!json_text(context->event, "name"))
        return error_fail(err, "a new name has no text");
    context->session->name = json_copy_text(&context->session->arena, context->event, "name");
    context->session->is_renamed = true;
    return true;
}

static bool apply_end(const struct event_context *context, struct error *err)
{
    for (enum session_status status = STATUS_COMPLETE; status <= STATUS_IMPORTED; status++)
        if (text_equal(json_text(context->event, "status"), session_status_name(status))) {
            const bool lacks_boots = status == STATUS_COMPLETE &&
                                     session_kind_of(context->session)->boots_kernels &&
                                     subruns_count(context->session, SUBRUN_FAILED);
            context->session->status = lacks_boots ? STATUS_INCOMPLETE : status;
            return true;
        }
    return error_fail(err, "the session ends with an unknown status");
}

static const struct {
    const char *kind;
    bool names_workload, names_configuration;
    bool (*apply)(const struct event_context *context, struct error *err);
} kinds[] = {
    {"trial", true, true, apply_trial},
    {"round", true, false, apply_round},
    {"begin", false, false, apply_begin},
    {"resume", false, false, apply_resume},
    {"gate", false, false, apply_gate},
    {"state", false, true, apply_state},
    {"start", true, false, apply_start},
    {"failure", true, true, apply_failure},
    {"finish", true, false, apply_finish},
    {"note", false, false, apply_note},
    {"rename", false, false, apply_rename},
    {"end", false, false, apply_end},
    {"result", false, false, apply_result},
    {"figures", false, false, apply_figures},
    {"part", false, false, apply_subrun},
    {"activity", true, false, apply_activity},
    {"direction", false, false, apply_direction},
    {"files", true, false, apply_files},
    {"units", true, false, apply_units},
    {"missing", true, true, apply_missing},
    {"subject", false, false, apply_subject},
    {"reschedule", true, false, apply_reschedule},
    {"more", false, false, apply_more},
    {"log", false, false, apply_log},
    {"more_boots", false, false, apply_more_boots},
};

bool event_apply_own(struct session *session, const json_t *event, struct error *err)
{
    const char *kind = json_text(event, "event");
    if (!session->started && json_number(event, "format") > JOURNAL_FORMAT) /* whatever else it has changed */
        return error_refuse(err, "it was written by a newer mitibench (format %g); upgrade to read it",
                            json_number(event, "format"));
    if (text_equal(kind, "begin") == (session->started != NULL))
        return error_fail(err, "a journal must have one \"begin\" event, at its start");
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        if (!text_equal(kinds[i].kind, kind))
            continue;
        const int workload_run = json_index(event, "workload", session->workload_runs.count);
        const struct event_context context = {
            session, event, workload_run < 0 ? NULL : &session->workload_runs.items[workload_run],
            json_index(event, "configuration", session->configurations.count)};
        if (session->subruns.count && kinds[i].names_workload && kinds[i].apply != apply_finish)
            return error_fail(err, "a \"%s\" event names no part", kind);
        if ((kinds[i].names_workload && !context.workload_run) ||
            (kinds[i].names_configuration && context.configuration < 0))
            return error_fail(err, "a \"%s\" event names a workload or configuration that is not in the plan",
                              kind);
        session->seconds = fmax(session->seconds, json_number(event, "seconds"));
        return kinds[i].apply(&context, err);
    }
    return true;
}

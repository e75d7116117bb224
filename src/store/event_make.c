/* Makes each event as a JSON value. */
#include "mitibench/event.h"

#include "mitibench/subrun_state.h"

#include <math.h>

static json_t *event_of(const char *kind)
{
    return json_pack("{ss}", "event", kind);
}

static json_t *workload_run_event(const char *kind, int workload_run)
{
    return json_pack("{ss si}", "event", kind, "workload", workload_run);
}

static json_t *workload_run_to_json(const struct session *session, const struct workload_run *workload_run)
{
    json_t *object = json_object(), *headings = json_array();
    for (int i = 0; i < workload_run->result_count; i++)
        json_array_append_new(
            headings, heading_to_json(&session->results.items[workload_run->first_result + i].heading));
    json_put_text(object, "name", workload_run->workload);
    json_put_text(object, "kind", workload_run->kind);
    if (workload_run->command.count)
        json_put(object, "command", json_of_strings(&workload_run->command));
    if (workload_run->directory)
        json_put_text(object, "directory", workload_run->directory);
    json_put(object, "defaults", named_to_json(&workload_run->defaults));
    if (workload_run->steps.count)
        json_put(object, "steps", named_to_json(&workload_run->steps));
    if (workload_run->environment.whole)
        json_put(object, "environment",
                 json_pack("{ss so}", "whole", workload_run->environment.whole, "variables",
                           named_to_json(&workload_run->environment.variables)));
    json_put_text(object, "program", workload_run->program);
    json_put_number(object, "least_seconds", workload_run->least_seconds);
    if (!isnan(workload_run->iterations))
        json_put_number(object, "iterations", workload_run->iterations);
    if (workload_run->state == WORKLOAD_RUN_SKIPPED)
        json_put(object, "skipped", json_true());
    json_put(object, "results", headings);
    return object;
}

static json_t *pairs_to_json(const struct arm_pairs *pairs)
{
    json_t *array = json_array();
    EACH (pair, *pairs)
        json_array_append_new(array, json_pack("{si si}", "baseline", pair->baseline, "other", pair->other));
    return array;
}

json_t *event_begin(const struct session *session)
{
    json_t *event = event_of("begin"), *configurations = json_array(), *workload_runs = json_array();
    EACH (configuration, session->configurations) {
        json_t *object = configuration_to_json(configuration);
        /* Where a subrun will run, nothing is known yet. */
        if (configuration->machine == &session->machine && session->subruns.count)
            json_put(object, "machine", json_object());
        else if (configuration->machine == &session->machine)
            json_object_del(object, "machine");
        json_array_append_new(configurations, object);
    }
    EACH (workload_run, session->workload_runs)
        json_array_append_new(workload_runs, workload_run_to_json(session, workload_run));
    json_put_number(event, "format", JOURNAL_FORMAT);
    json_put_text(event, "kind", session_kind_of(session)->name);
    json_put_text(event, "name", session->name);
    json_put_text(event, "description", session->description);
    json_put_text(event, "source", session->source);
    json_put_text(event, "started", session->started);
    json_put(event, "plan", plan_to_json(&session->plan));
    json_put_number(event, "comparisons", session->method.comparisons);
    json_put_number(event, "margin_pct", session->method.margin_pct);
    json_put(event, "machine", machine_to_json(&session->machine));
    json_put(event, "configurations", configurations);
    json_put(event, "pairs", pairs_to_json(&session->pairs));
    json_put(event, "labels_name_machines", json_boolean(session->labels_name_machines));
    json_put(event, "left_out", json_of_strings(&session->left_out));
    json_put(event, "workloads", workload_runs);
    json_t *subruns = json_array();
    EACH (subrun, session->subruns)
        json_array_append_new(subruns, subrun_to_json(subrun));
    json_put(event, "parts", subruns);
    json_put(event, "gate", gate_to_json(&session->gate));
    if (session->seeks_nearer_end)
        json_put(event, "seeks_nearer_end", json_true());
    json_put(event, "notes", json_of_strings(&session->notes));
    return event;
}

static json_t *with_text(json_t *event, const char *key, const char *text)
{
    json_put_text(event, key, text);
    return event;
}

static json_t *with_number(json_t *event, const char *key, double value)
{
    json_put_number(event, key, value);
    return event;
}

json_t *event_resume(const char *boot_id)
{
    return with_text(event_of("resume"), "boot_id", boot_id);
}

json_t *event_more(double more_seconds, json_t *workloads, const struct gate *gate)
{
    json_t *event = with_number(event_of("more"), "more_seconds", more_seconds);
    json_put(event, "workloads", workloads);
    json_put(event, "gate", gate_to_json(gate));
    return event;
}

json_t *event_more_boots(json_t *parts, const struct gate *gate)
{
    json_t *event = event_of("more_boots");
    json_put(event, "parts", parts);
    json_put(event, "gate", gate_to_json(gate));
    return event;
}

json_t *event_gate(const struct gate *gate)
{
    json_t *event = event_of("gate");
    json_put(event, "gate", gate_to_json(gate));
    return event;
}

json_t *event_state(int configuration, const char *toggle, const char *read_back, const char *mechanism)
{
    json_t *event = with_number(event_of("state"), "configuration", configuration);
    if (mechanism)
        json_put_text(event, "mechanism", mechanism);
    return with_text(with_text(event, "toggle", toggle), "read_back", read_back);
}

json_t *event_start(int workload_run, int round_limit, double iterations)
{
    return with_number(with_number(workload_run_event("start", workload_run), "round_limit", round_limit),
                       "iterations", iterations);
}

json_t *event_failure(int workload_run, int configuration, const char *cause, const char *output)
{
    json_t *event = with_number(workload_run_event("failure", workload_run), "configuration", configuration);
    return with_text(with_text(event, "cause", cause), "output", output);
}

json_t *event_figure_failure(int workload_run, int configuration, int figure, const char *cause,
                             const char *output)
{
    return with_number(event_failure(workload_run, configuration, cause, output), "figure", figure);
}

json_t *event_missing(int workload_run, int configuration, int figure, const char *cause)
{
    json_t *event = with_number(workload_run_event("missing", workload_run), "configuration", configuration);
    return with_text(with_number(event, "figure", figure), "cause", cause);
}

json_t *event_units(int workload_run, json_t *figures)
{
    json_t *event = workload_run_event("units", workload_run);
    json_put(event, "figures", figures);
    return event;
}

json_t *event_files(int workload_run, const struct named_texts *fingerprints)
{
    json_t *event = workload_run_event("files", workload_run);
    json_put(event, "fingerprints", named_to_json(fingerprints));
    return event;
}

json_t *event_finish(int workload_run, enum workload_run_state state, double seconds)
{
    return with_number(
        with_text(workload_run_event("finish", workload_run), "state", workload_run_state_name(state)),
        "seconds", seconds);
}

/* Keeps a line far below its limit, even where each sample has a trial's usage. */
enum { FIGURES_IN_AN_EVENT = 10000 };

static json_t *event_result(const struct result *result, bool with_figures)
{
    json_t *event = event_of("result"), *entries = json_array();
    EACH (entry, result->entries) {
        struct entry written = *entry;
        if (!with_figures)
            written.samples.count = written.series.count = 0;
        json_array_append_new(entries, with_number(entry_to_json(&written, written.stated, &written.samples),
                                                   "configuration", entry->configuration));
    }
    json_put(event, "heading", heading_to_json(&result->heading));
    json_put(event, "entries", entries);
    return with_number(event, "round_limit", result->round_limit);
}

/* Its samples and series from number `first` on, as far as one event holds them. */
static json_t *event_figures(const struct entry *entry, int index, int first)
{
    struct entry part = {0};
    if (first < entry->samples.count) {
        part.samples.items = entry->samples.items + first;
        part.samples.count = int_min(entry->samples.count - first, FIGURES_IN_AN_EVENT);
    }
    if (first < entry->series.count) {
        part.series.items = entry->series.items + first;
        part.series.count = int_min(entry->series.count - first, FIGURES_IN_AN_EVENT);
    }
    json_t *event = with_number(event_of("figures"), "entry", index);
    json_put(event, "figures", entry_to_json(&part, NAN, &part.samples));
    return event;
}

void events_add_result(json_t *events, const struct result *result)
{
    int figures = 0;
    EACH (entry, result->entries)
        figures += entry->samples.count + entry->series.count;
    const bool fits = figures <= FIGURES_IN_AN_EVENT;
    json_array_append_new(events, event_result(result, fits));
    if (fits)
        return;
    EACH (entry, result->entries)
        for (int first = 0; first < int_max(entry->samples.count, entry->series.count);
             first += FIGURES_IN_AN_EVENT)
            json_array_append_new(events, event_figures(entry, INDEX_OF(entry, result->entries), first));
}

json_t *event_direction(enum direction direction)
{
    return with_text(event_of("direction"), "direction", direction_name(direction));
}

json_t *event_subrun(int subrun, enum subrun_state state, const char *cause, const char *output,
                     double seconds)
{
    json_t *event =
        with_text(with_number(event_of("part"), "number", subrun), "state", subrun_state_name(state));
    return with_number(with_text(with_text(event, "cause", cause), "output", output), "seconds", seconds);
}

json_t *event_log(int subrun, const char *text)
{
    return with_text(with_number(event_of("log"), "number", subrun), "text", text);
}

json_t *event_of_subrun(int subrun, json_t *event)
{
    json_t *path = json_pack("[i]", subrun), *addressed = json_pack("{so}", "part", path);
    json_array_extend(path, json_object_get(event, "part"));
    json_object_update_missing(addressed, event);
    json_decref(event);
    return addressed;
}

json_t *event_activity(int workload_run, const struct activity *activity)
{
    json_t *event = workload_run_event("activity", workload_run);
    json_put(event, "activity", activity_to_json(activity));
    return event;
}

json_t *event_subject(const struct subject *subject)
{
    json_t *event = event_of("subject");
    json_put(event, "subject", subject_to_json(subject));
    return event;
}

json_t *event_note(const char *text)
{
    return with_text(event_of("note"), "text", text);
}

json_t *event_rename(const char *name)
{
    return with_text(event_of("rename"), "name", name);
}

json_t *event_end(enum session_status status, double seconds)
{
    return with_number(with_text(event_of("end"), "status", session_status_name(status)), "seconds", seconds);
}

json_t *event_reschedule(int workload_run, const char *schedule)
{
    return json_pack("{ss si ss}", "event", "reschedule", "workload", workload_run, "schedule", schedule);
}

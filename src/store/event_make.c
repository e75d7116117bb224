#include "mitibench/event.h"

#include "mitibench/part.h"

static json_t *event_of(const char *kind)
{
    return json_pack("{ss}", "event", kind);
}

static json_t *job_event(const char *kind, int job)
{
    return json_pack("{ss si}", "event", kind, "workload", job);
}

static json_t *job_to_json(const struct session *session, const struct job *job)
{
    json_t *object = json_object(), *headings = json_array();
    for (int i = 0; i < job->result_count; i++)
        json_array_append_new(headings,
                              heading_to_json(&session->results.items[job->first_result + i].heading));
    json_put_text(object, "name", job->workload);
    json_put_text(object, "program", job->program);
    json_put_number(object, "least_seconds", job->least_seconds);
    json_put(object, "results", headings);
    return object;
}

json_t *event_begin(const struct session *draft)
{
    json_t *event = event_of("begin"), *configurations = json_array(), *jobs = json_array();
    EACH (configuration, draft->configurations) {
        json_t *object = configuration_to_json(configuration);
        /* Where a part will run, nothing is known yet. */
        if (configuration->machine == &draft->machine && draft->parts.count)
            json_put(object, "machine", json_object());
        else if (configuration->machine == &draft->machine)
            json_object_del(object, "machine");
        json_array_append_new(configurations, object);
    }
    EACH (job, draft->jobs)
        json_array_append_new(jobs, job_to_json(draft, job));
    json_put_number(event, "format", JOURNAL_FORMAT);
    json_put_text(event, "name", draft->name);
    json_put_text(event, "description", draft->description);
    json_put_text(event, "source", draft->source);
    json_put_text(event, "started", draft->started);
    json_put(event, "plan", plan_to_json(&draft->plan));
    json_put_number(event, "comparisons", draft->method.comparisons);
    json_put_number(event, "margin_pct", draft->method.margin_pct);
    json_put(event, "machine", machine_to_json(&draft->machine));
    json_put(event, "configurations", configurations);
    json_put(event, "workloads", jobs);
    json_t *parts = json_array();
    EACH (part, draft->parts)
        json_array_append_new(parts, part_to_json(part));
    json_put(event, "parts", parts);
    json_put(event, "gate", gate_to_json(&draft->gate));
    json_put(event, "notes", json_of_strings(&draft->notes));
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

json_t *event_gate(const struct gate *gate)
{
    json_t *event = event_of("gate");
    json_put(event, "gate", gate_to_json(gate));
    return event;
}

json_t *event_state(int configuration, const char *toggle, const char *read_back)
{
    json_t *event = with_number(event_of("state"), "configuration", configuration);
    return with_text(with_text(event, "toggle", toggle), "read_back", read_back);
}

json_t *event_start(int job, int round_limit, double iterations)
{
    return with_number(with_number(job_event("start", job), "round_limit", round_limit), "iterations",
                       iterations);
}

json_t *event_failure(int job, int configuration, const char *cause, const char *output)
{
    json_t *event = with_number(job_event("failure", job), "configuration", configuration);
    return with_text(with_text(event, "cause", cause), "output", output);
}

json_t *event_finish(int job, enum job_state state, double seconds)
{
    return with_number(with_text(job_event("finish", job), "state", job_state_name(state)), "seconds",
                       seconds);
}

json_t *event_result(const struct result *result)
{
    json_t *event = event_of("result"), *entries = json_array();
    EACH (entry, result->entries)
        json_array_append_new(entries, with_number(entry_to_json(entry, entry->stated, &entry->samples),
                                                   "configuration", entry->configuration));
    json_put(event, "heading", heading_to_json(&result->heading));
    json_put(event, "entries", entries);
    return with_number(event, "round_limit", result->round_limit);
}

json_t *event_direction(enum direction direction)
{
    return with_text(event_of("direction"), "direction", direction_name(direction));
}

json_t *event_part(int part, enum part_state state, const char *cause, const char *output, double seconds)
{
    json_t *event = with_text(with_number(event_of("part"), "number", part), "state", part_state_name(state));
    return with_number(with_text(with_text(event, "cause", cause), "output", output), "seconds", seconds);
}

json_t *event_of_part(int part, json_t *event)
{
    json_t *path = json_pack("[i]", part), *addressed = json_pack("{so}", "part", path);
    json_array_extend(path, json_object_get(event, "part"));
    json_object_update_missing(addressed, event);
    json_decref(event);
    return addressed;
}

json_t *event_activity(int job, const struct activity *activity)
{
    json_t *event = job_event("activity", job);
    json_put(event, "activity", activity_to_json(activity));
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

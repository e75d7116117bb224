/* The events of a subrun: they are applied into its own session, which is then copied from. */
#include "events.h"

#include "mitibench/subrun_state.h"

#include <math.h>

static bool has_planned_workloads(const struct session *whole, const json_t *workloads)
{
    int next = 0;
    for (size_t i = 0; i < json_array_size(workloads); i++, next++) {
        const char *name = json_text(json_array_get(workloads, i), "name");
        while (next < whole->workload_runs.count &&
               !text_equal(whole->workload_runs.items[next].workload, name))
            next++;
        if (next == whole->workload_runs.count)
            return false;
    }
    return true;
}

/* Only a host has subruns of its own: its boots. */
static double most_inner_subruns(const struct plan *plan, const struct subrun *subrun)
{
    if (!subrun->host || !session_kinds[plan_kind_on_each_machine(plan)].subrun)
        return 0;
    return (isnan(plan->boots) ? DEFAULT_BOOTS : plan->boots) * subrun->configurations.count;
}

/* Before anything is made of it, so that another machine cannot make this one allocate what it likes. */
static bool check_begin(const struct session *whole, const struct subrun *subrun, const json_t *event,
                        struct error *err)
{
    if (subrun->host && subrun->session)
        return error_fail(err, "it begins a second time");
    if (json_array_size(json_object_get(event, "configurations")) != (size_t)subrun->configurations.count ||
        !has_planned_workloads(whole, json_object_get(event, "workloads")) ||
        (double)json_array_size(json_object_get(event, "parts")) > most_inner_subruns(&whole->plan, subrun))
        return error_fail(err, "it runs another plan than it was given");
    return true;
}

static bool check_settings(const struct session *whole, const struct subrun *subrun, struct error *err)
{
    for (int i = 0; i < subrun->configurations.count; i++) {
        const struct configuration *asked = &whole->configurations.items[subrun->configurations.items[i]];
        const struct configuration *own = &subrun->session->configurations.items[i];
        EACH (parameter, asked->parameters)
            if (subrun->host && !text_equal(named_get(&own->parameters, parameter->name), parameter->text))
                return error_fail(err, "it does not run with %s=%s", parameter->name, parameter->text);
        EACH (setting, asked->toggles) {
            const struct setting *there = configuration_setting(own, setting->name);
            if (!there || !text_equal(there->requested, setting->requested) ||
                (there->read_back && !text_equal(there->read_back, setting->requested)))
                return error_fail(err, "it does not run with %s=%s", setting->name, setting->requested);
        }
    }
    return true;
}

static bool apply_at(struct session *session, const json_t *event, size_t depth, struct error *err);

/* Passes the event to the subrun that the next index names. */
static bool apply_in_subrun(struct session *whole, const json_t *event, size_t depth, struct error *err)
{
    const json_t *path = json_object_get(event, "part");
    const double index = json_as_number(json_array_get(path, depth));
    if (!(index >= 0 && index < whole->subruns.count))
        return error_fail(err, "an event names no part of the session");
    struct subrun *subrun = &whole->subruns.items[(int)index];
    const char *kind = json_text(event, "event");
    if (text_equal(kind, "begin") && depth + 1 == json_array_size(path)) {
        if (!check_begin(whole, subrun, event, err))
            return false;
        subrun_restart(whole, subrun);
    }
    if (!subrun->session || subrun->session->notes.count > MOST_NOTES_A_SUBRUN ||
        text_equal(kind, "result") || text_equal(kind, "more_boots"))
        return error_fail(err, "a part's event comes before its \"begin\", or has no place in a run");
    const int trials = subrun->session->trials;
    const bool applied = apply_at(subrun->session, event, depth + 1, err);
    if (!applied && text_equal(kind, "begin") && depth + 1 == json_array_size(path))
        subrun->session = NULL;
    if (!applied)
        return false;
    subrun->events++;
    whole->trials += subrun->session->trials - trials;
    if (text_equal(kind, "trial"))
        return true;
    if (!text_equal(kind, "round")) {
        if (!check_settings(whole, subrun, err))
            return false;
        subrun_copy_state(whole, subrun);
    }
    const int workload_run = json_index(event, "workload", subrun->session->workload_runs.count);
    return workload_run < 0 || subrun_copy_workload_run(whole, subrun, workload_run, err);
}

/* For the session that the first `depth` indexes lead to. */
static bool apply_at(struct session *session, const json_t *event, size_t depth, struct error *err)
{
    if (depth == json_array_size(json_object_get(event, "part")))
        return event_apply_own(session, event, err);
    if (depth == DEEPEST_SUBRUN)
        return error_fail(err, "parts are nested too deeply");
    return apply_in_subrun(session, event, depth, err);
}

bool event_apply(struct session *session, const json_t *event, struct error *err)
{
    return json_text(event, "event") ? apply_at(session, event, 0, err) : error_fail(err, "not an event");
}

/* The events of a part: they are folded into its own session, which is then copied from. */
#include "event_parts.h"

#include "mitibench/part.h"

#include <math.h>

static bool has_planned_workloads(const struct session *whole, const json_t *workloads)
{
    int next = 0;
    for (size_t i = 0; i < json_array_size(workloads); i++, next++) {
        const char *name = json_text(json_array_get(workloads, i), "name");
        while (next < whole->jobs.count && !text_equal(whole->jobs.items[next].workload, name))
            next++;
        if (next == whole->jobs.count)
            return false;
    }
    return true;
}

/* Only a host has parts of its own: its boots. */
static double most_inner_parts(const struct plan *plan, const struct part *part)
{
    return part->host && plan->via
               ? (isnan(plan->boots) ? DEFAULT_BOOTS : plan->boots) * part->configurations.count
               : 0;
}

/* Before anything is made of it, so that another machine cannot make this one allocate what it likes. */
static bool check_begin(const struct session *whole, const struct part *part, const json_t *event,
                        struct error *err)
{
    if (part->host && part->session)
        return error_fail(err, "it begins a second time");
    if (json_array_size(json_object_get(event, "configurations")) != (size_t)part->configurations.count ||
        !has_planned_workloads(whole, json_object_get(event, "workloads")) ||
        (double)json_array_size(json_object_get(event, "parts")) > most_inner_parts(&whole->plan, part))
        return error_fail(err, "it runs another plan than it was given");
    return true;
}

static bool check_settings(const struct session *whole, const struct part *part, struct error *err)
{
    for (int i = 0; i < part->configurations.count; i++) {
        const struct configuration *asked = &whole->configurations.items[part->configurations.items[i]];
        const struct configuration *own = &part->session->configurations.items[i];
        EACH (parameter, asked->parameters)
            if (part->host && !text_equal(named_get(&own->parameters, parameter->name), parameter->text))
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

bool event_parts_fold(struct session *whole, const json_t *event, size_t depth, struct error *err)
{
    const json_t *path = json_object_get(event, "part");
    const double index = json_as_number(json_array_get(path, depth));
    if (!(index >= 0 && index < whole->parts.count))
        return error_fail(err, "an event names no part of the session");
    struct part *part = &whole->parts.items[(int)index];
    const char *kind = json_text(event, "event");
    if (text_equal(kind, "begin") && depth + 1 == json_array_size(path)) {
        if (!check_begin(whole, part, event, err))
            return false;
        part_restart(whole, part);
    }
    if (!part->session || part->session->notes.count > MOST_NOTES_A_PART || text_equal(kind, "result"))
        return error_fail(err, "a part's event comes before its \"begin\", or has no place in a run");
    const int trials = part->session->trials;
    const bool folded = event_fold_at(part->session, event, depth + 1, err);
    if (!folded && text_equal(kind, "begin") && depth + 1 == json_array_size(path))
        part->session = NULL;
    if (!folded)
        return false;
    part->events++;
    whole->trials += part->session->trials - trials;
    if (text_equal(kind, "trial"))
        return true;
    if (!text_equal(kind, "round")) {
        if (!check_settings(whole, part, err))
            return false;
        part_copy_state(whole, part);
    }
    const int job = json_index(event, "workload", part->session->jobs.count);
    return job < 0 || part_copy_job(whole, part, job, err);
}

bool event_parts_fold_state(struct session *whole, const json_t *event, struct error *err)
{
    const int index = json_index(event, "number", whole->parts.count);
    for (enum part_state state = PART_WAITING; index >= 0 && state <= PART_FAILED; state++) {
        if (!text_equal(json_text(event, "state"), part_state_name(state)))
            continue;
        struct part *part = &whole->parts.items[index];
        part->state = state;
        part->cause = json_copy_text(&whole->arena, event, "cause");
        part->output = json_copy_text(&whole->arena, event, "output");
        part_settle(whole, part);
        return true;
    }
    return error_fail(err, "a part that is not in the plan changes its state, or to an unknown one");
}

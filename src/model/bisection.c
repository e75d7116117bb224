/* A bisection as JSON, for its report and for the record from which it resumes. */
#include "mitibench/bisection.h"

#include <limits.h>
#include <math.h>

static const char *const STATE_NAMES[BISECT_STATE_COUNT] = {
    [BISECT_UNTESTED] = "untested",
    [BISECT_GOOD] = "good",
    [BISECT_BAD] = "bad",
    [BISECT_UNCLEAR] = "unclear",
    [BISECT_NO_BUILD] = "does_not_build",
    [BISECT_NO_RUN] = "does_not_run",
};

static const char *const OUTCOME_NAMES[BISECT_OUTCOME_COUNT] = {
    [BISECT_UNFINISHED] = "unfinished",
    [BISECT_FOUND] = "found",
    [BISECT_UNCONFIRMED] = "unconfirmed",
    [BISECT_RANGE] = "range",
};

struct phrase commit_short(const struct commit *commit)
{
    return phrase_of("%.*s", SHORT_HASH_LENGTH, commit->hash);
}

struct bisect_step bisect_step_of(struct commit commit)
{
    return (struct bisect_step){.commit = commit, .cost = estimate_none((struct method){0})};
}

bool bisect_state_is_skipped(enum bisect_state state)
{
    return state > BISECT_BAD;
}

static json_t *commit_to_json(const struct commit *commit)
{
    if (!commit->hash)
        return json_null();
    json_t *object = json_object();
    json_put_text(object, "commit", commit->hash);
    json_put_text(object, "subject", commit->subject);
    json_put_number(object, "position", commit->position);
    return object;
}

static json_t *step_to_json(const struct bisect_step *step)
{
    if (!step->commit.hash)
        return json_null();
    json_t *object = commit_to_json(&step->commit);
    json_put_text(object, "state", STATE_NAMES[step->state]);
    json_put_number(object, "cost_pct", cost_percent(step->cost.cost));
    json_put_number(object, "low_pct", cost_percent(step->cost.low));
    json_put_number(object, "high_pct", cost_percent(step->cost.high));
    json_put_number(object, "units", step->cost.units);
    json_put_number(object, "session", step->session ? (double)step->session : NAN);
    json_put_text(object, "cause", step->cause);
    return object;
}

json_t *bisection_to_json(const struct bisection *bisection)
{
    json_t *object = json_object(), *steps = json_array(), *suspects = json_array();
    EACH (step, bisection->steps)
        json_array_append_new(steps, step_to_json(step));
    EACH (suspect, bisection->suspects)
        json_array_append_new(suspects, commit_to_json(suspect));
    json_put_number(object, "format", BISECTION_FORMAT);
    json_put_text(object, "outcome", OUTCOME_NAMES[bisection->outcome]);
    json_put_text(object, "commit", bisection->outcome == BISECT_FOUND ? bisection->check.commit.hash : NULL);
    json_put_text(object, "workload", bisection->workload);
    json_put_text(object, "unit", bisection->boots_kernels ? "boots" : "rounds");
    json_put(object, "emulated", json_boolean(bisection->is_emulated));
    json_put(object, "good", commit_to_json(&bisection->good));
    json_put(object, "bad", step_to_json(&bisection->bad));
    json_put(object, "steps", steps);
    json_put_number(object, "suspect_count", bisection->suspect_count);
    json_put(object, "suspects", suspects);
    json_put(object, "parent", commit_to_json(&bisection->parent));
    json_put(object, "against_parent", step_to_json(&bisection->check));
    return object;
}

/* 0 for an unknown name. */
static int index_of(const char *const *names, int count, const char *name)
{
    for (int i = 0; i < count; i++)
        if (text_equal(names[i], name))
            return i;
    return 0;
}

static int count_at(const json_t *object, const char *key)
{
    return int_max(json_index(object, key, INT_MAX), 0);
}

static struct commit commit_from_json(struct arena *arena, const json_t *object)
{
    return (struct commit){json_copy_text(arena, object, "commit"),
                           text_or(json_copy_text(arena, object, "subject"), ""),
                           count_at(object, "position")};
}

static struct bisect_step step_from_json(struct arena *arena, const json_t *object)
{
    struct bisect_step step = bisect_step_of(commit_from_json(arena, object));
    step.state = (enum bisect_state)index_of(STATE_NAMES, BISECT_STATE_COUNT, json_text(object, "state"));
    step.cost.cost = log1p(json_number(object, "cost_pct") / 100);
    step.cost.low = log1p(json_number(object, "low_pct") / 100);
    step.cost.high = log1p(json_number(object, "high_pct") / 100);
    step.cost.units = count_at(object, "units");
    step.session = count_at(object, "session");
    step.cause = json_copy_text(arena, object, "cause");
    return step;
}

static bool is_whole(const struct bisection *bisection)
{
    EACH (step, bisection->steps)
        if (!step->commit.hash || step->state == BISECT_UNTESTED)
            return false;
    EACH (suspect, bisection->suspects)
        if (!suspect->hash)
            return false;
    const bool has_check = bisection->check.commit.hash && bisection->parent.hash;
    return bisection->good.hash && bisection->bad.commit.hash &&
           (bisection->outcome != BISECT_FOUND || has_check);
}

bool bisection_from_json(struct arena *arena, const json_t *object, struct bisection *bisection,
                         struct error *err)
{
    if (!json_check_format(json_object_get(object, "format"), BISECTION_FORMAT, err))
        return false;
    *bisection =
        (struct bisection){.workload = text_or(json_copy_text(arena, object, "workload"), ""),
                           .boots_kernels = text_equal(json_text(object, "unit"), "boots"),
                           .is_emulated = json_flag(object, "emulated"),
                           .good = commit_from_json(arena, json_object_get(object, "good")),
                           .bad = step_from_json(arena, json_object_get(object, "bad")),
                           .outcome = (enum bisect_outcome)index_of(OUTCOME_NAMES, BISECT_OUTCOME_COUNT,
                                                                    json_text(object, "outcome")),
                           .suspect_count = count_at(object, "suspect_count"),
                           .parent = commit_from_json(arena, json_object_get(object, "parent")),
                           .check = step_from_json(arena, json_object_get(object, "against_parent"))};
    const json_t *steps = json_object_get(object, "steps"), *suspects = json_object_get(object, "suspects");
    for (size_t i = 0; i < json_array_size(steps); i++)
        *VECTOR_ADD(arena, bisection->steps) = step_from_json(arena, json_array_get(steps, i));
    for (size_t i = 0; i < json_array_size(suspects); i++)
        *VECTOR_ADD(arena, bisection->suspects) = commit_from_json(arena, json_array_get(suspects, i));
    return is_whole(bisection) || error_fail(err, "it lacks a commit or a state");
}

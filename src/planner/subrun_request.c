/* What travels to another boot or host. */
#include "mitibench/boots.h"

#include "mitibench/file.h"
#include "steps.h"

#include <math.h>

/* By name, so that a suite means there what it meant here. */
static struct plan plan_of_subrun(struct arena *arena, const struct session *session,
                                  const struct subrun *subrun)
{
    const struct kind_planner *kind = kind_planner_of(session->kind);
    struct plan plan = session->plan;
    plan.workloads = (struct strings){0};
    EACH (workload_run, session->workload_runs)
        if (!workload_run->command.count)
            strings_add(arena, &plan.workloads, workload_run->workload);
    plan.keep_going = true;
    plan.name = session->name;
    plan.seed = fmod(plan.seed + 1 + INDEX_OF(subrun, session->subruns), 4294967296.0);
    plan.hosts = plan.host_command = NULL;
    plan.parallel = NAN;
    if (plan.via && !session_kind_of(session)->is_remote) /* every boot must use the same clock */
        plan.schedule = SERIAL_SCHEDULE;
    if (kind->narrow)
        kind->narrow(session, subrun, &plan);
    return plan;
}

static json_t *stand_ins_of(const struct session *session)
{
    json_t *stand_ins = json_object();
    EACH (result, session->results)
        json_object_set_new(stand_ins, result->heading.workload, json_boolean(result->heading.stand_in));
    return stand_ins;
}

/* The whole session's titles are fixed, so a subrun's figures would be shown as the other program's. */
static bool check_stand_ins(const struct session *planned_session, const json_t *planned, struct error *err)
{
    EACH (result, planned_session->results) {
        const struct heading *heading = &result->heading;
        const json_t *was_stand_in = json_object_get(planned, heading->workload);
        if (was_stand_in && json_is_true(was_stand_in) != (heading->stand_in != NULL))
            return error_refuse(err,
                                "%s is a stand-in %s; leave it out, or make both sides alike, as `mitibench "
                                "list` shows them",
                                heading->workload,
                                heading->stand_in ? "here, but not where the run was started"
                                                  : "where the run was started, but not here");
    }
    return true;
}

/* What earlier boots and the user have decided: the size of each loop, and what is skipped. */
static json_t *decisions_of(const struct session *session)
{
    json_t *decisions = json_object();
    EACH (run, session->workload_runs)
        json_put(decisions, run->workload,
                 json_pack("{so sb}", "iterations", json_of_number(run->iterations), "skipped",
                           run->state == WORKLOAD_RUN_SKIPPED));
    return decisions;
}

static void take_decisions(struct session *planned_session, const json_t *decisions)
{
    EACH (run, planned_session->workload_runs) {
        const json_t *decided = json_object_get(decisions, run->workload);
        if (json_number(decided, "iterations") >= 1)
            run->iterations = json_number(decided, "iterations");
        if (json_flag(decided, "skipped"))
            run->state = WORKLOAD_RUN_SKIPPED;
    }
}

json_t *subrun_request_make(const struct session *session, const struct subrun *subrun)
{
    struct arena scratch = {0};
    const struct plan plan = plan_of_subrun(&scratch, session, subrun);
    json_t *request = json_pack("{so so}", "plan", plan_to_json(&plan), "stand_ins", stand_ins_of(session));
    json_put_number(request, "comparisons", session->method.comparisons);
    if (!subrun->host)
        json_put(request, "workloads", decisions_of(session));
    kind_planner_of(session->kind)->request(session, subrun, request);
    arena_free(&scratch);
    return request;
}

struct session *subrun_request_plan(struct arena *arena, const json_t *request, struct survey *survey,
                                    struct error *err)
{
    struct plan plan;
    if (!plan_from_json(arena, json_object_get(request, "plan"), &plan, err))
        return NULL;
    const json_t *configurations = json_object_get(request, "configurations");
    /* Anywhere else, a command such as `make clean` would work on other files. */
    if (plan.directory && !file_exists(arena_printf(arena, "%s/.", plan.directory))) {
        error_refuse(err,
                     "the command's directory, %s, is missing here or closed to this user; create it, or "
                     "start the run from a directory that every host has",
                     plan.directory);
        return NULL;
    }
    struct plan surveyed =
        plan; /* a boot's toggles are in its configurations, where the survey does not look */
    json_t *toggles_of_first = json_object_get(json_array_get(configurations, 0), "toggles"), *setting;
    const char *name;
    json_object_foreach (toggles_of_first, name, setting)
        strings_add(arena, &surveyed.vary, name);
    *survey = survey_machine(arena, &surveyed, registry_load(arena));
    survey->is_subrun = configurations != NULL;
    if (survey->is_subrun) /* the load average of a machine that has just booted says nothing */
        survey->warnings = (struct strings){0};
    struct session *planned_session = planner_plan_configured(survey, &plan, configurations, err);
    if (planned_session && !check_stand_ins(planned_session, json_object_get(request, "stand_ins"), err)) {
        session_free(planned_session);
        return NULL;
    }
    if (planned_session)
        take_decisions(planned_session, json_object_get(request, "workloads"));
    if (planned_session) /* the whole session's comparisons share the 5% */
        planned_session->method.comparisons =
            int_max(json_index(request, "comparisons", MAX_READINGS), planned_session->method.comparisons);
    if (planned_session)
        planned_session->gate = gate_from_json(&planned_session->arena, json_object_get(request, "gate"));
    return planned_session;
}

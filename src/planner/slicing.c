/* What a plan alone shows to stand in the way of the sliced schedule. */
#include "steps.h"

#include "mitibench/toggle.h"

/* Slices add switches between processes, and leave every other CPU idle. */
static const char *toggle_in_the_way(const struct session *session)
{
    EACH (configuration, session->configurations)
        EACH (setting, configuration->toggles) {
            const struct toggle *toggle = toggle_find(setting->name);
            if (!toggle)
                continue;
            const bool acts_on_switches = toggle->kind == TOGGLE_PROCESS && toggle->control != CONTROL_SSBD &&
                                          toggle->control != CONTROL_SECCOMP;
            if (toggle->kind == TOGGLE_MACHINE ||
                (acts_on_switches && switch_parse(setting->requested) == SWITCH_ON))
                return toggle->name;
        }
    return NULL;
}

const char *planner_why_not_sliced(struct arena *arena, const struct session *session,
                                   const struct workload *workload)
{
    const char *toggle = toggle_in_the_way(session);
    if (session->plan.via)
        return "it is measured across boots, which cannot be alive together";
    if (toggle)
        return arena_printf(arena, "what %s costs depends on what else runs on the CPU, which slices change",
                            toggle);
    if (!session->pairs.count)
        return "it has only one configuration, and so nothing to take turns with";
    if (workload->kind->why_not_sliced)
        return workload->kind->why_not_sliced;
    if (workload->recipe && workload->recipe->server.start)
        return "it waits for a server";
    EACH (figure, workload->figures) {
        if (!workload->recipe || figure->source == FIGURE_PATTERN)
            return "it reports a figure of its own, and its clock would run on while it is stopped";
        const bool is_asked_for = figure->heading.secondary || text_equal(session->plan.metric, "elapsed");
        if (figure->source == FIGURE_ELAPSED && is_asked_for)
            return "its elapsed time is asked for, and slices give only CPU time";
    }
    return NULL;
}

bool slicing_plan(struct session *session, const struct workloads *workloads, struct error *err)
{
    if (!text_equal(session->plan.schedule, SLICED_SCHEDULE))
        return true;
    EACH (workload, *workloads) {
        const char *reason = planner_why_not_sliced(&session->arena, session, workload);
        if (reason)
            return error_refuse(err, "%s cannot run in slices: %s; use --schedule serial", workload->name,
                                reason);
    }
    EACH (run, session->workload_runs)
        workload_run_use_cpu_clock(session, run);
    return true;
}

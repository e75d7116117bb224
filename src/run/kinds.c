/* The table of how each kind of session is run. */
#include "kinds.h"

#include "mitibench/campaign.h"
#include "mitibench/subrun.h"
#include "mitibench/subrun_state.h"

#include <math.h>

static bool has_samples(const struct session *session, const char *workload)
{
    EACH (result, session->results)
        EACH (entry, result->entries)
            if (entry->samples.count && text_equal(heading_run(&result->heading), workload))
                return true;
    return false;
}

/* The workloads of the whole finish when no subrun is left to add to them. */
static void finish_workloads(struct runner *runner)
{
    const struct session *session = runner->session;
    const bool is_refused = runner->progress.failure_kind == FAILURE_REFUSED;
    if (!is_refused &&
        subruns_count(session, SUBRUN_DONE) + subruns_count(session, SUBRUN_FAILED) < session->subruns.count)
        return;
    EACH (run, session->workload_runs) {
        if (run->state == WORKLOAD_RUN_SKIPPED && !is_refused)
            continue;
        const bool is_done = !is_refused && has_samples(session, run->workload);
        runner_emit(runner,
                    event_finish(INDEX_OF(run, session->workload_runs),
                                 is_done ? WORKLOAD_RUN_DONE : WORKLOAD_RUN_FAILED, runner_seconds(runner)));
    }
}

static void run_guests(struct runner *runner, const struct workloads *workloads)
{
    boot_prepare_inputs(runner, workloads);
    boot_run_guests(runner);
    finish_workloads(runner);
}

static void run_campaign(struct runner *runner, const struct workloads *workloads)
{
    boot_prepare_inputs(runner, workloads);
    campaign_run(runner);
    finish_workloads(runner);
}

static void run_hosts(struct runner *runner, const struct workloads *workloads)
{
    (void)workloads;
    hosts_run(runner);
    finish_workloads(runner);
}

static bool describe_campaign(struct arena *arena, const struct history *history,
                              const struct session *session, struct strings *changes, struct error *err)
{
    return campaign_describe(&(struct system){arena, ""}, history, session, changes, err);
}

static bool describe_hosts(struct arena *arena, const struct history *history, const struct session *session,
                           struct strings *changes, struct error *err)
{
    (void)history, (void)err;
    const struct plan *plan = &session->plan;
    if (plan_reboots(plan))
        strings_add(arena, changes,
                    arena_printf(arena,
                                 "Reboot each of %s several times, %.0f at a time, partly without "
                                 "protection. `run --dry-run --via reboot` on a host shows its steps.",
                                 plan->hosts, isnan(plan->parallel) ? 1 : plan->parallel));
    return true;
}

const struct kind_runner kind_runners[SESSION_KIND_COUNT] = {
    [SESSION_LOCAL] = {.run = measure_session},
    [SESSION_GUEST] = {.run = run_guests},
    [SESSION_REBOOT] = {.run = run_campaign, .changes = describe_campaign},
    [SESSION_HOSTS] = {.run = run_hosts, .changes = describe_hosts},
};

/* Why a workload pays: two untimed trials of the baseline. The first is undisturbed, and gives times and
 * faults. The second is traced, and gives system calls and switches. */
#include "mitibench/meter.h"
#include "mitibench/runner.h"

#include <math.h>

/* The kernel splits CPU time by sampling at its tick, which says little of a short trial. A loop is made
 * longer, which also dwarfs its start. */
static const double LEAST_SPLIT_SECONDS = 0.05;
enum { LONGER_LOOP = 30 };

struct pass {
    struct trial trial;
    struct meter meter;
};

static void notify_meter(void *meter, enum observer_moment moment, const struct pids *servers)
{
    if (moment == OBSERVE_START)
        meter_start(meter, servers);
    else
        meter_stop(meter, servers);
}

static bool run_pass(struct runner *runner, struct executor *executor, bool traces, struct pass *pass)
{
    struct error ignored; /* the rounds have shown how it fails */
    enum outcome outcome = OUTCOME_ABANDONED;
    meter_open(&pass->meter, traces);
    executor->observer = (struct trial_observer){notify_meter, &pass->meter};
    while (outcome == OUTCOME_ABANDONED && runner_between_trials(runner, NAN))
        outcome = executor_trial(executor, &pass->trial, &ignored);
    executor->observer = (struct trial_observer){0};
    meter_close(&pass->meter);
    return outcome == OUTCOME_DONE;
}

static double toggled_share(const struct meter *meter, const struct recipe *recipe)
{
    if (!recipe || !recipe->server.start || recipe->toggled == TOGGLED_BOTH)
        return NAN;
    return recipe->toggled == TOGGLED_SERVER ? meter->server_share : meter->client_share;
}

static struct activity activity_of(const struct pass *plain, const struct pass *traced,
                                   const struct executor *executor)
{
    const enum direction direction = executor->workload->figures.items[0].heading.direction;
    const struct usage *usage = &plain->trial.usage, *servers = &plain->meter.servers;
    const double system = usage->system + servers->system, cpu = system + usage->user + servers->user;
    /* A trial that is sized by its work does the same when traced. One that is sized by time does less, by
     * its figure. */
    const double slowdown =
        exp(log_time(traced->trial.values[0], direction) - log_time(plain->trial.values[0], direction));
    const double stretch = traced->trial.usage.elapsed / usage->elapsed;
    const double scale =
        fabs(log(stretch)) < fabs(log(slowdown)) / 4 && isnan(executor->iterations) ? slowdown / stretch : 1;
    double switches = round(traced->meter.counts[METER_SWITCHES] * scale);
    if (isnan(switches) && !plain->meter.has_servers)
        switches = usage->voluntary_switches + usage->involuntary_switches;
    return (struct activity){
        .seconds = usage->elapsed,
        .cpu_seconds = cpu,
        .kernel_share = cpu >= LEAST_SPLIT_SECONDS ? system / cpu : NAN,
        .toggled_share = toggled_share(&traced->meter, executor->workload->recipe),
        .counts = {[ACTIVITY_CALLS] = round(traced->meter.counts[METER_CALLS] * scale),
                   [ACTIVITY_SWITCHES] = switches,
                   [ACTIVITY_PROCESS_SWITCHES] = round(switches * traced->meter.process_share),
                   [ACTIVITY_FAULTS] = usage->minor_faults + usage->major_faults + servers->minor_faults +
                                       servers->major_faults}};
}

void activity_count(struct runner *runner, struct executor *executor, int workload_run)
{
    struct pass plain = {0}, traced = {0};
    struct error ignored;
    if (!isnan(executor->iterations)) {
        executor_close(executor);
        executor->iterations *= LONGER_LOOP;
        if (executor_open(executor, &ignored) != OUTCOME_DONE)
            return;
    }
    if (!run_pass(runner, executor, false, &plain) || !run_pass(runner, executor, true, &traced))
        return;
    const struct activity activity = activity_of(&plain, &traced, executor);
    runner_emit(runner, event_activity(workload_run, &activity));
}

/* Why a workload pays: three untimed passes of the baseline. The first is undisturbed, and gives times and
 * faults. The second is traced, and gives system calls and switches. The third is sampled, and gives the
 * kernel's share. */
#include "mitibench/clock.h"
#include "mitibench/meter.h"
#include "mitibench/runner.h"

#include <math.h>

enum {
    LONGER_LOOP = 30,      /* which dwarfs the loop's start */
    WANTED_PERIODS = 2000, /* the share's standard error is then about one point at most */
};
static const double REPEAT_SECONDS = 1; /* for which a short trial is repeated, to reach that many */
static const double RING_SECONDS =
    1.5; /* that a ring must hold in a long trial; it is drained once a second */

struct pass {
    struct meter meter;
    /* Of its latest trial. The last two include the server. */
    struct trial trial;
    double cpu_seconds, faults;
};

static void notify_meter(void *meter, enum observer_moment moment, const struct pids *servers)
{
    if (moment == OBSERVE_START)
        meter_start(meter, servers);
    else if (moment == OBSERVE_SECOND)
        meter_drain(meter);
    else
        meter_stop(meter, servers);
}

static bool run_trial(struct runner *runner, struct executor *executor, struct pass *pass)
{
    struct error ignored; /* the rounds have shown how it fails */
    enum outcome outcome = OUTCOME_ABANDONED;
    const struct sample_tally before = pass->meter.tally;
    pass->trial.layout = executor->layouts ? 1 : 0;
    executor->observer = (struct trial_observer){notify_meter, &pass->meter};
    while (outcome == OUTCOME_ABANDONED && runner_between_trials(runner, NAN)) {
        pass->meter.tally = before;
        outcome = executor_trial(executor, &pass->trial, &ignored);
    }
    executor->observer = (struct trial_observer){0};
    const struct usage *own = &pass->trial.usage, *servers = &pass->meter.servers;
    pass->cpu_seconds = own->user + own->system + executor->server_usage.user + executor->server_usage.system;
    pass->faults = own->minor_faults + own->major_faults + servers->minor_faults + servers->major_faults;
    return outcome == OUTCOME_DONE;
}

static bool run_pass(struct runner *runner, struct executor *executor, enum meter_mode mode,
                     struct pass *pass)
{
    meter_open(&pass->meter, mode, 0);
    const bool is_done = run_trial(runner, executor, pass);
    meter_close(&pass->meter);
    return is_done;
}

/* The work of an observed trial, as a multiple of the plain one's. A trial that is sized by its work does the
 * same when observed. One that is sized by time does less, by its figure. */
static double relative_work(const struct trial *observed, const struct trial *plain,
                            const struct executor *executor)
{
    const enum direction direction = executor->workload->figures.items[0].heading.direction;
    const double slowdown =
        exp(log_time(observed->values[0], direction) - log_time(plain->values[0], direction));
    const double stretch = observed->usage.elapsed / plain->usage.elapsed;
    const bool is_sized_by_time = fabs(log(stretch)) < fabs(log(slowdown)) / 4 && isnan(executor->iterations);
    return is_sized_by_time ? stretch / slowdown : 1;
}

static double toggled_share(const struct meter *meter, const struct recipe *recipe)
{
    if (!recipe || !recipe->server.start || recipe->toggled == TOGGLED_BOTH)
        return NAN;
    return recipe->toggled == TOGGLED_SERVER ? meter->server_share : meter->client_share;
}

/* A trial reads back only the controls that its plan names. It inherits the others from this process. */
static bool was_on(const struct executor *executor, enum control control)
{
    const enum switch_state state = executor->latest.controls.state[control];
    return (state == SWITCH_UNKNOWN ? controls_read_one(control) : state) == SWITCH_ON;
}

static double own_switches(const struct trial *trial)
{
    return trial->usage.voluntary_switches + trial->usage.involuntary_switches;
}

/* All but the kernel's share. */
static struct activity activity_of(const struct pass *plain, const struct pass *traced,
                                   const struct executor *executor)
{
    const double work = relative_work(&traced->trial, &plain->trial, executor);
    double switches = round(traced->meter.counts[METER_SWITCHES] / work);
    if (isnan(switches) && !plain->meter.has_servers)
        switches = own_switches(&plain->trial);
    return (struct activity){
        .seconds = plain->trial.usage.elapsed,
        .cpu_seconds = plain->cpu_seconds,
        .interrupts = plain->meter.interrupts,
        .call_ns = kernel_prices()->call_ns,
        .switch_ns = kernel_prices()->switch_ns,
        .under = {.ssbd = was_on(executor, CONTROL_SSBD),
                  .indirect_branch = was_on(executor, CONTROL_INDIRECT_BRANCH),
                  .seccomp = was_on(executor, CONTROL_SECCOMP)},
        .toggled_share = toggled_share(&traced->meter, executor->workload->recipe),
        .counts = {[ACTIVITY_CALLS] = round(traced->meter.counts[METER_CALLS] / work),
                   [ACTIVITY_SWITCHES] = switches,
                   [ACTIVITY_PROCESS_SWITCHES] = round(switches * traced->meter.process_share),
                   [ACTIVITY_FAULTS] = plain->faults}};
}

/* As short as can be, since a process is not sampled before its first period is over. */
static uint64_t choose_period(double trial_seconds)
{
    const double held_seconds = fmin(3 * trial_seconds, RING_SECONDS); /* the next trial may take longer */
    return (uint64_t)fmax((double)kernel_prices()->least_period_ns,
                          held_seconds * 1e9 * SAMPLE_BYTES / METER_RING_BYTES);
}

static void add_trial(struct sampled_work *work, const struct pass *sampled, const struct activity *plain,
                      double times)
{
    work->tally = sampled->meter.tally;
    work->cpu_seconds += sampled->cpu_seconds;
    work->faults += sampled->faults;
    work->undisturbed_cpu_seconds += times * plain->cpu_seconds;
    work->calls += times * plain->counts[ACTIVITY_CALLS];
    work->switches += fmax(times * plain->counts[ACTIVITY_SWITCHES], own_switches(&sampled->trial));
}

static struct kernel_share sample_share(struct runner *runner, struct executor *executor,
                                        const struct trial *plain, const struct activity *activity)
{
    const struct kernel_prices *prices = kernel_prices();
    if (!share_is_known(prices->basis))
        return (struct kernel_share){NAN, prices->basis};
    struct sampled_work work = {.period_ns = choose_period(activity->seconds)};
    struct pass pass = {0};
    meter_open(&pass.meter, METER_SAMPLES, work.period_ns);
    const double deadline = clock_now() + REPEAT_SECONDS;
    bool wants_more = !pass.meter.ring_error;
    while (wants_more && run_trial(runner, executor, &pass)) {
        add_trial(&work, &pass, activity, relative_work(&pass.trial, plain, executor));
        wants_more =
            work.cpu_seconds * 1e9 < WANTED_PERIODS * (double)work.period_ns && clock_now() < deadline;
    }
    meter_close(&pass.meter);
    if (pass.meter.ring_error)
        return (struct kernel_share){NAN, share_basis_of_errno(pass.meter.ring_error)};
    if (work.cpu_seconds == 0)
        return (struct kernel_share){NAN, SHARE_NOT_SAMPLED};
    return kernel_share_of(&work, prices);
}

/* Other programs and a hypervisor's pauses make samples go missing, which only ever adds to a share. That
 * matters where the share is small, so there the least of a few readings counts. */
static struct kernel_share least_share(struct runner *runner, struct executor *executor,
                                       const struct trial *plain, const struct activity *activity)
{
    enum { MOST_READINGS = 5 };
    static const double NEGLIGIBLE = 0.015, SMALL = 0.06, RETRY_SECONDS = 3;
    const double deadline = clock_now() + RETRY_SECONDS;
    struct kernel_share least = sample_share(runner, executor, plain, activity);
    for (int i = 1;
         i < MOST_READINGS && least.share > NEGLIGIBLE && least.share < SMALL && clock_now() < deadline;
         i++) {
        const struct kernel_share next = sample_share(runner, executor, plain, activity);
        if (next.share < least.share)
            least = next;
    }
    return least;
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
    if (!run_pass(runner, executor, METER_PLAIN, &plain) ||
        !run_pass(runner, executor, METER_TRACES, &traced))
        return;
    struct activity activity = activity_of(&plain, &traced, executor);
    const struct kernel_share kernel = least_share(runner, executor, &plain.trial, &activity);
    activity.kernel_share = kernel.share;
    activity.share_basis = kernel.basis;
    runner_emit(runner, event_activity(workload_run, &activity));
}

/* One workload's shuffled rounds, from the warm-up to the stopping rule. */
#include "mitibench/runner.h"

#include "mitibench/clock.h"
#include "mitibench/file.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum {
    QUICK_TRIAL_MS = 10,
    FULL_TRIAL_MS = 100,
    /* Alone, a configuration shows only run-to-run noise, and more trials would add nothing. */
    SOLO_ROUND_LIMIT = 50,
    /* Under a gate only the budget may end a workload, so its limit allows for a slow warm-up. */
    GATE_HEADROOM = 10,
    /* Past this many rounds, they are judged again only after growing by the same share. */
    ROUNDS_JUDGED_ONE_BY_ONE = DEFAULT_ROUND_LIMIT,
};
/* Of the budget, the rest is for starting, cleaning up and the canaries. */
static const double BUDGET_SHARE = 0.97;

struct work {
    struct runner *runner;
    struct session *session;
    int index;
    const struct workload_run *workload_run;
    const struct result *result; /* the workload run's first */
    struct executor executor;
    gsl_rng *shuffler;
    bool settled[MAX_PLAN_CONFIGURATIONS];
    /* In the session's running seconds. */
    double began, deadline, plan_deadline;
    double round_seconds, trial_seconds; /* the latest; NAN before the first */
    int workloads_left;                  /* this one included */
};

static bool has_fixed_rounds(const struct work *work)
{
    return !isnan(work->session->plan.rounds);
}

static bool is_active(const struct work *work, int configuration)
{
    return !work->settled[configuration] && !work->result->entries.items[configuration].error;
}

static bool has_comparison_open(const struct work *work)
{
    for (int i = 1; i < work->session->configurations.count; i++)
        if (is_active(work, i))
            return is_active(work, 0);
    return work->session->configurations.count == 1 && is_active(work, 0);
}

static bool has_gate(const struct work *work)
{
    return !isnan(work->session->gate.limit_pct) && !has_fixed_rounds(work) &&
           work->session->configurations.count > 1;
}

static bool gate_is_decided(const struct work *work, int baseline, int configuration)
{
    const struct estimate estimate =
        workload_run_estimate_against(work->session, work->workload_run, baseline, configuration);
    return estimate.never_varies ||
           estimate_against_limit(&estimate, work->session->gate.limit_pct) != LIMIT_UNCLEAR;
}

static bool is_settled(const struct work *work, int configuration)
{
    const struct session *session = work->session;
    if (!has_gate(work)) {
        const struct estimate estimate = workload_run_estimate(session, work->workload_run, configuration);
        return estimate_is_settled(&estimate);
    }
    int baseline = 0;
    EACH (candidate, session->configurations)
        if (text_equal(candidate->label, session->gate.baseline))
            baseline = INDEX_OF(candidate, session->configurations);
    if (configuration != baseline)
        return gate_is_decided(work, baseline, configuration);
    /* The gate's own baseline stays for as long as another configuration needs it. */
    for (int other = 0; other < session->configurations.count; other++)
        if (other != baseline && is_active(work, other) && !gate_is_decided(work, baseline, other))
            return false;
    return true;
}

static void freeze_settled(struct work *work)
{
    const int rounds = work->workload_run->rounds;
    if (has_fixed_rounds(work) || rounds % (1 + rounds / (ROUNDS_JUDGED_ONE_BY_ONE + 1)) != 0)
        return;
    for (int i = 1; i < work->session->configurations.count; i++)
        if (is_active(work, i))
            work->settled[i] = is_settled(work, i);
}

static void update_progress(const struct work *work, int least)
{
    struct progress *progress = &work->runner->progress;
    const double now = runner_seconds(work->runner);
    const int limit = work->result->round_limit, rounds = work->workload_run->rounds;
    double here = limit ? (limit - rounds) * work->round_seconds : NAN;
    double later = (here + now - work->began) * (work->workloads_left - 1);
    if (!has_fixed_rounds(work)) {
        here = fmax(fmin(here, work->deadline - now), (least - rounds) * work->round_seconds);
        later = work->workloads_left > 1 ? fmax(work->plan_deadline - now - here, 0) : 0;
    }
    double planned = 0;
    for (int i = work->index + 1; i < work->session->workload_runs.count; i++)
        planned += work->session->workload_runs.items[i].least_seconds;
    later = planned > 0 && has_fixed_rounds(work) ? planned : fmax(later, planned);
    const double done = limit && here >= 0 ? (now - work->began) / (now - work->began + here + 1e-9) : 0;
    const int workload_runs = work->session->workload_runs.count;
    progress->workload_run = work->index;
    progress->fraction =
        fmax(progress->fraction, (workload_runs - work->workloads_left + done) / workload_runs);
    progress->seconds_left = here + later;
}

static void record_read_back(struct work *work, int configuration)
{
    /* The trial only ran because what was read back was what was requested. */
    EACH (setting, work->session->configurations.items[configuration].toggles)
        if (!setting->read_back)
            runner_emit(work->runner, event_state(configuration, setting->name, setting->requested));
}

/* Repeats a trial that a suspension disturbed. Returns false when the workload is to end. */
static bool run_trial(struct work *work, int configuration, int round)
{
    struct runner *runner = work->runner;
    struct trial trial = {.configuration = configuration, .round = round};
    struct error err;
    enum outcome outcome = OUTCOME_ABANDONED;
    runner->progress.configuration = configuration;
    runner->progress.warming_up = round == 0;
    while (outcome == OUTCOME_ABANDONED) {
        if (!runner_between_trials(runner, work->trial_seconds))
            return false;
        outcome = executor_trial(&work->executor, &trial, &err);
    }
    work->trial_seconds = clock_now() - runner->trial_started;
    if (outcome == OUTCOME_FAILED) {
        runner_emit(runner, event_failure(work->index, configuration, err.message,
                                          executor_last_output(&work->executor)));
    } else {
        record_read_back(work, configuration);
        runner_emit_line(runner, event_trial(work->index, &trial, work->workload_run->result_count));
    }
    return true;
}

/* Round 0 is the warm-up. Returns false when the round was left unfinished. */
static bool run_round(struct work *work, int round)
{
    int order[MAX_PLAN_CONFIGURATIONS];
    int count = 0;
    for (int i = 0; i < work->session->configurations.count; i++)
        if (is_active(work, i))
            order[count++] = i;
    if (round && count > 1)
        gsl_ran_shuffle(work->shuffler, order, (size_t)count, sizeof order[0]);
    const double start = clock_now() - work->runner->origin;
    for (int i = 0; i < count; i++)
        if (!run_trial(work, order[i], round) || !is_active(work, 0))
            return false;
    work->round_seconds = clock_now() - work->runner->origin - start;
    if (round)
        runner_emit_line(work->runner, event_round(work->index, round, runner_seconds(work->runner)));
    return true;
}

static int choose_round_limit(const struct work *work, int least)
{
    if (work->executor.workload->recipe && work->executor.workload->recipe->once_per_boot)
        return 1;
    if (has_fixed_rounds(work))
        return (int)work->session->plan.rounds;
    const int most = work->session->configurations.count > 1 ? DEFAULT_ROUND_LIMIT : SOLO_ROUND_LIMIT;
    const double affordable = (work->deadline - runner_seconds(work->runner)) / work->round_seconds;
    const double in_whole_budget = (work->plan_deadline - runner_seconds(work->runner)) / work->round_seconds;
    if (has_gate(work) && affordable >= 2 * statistics_fewest_rounds(work->session->method.comparisons))
        return (int)fmin(GATE_HEADROOM * in_whole_budget, MAX_ROUNDS);
    return int_clamp((int)fmax(fmin(affordable, most), 0), least, most);
}

static bool time_is_up(const struct work *work, int least)
{
    if (has_fixed_rounds(work) || work->workload_run->rounds < least)
        return false;
    /* A short plan has an interval only once it is finished, so it may borrow from the later workloads. */
    const int limit = work->result->round_limit;
    const bool is_short = statistics_ranks(limit, work->session->method.comparisons)[limit] == 0;
    return runner_seconds(work->runner) + work->round_seconds >
           (is_short ? work->plan_deadline : work->deadline);
}

/* The program may have changed since the session began, if it was resumed before this workload's turn. */
static void record_start(struct work *work, int least)
{
    json_t *event = event_start(work->index, choose_round_limit(work, least), work->executor.iterations);
    json_put_text(
        event, "program",
        workload_fingerprint(&work->runner->arena, work->executor.workload, &work->session->configurations));
    json_put_text(event, "version", work->executor.version);
    runner_emit(work->runner, event);
}

static void run_rounds(struct work *work)
{
    const struct recipe *recipe = work->executor.workload->recipe;
    const int least = planner_least_rounds(work->session);
    freeze_settled(work);
    update_progress(work, least);
    if (!has_comparison_open(work) || (recipe_needs_warm_up(recipe) && !run_round(work, 0)))
        return;
    if (!recipe_needs_warm_up(recipe))
        work->round_seconds = recipe->seconds * work->session->configurations.count;
    if (work->workload_run->state == WORKLOAD_RUN_WAITING)
        record_start(work, least);
    while (has_comparison_open(work) && work->workload_run->rounds < work->result->round_limit &&
           !time_is_up(work, least)) {
        update_progress(work, least);
        if (!run_round(work, work->workload_run->last_round + 1))
            return;
        freeze_settled(work);
    }
}

/* Under a gate, an undecided workload stays open for the time that the later ones leave over. */
static bool awaits_spare_time(const struct work *work)
{
    return has_gate(work) && work->runner->may_postpone && !work->runner->skipping &&
           work->workloads_left > 1 && has_comparison_open(work) &&
           work->workload_run->rounds < work->result->round_limit;
}

/* A workload fails when nothing is left to compare. Its other entries then say why they are empty. */
static enum workload_run_state conclude(struct work *work)
{
    const int count = work->session->configurations.count;
    int failures = 0;
    EACH (entry, work->result->entries)
        failures += entry->error != NULL;
    if (!work->result->entries.items[0].error && failures < int_max(count - 1, 1))
        return work->runner->skipping ? WORKLOAD_RUN_SKIPPED : WORKLOAD_RUN_DONE;
    EACH (entry, work->result->entries)
        if (!entry->error && !entry->samples.count)
            runner_emit(work->runner, event_failure(work->index, entry->configuration,
                                                    "not measured, because the other side failed", NULL));
    return WORKLOAD_RUN_FAILED;
}

static void note_findings(struct work *work)
{
    struct arena *arena = &work->runner->arena;
    const struct plan *plan = &work->session->plan;
    if (work->executor.leftovers)
        runner_emit(work->runner,
                    event_note(arena_printf(
                        arena,
                        "%s left processes running. They were ended after each trial and their work "
                        "is not timed; make it wait for them if that matters.",
                        work->workload_run->workload)));
    if (!isnan(plan->budget) && !has_fixed_rounds(work) && work->workload_run->rounds == 1 &&
        !(work->executor.workload->recipe && work->executor.workload->recipe->once_per_boot) &&
        work->workload_run->state == WORKLOAD_RUN_DONE)
        runner_emit(work->runner,
                    event_note(arena_printf(
                        arena,
                        "The budget held one round of %s at most, and one round has no interval; "
                        "a round takes %s, so raise --budget.",
                        work->workload_run->workload, number_duration(work->round_seconds).text)));
}

static void share_budget(struct work *work)
{
    const struct plan *plan = &work->session->plan;
    for (int i = work->index; i < work->session->workload_runs.count; i++)
        if (work->session->workload_runs.items[i].state <= WORKLOAD_RUN_RUNNING)
            work->workloads_left++;
    work->began = runner_seconds(work->runner);
    work->plan_deadline = (isnan(plan->budget) ? DEFAULT_BUDGET_SECONDS : plan->budget) * BUDGET_SHARE;
    /* Each later workload keeps the time that it needs at least; what is over is shared equally. */
    double reserved = 0;
    for (int i = work->index; i < work->session->workload_runs.count; i++)
        if (work->session->workload_runs.items[i].state <= WORKLOAD_RUN_RUNNING)
            reserved += work->session->workload_runs.items[i].least_seconds;
    work->deadline = work->began + work->workload_run->least_seconds +
                     fmax(work->plan_deadline - work->began - reserved, 0) / work->workloads_left;
    work->deadline = fmin(work->deadline, fmax(work->plan_deadline, work->began));
}

static gsl_rng *make_shuffler(const struct session *session, int workload_run)
{
    /* The round is part of the seed, so that a resumed run does not repeat its first orders. */
    const double numbers[] = {session->plan.seed, workload_run,
                              session->workload_runs.items[workload_run].last_round};
    gsl_rng *shuffler = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(shuffler, (unsigned long)(fingerprint_add(FINGERPRINT_START, numbers, sizeof numbers) >> 32));
    return shuffler;
}

void rounds_run_workload(struct runner *runner, int workload_run, const struct workload *workload)
{
    struct session *session = runner->session;
    struct work work = {.runner = runner,
                        .session = session,
                        .index = workload_run,
                        .workload_run = &session->workload_runs.items[workload_run],
                        .shuffler = make_shuffler(session, workload_run),
                        .round_seconds = NAN,
                        .trial_seconds = NAN};
    work.result = &session->results.items[work.workload_run->first_result];
    work.executor = (struct executor){.supervisor = &runner->supervisor,
                                      .plan = &session->plan,
                                      .workload = workload,
                                      .configurations = &session->configurations,
                                      .iterations = work.workload_run->iterations};
    runner->skipping = false;
    runner->progress.workload_run = workload_run;
    runner->progress.warming_up = true;
    share_budget(&work);

    struct error err;
    enum outcome outcome = OUTCOME_ABANDONED;
    const bool has_had_its_time = !runner->may_postpone && work.began >= work.plan_deadline;
    while (!has_had_its_time && outcome == OUTCOME_ABANDONED && runner_between_trials(runner, 0)) {
        executor_close(&work.executor);
        outcome = executor_open(
            &work.executor, text_equal(session->plan.size, "full") ? FULL_TRIAL_MS : QUICK_TRIAL_MS, &err);
    }
    for (int i = 0; outcome == OUTCOME_FAILED && i < session->configurations.count; i++)
        runner_emit(runner,
                    event_failure(workload_run, i, err.message, executor_last_output(&work.executor)));
    if (outcome == OUTCOME_DONE)
        run_rounds(&work);
    if (outcome == OUTCOME_DONE && session->plan.explain && is_active(&work, 0))
        activity_count(runner, &work.executor, workload_run);
    if (!runner->stopping && !awaits_spare_time(&work))
        runner_emit(runner, event_finish(workload_run, conclude(&work), runner_seconds(runner)));
    note_findings(&work);
    executor_close(&work.executor);
    gsl_rng_free(work.shuffler);
}

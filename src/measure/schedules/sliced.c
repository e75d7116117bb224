/* The schedule in which a round's trials are alive together and take turns, so that they meet the same noise.
 * It gives way to the serial one, or withholds its figures, as soon as anything casts doubt on them. */
#include "sliced.h"

#include "mitibench/clock.h"
#include "mitibench/note_phrases.h"

#include <math.h>
#include <sched.h>

/* A shorter trial has few turns, and serial rounds of it are close together anyway. */
static const double SHORTEST_TRIAL_SECONDS = 0.25;
/* With less CPU time than this share of its elapsed time, it waits, or the machine is overloaded. */
static const double LEAST_BUSY_SHARE = 0.2;
/* Of a trial's turns, the share that may end in a wait: in general, and where nobody asked for CPU time. */
static const double MOST_IDLE_TURNS = 0.25, MOST_UNSEEN_IDLE_TURNS = 0.05;
/* A trial's time may differ by this factor from that of a serial one, which is noisy. */
static const double MOST_CHANGE = 1.3, SHORTEST_JUDGED_SECONDS = 0.05;
/* By then both lengths of slice have been tried. */
enum { FIRST_ROUNDS = 2 };

static bool is_demanded(const struct session *session)
{
    return text_equal(session->plan.schedule, SLICED_SCHEDULE);
}

static bool stands_for_elapsed(const struct measurement *measurement)
{
    return !is_demanded(measurement->runner->session) &&
           measurement->executor.workload->figures.items[0].source == FIGURE_ELAPSED;
}

/* A step may set something that its trial relies on, and that no audit sees. */
static bool has_steps_around_trials(const struct session *session, const struct workload *workload)
{
    EACH (configuration, session->configurations) {
        const struct recipe *recipe = workload_recipe_in(workload, configuration);
        if (recipe->before || recipe->after || recipe->cleanup)
            return true;
    }
    return false;
}

static bool suits(const struct session *session, const struct workload *workload)
{
    if (is_demanded(session))
        return true;
    struct arena scratch = {0};
    const bool is_possible = !planner_why_not_sliced(&scratch, session, workload);
    arena_free(&scratch);
    /* Hosts that each chose for themselves could not be compared. */
    const bool is_part = session->source != NULL;
    if (!is_possible || is_part || text_equal(session->plan.schedule, SERIAL_SCHEDULE) ||
        session->plan.rounds < SLICED_CHECKED_ROUNDS || session->plan.explain)
        return false;
    /* With `--figure cpu`, the two clocks are wanted side by side. */
    EACH (figure, workload->figures)
        if (figure->heading.secondary && figure->source != FIGURE_MEMORY)
            return false;
    return workload->is_users_own && workload->figures.items[0].source != FIGURE_MEMORY &&
           !has_steps_around_trials(session, workload);
}

static void withhold(struct measurement *measurement, const char *reason)
{
    struct runner *runner = measurement->runner;
    const char *cause =
        arena_printf(&runner->arena, "cannot run in slices: %s; use --schedule serial", reason);
    for (int arm = 0; arm < runner->session->configurations.count; arm++)
        runner_emit(runner, event_failure(measurement->index, arm, cause, NULL));
    if (runner->session->workload_runs.count == 1)
        runner_refuse(runner,
                      arena_printf(&runner->arena, "%s %s", measurement->scheduler.run->workload, cause));
}

/* Returns whether the scheduler can go on as it is. */
static bool give_up(struct measurement *measurement, const char *reason)
{
    struct runner *runner = measurement->runner;
    const struct workload_run *run = measurement->scheduler.run;
    if (is_demanded(runner->session)) {
        withhold(measurement, reason);
        return false;
    }
    measurement->schedule = &serial_schedule;
    if (!run->schedule)
        return true;
    runner_emit(runner, event_reschedule(measurement->index, SERIAL_SCHEDULE));
    runner_emit(runner,
                event_note(arena_printf(&runner->arena,
                                        "%s began in slices, but %s. Those rounds were discarded, and "
                                        "its figures are from serial rounds.",
                                        run->workload, reason)));
    measurement->starts_over = true;
    return false;
}

static double cpu_seconds(const struct usage *usage)
{
    return usage->user + usage->system;
}

/* An untimed serial round, against which the sliced ones are held. */
static bool run_alone(struct measurement *measurement, const int *arms, int count)
{
    if (!serial_schedule.run_round(measurement, arms, count, 0))
        return false;
    for (int i = 0; i < count; i++) {
        struct serial_bounds *alone = &measurement->slicing.alone[arms[i]];
        const struct usage *usage = &measurement->latest_usage[arms[i]];
        alone->most_cpu = fmax(alone->most_cpu, cpu_seconds(usage));
        if (alone->least_elapsed <= 0 || usage->elapsed < alone->least_elapsed)
            alone->least_elapsed = usage->elapsed;
    }
    return true;
}

/* Without a budget of its own, a run takes the time that an interval needs. */
static bool has_time_for(const struct measurement *measurement, double seconds)
{
    const struct plan *plan = &measurement->runner->session->plan;
    return isnan(plan->budget) || !isnan(plan->rounds) ||
           runner_seconds(measurement->runner) + seconds <= measurement->scheduler.deadline;
}

static bool is_worth_an_audit(const struct measurement *measurement, const int *arms, int count)
{
    if (is_demanded(measurement->runner->session) || measurement->scheduler.run->schedule)
        return true;
    double round_seconds = 0;
    for (int i = 0; i < count; i++) {
        const struct usage *usage = &measurement->latest_usage[arms[i]];
        if (cpu_seconds(usage) < fmax(SHORTEST_TRIAL_SECONDS, LEAST_BUSY_SHARE * usage->elapsed))
            return false;
        round_seconds += usage->elapsed;
    }
    return has_time_for(measurement, (1 + SLICED_CHECKED_ROUNDS) * round_seconds);
}

/* Copies the arms that have not failed, and returns their number. */
static int keep_sound(const struct measurement *measurement, const int *arms, int count, int *sound)
{
    const struct result *result =
        &measurement->runner->session->results.items[measurement->scheduler.run->first_result];
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (!result->entries.items[arms[i]].error)
            sound[kept++] = arms[i];
    return kept;
}

static bool warm_up(struct measurement *measurement, const int *arms, int count)
{
    int sound[MAX_PLAN_CONFIGURATIONS];
    struct error err;
    if (!run_alone(measurement, arms, count))
        return false;
    const int sound_count = keep_sound(measurement, arms, count, sound);
    if (!is_worth_an_audit(measurement, sound, sound_count))
        return give_up(measurement, "it is too short");
    /* A resumed workload has passed the strict limits, and must not lose its rounds to a moment's wait. */
    const bool is_strict = stands_for_elapsed(measurement) && !measurement->scheduler.run->rounds;
    const enum outcome outcome = sliced_audit(measurement, sound, sound_count, is_strict, &err);
    measurement->slicing.is_audited = outcome == OUTCOME_DONE;
    return outcome == OUTCOME_FAILED ? give_up(measurement, err.message) : outcome == OUTCOME_DONE;
}

/* Each CPU has its own noise, so work that needs only one gets the same one in every arm. The kernel has
 * just found this one free for us. */
static int shared_cpu(const struct measurement *measurement)
{
    return measurement->slicing.is_parallel ? ANY_CPU : sched_getcpu();
}

static bool check_kept_busy(const struct measurement *measurement, const struct sliced_round *round,
                            struct error *err)
{
    const double most = stands_for_elapsed(measurement) ? MOST_UNSEEN_IDLE_TURNS : MOST_IDLE_TURNS;
    for (int i = 0; i < round->turns.count; i++) {
        const struct turn_taker *taker = &round->turns.takers[i];
        if (taker->idle_turns > fmax(1, most * taker->turns))
            return error_fail(err, "a trial slept or waited in %d of its %d turns, which CPU time leaves out",
                              taker->idle_turns, taker->turns);
    }
    return true;
}

static const struct serial_bounds *bounds_of(const struct measurement *measurement, const struct trial *trial)
{
    return &measurement->slicing.alone[trial->configuration];
}

static bool takes_far_more_cpu(const struct measurement *measurement, const struct sliced_round *round)
{
    for (int i = 0; i < round->turns.count; i++) {
        const struct trial *trial = &round->trials[i].trial;
        const double alone = bounds_of(measurement, trial)->most_cpu;
        if (alone < SHORTEST_JUDGED_SECONDS || cpu_seconds(&trial->usage) <= alone * MOST_CHANGE)
            return false;
    }
    return true;
}

/* Trials that run for a fixed time take no longer together than one does alone, however busy the machine is.
 */
static bool runs_by_the_clock(const struct measurement *measurement, const struct sliced_round *round)
{
    static const double LATENESS = 1.15;
    double together = 0, longest = 0;
    for (int i = 0; i < round->turns.count; i++) {
        const struct trial *trial = &round->trials[i].trial;
        const double alone = bounds_of(measurement, trial)->least_elapsed;
        if (alone < SHORTEST_JUDGED_SECONDS || trial->usage.elapsed >= alone / MOST_CHANGE)
            return false;
        together += trial->usage.elapsed;
        longest = fmax(longest, alone);
    }
    return together <= longest * LATENESS + round->turns.count * round->turns.slice_seconds;
}

static bool check_same_work(const struct measurement *measurement, const struct sliced_round *round,
                            struct error *err)
{
    if (takes_far_more_cpu(measurement, round))
        return error_fail(err,
                          "it takes far more CPU time in slices than alone, probably to refill its caches");
    return !runs_by_the_clock(measurement, round) ||
           error_fail(err,
                      "it ends after far fewer turns than its work needs, so it probably runs by the clock");
}

/* The machine's speed drifts, so a change counts only if it comes back between fresh serial rounds. Returns
 * abandoned when the round is to be run again. */
static enum outcome judge_work(struct measurement *measurement, const struct sliced_round *round,
                               const int *arms, struct error *err)
{
    enum { TRIES = 3 };
    if (measurement->slicing.rounds >= FIRST_ROUNDS || check_same_work(measurement, round, err)) {
        measurement->slicing.doubts = 0;
        return OUTCOME_DONE;
    }
    measurement->slicing.doubts++;
    if (measurement->slicing.doubts == TRIES)
        return OUTCOME_FAILED;
    run_alone(measurement, arms, round->turns.count);
    return OUTCOME_ABANDONED;
}

static void record(struct measurement *measurement, const struct sliced_round *round, int index,
                   enum outcome outcome, struct error *err)
{
    const struct trial *trial = &round->trials[index].trial;
    measurement->runner->progress.configuration = trial->configuration;
    executor_recall(&measurement->executor, round, index);
    measurement_record(measurement, trial, outcome, err);
}

/* Returns failed when the schedule is in doubt. An arm that fails by itself is recorded, and left out. */
static enum outcome try_round(struct measurement *measurement, const int *arms, int count, int number,
                              struct error *err)
{
    struct runner *runner = measurement->runner;
    struct sliced_round round = {.cpu = shared_cpu(measurement),
                                 .turns = {.count = count,
                                           .slice_seconds = sliced_slice_seconds(number),
                                           .shuffler = measurement->scheduler.shuffler}};
    round.trials = ARENA_ARRAY(&round.arena, struct sliced_trial, count);
    for (int i = 0; i < count; i++)
        round.trials[i].trial = (struct trial){
            .configuration = arms[i], .round = number, .layout = measurement_layout(measurement, arms[i])};
    runner->round.trial_share = 1; /* its trials run together */
    enum outcome outcome = executor_sliced_round(&measurement->executor, &round, err);
    measurement->slicing.round_seconds = clock_now() - runner->trial_started;
    if (outcome == OUTCOME_FAILED && measurement->scheduler.run->rounds < FIRST_ROUNDS) {
        error_prefix(err, "it failed beside its other configurations, though not alone");
    } else if (outcome == OUTCOME_FAILED) {
        record(measurement, &round, round.turns.failed, outcome, err);
        outcome = OUTCOME_ABANDONED;
    } else if (outcome == OUTCOME_DONE) {
        outcome = check_kept_busy(measurement, &round, err) ? judge_work(measurement, &round, arms, err)
                                                            : OUTCOME_FAILED;
    }
    for (int i = 0; outcome == OUTCOME_DONE && i < count; i++)
        record(measurement, &round, i, outcome, err);
    sliced_round_free(&round);
    return outcome;
}

static bool run_round(struct measurement *measurement, const int *arms, int count, int round)
{
    if (!measurement->slicing.is_audited && !warm_up(measurement, arms, count))
        return false;
    if (round == 0)
        return true;
    enum outcome outcome = OUTCOME_ABANDONED;
    struct error err;
    while (outcome == OUTCOME_ABANDONED && measurement->schedule == &sliced_schedule) {
        int sound[MAX_PLAN_CONFIGURATIONS];
        if (!scheduler_is_open(&measurement->scheduler) ||
            !runner_between_trials(measurement->runner, measurement->slicing.round_seconds))
            return false;
        outcome = try_round(measurement, sound, keep_sound(measurement, arms, count, sound), round, &err);
    }
    if (outcome == OUTCOME_DONE) {
        measurement->slicing.rounds++;
        return scheduler_is_open(&measurement->scheduler);
    }
    if (outcome == OUTCOME_FAILED && !give_up(measurement, err.message))
        return false;
    return serial_schedule.run_round(measurement, arms, count, round);
}

static void review(struct measurement *measurement)
{
    struct error err;
    if (!sliced_check_lengths(measurement->runner->session, measurement->scheduler.run, &err))
        give_up(measurement, err.message);
}

static void conclude(struct measurement *measurement)
{
    struct runner *runner = measurement->runner;
    const struct workload_run *run = measurement->scheduler.run;
    if (!run->rounds)
        return;
    if (run->rounds < SLICED_CHECKED_ROUNDS && !runner->stopping)
        runner_emit(runner, event_note(arena_printf(&runner->arena,
                                                    "It takes %d rounds to check that the figures of %s do "
                                                    "not depend on the length of the slices.",
                                                    SLICED_CHECKED_ROUNDS, run->workload)));
    if (!is_demanded(runner->session))
        runner_emit(runner,
                    event_note(arena_printf(&runner->arena,
                                            "%s" SLICES_PHRASE ", and its figure "
                                            "is CPU time. --schedule serial runs them one after another.",
                                            run->workload)));
    else if (measurement->slicing.is_parallel)
        runner_emit(runner,
                    event_note(arena_printf(&runner->arena,
                                            "%s uses several CPUs at once. In slices its figure is their "
                                            "total CPU time, which is not its elapsed time.",
                                            run->workload)));
}

const struct schedule sliced_schedule = {.name = SLICED_SCHEDULE,
                                         .gives_cpu_time = true,
                                         .suits = suits,
                                         .run_round = run_round,
                                         .review = review,
                                         .conclude = conclude};

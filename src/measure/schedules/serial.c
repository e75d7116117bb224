/* The schedule in which a round's trials run one after another, each to its end. */
#include "../schedule.h"

#include "mitibench/clock.h"

/* Repeats a trial that was disturbed. Returns false when the workload is to end. */
static bool run_trial(struct measurement *measurement, int arm, int round)
{
    struct runner *runner = measurement->runner;
    struct trial trial = {
        .configuration = arm, .round = round, .layout = measurement_layout(measurement, arm)};
    struct error err;
    enum outcome outcome = OUTCOME_ABANDONED;
    runner->progress.configuration = arm;
    while (outcome == OUTCOME_ABANDONED) {
        if (!runner_between_trials(runner, measurement->trial_seconds))
            return false;
        outcome = measurement_trial(measurement, &trial, &err);
    }
    measurement->trial_seconds = clock_now() - runner->trial_started;
    measurement_record(measurement, &trial, outcome, &err);
    return scheduler_is_open(&measurement->scheduler);
}

static bool run_round(struct measurement *measurement, const int *arms, int count, int round)
{
    struct round_progress *progress = &measurement->runner->round;
    progress->trial_share = 1.0 / count;
    for (int i = 0; i < count; i++) {
        progress->share_before = i * progress->trial_share;
        if (!run_trial(measurement, arms[i], round))
            return false;
    }
    return true;
}

const struct schedule serial_schedule = {.name = SERIAL_SCHEDULE, .run_round = run_round};

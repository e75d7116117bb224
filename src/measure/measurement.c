/* Measures one workload: joins its scheduler to its executor and the journal. */
#include "schedule.h"

#include "mitibench/clock.h"

#include <math.h>

enum { QUICK_TRIAL_MS = 10, FULL_TRIAL_MS = 100 };

#define ADDRESS_OF(schedule) &(schedule),
static const struct schedule *const schedules[] = {SCHEDULES(ADDRESS_OF)};

/* A workload that has started keeps its schedule, since two kinds of round cannot be pooled. NULL when this
 * release lacks that one. */
static const struct schedule *choose_schedule(const struct session *session, const struct workload_run *run,
                                              const struct workload *workload)
{
    for (int i = 0; i < COUNT_OF(schedules); i++) {
        const struct schedule *schedule = schedules[i];
        if (run->schedule ? text_equal(run->schedule, schedule->name)
                          : !schedule->suits || schedule->suits(session, workload))
            return schedule;
    }
    return NULL;
}

static double port_seconds(void *context)
{
    const struct measurement *measurement = context;
    return clock_now() - measurement->runner->origin;
}

static bool port_run_round(void *context, const int *arms, int count, int round)
{
    struct measurement *measurement = context;
    struct runner *runner = measurement->runner;
    runner->progress.warming_up = round == 0;
    runner->round = (struct round_progress){.scheduler = &measurement->scheduler};
    const bool is_whole =
        !measurement->starts_over && measurement->schedule->run_round(measurement, arms, count, round);
    runner->round = (struct round_progress){0};
    return is_whole;
}

static void port_end_round(void *context, int round)
{
    struct measurement *measurement = context;
    steady_files_record(measurement);
    runner_emit_line(measurement->runner,
                     event_round(measurement->index, round, runner_seconds(measurement->runner)));
    if (measurement->schedule->review)
        measurement->schedule->review(measurement);
}

/* The program may have changed since the session began, if it was resumed before this workload's turn. */
static void port_start(void *context, int round_limit)
{
    struct measurement *measurement = context;
    struct runner *runner = measurement->runner;
    const struct executor *executor = &measurement->executor;
    json_t *event = event_start(measurement->index, round_limit, executor->iterations);
    json_put_text(event, "schedule", measurement->schedule->name);
    if (measurement->schedule->gives_cpu_time)
        json_put_text(event, "clock", "cpu");
    json_put_text(event, "program",
                  workload_fingerprint(&runner->arena, executor->workload, executor->configurations));
    json_put_text(event, "version", executor->version);
    if (executor->build_keys) {
        json_t *builds = json_array();
        for (int arm = 0; arm < executor->configurations->count; arm++)
            json_array_append_new(builds, json_of_text(executor->build_keys[arm]));
        json_put(event, "builds", builds);
    }
    runner_emit(runner, event);
}

static void port_report(void *context, double fraction, double seconds_left)
{
    const struct measurement *measurement = context;
    struct progress *progress = &measurement->runner->progress;
    progress->fraction = fmax(progress->fraction, fraction);
    progress->seconds_left = seconds_left;
    measurement->runner->left_reckoned = runner_seconds(measurement->runner);
}

static const struct result *main_result(const struct measurement *measurement)
{
    return &measurement->runner->session->results.items[measurement->scheduler.run->first_result];
}

static bool has_anything_to_compare(const struct measurement *measurement)
{
    const struct arm_pairs *pairs = &measurement->runner->session->pairs;
    const struct entry *entries = main_result(measurement)->entries.items;
    EACH (pair, *pairs)
        if (!entries[pair->baseline].error && !entries[pair->other].error)
            return true;
    return !pairs->count && !entries[0].error;
}

/* An entry that its pair's failure left empty says why. */
static enum workload_run_state conclude(struct measurement *measurement)
{
    struct runner *runner = measurement->runner;
    figures_conclude(measurement);
    const bool has_failed = !has_anything_to_compare(measurement);
    EACH (entry, main_result(measurement)->entries)
        if (!entry->error && !entry->samples.count && (has_failed || measurement->scheduler.run->rounds))
            runner_emit(runner,
                        event_failure(measurement->index, entry->configuration, OTHER_SIDE_FAILED, NULL));
    if (has_failed)
        return WORKLOAD_RUN_FAILED;
    return runner->skipping ? WORKLOAD_RUN_SKIPPED : WORKLOAD_RUN_DONE;
}

static void note_findings(struct measurement *measurement)
{
    struct runner *runner = measurement->runner;
    const struct workload_run *run = measurement->scheduler.run;
    const struct plan *plan = &runner->session->plan;
    EACH (note, measurement->executor.builds.notes)
        runner_emit(runner, event_note(arena_printf(&runner->arena, "%s: %s", run->workload, *note)));
    if (measurement->executor.leftovers)
        runner_emit(runner, event_note(arena_printf(
                                &runner->arena,
                                "%s left processes running. They were ended after each trial and their work "
                                "is not timed; make it wait for them if that matters.",
                                run->workload)));
    const bool budget_decides =
        !isnan(plan->budget) && isnan(plan->rounds) && !measurement->executor.workload->once_per_boot;
    if (budget_decides && run->rounds == 1 && run->state == WORKLOAD_RUN_DONE)
        runner_emit(runner, event_note(arena_printf(
                                &runner->arena,
                                ONE_ROUND_NOTE "%s at most, and one round has no interval; "
                                               "a round takes %s, so raise --budget.",
                                run->workload, number_duration(measurement->scheduler.round_seconds).text)));
}

static void run_rounds(struct measurement *measurement)
{
    struct scheduler *scheduler = &measurement->scheduler;
    scheduler_run(scheduler);
    if (measurement->starts_over) {
        const struct scheduler_port port = scheduler->port;
        measurement->starts_over = false;
        scheduler_close(scheduler);
        *scheduler = scheduler_open(measurement->runner->session, measurement->index,
                                    measurement->executor.workload, port);
        scheduler_run(scheduler);
    }
    if (measurement->schedule->conclude)
        measurement->schedule->conclude(measurement);
}

static void fail_every_arm(struct measurement *measurement, const struct error *err)
{
    for (int arm = 0; arm < measurement->runner->session->configurations.count; arm++)
        runner_emit(measurement->runner, event_failure(measurement->index, arm, err->message,
                                                       executor_last_output(&measurement->executor)));
}

static void run_trials(struct measurement *measurement)
{
    struct runner *runner = measurement->runner;
    struct executor *executor = &measurement->executor;
    struct error err;
    enum outcome outcome = OUTCOME_ABANDONED;
    steady_files_watch(measurement);
    while (outcome == OUTCOME_ABANDONED && runner_between_trials(runner, 0)) {
        executor_close(executor);
        outcome = executor_open(executor, &err);
        runner->origin += executor->builds.seconds; /* building does not use up the budget */
    }
    if (outcome == OUTCOME_FAILED)
        fail_every_arm(measurement, &err);
    if (outcome != OUTCOME_DONE)
        return;
    figures_recall_units(measurement);
    run_rounds(measurement);
    if (runner->session->plan.explain && !main_result(measurement)->entries.items[0].error)
        activity_count(runner, executor, measurement->index);
    if (!runner->stopping && !executor_conclude(executor, &err))
        fail_every_arm(measurement, &err);
}

void measure_workload(struct runner *runner, int index, const struct workload *workload,
                      enum measure_pass pass)
{
    struct session *session = runner->session;
    const struct workload_run *run = &session->workload_runs.items[index];
    struct measurement measurement = {.runner = runner,
                                      .index = index,
                                      .schedule = choose_schedule(session, run, workload),
                                      .trial_seconds = NAN};
    if (!measurement.schedule) {
        runner_give_up(
            runner, "a newer mitibench began this session, with a schedule that this one lacks; upgrade it");
        return;
    }
    measurement.executor = (struct executor){
        .supervisor = &runner->supervisor,
        .plan = &session->plan,
        .workload = workload,
        .configurations = &session->configurations,
        .iterations = run->iterations,
        .trial_ms = text_equal(session->plan.size, "full") ? FULL_TRIAL_MS : QUICK_TRIAL_MS};
    measurement.scheduler = scheduler_open(session, index, workload,
                                           (struct scheduler_port){&measurement, port_seconds, port_run_round,
                                                                   port_start, port_end_round, port_report});
    runner->skipping = false;
    runner->is_measuring = true;
    runner->progress.workload_run = index;
    runner->progress.warming_up = true;
    if (pass == PASS_FIRST || measurement.scheduler.began < measurement.scheduler.plan_deadline)
        run_trials(&measurement);
    const bool stays_open =
        pass == PASS_FIRST && !runner->skipping && scheduler_wants_spare_time(&measurement.scheduler);
    const bool is_refused =
        runner->progress.failure_kind == FAILURE_REFUSED && !has_anything_to_compare(&measurement);
    if ((!runner->stopping && !stays_open) || is_refused)
        runner_emit(runner, event_finish(index, conclude(&measurement), runner_seconds(runner)));
    runner->is_measuring = false;
    note_findings(&measurement);
    executor_close(&measurement.executor);
    scheduler_close(&measurement.scheduler);
}

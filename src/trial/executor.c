/* The one path by which every kind of workload is timed. */
#include "mitibench/executor.h"
#include "mitibench/workload_kind.h"

#include <math.h>

double executor_timeout(const struct executor *executor, double otherwise)
{
    return isnan(executor->plan->timeout) ? otherwise : executor->plan->timeout;
}

void executor_explain(const struct executor *executor, struct error *err)
{
    const struct capture *capture = &executor->supervisor->capture;
    extractor_explain(&executor->extractor, capture->text, capture->length, err);
}

enum outcome executor_open(struct executor *executor, struct error *err)
{
    const struct workload *workload = executor->workload;
    capture_clear(&executor->supervisor->capture);
    if (!extractor_open(&executor->extractor, workload, err))
        return OUTCOME_FAILED;
    executor->launches = ARENA_ARRAY(&executor->arena, struct launch, executor->configurations->count);
    for (int arm = 0; arm < executor->configurations->count; arm++) {
        struct launch *launch = &executor->launches[arm];
        launch->cpu = isnan(executor->plan->cpu) ? ANY_CPU : (int)executor->plan->cpu;
        launch->excludes_setup_cpu = workload->figures.items[0].source == FIGURE_CPU;
        switches_request(&executor->configurations->items[arm], launch);
    }
    return workload->kind->prepare ? workload->kind->prepare(executor, err) : OUTCOME_DONE;
}

static void observe(struct executor *executor, enum observer_moment moment)
{
    if (!executor->observer.notify)
        return;
    const struct pids servers = process_tree_list(&executor->arena, &executor->server);
    executor->observer.notify(executor->observer.context, moment, &servers);
}

struct gauge {
    const struct extractor *extractor;
    double total;
};

static double gauge_progress(const void *context, const struct capture *capture)
{
    const struct gauge *gauge = context;
    return fmin(extractor_progress(gauge->extractor, capture->text, capture->length) / gauge->total, 1);
}

static void end_leftovers(struct executor *executor, enum outcome outcome)
{
    const int ended = supervisor_end_leftovers(executor->supervisor);
    if (outcome == OUTCOME_DONE)
        executor->leftovers += ended;
    if (ended || outcome != OUTCOME_DONE) /* their last words must not reach the next trial */
        capture_drain(&executor->supervisor->capture);
}

static enum outcome time_process(struct executor *executor, const struct timed_process *process,
                                 struct trial *trial, struct error *err)
{
    const struct workload *workload = executor->workload;
    const struct capture *capture = &executor->supervisor->capture;
    const bool is_warm_up = trial->round == 0;
    const struct gauge gauge = {&executor->extractor, process->progress_total};
    struct execution execution = {.launch = &process->launch,
                                  .timeout = executor_timeout(executor, process->timeout),
                                  .drains = is_warm_up || executor->floods || workload->skips_warm_up,
                                  .verifies = is_warm_up || process->always_verifies,
                                  .gauge = workload->output.progress_pattern ? gauge_progress : NULL,
                                  .gauge_context = &gauge};
    observe(executor, OBSERVE_START);
    const enum outcome outcome = supervisor_run(executor->supervisor, &execution, err);
    observe(executor, OBSERVE_STOP);
    if (!process->keeps_leftovers)
        end_leftovers(executor, outcome);
    if (execution.may_have_blocked || capture->length >= capture->pipe_bytes / 8)
        executor->floods = true;
    trial->usage = execution.usage;
    executor->latest = (struct trial_state){process->launch.path, execution.read_back};
    /* A trial that may have waited for its pipe is not a true timing, and is run again from its first step.
     */
    return execution.may_have_blocked ? OUTCOME_ABANDONED : outcome;
}

enum outcome executor_trial(struct executor *executor, struct trial *trial, struct error *err)
{
    const struct workload_kind *kind = executor->workload->kind;
    struct capture *capture = &executor->supervisor->capture;
    struct timed_process process = {
        .arm = trial->configuration, .timeout = DEFAULT_TIMEOUT_SECONDS, .progress_total = NAN};
    capture_clear(capture);
    if (!switches_apply(&executor->configurations->items[process.arm], err))
        return OUTCOME_FAILED;
    enum outcome outcome = kind->launch(executor, &process, err);
    if (outcome == OUTCOME_DONE)
        outcome = time_process(executor, &process, trial, err);
    if (outcome == OUTCOME_FAILED)
        executor_explain(executor, err);
    if (outcome == OUTCOME_DONE && !extractor_read(&executor->extractor, capture->text, capture->length,
                                                   &trial->usage, trial->values, err))
        outcome = OUTCOME_FAILED;
    if (kind->finish)
        outcome = kind->finish(executor, &process, outcome, err);
    arena_free(&process.arena);
    return outcome;
}

const char *executor_last_output(struct executor *executor)
{
    return capture_tail(&executor->arena, &executor->supervisor->capture);
}

void executor_close(struct executor *executor)
{
    extractor_close(&executor->extractor);
    scratch_remove(&executor->scratch);
    arena_free(&executor->arena);
}

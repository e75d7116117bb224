/* The one path by which every kind of workload is timed. */
#include "mitibench/executor.h"
#include "mitibench/workload_kind.h"

#include <math.h>
#include <sys/resource.h>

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
    const struct pids servers = process_tree_list(&executor->arena, &executor->server.tree);
    executor->observer.notify(executor->observer.context, moment, &servers);
}

static void observe_second(void *context)
{
    const struct trial_observer *observer = context;
    if (observer->notify)
        observer->notify(observer->context, OBSERVE_SECOND, NULL);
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

static void sift(void *extractor, const char *text, size_t length)
{
    extractor_sift(extractor, text, length);
}

void executor_sift_into(struct extractor *extractor, struct capture *capture)
{
    capture->skips_middle = !extractor_needs_all_output(extractor);
    capture->sieve = sift;
    capture->sieve_context = extractor;
}

static enum outcome run_and_sift(struct executor *executor, struct execution *execution, struct error *err)
{
    struct capture *capture = &executor->supervisor->capture;
    extractor_reset(&executor->extractor);
    executor_sift_into(&executor->extractor, capture);
    const enum outcome outcome = supervisor_run(executor->supervisor, execution, err);
    capture->sieve = NULL;
    capture->skips_middle = false;
    return outcome;
}

static double reaped_cpu_seconds(void)
{
    struct rusage used = {0};
    getrusage(RUSAGE_CHILDREN, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

/* An idle helper that stays behind does no harm. Work that does was part of the job, and is not in the
 * figure. */
static enum outcome end_leftovers(struct executor *executor, const struct execution *execution,
                                  enum outcome outcome, struct error *err)
{
    static const double WATCH_SECONDS = 0.2, LEAST_WORK_SECONDS = 0.01, LEAST_WORK_SHARE = 0.05;
    if (outcome == OUTCOME_DONE && !descendants_exist())
        return outcome;
    const bool judges = outcome == OUTCOME_DONE && executor->workload->is_users_own;
    const double before = reaped_cpu_seconds();
    if (judges && execution->inspects) /* what was started last has not had the time to show itself */
        outcome = supervisor_pause(executor->supervisor, WATCH_SECONDS);
    const int ended = supervisor_end_leftovers(executor->supervisor);
    const double left = reaped_cpu_seconds() - before,
                 timed = execution->usage.user + execution->usage.system;
    if (ended || outcome != OUTCOME_DONE) /* their last words must not reach the next trial */
        capture_drain(&executor->supervisor->capture);
    if (outcome != OUTCOME_DONE)
        return outcome;
    if (judges && left >= fmax(LEAST_WORK_SECONDS, LEAST_WORK_SHARE * timed)) {
        error_fail(err,
                   "it left work running in the background (%s of CPU time, against its own %s), which its "
                   "figure would not hold; "
                   "make it wait for that work, as with `wait` in a shell, or keep it in the foreground",
                   number_duration(left).text, number_duration(timed).text);
        return OUTCOME_FAILED;
    }
    executor->leftovers += ended;
    return OUTCOME_DONE;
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
                                  .inspects = is_warm_up,
                                  .server = executor->server.tree.reaper ? &executor->server.tree : NULL,
                                  .verifies = is_warm_up || process->always_verifies,
                                  .gauge = workload->output.progress_pattern ? gauge_progress : NULL,
                                  .gauge_context = &gauge,
                                  .each_second = observe_second,
                                  .each_second_context = &executor->observer};
    observe(executor, OBSERVE_START);
    const struct cpu_time before = process_tree_cpu(&executor->server.tree);
    enum outcome outcome = run_and_sift(executor, &execution, err);
    const struct cpu_time after = process_tree_cpu(&executor->server.tree);
    observe(executor, OBSERVE_STOP);
    executor->server_usage = (struct server_usage){after.user - before.user, after.system - before.system,
                                                   process_tree_peak_kib(&executor->server.tree)};
    if (!process->keeps_leftovers)
        outcome = end_leftovers(executor, &execution, outcome, err);
    if (execution.may_have_blocked || capture->length >= capture->pipe_bytes / 8)
        executor->floods = true;
    trial->usage = execution.usage;
    executor->latest = (struct trial_state){
        executor->launches[process->arm].path,
        process->is_toggled_elsewhere ? executor->server.tree.leader.read_back : execution.read_back,
        executor->builds.arms ? &executor->builds.arms[process->arm].findings : NULL};
    /* A trial that may have waited for its pipe is not a true timing, and is run again from its first step.
     */
    return execution.may_have_blocked ? OUTCOME_ABANDONED : outcome;
}

static bool read_figures(struct executor *executor, struct trial *trial, struct error *err)
{
    const struct capture *capture = &executor->supervisor->capture;
    if (executor->workload->kind->read_figures)
        return executor->workload->kind->read_figures(executor, trial, err);
    return extractor_read(&executor->extractor, capture->text + capture->unsifted,
                          capture->length - capture->unsifted, &trial->usage, &executor->server_usage,
                          trial->values, err);
}

enum outcome executor_trial(struct executor *executor, struct trial *trial, struct error *err)
{
    const struct workload_kind *kind = executor->workload->kind;
    struct capture *capture = &executor->supervisor->capture;
    struct timed_process process = {.arm = trial->configuration,
                                    .layout = trial->layout,
                                    .timeout = DEFAULT_TIMEOUT_SECONDS,
                                    .progress_total = NAN};
    capture_clear(capture);
    executor->failure_output = NULL;
    if (!switches_apply(&executor->configurations->items[process.arm], err))
        return OUTCOME_FAILED;
    enum outcome outcome = kind->launch(executor, &process, err);
    if (outcome == OUTCOME_DONE)
        outcome = time_process(executor, &process, trial, err);
    if (outcome == OUTCOME_FAILED)
        executor_explain(executor, err);
    if (outcome == OUTCOME_DONE && !read_figures(executor, trial, err))
        outcome = OUTCOME_FAILED;
    if (kind->finish)
        outcome = kind->finish(executor, &process, outcome, err);
    arena_free(&process.arena);
    return outcome;
}

const char *executor_last_output(struct executor *executor)
{
    return executor->failure_output ? executor->failure_output
                                    : capture_tail(&executor->arena, &executor->supervisor->capture);
}

bool executor_conclude(struct executor *executor, struct error *err)
{
    const struct workload_kind *kind = executor->workload->kind;
    return !kind->conclude || kind->conclude(executor, err);
}

void executor_close(struct executor *executor)
{
    if (executor->workload && executor->workload->kind->close)
        executor->workload->kind->close(executor);
    extractor_close(&executor->extractor);
    executor->failure_output = NULL;
    arm_builds_close(&executor->builds);
    executor->layouts = NULL;
    executor->build_keys = NULL;
    scratch_remove(&executor->scratch);
    arena_free(&executor->arena);
}

#include "mitibench/executor.h"

#include "catalog_executor.h"
#include "mitibench/host.h"
#include "mitibench/smt.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static const double DEFAULT_TIMEOUT_SECONDS = 60;

static void request_controls(const struct configuration *configuration, struct launch *launch)
{
    EACH (setting, configuration->toggles) {
        const struct toggle *toggle = toggle_find(setting->name);
        if (!toggle || toggle->control == CONTROL_NONE)
            continue;
        const enum switch_state state = text_equal(setting->requested, "on") ? SWITCH_ON : SWITCH_OFF;
        launch->expected.state[toggle->control] = state;
        if (!setting->inherited)
            launch->controls.state[toggle->control] = state;
    }
}

/* A build toggle is read back from the very file that will run. */
static bool verify_build(const struct configuration *configuration, const char *program, struct error *err)
{
    const struct setting *build = configuration_setting(configuration, "user-retpoline");
    const int thunks = build ? retpoline_count_thunks(program) : 0;
    return !build || (thunks >= 0 && (thunks > 0) == text_equal(build->requested, "on")) ||
           error_fail(err, "user-retpoline=%s was requested, but %s has %d retpolines; build mitibench again",
                      build->requested, program, thunks);
}

static bool fail_missing(const struct launch *launch, struct error *err)
{
    return error_fail(err, "cannot find an executable program '%s'; check its name, its mode and PATH",
                      launch->argv[0]);
}

/* The side of SMT that a configuration has to be switched to, if any. */
static enum switch_state switched_smt(const struct configuration *configuration)
{
    const struct setting *smt = configuration_setting(configuration, "smt");
    return !smt || smt->inherited             ? SWITCH_UNKNOWN
           : text_equal(smt->requested, "on") ? SWITCH_ON
                                              : SWITCH_OFF;
}

/* All of a launch but its program. */
static struct launch base_launch(const struct executor *executor, int index)
{
    struct launch launch = {.cpu = executor->workload->kind == WORKLOAD_BUILT_IN ? host_quiet_cpu() : ANY_CPU,
                            .excludes_setup_cpu = executor->workload->figures.items[0].source == FIGURE_CPU};
    if (launch.cpu != ANY_CPU && switched_smt(&executor->configurations->items[index]))
        launch.cpu = smt_lasting_cpu(launch.cpu);
    if (!isnan(executor->plan->cpu))
        launch.cpu = (int)executor->plan->cpu;
    request_controls(&executor->configurations->items[index], &launch);
    return launch;
}

static bool prepare_launch(struct executor *executor, int index, struct error *err)
{
    const struct workload *workload = executor->workload;
    const struct configuration *configuration = &executor->configurations->items[index];
    const struct strings words =
        workload_arguments(&executor->arena, workload, configuration, executor->iterations);
    const bool built_in = workload->kind == WORKLOAD_BUILT_IN;
    struct launch *launch = &executor->launches[index];
    launch->path = workload_program(&executor->arena, workload, configuration);
    launch->argv = strings_argv(&executor->arena, &words);
    launch->environment = environ;
    launch->directory = built_in ? executor->scratch.path : workload->directory;
    if (!launch->path) /* a command may exist in some configurations only, so its trial reports that */
        return !built_in || fail_missing(launch, err);
    return verify_build(configuration, launch->path, err);
}

void executor_observe(struct executor *executor, enum observer_moment moment)
{
    if (!executor->observer.notify)
        return;
    const struct pids servers = process_tree_list(&executor->arena, &executor->server);
    executor->observer.notify(executor->observer.context, moment, &servers);
}

static enum outcome execute(struct executor *executor, struct execution *execution, struct error *err)
{
    execution->timeout = isnan(executor->plan->timeout) ? DEFAULT_TIMEOUT_SECONDS : executor->plan->timeout;
    executor_observe(executor, OBSERVE_START);
    const enum outcome outcome = supervisor_run(executor->supervisor, execution, err);
    executor_observe(executor, OBSERVE_STOP);
    const int ended = supervisor_end_leftovers(executor->supervisor);
    if (outcome == OUTCOME_DONE)
        executor->leftovers += ended;
    if (ended || outcome != OUTCOME_DONE) /* their last words must not reach the next trial */
        capture_drain(&executor->supervisor->capture);
    return outcome;
}

static enum outcome calibrate(struct executor *executor, int trial_ms, struct error *err)
{
    if (!prepare_launch(executor, 0, err))
        return OUTCOME_FAILED;
    const struct strings words =
        text_words(&executor->arena,
                   phrase_of("%s %s calibrate %d", MICRO_PLAIN, executor->workload->name, trial_ms).text);
    executor->launches[0].argv = strings_argv(&executor->arena, &words);
    const enum outcome outcome =
        execute(executor, &(struct execution){.launch = &executor->launches[0], .drains = true}, err);
    if (outcome != OUTCOME_DONE)
        return outcome;
    executor->iterations = strtod(executor->supervisor->capture.text, NULL);
    if (executor->iterations >= 1)
        return OUTCOME_DONE;
    error_fail(err, "the loop did not report its size; build or install mitibench again");
    return OUTCOME_FAILED;
}

enum outcome executor_open(struct executor *executor, int trial_ms, struct error *err)
{
    const bool built_in = executor->workload->kind == WORKLOAD_BUILT_IN;
    capture_clear(&executor->supervisor->capture);
    executor->launches = ARENA_ARRAY(&executor->arena, struct launch, executor->configurations->count);
    if (!extractor_open(&executor->extractor, executor->workload, err) ||
        (built_in &&
         !scratch_make(&executor->arena, scratch_parent(executor->plan), &executor->scratch, err)))
        return OUTCOME_FAILED;
    for (int i = 0; i < executor->configurations->count; i++)
        executor->launches[i] = base_launch(executor, i);
    const char *why_unavailable =
        executor->workload->recipe ? workload_why_unavailable(&executor->arena, executor->workload) : NULL;
    if (why_unavailable) {
        error_fail(err, "%s", why_unavailable);
        return OUTCOME_FAILED;
    }
    if (executor->workload->recipe)
        return catalog_executor_open(executor, err);
    if (built_in && isnan(executor->iterations)) {
        const enum outcome outcome = calibrate(executor, trial_ms, err);
        if (outcome != OUTCOME_DONE)
            return outcome;
    }
    for (int i = 0; i < executor->configurations->count; i++)
        if (!prepare_launch(executor, i, err))
            return OUTCOME_FAILED;
    return OUTCOME_DONE;
}

enum outcome executor_trial(struct executor *executor, struct trial *trial, struct error *err)
{
    const enum switch_state smt = switched_smt(&executor->configurations->items[trial->configuration]);
    if (smt && !smt_set(smt, err)) {
        capture_clear(&executor->supervisor->capture);
        return OUTCOME_FAILED;
    }
    if (executor->workload->recipe)
        return catalog_executor_trial(executor, trial, err);
    const struct capture *capture = &executor->supervisor->capture;
    const bool warm_up = trial->round == 0;
    struct execution execution = {.launch = &executor->launches[trial->configuration], .verifies = warm_up};
    if (!execution.launch->path) {
        capture_clear(&executor->supervisor->capture);
        fail_missing(execution.launch, err);
        return OUTCOME_FAILED;
    }
    enum outcome outcome;
    /* A trial that may have waited for its pipe is not a true timing, and is run again. */
    do {
        execution.drains = warm_up || executor->floods;
        outcome = execute(executor, &execution, err);
        executor->floods =
            executor->floods || execution.may_have_blocked || capture->length >= capture->pipe_bytes / 8;
    } while (outcome != OUTCOME_ABANDONED && execution.may_have_blocked);
    trial->usage = execution.usage;
    if (outcome == OUTCOME_DONE && !extractor_read(&executor->extractor, capture->text, capture->length,
                                                   &trial->usage, trial->values, err))
        return OUTCOME_FAILED;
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

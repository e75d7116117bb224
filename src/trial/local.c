#include "mitibench/local.h"

#include "catalog_bench.h"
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
static struct launch base_launch(const struct bench *bench, int index)
{
    struct launch launch = {.cpu = bench->workload->kind == WORKLOAD_BUILT_IN ? host_quiet_cpu() : ANY_CPU,
                            .excludes_setup_cpu = bench->workload->figures.items[0].source == FIGURE_CPU};
    if (launch.cpu != ANY_CPU && switched_smt(&bench->configurations->items[index]))
        launch.cpu = smt_lasting_cpu(launch.cpu);
    if (!isnan(bench->plan->cpu))
        launch.cpu = (int)bench->plan->cpu;
    request_controls(&bench->configurations->items[index], &launch);
    return launch;
}

static bool prepare_launch(struct bench *bench, int index, struct error *err)
{
    const struct workload *workload = bench->workload;
    const struct configuration *configuration = &bench->configurations->items[index];
    const struct strings words =
        workload_arguments(&bench->arena, workload, configuration, bench->iterations);
    const bool built_in = workload->kind == WORKLOAD_BUILT_IN;
    struct launch *launch = &bench->launches[index];
    launch->path = workload_program(&bench->arena, workload, configuration);
    launch->argv = strings_argv(&bench->arena, &words);
    launch->environment = environ;
    launch->directory = built_in ? bench->scratch.path : workload->directory;
    if (!launch->path) /* a command may exist in some configurations only, so its trial reports that */
        return !built_in || fail_missing(launch, err);
    return verify_build(configuration, launch->path, err);
}

static enum outcome execute(struct bench *bench, struct execution *execution, struct error *err)
{
    execution->timeout = isnan(bench->plan->timeout) ? DEFAULT_TIMEOUT_SECONDS : bench->plan->timeout;
    meter_start(bench->meter);
    const enum outcome outcome = supervisor_run(bench->supervisor, execution, err);
    meter_stop(bench->meter);
    const int ended = descendants_end();
    if (outcome == OUTCOME_DONE)
        bench->leftovers += ended;
    if (ended || outcome != OUTCOME_DONE) /* their last words must not reach the next trial */
        capture_drain(&bench->supervisor->capture);
    return outcome;
}

static enum outcome calibrate(struct bench *bench, int trial_ms, struct error *err)
{
    if (!prepare_launch(bench, 0, err))
        return OUTCOME_FAILED;
    const struct strings words = text_words(
        &bench->arena, phrase_of("%s %s calibrate %d", MICRO_PLAIN, bench->workload->name, trial_ms).text);
    bench->launches[0].argv = strings_argv(&bench->arena, &words);
    const enum outcome outcome =
        execute(bench, &(struct execution){.launch = &bench->launches[0], .drains = true}, err);
    if (outcome != OUTCOME_DONE)
        return outcome;
    bench->iterations = strtod(bench->supervisor->capture.text, NULL);
    if (bench->iterations >= 1)
        return OUTCOME_DONE;
    error_fail(err, "the loop did not report its size; build or install mitibench again");
    return OUTCOME_FAILED;
}

enum outcome bench_open(struct bench *bench, int trial_ms, struct error *err)
{
    const bool built_in = bench->workload->kind == WORKLOAD_BUILT_IN;
    capture_clear(&bench->supervisor->capture);
    bench->launches = ARENA_ARRAY(&bench->arena, struct launch, bench->configurations->count);
    if (!extractor_open(&bench->extractor, bench->workload, err) ||
        (built_in && !scratch_make(&bench->arena, scratch_parent(bench->plan), &bench->scratch, err)))
        return OUTCOME_FAILED;
    for (int i = 0; i < bench->configurations->count; i++)
        bench->launches[i] = base_launch(bench, i);
    const char *obstacle = bench->workload->recipe ? workload_obstacle(&bench->arena, bench->workload) : NULL;
    if (obstacle) {
        error_fail(err, "%s", obstacle);
        return OUTCOME_FAILED;
    }
    if (bench->workload->recipe)
        return catalog_bench_open(bench, err);
    if (built_in && isnan(bench->iterations)) {
        const enum outcome outcome = calibrate(bench, trial_ms, err);
        if (outcome != OUTCOME_DONE)
            return outcome;
    }
    for (int i = 0; i < bench->configurations->count; i++)
        if (!prepare_launch(bench, i, err))
            return OUTCOME_FAILED;
    return OUTCOME_DONE;
}

enum outcome bench_trial(struct bench *bench, struct trial *trial, struct error *err)
{
    const enum switch_state smt = switched_smt(&bench->configurations->items[trial->configuration]);
    if (smt && !smt_set(smt, err)) {
        capture_clear(&bench->supervisor->capture);
        return OUTCOME_FAILED;
    }
    if (bench->workload->recipe)
        return catalog_bench_trial(bench, trial, err);
    const struct capture *capture = &bench->supervisor->capture;
    const bool warm_up = trial->round == 0;
    struct execution execution = {.launch = &bench->launches[trial->configuration], .verifies = warm_up};
    if (!execution.launch->path) {
        capture_clear(&bench->supervisor->capture);
        fail_missing(execution.launch, err);
        return OUTCOME_FAILED;
    }
    enum outcome outcome;
    /* A trial that may have waited for its pipe is not a true timing, and is run again. */
    do {
        execution.drains = warm_up || bench->floods;
        outcome = execute(bench, &execution, err);
        bench->floods =
            bench->floods || execution.may_have_blocked || capture->length >= capture->pipe_bytes / 8;
    } while (outcome != OUTCOME_ABANDONED && execution.may_have_blocked);
    trial->usage = execution.usage;
    if (outcome == OUTCOME_DONE &&
        !extractor_read(&bench->extractor, capture->text, capture->length, &trial->usage, trial->values, err))
        return OUTCOME_FAILED;
    return outcome;
}

const char *bench_last_output(struct bench *bench)
{
    return capture_tail(&bench->arena, &bench->supervisor->capture);
}

void bench_close(struct bench *bench)
{
    extractor_close(&bench->extractor);
    scratch_remove(&bench->scratch);
    arena_free(&bench->arena);
}

/* The built-in loops as workloads: each is sized first, and pinned to one CPU. */
#include "../kinds.h"

#include "mitibench/builder.h"
#include "mitibench/file.h"
#include "mitibench/host.h"
#include "mitibench/micro.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static const char QUICK_SUITE[] = "syscall ctx-switch store-load indirect-call alu";
static const char CALIBRATION_SUITE[] = "syscall syscall-heavy epoll ctx-switch ctx-switch-heavy";

static const struct built_in {
    const char *name, *group, *title, *iteration, *clock;
} built_ins[] = {
#define DESCRIBE(identifier, name, group, title, iteration, clock) {name, group, title, iteration, clock},
    MICRO_LOOPS(DESCRIBE)
#undef DESCRIBE
};

static struct workload describe(struct arena *arena, const struct built_in *loop)
{
    struct workload workload = {.name = loop->name, .group = loop->group, .summary = loop->title};
    *VECTOR_ADD(arena, workload.figures) = (struct figure){
        .heading = {.workload = loop->name,
                    .title = loop->title,
                    .description = arena_printf(arena, "Time per %s", loop->iteration),
                    .unit = "ns",
                    .direction = DIRECTION_LOWER,
                    .clock = loop->clock},
        .source = FIGURE_PATTERN,
        .pattern = "^(\\S+) ns$",
        .scale = 1,
    };
    strings_add(arena, &workload.suites, "micro");
    if (text_has_word(QUICK_SUITE, loop->name))
        strings_add(arena, &workload.suites, "quick");
    if (text_has_word(CALIBRATION_SUITE, loop->name))
        strings_add(arena, &workload.suites, "calibration");
    return workload;
}

static void list(struct arena *arena, const struct strings *taken, struct workloads *workloads)
{
    (void)taken;
    for (int i = 0; i < COUNT_OF(built_ins); i++)
        *VECTOR_ADD(arena, *workloads) = describe(arena, &built_ins[i]);
}

static bool shape(struct arena *arena, const struct plan *plan, struct workload *workload, struct error *err)
{
    (void)err;
    struct figure *figure = ARENA_ARRAY(arena, struct figure, 1); /* the listed one is the registry's */
    *figure = workload->figures.items[0];
    figure->heading.clock = text_or(plan->metric, figure->heading.clock);
    workload->figures.items = figure;
    workload->figures.capacity = 1;
    return true;
}

static const char *why_unavailable(struct arena *arena, const struct workload *workload)
{
    (void)workload;
    if (builder_loops_program(arena, &(struct configuration){0}))
        return NULL;
    return arena_printf(arena, "%s is missing; build or install mitibench again",
                        path_helper(arena, MICRO_PLAIN));
}

static const char *fingerprint(struct arena *arena, const struct workload *workload,
                               const struct configurations *configurations)
{
    (void)workload;
    struct strings programs = {0};
    EACH (configuration, *configurations)
        strings_add_once(arena, &programs, builder_loops_program(arena, configuration));
    return file_fingerprints(arena, &programs);
}

static char **words_of(struct arena *arena, const char *line)
{
    const struct strings words = text_words(arena, line);
    return strings_argv(arena, &words);
}

/* In the first arm, the loop finds how many iterations fill a trial. */
static enum outcome calibrate(struct executor *executor, struct error *err)
{
    struct launch launch = executor->launches[0];
    launch.argv = words_of(
        &executor->arena,
        phrase_of("%s %s calibrate %d", MICRO_PLAIN, executor->workload->name, executor->trial_ms).text);
    struct execution execution = {
        .launch = &launch, .timeout = executor_timeout(executor, DEFAULT_TIMEOUT_SECONDS), .drains = true};
    const enum outcome outcome = supervisor_run(executor->supervisor, &execution, err);
    supervisor_end_leftovers(executor->supervisor);
    if (outcome != OUTCOME_DONE)
        return outcome;
    executor->iterations = strtod(executor->supervisor->capture.text, NULL);
    if (executor->iterations >= 1)
        return OUTCOME_DONE;
    error_fail(err, "the loop did not report its size; build or install mitibench again");
    return OUTCOME_FAILED;
}

static bool place(struct executor *executor, int arm, struct error *err)
{
    const struct configuration *configuration = &executor->configurations->items[arm];
    struct launch *launch = &executor->launches[arm];
    if (launch->cpu == ANY_CPU)
        launch->cpu = switches_lasting_cpu(configuration, host_quiet_cpu());
    launch->environment = environ;
    launch->directory = executor->scratch.path;
    launch->path = builder_loops_program(&executor->arena, configuration);
    return launch->path ||
           error_fail(err, "a build of the built-in loops is missing; build or install mitibench again");
}

static enum outcome prepare(struct executor *executor, struct error *err)
{
    const struct workload *workload = executor->workload;
    if (!scratch_make(&executor->arena, scratch_parent(executor->plan), &executor->scratch, err))
        return OUTCOME_FAILED;
    for (int arm = 0; arm < executor->configurations->count; arm++)
        if (!place(executor, arm, err))
            return OUTCOME_FAILED;
    const enum outcome outcome = isnan(executor->iterations) ? calibrate(executor, err) : OUTCOME_DONE;
    char **words =
        words_of(&executor->arena, phrase_of("%s %s %.0f %s", MICRO_PLAIN, workload->name,
                                             executor->iterations, workload->figures.items[0].heading.clock)
                                       .text);
    for (int arm = 0; arm < executor->configurations->count; arm++)
        executor->launches[arm].argv = words;
    return outcome;
}

static enum outcome launch(struct executor *executor, struct timed_process *process, struct error *err)
{
    (void)err;
    process->launch = executor->launches[process->arm];
    return OUTCOME_DONE;
}

const struct workload_kind loop_workloads = {
    .name = "loop",
    .is_built_by_us = true,
    .list = list,
    .shape = shape,
    .why_unavailable = why_unavailable,
    .fingerprint = fingerprint,
    .prepare = prepare,
    .launch = launch,
};

/* Runs the trials of a round together: every arm's steps before its trial, then the trials in turns, then
 * every arm's steps after it. */
#include "mitibench/executor.h"
#include "mitibench/workload_kind.h"

#include <math.h>

static enum outcome launch(struct executor *executor, struct sliced_round *round, int index,
                           struct error *err)
{
    struct sliced_trial *own = &round->trials[index];
    struct turn_taker *taker = &round->turns.takers[index];
    own->process = (struct timed_process){.arm = own->trial.configuration,
                                          .layout = own->trial.layout,
                                          .timeout = DEFAULT_TIMEOUT_SECONDS,
                                          .progress_total = NAN};
    const enum outcome outcome = executor->workload->kind->launch(executor, &own->process, err);
    if (outcome != OUTCOME_DONE)
        return outcome;
    own->process.launch.excludes_setup_cpu = true;
    if (own->process.launch.cpu == ANY_CPU)
        own->process.launch.cpu = round->cpu;
    taker->launch = &own->process.launch;
    taker->timeout = executor_timeout(executor, own->process.timeout);
    if (!capture_open(&taker->capture, err))
        return OUTCOME_FAILED;
    own->extractor = ARENA_ARRAY(&round->arena, struct extractor, 1);
    if (!extractor_open(own->extractor, executor->workload, err))
        return OUTCOME_FAILED;
    extractor_reset(own->extractor);
    executor_sift_into(own->extractor, &taker->capture);
    return OUTCOME_DONE;
}

/* What would be its elapsed time is its CPU time. */
static bool read_figures(struct sliced_trial *own, const struct turn_taker *taker, struct error *err)
{
    const struct capture *capture = &taker->capture;
    struct usage charged = taker->usage;
    charged.elapsed = charged.user + charged.system;
    own->trial.usage = taker->usage;
    return extractor_read(own->extractor, capture->text + capture->unsifted,
                          capture->length - capture->unsifted, &charged,
                          &(struct server_usage){.peak_memory_kib = NAN}, own->trial.values, err);
}

static enum outcome take_turns(struct executor *executor, struct sliced_round *round, struct error *err)
{
    struct turns *turns = &round->turns;
    turns->drains = executor->floods;
    enum outcome outcome = turns_run(turns, &executor->supervisor->watcher, err);
    for (int i = 0; outcome == OUTCOME_DONE && i < turns->count; i++) {
        turns->failed = i;
        if (!round->trials[i].process.keeps_leftovers)
            executor->leftovers += turns->takers[i].leftovers;
        if (!read_figures(&round->trials[i], &turns->takers[i], err))
            outcome = OUTCOME_FAILED;
    }
    if (outcome == OUTCOME_FAILED) {
        const struct capture *capture = &turns->takers[turns->failed].capture;
        extractor_explain(&executor->extractor, capture->text, capture->length, err);
        round->failure_output = capture_tail(&executor->arena, capture);
    }
    return outcome;
}

/* Where one arm has failed, the others are abandoned. */
static enum outcome finish(struct executor *executor, struct sliced_round *round, int index,
                           enum outcome outcome, struct error *err)
{
    const struct workload_kind *kind = executor->workload->kind;
    struct error the_first_matters;
    if (!kind->finish)
        return outcome;
    if (outcome != OUTCOME_DONE) {
        kind->finish(executor, &round->trials[index].process, OUTCOME_ABANDONED, &the_first_matters);
        return outcome;
    }
    round->turns.failed = index;
    executor->failure_output = NULL;
    outcome = kind->finish(executor, &round->trials[index].process, outcome, err);
    if (outcome == OUTCOME_FAILED)
        round->failure_output = executor_last_output(executor);
    return outcome;
}

enum outcome executor_sliced_round(struct executor *executor, struct sliced_round *round, struct error *err)
{
    enum outcome outcome = OUTCOME_DONE;
    int launched = 0;
    round->turns.takers = ARENA_ARRAY(&round->arena, struct turn_taker, round->turns.count);
    executor->failure_output = NULL;
    for (; outcome == OUTCOME_DONE && launched < round->turns.count; launched++) {
        capture_clear(&executor->supervisor->capture);
        round->turns.failed = launched;
        outcome = launch(executor, round, launched, err);
    }
    if (outcome == OUTCOME_DONE)
        outcome = take_turns(executor, round, err);
    else
        round->failure_output = executor_last_output(executor);
    for (int i = 0; i < launched; i++)
        outcome = finish(executor, round, i, outcome, err);
    return outcome;
}

void executor_recall(struct executor *executor, const struct sliced_round *round, int index)
{
    const int arm = round->trials[index].trial.configuration;
    executor->failure_output = round->failure_output;
    executor->latest =
        (struct trial_state){executor->launches[arm].path, round->turns.takers[index].read_back,
                             executor->builds.arms ? &executor->builds.arms[arm].findings : NULL};
}

void sliced_round_free(struct sliced_round *round)
{
    for (int i = 0; i < round->turns.count; i++) {
        if (round->trials[i].extractor) {
            extractor_close(round->trials[i].extractor);
            capture_close(&round->turns.takers[i].capture);
        }
        arena_free(&round->trials[i].process.arena);
    }
    arena_free(&round->arena);
}

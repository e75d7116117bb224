/* Finds out, in an untimed run of each arm, whether the arms only compute and leave each other alone. */
#include "sliced.h"

#include "mitibench/audit.h"
#include "mitibench/file.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The share of its time that it may wait: in general, and where CPU time stands for elapsed time. */
static const double MOST_WAITING = 0.1, MOST_UNSEEN_WAITING = 0.005;
/* Threads that want a CPU beside the first, on average. */
static const double MOST_EXTRA_THREADS = 0.02;

struct audited_arm {
    struct audit audit;
    struct trial trial;
};

static enum outcome run_audited(struct measurement *measurement, struct audited_arm *arm, struct error *err)
{
    struct runner *runner = measurement->runner;
    enum outcome outcome = OUTCOME_ABANDONED;
    runner->progress.configuration = arm->trial.configuration;
    while (outcome == OUTCOME_ABANDONED && runner_between_trials(runner, measurement->trial_seconds)) {
        audit_close(&arm->audit);
        if (!audit_open(&arm->audit, err))
            return OUTCOME_FAILED;
        runner->supervisor.audit = &arm->audit;
        outcome = executor_trial(&measurement->executor, &arm->trial, err);
        runner->supervisor.audit = NULL;
    }
    if (outcome == OUTCOME_FAILED)
        error_prefix(err, "it failed in the run that looks for the files that it writes");
    return outcome;
}

static bool is_parallel(const struct audited_arm *arm)
{
    const struct usage *usage = &arm->trial.usage;
    return arm->audit.extra_threads > fmax(2, MOST_EXTRA_THREADS * arm->audit.looks) ||
           usage->user + usage->system > (1 + MOST_EXTRA_THREADS) * usage->elapsed;
}

static bool check_computes(const struct audited_arm *arm, bool stands_for_elapsed, struct error *err)
{
    static const double TICK_ALLOWANCE_SECONDS = 0.02;
    const struct audit *audit = &arm->audit;
    const double most_waiting = stands_for_elapsed ? MOST_UNSEEN_WAITING : MOST_WAITING;
    if (audit->idle_looks > fmax(1, most_waiting * audit->looks))
        return error_fail(err, "it sleeps or waits for %.0f%% of its time, which CPU time leaves out",
                          100.0 * audit->idle_looks / audit->looks);
    if (audit->cpu_seconds > arm->trial.usage.user + arm->trial.usage.system + TICK_ALLOWANCE_SECONDS)
        return error_fail(err, "it does not wait for its children, so their CPU time is not counted");
    return !stands_for_elapsed || !is_parallel(arm) ||
           error_fail(err, "it uses several CPUs at once, so its CPU time is not its elapsed time");
}

static bool is_within(const char *path, const char *folder)
{
    char real[PATH_MAX];
    return folder && realpath(folder, real) && text_starts(path, real) && path[strlen(real)] == '/';
}

/* Whether the arm's folder, or a word of its steps, explains why no other arm wrote this file. */
static bool is_its_own(struct arena *arena, const struct step_context *context, const char *path)
{
    if (is_within(path, context->folder) || (context->build && is_within(path, context->build->folder)))
        return true;
    const struct strings steps = recipe_steps(arena, context->recipe);
    EACH (step, steps) {
        const struct strings paths = step_named_paths(arena, context, *step);
        char real[PATH_MAX];
        EACH (named, paths)
            if (realpath(*named, real) && text_equal(real, path))
                return true;
    }
    return false;
}

static bool refuse_file(const char *path, struct error *err)
{
    struct arena scratch = {0};
    error_fail(err,
               "it writes %s, which configurations that are alive together would share (each has a folder of "
               "its own in {scratch})",
               text_safe(&scratch, path_name(path)));
    arena_free(&scratch);
    return false;
}

/* A temporary file is gone by now. One that stays may be named after the time, and so only seem unshared. */
static bool check_lasting_files(const struct step_context *context, const struct audit *audit,
                                struct error *err)
{
    const char *path;
    const json_t *is_changed;
    json_object_foreach (audit->files, path, is_changed) {
        struct arena scratch = {0};
        const bool may_be_shared =
            json_is_true(is_changed) && file_exists(path) && !is_its_own(&scratch, context, path);
        arena_free(&scratch);
        if (may_be_shared)
            return refuse_file(path, err);
    }
    return true;
}

static bool check_apart(const struct audit *one, const struct audit *other, struct error *err)
{
    const char *path;
    const json_t *is_changed;
    json_object_foreach (one->files, path, is_changed) {
        const json_t *by_other = json_object_get(other->files, path);
        if (by_other && (json_is_true(is_changed) || json_is_true(by_other)))
            return refuse_file(path, err);
    }
    return true;
}

static bool check_arm(const struct measurement *measurement, const struct audited_arm *all, int index,
                      bool stands_for_elapsed, struct error *err)
{
    const struct audited_arm *arm = &all[index];
    if (arm->audit.obstacle)
        return error_fail(err, "it %s", arm->audit.obstacle);
    for (int earlier = 0; earlier < index; earlier++)
        if (!check_apart(&arm->audit, &all[earlier].audit, err))
            return false;
    return check_lasting_files(&measurement->executor.contexts[arm->trial.configuration], &arm->audit, err) &&
           check_computes(arm, stands_for_elapsed, err);
}

static bool check_memory(const struct audited_arm *all, int count, struct error *err)
{
    double needed_kib = 0;
    for (int i = 0; i < count; i++)
        needed_kib += all[i].trial.usage.peak_memory_kib;
    return !(needed_kib > proc_available_kib() / 2) ||
           error_fail(err, "its configurations together need %.0f MiB, which is over half of the free memory",
                      needed_kib / KIB);
}

enum outcome sliced_audit(struct measurement *measurement, const int *arms, int count,
                          bool stands_for_elapsed, struct error *err)
{
    struct arena scratch = {0};
    struct audited_arm *all = ARENA_ARRAY(&scratch, struct audited_arm, count);
    enum outcome outcome = OUTCOME_DONE;
    for (int i = 0; outcome == OUTCOME_DONE && i < count; i++) {
        all[i].trial =
            (struct trial){.configuration = arms[i], .layout = measurement_layout(measurement, arms[i])};
        outcome = run_audited(measurement, &all[i], err);
        if (outcome == OUTCOME_DONE && !check_arm(measurement, all, i, stands_for_elapsed, err))
            outcome = OUTCOME_FAILED;
        measurement->slicing.is_parallel = measurement->slicing.is_parallel || is_parallel(&all[i]);
    }
    if (outcome == OUTCOME_DONE && !check_memory(all, count, err))
        outcome = OUTCOME_FAILED;
    for (int i = 0; i < count; i++)
        audit_close(&all[i].audit);
    arena_free(&scratch);
    return outcome;
}

/* A figure is true only if the timed, toggled processes did the work. These checks find the usual ways in
 * which they do not. */
#include "schedule.h"

#include "mitibench/bystanders.h"

#include <math.h>

/* Another program does the work if it is busy for this share of each trial, and all but idle in each pause
 * between them. */
static const double BUSY_SHARE = 0.15, IDLE_SHARE = 0.03;
/* A shorter trial is mostly the start of a process. A pause need not be as long as a long trial. */
static const double SHORTEST_TRIAL_SECONDS = 0.005, LONGEST_PAUSE_SECONDS = 0.3;
/* Other work comes and goes too, so it has to follow this many trials, or fewer long ones. */
enum { SHORT_TRIALS = 5, LONG_TRIALS = 2 };

struct suspects {
    struct arena arena;
    struct bystanders bystanders;
    bool are_listed;
};

static double cpu_of(const struct trial *trial)
{
    return trial->usage.user + trial->usage.system;
}

static void notify(void *context, enum observer_moment moment, const struct pids *servers)
{
    struct suspects *suspects = context;
    if (moment == OBSERVE_STOP)
        bystanders_stop(&suspects->bystanders, BYSTANDER_ALONE);
    else if (suspects->are_listed)
        bystanders_start(&suspects->bystanders, BYSTANDER_ALONE);
    else
        suspects->bystanders = bystanders_list(&suspects->arena, servers);
    suspects->are_listed = true;
}

static enum outcome keep_the_busy(struct measurement *measurement, struct trial *trial,
                                  struct suspects *suspects, struct error *err)
{
    struct executor *executor = &measurement->executor;
    executor->observer = (struct trial_observer){notify, suspects};
    const enum outcome outcome = executor_trial(executor, trial, err);
    executor->observer = (struct trial_observer){0};
    if (outcome != OUTCOME_DONE || trial->usage.elapsed < SHORTEST_TRIAL_SECONDS)
        suspects->bystanders.count = 0;
    bystanders_keep(&suspects->bystanders, fmax(BUSY_SHARE * trial->usage.elapsed, cpu_of(trial) / 2),
                    INFINITY);
    return outcome;
}

static enum outcome keep_the_idle(const struct measurement *measurement, const struct trial *trial,
                                  struct suspects *suspects)
{
    static const double SETTLE_SECONDS = 0.01; /* a daemon tidies up after its answer */
    const struct supervisor *supervisor = measurement->executor.supervisor;
    const double seconds = fmin(trial->usage.elapsed, LONGEST_PAUSE_SECONDS);
    if (supervisor_pause(supervisor, SETTLE_SECONDS) != OUTCOME_DONE)
        return OUTCOME_ABANDONED;
    bystanders_start(&suspects->bystanders, BYSTANDER_WITH_DESCENDANTS);
    const enum outcome outcome = supervisor_pause(supervisor, seconds);
    bystanders_stop(&suspects->bystanders, BYSTANDER_WITH_DESCENDANTS);
    bystanders_keep(&suspects->bystanders, 0, IDLE_SHARE * seconds);
    return outcome;
}

/* Runs the warm-up; and repeats it, with pauses, only while some other program keeps in step with it. */
static enum outcome warm_up_among_bystanders(struct measurement *measurement, struct trial *trial,
                                             struct error *err)
{
    struct suspects suspects = {0};
    enum outcome outcome = keep_the_busy(measurement, trial, &suspects, err);
    const int trials = trial->usage.elapsed < LONGEST_PAUSE_SECONDS ? SHORT_TRIALS : LONG_TRIALS;
    struct trial again = *trial;
    for (int done = 1; outcome == OUTCOME_DONE && suspects.bystanders.count && done <= trials; done++) {
        outcome = keep_the_idle(measurement, &again, &suspects);
        if (outcome == OUTCOME_DONE && suspects.bystanders.count && done < trials)
            outcome = keep_the_busy(measurement, &again, &suspects, err);
    }
    if (outcome == OUTCOME_DONE && suspects.bystanders.count) {
        const struct bystander *daemon = &suspects.bystanders.items[0];
        error_fail(err,
                   "it hands its work to %s (process %d), which was already running, so that neither a "
                   "toggle of a process nor its CPU clock reaches "
                   "that work; turn the daemon off, or start it with --server",
                   text_safe(&suspects.arena, daemon->name), daemon->pid);
        outcome = OUTCOME_FAILED;
    }
    measurement->has_checked_bystanders = outcome != OUTCOME_ABANDONED;
    arena_free(&suspects.arena);
    return outcome;
}

/* An elapsed time holds a daemon's work, and a toggle of the whole machine reaches it. */
static bool would_miss_a_daemon(const struct measurement *measurement, int arm)
{
    const struct workload *workload = measurement->executor.workload;
    const enum figure_source source = workload->figures.items[0].source;
    bool would_miss = source != FIGURE_ELAPSED && source != FIGURE_PATTERN;
    for (enum control control = 0; control < CONTROL_COUNT; control++)
        would_miss = would_miss || measurement->executor.launches[arm].controls.state[control];
    return would_miss && !workload->kind->is_built_by_us;
}

/* A cold first run waits for a disk, or costs a few times more. One that did the whole job leaves next to
 * nothing. */
static bool check_repeats_its_work(struct measurement *measurement, const struct trial *trial,
                                   struct error *err)
{
    static const double LEAST_JOB_SECONDS = 0.025, IDLE_RUN_SECONDS = 0.015, TIMES_AN_IDLE_RUN = 5,
                        TIMES_ANY_RUN = 25;
    double *first = &measurement->warm_up_cpu[trial->configuration];
    const double before = *first, now = cpu_of(trial);
    *first = trial->round == 0 ? now : 0;
    const double times = now < IDLE_RUN_SECONDS ? TIMES_AN_IDLE_RUN : TIMES_ANY_RUN;
    const bool still_waits = trial->usage.elapsed - now > before / 2; /* then the waiting is its work */
    if (trial->round == 0 || before < LEAST_JOB_SECONDS || before < times * now || still_waits)
        return true;
    return error_fail(
        err,
        "its first run took %s of CPU time and the next %s, so the trials do not repeat its "
        "work. Make each run do it all, as with "
        "`make -B` or --prepare; if the first only filled a cache, run again now that it is full",
        number_duration(before).text, number_duration(now).text);
}

enum outcome measurement_trial(struct measurement *measurement, struct trial *trial, struct error *err)
{
    const struct workload *workload = measurement->executor.workload;
    const bool looks_around = trial->round == 0 && !measurement->has_checked_bystanders &&
                              would_miss_a_daemon(measurement, trial->configuration);
    const enum outcome outcome = looks_around ? warm_up_among_bystanders(measurement, trial, err)
                                              : executor_trial(&measurement->executor, trial, err);
    if (outcome != OUTCOME_DONE || !workload->is_users_own)
        return outcome;
    if (measurement->runner->input_has_come) {
        error_fail(err, "%s", PIPED_INPUT_REFUSAL);
        return OUTCOME_FAILED;
    }
    const bool is_timed = workload->figures.items[0].source != FIGURE_PATTERN;
    return !is_timed || check_repeats_its_work(measurement, trial, err) ? OUTCOME_DONE : OUTCOME_FAILED;
}

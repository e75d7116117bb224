/* Runs one workload's trials as child processes of this machine. */
#ifndef MITIBENCH_EXECUTOR_H
#define MITIBENCH_EXECUTOR_H

#include "mitibench/arm_builds.h"
#include "mitibench/scratch.h"
#include "mitibench/server.h"
#include "mitibench/switches.h"
#include "mitibench/turns.h"
#include "mitibench/workload.h"

enum { DEFAULT_TIMEOUT_SECONDS = 60 };

enum observer_moment { OBSERVE_START, OBSERVE_SECOND, OBSERVE_STOP };

/* Is told just before and after the timed process runs, with the `servers` that work for it, and once a
 * second in between, with NULL. */
struct trial_observer {
    void (*notify)(void *context, enum observer_moment moment, const struct pids *servers); /* may be NULL */
    void *context;
};

/* One workload, made ready to run in each configuration of a plan. */
struct executor {
    /* The caller sets these, and keeps what they point to alive. */
    struct supervisor *supervisor;
    const struct plan *plan;
    const struct workload *workload;
    const struct configurations *configurations;
    double
        iterations; /* of a workload that is sized by mitibench; with NAN, it is sized to last `trial_ms` */
    int trial_ms;
    struct trial_observer observer;

    struct arena arena;
    struct launch *launches; /* one for each configuration */
    struct extractor extractor;
    struct scratch scratch;
    struct step_context *contexts; /* one for each configuration, of a workload with a recipe */
    int *layouts;                  /* how many each configuration's build has; NULL without a build */
    const char **build_keys;       /* each one's fingerprint, equal for equal builds; NULL without a build */
    struct arm_builds builds;
    struct server server;
    struct pts_run *pts;              /* while a test of Phoronix Test Suite is prepared */
    const char *failure_output;       /* of the latest trial, where later steps have replaced it; else NULL */
    const char *version;              /* of its program, or NULL */
    struct trial_state latest;        /* what the latest timed process ran as, and under */
    struct server_usage server_usage; /* while the latest timed process ran */
    bool has_ended_a_helper;          /* an untimed step left a process running */
    bool floods;                      /* its output must be read as it comes */
    int leftovers;                    /* processes that outlived their trial, and were ended */
};

/* The timed process of one trial, as its kind of workload describes it. */
struct timed_process {
    int arm;            /* the configuration; set by the executor */
    int layout;         /* of its build, from 1; likewise */
    struct arena arena; /* lasts as long as the trial */
    struct launch launch;
    double timeout;            /* seconds, unless the plan has its own */
    double progress_total;     /* what the progress pattern counts up to, or NAN */
    bool is_toggled_elsewhere; /* its server runs under the toggles, and it does not */
    bool always_verifies;      /* read its state back at exit, however short it was */
    bool keeps_leftovers;      /* the kind ends what it left behind, after using that */
};

/* Close the executor whatever the outcome. */
enum outcome executor_open(struct executor *executor, struct error *err);
/* Runs the trial of trial->configuration, and fills in its figures. Round 0 is a warm-up. An abandoned trial
 * is to be repeated. */
enum outcome executor_trial(struct executor *executor, struct trial *trial, struct error *err);
/* The last lines that the latest trial printed. */
const char *executor_last_output(struct executor *executor);
/* After the last trial. If it fails, no trial counts. */
bool executor_conclude(struct executor *executor, struct error *err);
void executor_close(struct executor *executor);

struct sliced_trial {
    struct trial trial;
    struct timed_process process;
    struct extractor *extractor; /* NULL until its output has a capture */
};

/* The trials of one round, which are alive together. The caller fills in each `trial` as for
 * executor_trial(), `cpu`, and the count, slice and shuffler of `turns`. */
struct sliced_round {
    struct arena arena;
    struct sliced_trial *trials;
    int cpu; /* for the trials that the plan does not pin, or ANY_CPU */
    struct turns turns;
    const char *failure_output; /* of the trial that `turns` names as failed */
};

/* sliced_round.c. The workload has no server, and has had its warm-up. No trial counts unless all are done.
 */
enum outcome executor_sliced_round(struct executor *executor, struct sliced_round *round, struct error *err);
/* Makes one of its trials the executor's latest. */
void executor_recall(struct executor *executor, const struct sliced_round *round, int index);
void sliced_round_free(struct sliced_round *round);
/* Has the extractor search what the capture drops. */
void executor_sift_into(struct extractor *extractor, struct capture *capture);

/* The rest is for the kinds of workload. */

/* The plan's limit for a trial, in seconds, or else `otherwise`. */
double executor_timeout(const struct executor *executor, double otherwise);
/* Puts the cause before a failed step's error, where its output shows one that the workload knows. */
void executor_explain(const struct executor *executor, struct error *err);

/* recipe_setup.c and recipe_trial.c: what every kind of workload with a recipe does; see struct
 * workload_kind. */
enum outcome recipe_prepare(struct executor *executor, struct error *err);
enum outcome recipe_launch(struct executor *executor, struct timed_process *process, struct error *err);
enum outcome recipe_finish(struct executor *executor, const struct timed_process *process,
                           enum outcome outcome, struct error *err);

/* pts_trial.c: the same for a test of Phoronix Test Suite. */
enum outcome pts_test_prepare(struct executor *executor, struct error *err);
enum outcome pts_test_launch(struct executor *executor, struct timed_process *process, struct error *err);
bool pts_test_read_figures(struct executor *executor, struct trial *trial, struct error *err);
enum outcome pts_test_finish(struct executor *executor, const struct timed_process *process,
                             enum outcome outcome, struct error *err);
bool pts_test_conclude(struct executor *executor, struct error *err);
void pts_test_close(struct executor *executor);

#endif

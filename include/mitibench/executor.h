/* Trials as child processes of this machine. */
#ifndef MITIBENCH_EXECUTOR_H
#define MITIBENCH_EXECUTOR_H

#include "mitibench/process.h"
#include "mitibench/scratch.h"
#include "mitibench/workload.h"

enum observer_moment { OBSERVE_START, OBSERVE_STOP };

/* Is told just before and after the timed process runs. `servers` are the processes that work for it. */
struct trial_observer {
    void (*notify)(void *context, enum observer_moment moment, const struct pids *servers); /* may be NULL */
    void *context;
};

/* One workload, made ready to run in each configuration of a plan. */
struct executor {
    struct arena arena;
    struct supervisor *supervisor;
    const struct plan *plan;
    const struct workload *workload;
    const struct configurations *configurations;
    struct launch *launches; /* one for each configuration */
    struct extractor extractor;
    struct trial_observer observer;
    struct process_tree server; /* empty without one */
    struct scratch scratch;
    const char *folder;  /* in which a workload file's steps run */
    const char *version; /* of its program, or NULL */
    double iterations;   /* of a built-in loop */
    bool floods;         /* its output must be read as it comes */
    int leftovers;       /* processes that outlived their trial, and were ended */
};

/* The fields up to `configurations`, and `iterations`, are set by the caller. With NAN there, a built-in loop
 * is sized in the first configuration, to last `trial_ms`. Close the executor whatever the outcome. */
enum outcome executor_open(struct executor *executor, int trial_ms, struct error *err);
/* Runs the trial of trial->configuration, and fills in its figures. Round 0 is a warm-up. */
enum outcome executor_trial(struct executor *executor, struct trial *trial, struct error *err);
void executor_observe(struct executor *executor, enum observer_moment moment);
/* The last lines that the latest trial printed. */
const char *executor_last_output(struct executor *executor);
void executor_close(struct executor *executor);

#endif

/* Decides which arms of one workload run, in which order, and for how many rounds. It starts no process and
 * reads no clock itself. */
#ifndef MITIBENCH_SCHEDULER_H
#define MITIBENCH_SCHEDULER_H

#include "mitibench/session.h"
#include "mitibench/workload.h"

#include <gsl/gsl_rng.h>

/* All that the scheduler does to the world. What happens must show in its session before a call returns. */
struct scheduler_port {
    void *context;
    /* The session's running time. */
    double (*seconds)(void *context);
    /* Runs a trial in each of the arms. Round 0 is the warm-up. Returns false when it was left unfinished. */
    bool (*run_round)(void *context, const int *arms, int count, int round);
    /* Fixes the workload's planned rounds, before its first round ends. */
    void (*start)(void *context, int round_limit);
    /* Makes samples of the trials of a whole round. */
    void (*end_round)(void *context, int round);
    /* `fraction` is of the whole plan. `seconds_left` is an upper bound, or NAN. */
    void (*report)(void *context, double fraction, double seconds_left);
};

struct scheduler {
    struct arena arena;
    const struct session *session;
    const struct workload *workload;
    const struct workload_run *run; /* the session's record of that workload */
    struct scheduler_port port;
    gsl_rng *shuffler;
    struct arm_pairs pairs; /* that decide when to stop: the session's, or those of its gate's baseline */
    bool *settled;          /* one for each pair */
    /* In the session's running seconds: when this turn began, and when its share and the whole budget end. */
    double began, deadline, plan_deadline;
    double round_seconds; /* of the latest round; NAN before the first */
    double round_began;   /* of the round in flight */
    bool is_warming_up;   /* that round is the warm-up */
    int rounds_before;    /* that had run when this turn began */
    int workloads_left;   /* unfinished ones from this one on */
};

/* Gives the workload its share of the time that is left. */
struct scheduler scheduler_open(const struct session *session, int index, const struct workload *workload,
                                struct scheduler_port port);
/* Runs the warm-up, and then rounds until each pair is settled or the rounds or the time run out. */
void scheduler_run(struct scheduler *scheduler);
/* During a round of which `share` is done: the fraction of the whole plan, or NAN while that is unknown. */
double scheduler_fraction(const struct scheduler *scheduler, double share);
/* Whether any arm still has a reason to run. */
bool scheduler_is_open(const struct scheduler *scheduler);
/* Whether more rounds could add anything to a workload, whatever its plan fixed. */
bool scheduler_is_unsettled(const struct session *session, int index);
/* Under a gate or `resume --more`, an undecided workload stays open for the time that the later ones leave
 * over. */
bool scheduler_wants_spare_time(const struct scheduler *scheduler);
void scheduler_close(struct scheduler *scheduler);

#endif

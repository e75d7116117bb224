/* A run, as a front end sees it. The runner is a child process that writes the journal; the front end reads
 * that journal, and only when the runner says that no trial is being timed. Each ends every descendant if the
 * other dies. */
#ifndef MITIBENCH_RUN_H
#define MITIBENCH_RUN_H

#include "mitibench/draft.h"
#include "mitibench/history.h"

/* The hidden subcommand by which the program becomes a runner. */
#define RUNNER_COMMAND "internal-runner"

enum order {
    ORDER_PROCEED, /* the report has been shown */
    ORDER_PAUSE,   /* after the trial in flight */
    ORDER_SUSPEND, /* at once; the trial in flight is repeated */
    ORDER_CONTINUE,
    ORDER_SKIP,
    ORDER_STOP,
};

/* Sent between trials, at most ten times a second, and once a second during a long trial. */
struct progress {
    int job, configuration, part;
    int waits_for; /* the session whose run has to end first, or 0 */
    bool refused;  /* the failure is a toggle that turned out not to switch */
    bool warming_up, paused;
    bool awaits_order;                    /* no trial starts until ORDER_PROCEED */
    double seconds, seconds_left;         /* what is left is an upper bound, or NAN */
    double fraction;                      /* of the whole plan */
    double trial_seconds, trial_fraction; /* of the trial in flight; NAN between trials, or when unknown */
    char doing[60];                       /* the untimed step in flight, or empty */
    char failure[800];                    /* why the runner has to give up; else empty */
};

struct run {
    struct journal_reader reader; /* its session is the live one */
    struct progress progress;
    pid_t runner; /* 0 once it has ended */
    int link;     /* poll it for input; -1 once the runner has ended */
};

/* Appends what running the draft would change outside its own processes, a sentence each. If there is any,
 * ask first. */
bool run_changes(struct arena *arena, const struct history *history, const struct session *draft,
                 struct strings *changes, struct error *err);
/* Seals and stores the draft, and starts its runner. A detached runner goes on alone, and the run has no
 * link. */
bool run_start(const struct history *history, const struct site *site, struct session *draft, bool detach,
               struct run *run, struct error *err);
bool run_resume(const struct history *history, int id, bool detach, struct run *run, struct error *err);
/* Call when the link has input: brings the session and the progress up to date. After showing them, call
 * run_proceed(). When the runner has ended, it ends whatever that left behind. */
void run_receive(struct run *run);
void run_proceed(struct run *run);
void run_order(const struct run *run, enum order order);
/* Stops the runner if it is still there, waits for it, and releases the session. */
void run_close(struct run *run);
/* Stops the runner of a session that was started elsewhere, and waits until it has ended. */
bool run_stop_detached(const struct history *history, int id, struct error *err);

/* The body of RUNNER_COMMAND. */
bool runner_main(void);

#endif

/* The runner process's own state, and how it measures a session's workloads. */
#ifndef MITIBENCH_RUNNER_H
#define MITIBENCH_RUNNER_H

#include "mitibench/executor.h"
#include "mitibench/history.h"
#include "mitibench/planner.h"
#include "mitibench/progress.h"

enum { RUNNER_JOURNAL_FD = 3, RUNNER_LINK_FD = 4, RUNNER_GUARD_FD = 5, RUNNER_TURN_FD = 6, RUNNER_FDS = 4 };
/* Its value is the index of a workload. A runner that is not ready for it yet ignores it, and lives. */
#define RUNNER_SKIP_SIGNAL SIGURG
/* How long a runner may take to end after it was told to. */
enum { STOP_WAIT_MS = 15000 };

struct scheduler;

struct runner {
    struct arena arena;
    struct session *session; /* the journal, applied as it is written */
    struct registry registry;
    struct supervisor supervisor;
    int link;    /* -1 when detached */
    int turn;    /* -1 when the trials are on other machines */
    int signals; /* that ask us to end */
    struct progress progress;
    bool stopping, skipping, paused, suspended; /* as the front end or a signal has asked */
    bool is_measuring;                          /* here, and the workload is that of `progress` */
    bool input_has_come;                        /* too late to refuse the run, so a command's trials fail */
    bool has_synced;                            /* the journal, and so its name, is on the disk */
    bool broken;                                /* the journal cannot be written */
    double origin; /* the clock's reading at which the session's running time was zero */
    double last_report, last_sync, trial_started; /* clock readings */
    double expected_seconds;                      /* of the trial in flight, or NAN */
    /* The round in flight, of which the trial in flight is a part. The shares are 0 outside a round. */
    struct round_progress {
        const struct scheduler *scheduler;
        double share_before, trial_share;
    } round;
    double left_reckoned; /* the running time at which progress.seconds_left was right */
};

/* runner_link.c: the journal and the front end. */
bool runner_connect(struct runner *runner, struct error *err);
/* Writes and applies an event, and releases it. A failure stops the run. */
void runner_emit(struct runner *runner, json_t *event);
void runner_emit_line(struct runner *runner, struct event_line line);
void runner_give_up(struct runner *runner, const char *cause);
/* The same for an event from elsewhere: one that does not apply is not written, and the run goes on. */
bool runner_try_emit(struct runner *runner, json_t *event, struct error *err);
/* Ends the session as failed, because what it was to compare does not differ. */
void runner_refuse(struct runner *runner, const char *cause);
void runner_sync(struct runner *runner);
/* While the trials are elsewhere: syncs and reports when due, and never waits. */
void runner_report(struct runner *runner);
double runner_seconds(const struct runner *runner);
/* All that may not happen while a trial is timed: the report, a pause, and fsync. `expected_seconds` is the
 * next trial's length, or NAN. Returns false when the workload is to end. */
bool runner_between_trials(struct runner *runner, double expected_seconds);

/* Waits until no other run of this history measures on this machine. Returns whether it had to. */
bool runner_await_turn(struct runner *runner);

/* measurement.c. A second pass gives the time that is left to the workloads that stayed open. */
enum measure_pass { PASS_FIRST, PASS_SECOND };
void measure_workload(struct runner *runner, int index, const struct workload *workload,
                      enum measure_pass pass);

/* session.c: measures here every workload that the session still lacks. */
void measure_session(struct runner *runner, const struct workloads *workloads);

/* activity.c: counts what the workload does, in untimed trials. */
void activity_count(struct runner *runner, struct executor *executor, int workload_run);

/* canary.c: notes each toggle that the kernel accepted and that changed nothing, not even its canary loop. */
void canary_check(struct runner *runner);

#endif

/* What a runner and its front end say to each other. */
#ifndef MITIBENCH_PROGRESS_H
#define MITIBENCH_PROGRESS_H

#include <stdbool.h>

enum runner_command {
    RUNNER_PROCEED, /* the report has been shown */
    RUNNER_PAUSE,   /* after the trial in flight */
    RUNNER_SUSPEND, /* at once; the trial in flight is repeated */
    RUNNER_CONTINUE,
    RUNNER_SKIP,
    RUNNER_STOP,
    RUNNER_INPUT_HAS_COME, /* the front end's standard input is a pipe, and now has data */
};

#define PIPED_INPUT_REFUSAL                                                                                  \
    "standard input is a pipe with data, which no second trial could read; save it to a file and give "      \
    "--input FILE, or add </dev/null if the command does not need it"

enum failure_kind {
    FAILURE_NONE,
    FAILURE_ERROR,   /* a file or system call failed */
    FAILURE_REFUSED, /* a toggle turned out not to switch */
    FAILURE_KILLED,  /* by a signal */
};

/* Sent between trials, at most ten times a second, and once a second during a long trial. */
struct progress {
    int workload_run, configuration, subrun; /* indexes into the session, of what is in flight */
    int waits_for;                           /* the session whose run has to end first, or 0 */
    bool warming_up, paused;
    bool awaits_command;                  /* no trial starts until RUNNER_PROCEED */
    double seconds, seconds_left;         /* what is left is an upper bound, or NAN */
    double fraction;                      /* of the whole plan */
    double trial_seconds, trial_fraction; /* of the trial in flight; NAN between trials, or when unknown */
    char doing[60];                       /* the untimed step in flight, or empty */
    enum failure_kind failure_kind;
    char failure[800]; /* why the runner has to give up; else empty */
};

#endif

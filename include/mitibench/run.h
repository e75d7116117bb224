/* A run, as a front end sees it. The runner is a child process that writes the journal; the front end reads
 * that journal, and only when the runner says that no trial is being timed. Each ends every descendant if the
 * other dies. */
#ifndef MITIBENCH_RUN_H
#define MITIBENCH_RUN_H

#include "mitibench/history.h"
#include "mitibench/planner.h"
#include "mitibench/progress.h"

/* The hidden subcommand by which the program becomes a runner. */
#define RUNNER_COMMAND "internal-runner"

struct run {
    struct journal_reader reader; /* its session is the live one */
    struct progress progress;
    pid_t runner; /* 0 once it has ended */
    int link;     /* poll it for input; -1 once the runner has ended */
};

/* What `resume --more` asks for. Without a limit in its gate, the session's own gate holds. */
struct more {
    double seconds; /* for a session of rounds */
    int boots;      /* a side, for a session of boots */
    struct gate gate;
};

/* Refuses a session of a kind, or in a state, that cannot go on. */
bool more_check_session(const struct session *session, struct error *err);
/* Reads a time or a number of boots, whichever the session takes. */
bool more_parse(const struct session *session, const char *text, struct more *more, struct error *err);
/* Whether a workload is unsettled, skipped or unfinished, or there is a boot to run. If not, it says so. */
bool more_has_work(const struct session *session, struct more more, struct error *err);
/* Reopens that work in memory only. Returns the event that does so, as a new reference, or NULL. */
json_t *more_reopen(struct session *session, struct more more, struct error *err);

/* Appends what running the planned session would change outside its own processes, a sentence each. If there
 * is any, ask first. */
bool run_changes(struct arena *arena, const struct history *history, const struct session *planned_session,
                 struct strings *changes, struct error *err);
/* The same for what run_continue() would run. */
bool run_more_changes(struct arena *arena, const struct history *history, int id, struct more more,
                      struct strings *changes, struct error *err);
/* Seals and stores the planned session, and starts its runner. A detached runner goes on alone, and the run
 * has no link. */
bool run_start(const struct history *history, const struct survey *survey, struct session *planned_session,
               bool detach, struct run *run, struct error *err);
bool run_resume(const struct history *history, int id, bool detach, struct run *run, struct error *err);
/* The same for a complete or interrupted session, which goes on for the given time or boots. */
bool run_continue(const struct history *history, int id, struct more more, bool detach, struct run *run,
                  struct error *err);
/* Call when the link has input: brings the session and the progress up to date. After showing them, call
 * run_proceed(). When the runner has ended, it ends whatever that left behind. */
void run_receive(struct run *run);
void run_proceed(struct run *run);
void run_command(const struct run *run, enum runner_command command);
/* Stops the runner if it is still there, waits for it, and releases the session. */
void run_close(struct run *run);
/* Stops the runner of a session that was started elsewhere, and waits until it has ended. */
bool run_stop_detached(const struct history *history, int id, struct error *err);
/* Has it skip one of its workloads, in this boot and all later ones, and waits until its journal says so. */
bool run_skip_detached(const struct history *history, int id, int workload_run, struct error *err);
/* The same without waiting. A runner that is just starting does not hear it, so repeat it until it shows. */
void run_ask_to_skip(const struct journal_reader *reader, int workload_run);

/* The body of RUNNER_COMMAND. */
bool runner_main(void);

#endif

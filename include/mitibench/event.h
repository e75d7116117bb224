/* The events of a run. The journal is their stream as JSON Lines, and a session is that stream applied:
 * the runner, the live screen, the history and `resume` all read it through event_apply(). */
#ifndef MITIBENCH_EVENT_H
#define MITIBENCH_EVENT_H

#include "mitibench/session.h"

enum { JOURNAL_FORMAT = 2 };

/* Each returns a new reference. `workload run` and `configuration` count from 0; `seconds` is the session's
 * running time. */
json_t *event_begin(const struct session *planned_session);
json_t *event_resume(const char *boot_id);
/* Reopens the workloads whose indexes are in `workloads`, which it takes over, for `more_seconds`. */
json_t *event_more(double more_seconds, json_t *workloads, const struct gate *gate);
/* Adds the boots in `parts`, which it takes over, and reopens those that failed. */
json_t *event_more_boots(json_t *parts, const struct gate *gate);
json_t *event_gate(const struct gate *gate);
/* `mechanism` replaces the planned one, unless it is NULL. */
json_t *event_state(int configuration, const char *toggle, const char *read_back, const char *mechanism);
/* Fixes a workload's planned rounds and loop count, after its first warm-up. */
json_t *event_start(int workload_run, int round_limit, double iterations);
json_t *event_failure(int workload_run, int configuration, const char *cause, const char *output);
/* Fails one further figure, and leaves the others. */
json_t *event_figure_failure(int workload_run, int configuration, int figure, const char *cause,
                             const char *output);
json_t *event_missing(int workload_run, int configuration, int figure, const char *cause);
/* Takes over `figures`, which has an item for each; null where there is nothing new. */
json_t *event_units(int workload_run, json_t *figures);
json_t *event_files(int workload_run, const struct named_texts *fingerprints);
json_t *event_finish(int workload_run, enum workload_run_state state, double seconds);
/* A whole result of an import. */
/* Appends its event to the array, and for a long one the further events that hold its figures. */
void events_add_result(json_t *events, const struct result *result);
/* The user's word for the results whose direction is unknown. */
json_t *event_direction(enum direction direction);
json_t *event_subrun(int subrun, enum subrun_state state, const char *cause, const char *output,
                     double seconds);
/* The kernel's log of one attempt to boot. */
json_t *event_log(int subrun, const char *text);
/* Takes over an event of the subrun's own session, and addresses it. */
json_t *event_of_subrun(int subrun, json_t *event);
json_t *event_activity(int workload_run, const struct activity *activity);
json_t *event_subject(const struct subject *subject);
json_t *event_note(const char *text);
/* Discards the workload's rounds so far; the later ones have this schedule. */
json_t *event_reschedule(int workload_run, const char *schedule);
json_t *event_rename(const char *name);
json_t *event_end(enum session_status status, double seconds);

/* The two events that come between trials are printed directly: building JSON values would take as long as
 * all else that is done there. A line ends in '\n'; with MAX_FIGURES, it has less than 700 bytes. */
struct event_line {
    size_t length;
    bool is_cut; /* it did not fit, and must not be written */
    char text[768];
};
/* Appends text, or marks the line as cut. */
void event_line_put(struct event_line *line, const char *format, ...) PRINTF_LIKE(2, 3);
/* Round 0 is a warm-up, which is recorded and never counted. */
struct event_line event_trial(int workload_run, const struct trial *trial, int figures);
struct event_line event_round(int workload_run, int round, double seconds);

/* Applies one event. It trusts nothing in it; events of unknown kinds are passed over. */
bool event_apply(struct session *session, const json_t *event, struct error *err);
/* The same for a line, which may be blank. Its '\n' must be there, and does not count in `length`. */
bool event_apply_line(struct session *session, const char *line, size_t length, struct error *err);

#endif

/* An event's "subrun" is a path of indexes: a host, and perhaps a boot of that host. */
#ifndef MITIBENCH_EVENT_SUBRUNS_H
#define MITIBENCH_EVENT_SUBRUNS_H

#include "mitibench/event.h"

enum { DEEPEST_SUBRUN = 2, MOST_NOTES_A_SUBRUN = 200 };

/* event_apply() for the session that the first `depth` indexes lead to. */
bool event_apply_at(struct session *session, const json_t *event, size_t depth, struct error *err);
/* Passes the event to the subrun that the next index names. */
bool event_subruns_apply(struct session *whole, const json_t *event, size_t depth, struct error *err);
bool event_subruns_apply_state(struct session *whole, const json_t *event, struct error *err);
/* What a "trial" and a "round" event do, once they are read. */
bool event_add_trial(struct session *session, struct workload_run *workload_run, const struct trial *trial,
                     struct error *err);
bool event_end_round(struct session *session, struct workload_run *workload_run, int round,
                     struct error *err);

#endif

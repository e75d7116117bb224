/* An event's "part" is a path of indexes: a host, and perhaps a boot of that host. */
#ifndef MITIBENCH_EVENT_PARTS_H
#define MITIBENCH_EVENT_PARTS_H

#include "mitibench/event.h"

enum { DEEPEST_PART = 2, MOST_NOTES_A_PART = 200 };

/* event_fold() for the session that the first `depth` indexes lead to. */
bool event_fold_at(struct session *session, const json_t *event, size_t depth, struct error *err);
/* Passes the event to the part that the next index names. */
bool event_parts_fold(struct session *whole, const json_t *event, size_t depth, struct error *err);
bool event_parts_fold_state(struct session *whole, const json_t *event, struct error *err);
/* What a "trial" and a "round" event do, once they are read. */
bool event_add_trial(struct session *session, struct job *job, const struct trial *trial, struct error *err);
bool event_end_round(struct session *session, struct job *job, int round, struct error *err);

#endif

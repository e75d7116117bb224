/* An event's "part" is a path of indexes: a host, and perhaps a boot of that host. */
#ifndef MITIBENCH_EVENT_PARTS_H
#define MITIBENCH_EVENT_PARTS_H

#include "mitibench/event.h"

/* event_fold() for the session that the first `depth` indexes lead to. */
bool event_fold_at(struct session *session, const json_t *event, size_t depth, struct error *err);
/* Passes the event to the part that the next index names. */
bool event_parts_fold(struct session *whole, const json_t *event, size_t depth, struct error *err);
bool event_parts_fold_state(struct session *whole, const json_t *event, struct error *err);

#endif

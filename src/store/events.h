/* What the files that apply events share. An event's "part" is a path of indexes: a host, and perhaps a boot
 * of that host. */
#ifndef MITIBENCH_EVENTS_H
#define MITIBENCH_EVENTS_H

#include "mitibench/event.h"

enum { DEEPEST_SUBRUN = 2, MOST_NOTES_A_SUBRUN = 200 };

/* Applies an event to this very session, whatever subrun it names. */
bool event_apply_own(struct session *session, const json_t *event, struct error *err);
bool event_apply_begin(struct session *session, const json_t *event, struct error *err);
bool event_apply_more_boots(struct session *session, const json_t *event, struct error *err);
/* Returns a new reference. */
json_t *event_migrate_begin(const json_t *old);
/* What a "trial" and a "round" event do, once they are read. */
bool event_add_trial(struct session *session, struct workload_run *workload_run, const struct trial *trial,
                     struct error *err);
bool event_end_round(struct session *session, struct workload_run *workload_run, int round,
                     struct error *err);

#endif

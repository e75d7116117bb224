/* A plan that spans boots or hosts is run in subruns. Each subrun is an ordinary session somewhere else,
 * whose events are kept in the whole's journal, and whose samples are copied into the whole's entries as they
 * arrive. */
#ifndef MITIBENCH_SUBRUN_STATE_H
#define MITIBENCH_SUBRUN_STATE_H

#include "mitibench/session.h"

enum { MAX_SUBRUNS = 4096, DEFAULT_BOOTS = 4 };

/* Appends an empty subrun. The pointer lasts until the next one is added. */
struct subrun *subrun_add(struct session *session, const char *label);
json_t *subrun_to_json(const struct subrun *subrun);
bool subrun_from_json(struct session *session, const json_t *object, struct error *err);
const char *subrun_state_name(enum subrun_state state);

/* Gives the subrun a new, empty session. The samples of an earlier attempt stay in the whole. */
void subrun_restart(struct session *whole, struct subrun *subrun);
/* Each copies what is new in the subrun's session: all but its samples, and one workload run's samples. */
void subrun_copy_state(struct session *whole, struct subrun *subrun);
bool subrun_copy_workload_run(struct session *whole, struct subrun *subrun, int workload_run,
                              struct error *err);
/* Call when a subrun's state has changed. */
void subrun_settle(struct session *whole, const struct subrun *subrun);
/* The share of its workloads, or of its own subruns, that is over. */
double subrun_fraction(const struct subrun *subrun);
int subruns_count(const struct session *session, enum subrun_state state);
/* Of those that run one configuration. */
int subruns_count_of(const struct session *session, int configuration, enum subrun_state state);

#endif

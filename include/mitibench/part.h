/* A plan that spans boots or hosts is run in parts. Each part is an ordinary session somewhere else, whose
 * events are kept in the whole's journal, and whose samples are copied into the whole's entries as they
 * arrive. */
#ifndef MITIBENCH_PART_H
#define MITIBENCH_PART_H

#include "mitibench/session.h"

enum { MAX_PARTS = 4096, DEFAULT_BOOTS = 4 };

/* Appends an empty part. The pointer lasts until the next one is added. */
struct part *part_add(struct session *session, const char *label);
json_t *part_to_json(const struct part *part);
bool part_from_json(struct session *session, const json_t *object, struct error *err);
const char *part_state_name(enum part_state state);

/* Gives the part a new, empty session. The samples of an earlier attempt stay in the whole. */
void part_restart(struct session *whole, struct part *part);
/* Each copies what is new in the part's session: all but its samples, and one job's samples. */
void part_copy_state(struct session *whole, struct part *part);
bool part_copy_job(struct session *whole, struct part *part, int job, struct error *err);
/* Call when a part's state has changed. */
void part_settle(struct session *whole, const struct part *part);
/* The share of its workloads, or of its own parts, that is over. */
double part_fraction(const struct part *part);
int parts_count(const struct session *session, enum part_state state);

#endif

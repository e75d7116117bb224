/* What is in force for the subjects of `top`, and the session that keeps them. */
#ifndef MITIBENCH_TOP_SESSION_H
#define MITIBENCH_TOP_SESSION_H

#include "mitibench/in_force.h"

struct in_force subject_in_force(struct arena *arena, const struct subject *subject,
                                 const struct machine *machine, const struct calibrations *calibrations);
/* Its name, with a number where an earlier subject of the list has that name too. */
const char *subject_distinct_name(struct arena *arena, const struct subjects *subjects, int index);
/* Repeats the figures of the session's subjects as results, which every format can hold. None has a
 * direction, so none becomes a cost: two watches need not have seen the same work. */
void top_session_add_results(struct session *session, const struct calibrations *calibrations);

#endif

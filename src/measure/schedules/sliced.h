/* What the files of the sliced schedule share. Each check fails with a reason that completes "it cannot run
 * in slices: ". */
#ifndef MITIBENCH_SLICED_H
#define MITIBENCH_SLICED_H

#include "../schedule.h"

/* With fewer rounds, the two lengths of slice cannot be compared. */
enum { SLICED_CHECKED_ROUNDS = 6 };

/* sliced_audit.c: runs each arm once more, untimed, and fails unless they can be alive together. With
 * `stands_for_elapsed`, its CPU time must also be what its elapsed time would be on an idle machine. */
enum outcome sliced_audit(struct measurement *measurement, const int *arms, int count,
                          bool stands_for_elapsed, struct error *err);

/* sliced_lengths.c */
double sliced_slice_seconds(int round);
/* Fails when the rounds so far show that a cost, or a trial's time, depends on the length of the slices. */
bool sliced_check_lengths(const struct session *session, const struct workload_run *run, struct error *err);

#endif

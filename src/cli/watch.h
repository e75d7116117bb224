/* Follows a run from the command line. */
#ifndef MITIBENCH_WATCH_H
#define MITIBENCH_WATCH_H

#include "invocation.h"
#include "mitibench/run.h"

/* Takes over the signals that stop or suspend a run. Call it before the runner starts, so that none is
 * missed. Returns their descriptor, or -1. */
int watch_catch_signals(struct error *err);
/* Returns when the runner has ended. Progress goes to standard error, if that is a terminal. On failure the
 * runner is still there, for run_close() to stop. */
bool watch_run(const struct invocation *invocation, struct run *run, int signals, struct error *err);
void watch_say_waiting(const struct run *run);

#endif

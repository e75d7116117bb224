/* Follows a run from the command line. */
#ifndef MITIBENCH_WATCH_H
#define MITIBENCH_WATCH_H

#include "invocation.h"
#include "mitibench/run.h"

/* Takes over the signals that stop or suspend a run. Call it before the runner starts, so that none is
 * missed. */
int watch_catch_signals(void);
/* Returns when the runner has ended. Progress goes to standard error, if that is a terminal. */
void watch_run(const struct invocation *invocation, struct run *run, int signals);
void watch_say_waiting(const struct run *run);

#endif

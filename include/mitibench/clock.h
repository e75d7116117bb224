/* Time: a monotonic clock for durations, and stamps for moments. */
#ifndef MITIBENCH_CLOCK_H
#define MITIBENCH_CLOCK_H

#include "mitibench/number.h"

/* Seconds on the monotonic clock: every duration comes from here, so a clock step changes none. */
double clock_now(void);
/* The present moment as stored: "2026-01-31T14:20:00Z". */
struct phrase clock_stamp(void);
/* A stored moment in local time, "2026-01-31 15:20". Other text, such as an import's date, is cut to that
 * length. */
struct phrase clock_local(const char *stamp);
/* A timeout for poll(), rounded up; -1 for an infinite deadline. */
int clock_ms_until(double deadline);

#endif

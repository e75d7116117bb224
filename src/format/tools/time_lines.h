/* The runs in a log of `time`. */
#ifndef MITIBENCH_TIME_LINES_H
#define MITIBENCH_TIME_LINES_H

#include "time_outline.h"

#include "mitibench/usage.h"

struct timed_run {
    int line;
    struct usage usage;
    const char *failure; /* NULL for a run that succeeded */
    struct place place;
};

struct time_log {
    struct arena *arena;
    VECTOR(struct timed_run) runs;
    struct outline outline;
    struct timed_run next; /* what is said of a run ahead of its elapsed time */
    int strays;            /* CPU times that belong to no run */
};

bool time_lines_found(const char *text);
bool time_lines_read(struct time_log *log, const char *text, struct error *err);

#endif

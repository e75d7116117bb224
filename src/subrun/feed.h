/* A child process whose output is lines: a guest, a subrun that runs here, or the link to other hosts. */
#ifndef MITIBENCH_FEED_H
#define MITIBENCH_FEED_H

#include "mitibench/subrun.h"

struct feed {
    const struct launch *launch;
    double patience; /* seconds of silence after which it counts as hung */
    /* The line is the callee's to change, and has no line end. Returning false ends the feed. */
    bool (*on_line)(void *context, char *line);
    bool (*on_turn)(void *context); /* at least once a second; false ends the feed. May be NULL */
    void *context;
    bool outlasts_stop; /* it carries out a stop, so the runner's stopping does not end it */
};

enum feed_end {
    FEED_ENDED,   /* the child closed its output */
    FEED_DROPPED, /* by on_line */
    FEED_SILENT,  /* for longer than the patience, or on_turn gave up */
    FEED_STOPPED, /* the runner is stopping */
    FEED_FAILED,  /* it could not be started, waited for or read */
};

/* Reads to the end, reporting to the front end meanwhile, and leaves no process behind. Only FEED_FAILED sets
 * err. */
enum feed_end feed_read(struct runner *runner, const struct feed *feed, struct error *err);

/* What one line from a subrun amounts to. None of it is trusted. */
enum heard { HEARD_TEXT, HEARD_PROGRESS, HEARD_EVENT, HEARD_REFUSAL, HEARD_NONSENSE };

/* Journals the line if it is an event of the subrun, and notes its progress. The last two kinds set err. */
enum heard feed_take(struct runner *runner, int subrun, const char *line, struct error *err);

#endif

/* Finds the commit that changed a workload's cost. Git chooses the commits, in a private clone; each is built
 * in a tree of its own, and measured beside both ends in a session of the history. */
#ifndef MITIBENCH_BISECT_H
#define MITIBENCH_BISECT_H

#include "mitibench/bisection.h"
#include "mitibench/run.h"

/* The options of a run that a bisection cannot take, separated by spaces. */
#define BISECT_REFUSED_OPTIONS                                                                               \
    "vary each explain save-as keep-going name boot-method hosts host-command parallel"

struct bisect_request {
    const char *good, *bad; /* revisions, as typed */
    struct strings skips;   /* revisions, and ranges of them */
    /* Its build makes a commit's program, or the one kernel that it names. Its source is a folder of the
     * repository. Its boots are the most that a side gets. */
    struct plan plan;
    bool afresh; /* discard the record of the same request */
};

/* How a bisection stays in touch with its front end. */
struct bisect_port {
    void *context;
    int signals; /* a descriptor of signals_catch(); any signal but SIGTSTP interrupts */
    /* Returns when the runner has ended. */
    bool (*follow)(void *context, struct run *run, struct error *err);
    /* Called once a second during a build, and with NULL at its end. */
    void (*building)(void *context, const struct commit *commit, double seconds);
    void (*decided)(void *context, const struct bisection *bisection, const struct bisect_step *step);
    void (*say)(void *context, const char *sentence);
};

/* Checks the request, and gives its ends. It builds and writes nothing. Both functions take the variables
 * that name a repository, such as GIT_DIR, out of this process's environment. */
bool bisect_preview(struct arena *arena, const struct history *history, const struct bisect_request *request,
                    struct bisection *bisection, struct error *err);
/* Goes on from the record of the same request, if there is one. After an interrupt it returns true, and the
 * outcome is BISECT_UNFINISHED. */
bool bisect_run(struct arena *arena, const struct history *history, const struct bisect_request *request,
                const struct bisect_port *port, struct bisection *bisection, struct error *err);

#endif

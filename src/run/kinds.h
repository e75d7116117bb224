/* What running a session takes, for each kind of session. */
#ifndef MITIBENCH_RUN_KINDS_H
#define MITIBENCH_RUN_KINDS_H

#include "mitibench/runner.h"

struct kind_runner {
    /* Does all that the session still lacks. */
    void (*run)(struct runner *runner, const struct workloads *workloads);
    /* Appends what that changes outside its own processes; NULL where it changes nothing more than its
     * toggles do. */
    bool (*changes)(struct arena *arena, const struct history *history, const struct session *session,
                    struct strings *changes, struct error *err);
};

extern const struct kind_runner kind_runners[SESSION_KIND_COUNT];

#endif

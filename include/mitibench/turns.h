/* Runs several trees of processes that are alive together, of which only one is not stopped. */
#ifndef MITIBENCH_TURNS_H
#define MITIBENCH_TURNS_H

#include "mitibench/process.h"
#include "mitibench/roster.h"

#include <gsl/gsl_rng.h>

/* One tree: the first fields go in, and the next come out. */
struct turn_taker {
    const struct launch *launch;
    double timeout;         /* seconds, of its own turns */
    struct capture capture; /* opened and closed by the caller */

    struct usage usage; /* its elapsed time is the sum of its turns */
    struct controls read_back;
    int turns, idle_turns; /* that it used up; and those at whose end none of its threads wanted a CPU */
    int leftovers;         /* processes that outlived its leader, and were ended */

    struct process_tree tree;
    struct roster roster;
    double seconds;
    bool has_ended;
};

struct turns {
    struct turn_taker *takers;
    int count; /* at most MAX_PLAN_CONFIGURATIONS */
    double slice_seconds;
    gsl_rng *shuffler;
    bool drains; /* read output as it comes, and not only after each turn */
    int failed;  /* comes out: the taker whose error is returned */
};

/* Runs them all to their ends, or until one fails. Whatever the outcome, none of their processes is left. */
enum outcome turns_run(struct turns *turns, const struct watcher *watcher, struct error *err);

#endif

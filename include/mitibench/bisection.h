/* What a search for the commit that changed a cost has found so far. See docs/bisect.md. */
#ifndef MITIBENCH_BISECTION_H
#define MITIBENCH_BISECTION_H

#include "mitibench/json.h"
#include "mitibench/statistics.h"

enum { BISECTION_FORMAT = 1, SHORT_HASH_LENGTH = 12 };

struct commit {
    const char *hash; /* in full; NULL for no commit */
    const char *subject;
    int position; /* how many of its ancestors, itself included, the good end lacks */
};

enum bisect_state {
    BISECT_UNTESTED,
    BISECT_GOOD,
    BISECT_BAD,
    /* The others are skipped. */
    BISECT_UNCLEAR,
    BISECT_NO_BUILD,
    BISECT_NO_RUN,
    BISECT_STATE_COUNT
};

struct bisect_step {
    struct commit commit;
    enum bisect_state state;
    struct estimate cost; /* only its cost, interval and units are kept */
    int session;          /* that measured it, or 0 */
    const char *cause;    /* why it does not build or run */
};

enum bisect_outcome {
    BISECT_UNFINISHED,
    BISECT_FOUND,
    BISECT_UNCONFIRMED, /* one commit is left, but it was not shown to differ from its parent */
    BISECT_RANGE,       /* skipped commits leave several */
    BISECT_OUTCOME_COUNT
};

/* Its texts belong to the arena that it was made or read in. */
struct bisection {
    const char *workload; /* its title, with its marks */
    bool boots_kernels, is_emulated;
    struct commit good;
    struct bisect_step bad;           /* this cost, and those of the steps, are against the good end */
    VECTOR(struct bisect_step) steps; /* in the order in which they were taken */

    enum bisect_outcome outcome;
    int suspect_count;
    VECTOR(struct commit) suspects; /* the newest of them, newest first */
    struct commit parent;           /* of a lone suspect: its first */
    struct bisect_step check;       /* that suspect, with its cost against that parent */
};

struct phrase commit_short(const struct commit *commit);
struct bisect_step bisect_step_of(struct commit commit);
bool bisect_state_is_skipped(enum bisect_state state);
/* Returns a new reference. */
json_t *bisection_to_json(const struct bisection *bisection);
bool bisection_from_json(struct arena *arena, const json_t *object, struct bisection *bisection,
                         struct error *err);

/* nearer_end.c. A step measures a commit beside both ends, and the commit is the baseline of both costs. */

enum nearer_end { NEARER_UNCLEAR, NEARER_GOOD, NEARER_BAD };
enum nearer_end nearer_end(const struct estimate *of_good, const struct estimate *of_bad);

#endif

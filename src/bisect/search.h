/* A bisection while it runs, and the parts that work on it. */
#ifndef MITIBENCH_BISECT_SEARCH_H
#define MITIBENCH_BISECT_SEARCH_H

#include "git.h"

#include "mitibench/bisect.h"

/* Where a program's commits are the configurations, this parameter names each one's tree. */
#define COMMIT_PARAMETER "commit"

struct search {
    struct arena *arena; /* borrowed, as are the next four */
    const struct history *history;
    const struct bisect_request *request;
    const struct bisect_port *port;
    struct bisection *bisection;

    struct repository repository;
    struct strings left_out; /* the hashes that --skip names */
    const char *folder;      /* in the cache: the record, the clone, and each commit's tree and log */
    int lock;                /* on that folder, or -1 */
    struct {
        const char *commits; /* NULL between sessions */
        int id;
    } session; /* that is under way */
    bool is_interrupted;
};

/* A function that returns false has set either err or is_interrupted. */

/* request.c */
/* Checks all that can be checked before a build, and finds the repository, the ends and the folder's name. */
bool request_accept(struct search *search, struct error *err);

/* record.c */
/* Locks the folder, and reads the record if there is one. */
bool record_open(struct search *search, struct error *err);
bool record_save(const struct search *search, struct error *err);
void record_close(struct search *search);

/* build.c */
const char *build_tree_of(const struct search *search, const char *short_hash);
/* The kernel that the commit's build makes. */
const char *build_kernel_of(const struct search *search, const struct commit *commit);
/* Unless it is built already. *cause says why it does not build, and is NULL if it does. */
bool build_commit(struct search *search, const struct commit *commit, const char **cause, struct error *err);
/* Removes the trees of all other commits. */
void build_keep_only(const struct search *search, const struct strings *hashes);
/* Takes a waiting signal. Returns whether the search is interrupted. */
bool search_take_signal(struct search *search);

/* measure.c */

enum { MOST_SIDES = 3 };

/* Built commits, to measure side by side. The first members go in, and the others come out. */
struct measurement {
    const char *name;
    int count;
    struct commit
        commits[MOST_SIDES]; /* a baseline and another; or a step's commit, the good end and the bad */

    int session;
    struct estimate costs[MOST_SIDES]; /* against the first */
    int failed;                        /* the first commit that does not boot or run, or -1 */
    const char *cause;                 /* of that */
};

/* The plan of the sessions, but for the commits. */
struct plan measure_plan(const struct search *search);
bool measure_commits(struct search *search, struct measurement *measurement, struct error *err);
/* Whether a cost is confirmed, and no smaller than the margin. */
bool measure_shows_change(const struct estimate *cost);

#endif

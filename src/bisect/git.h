/* What a bisection asks of git. The user's repository is only ever read. */
#ifndef MITIBENCH_BISECT_GIT_H
#define MITIBENCH_BISECT_GIT_H

#include "mitibench/bisection.h"

/* git.c. Each runs git in `folder`, without hooks, and returns its standard output less the last line end; or
 * NULL, with git's own words in err. */
const char *git_run(struct arena *arena, const char *folder, const struct strings *arguments,
                    struct error *err);
const char *git(struct arena *arena, struct error *err, const char *folder, ...) __attribute__((sentinel));

/* repository.c */

/* The user's. */
struct repository {
    const char *start;  /* the folder from which it was found */
    const char *folder; /* that holds its objects and references */
    const char *top;    /* of its checkout; NULL where it has none */
    const char *prefix; /* the way from there to `start`: empty, or ending in a slash */
};

bool repository_find(struct arena *arena, const char *start, struct repository *repository,
                     struct error *err);
/* The hash of the commit that the user means, or NULL. */
const char *repository_resolve(struct arena *arena, const struct repository *repository, const char *revision,
                               struct error *err);
/* Unsets GIT_DIR and its like, by which a clone's git, or a build's, would act on the user's repository.
 * After this, HEAD may mean something else. */
bool repository_forget_variables(struct arena *arena, struct error *err);
/* In these, `folder` is the user's or a clone's. */
bool commit_read(struct arena *arena, const char *folder, const char *hash, const struct commit *good,
                 struct commit *commit, struct error *err);
/* The commits that may still be the first bad one: all are counted, and the newest `most` are listed. */
bool commits_suspected(struct arena *arena, const char *folder, const char *bad, const struct strings *goods,
                       int most, struct strings *hashes, int *count, struct error *err);
/* The commit that `git bisect` would test next, or NULL. Call it only on a clone. */
const char *commit_to_test(struct arena *arena, const char *clone, const char *bad,
                           const struct strings *goods, const struct strings *skipped, struct error *err);

/* checkout.c. Each makes a new folder, which borrows the repository's objects and is not registered there. */
bool checkout_clone(struct arena *arena, const char *source, const char *clone, struct error *err);
bool checkout_commit(struct arena *arena, const struct repository *repository, const char *hash,
                     const char *tree, struct error *err);
/* Fills in those of a tree's submodules that the user has fetched. */
bool checkout_submodules(struct arena *arena, const struct repository *repository, const char *tree,
                         struct error *err);

#endif

/* Finds the user's repository, and asks git about its commits. */
#include "git.h"

#include "mitibench/file.h"

#include <stdlib.h>
#include <string.h>

bool repository_find(struct arena *arena, const char *start, struct repository *repository, struct error *err)
{
    struct error has_no_checkout;
    const char *folder = git(arena, err, start, "rev-parse", "--git-common-dir", NULL);
    if (!folder && err->kind == ERROR_FAILED)
        return error_refuse(err, "%s; start bisect in the repository, or name that with --source",
                            arena_copy(arena, err->message));
    if (!folder)
        return false;
    *repository = (struct repository){
        .start = start,
        .folder = path_real(arena, *folder == '/' ? folder : path_join(arena, start, folder)),
        .top = git(arena, &has_no_checkout, start, "rev-parse", "--show-toplevel", NULL),
        .prefix = git(arena, err, start, "rev-parse", "--show-prefix", NULL)};
    if (!repository->folder)
        return error_system(err, "cannot open %s", folder);
    return repository->prefix != NULL;
}

/* In two steps, since a suffix would become part of the pattern in ":/text". */
const char *repository_resolve(struct arena *arena, const struct repository *repository, const char *revision,
                               struct error *err)
{
    const bool may_be_one = *revision && !strchr("-^", *revision);
    const char *hash =
        may_be_one ? git(arena, err, repository->start, "rev-parse", "--verify", revision, NULL) : NULL;
    if (hash)
        hash = git(arena, err, repository->start, "rev-parse", "--verify",
                   arena_printf(arena, "%s^{commit}", hash), NULL);
    if (!hash)
        error_refuse(err, "'%s' names no single commit in %s; `git log --oneline` lists them", revision,
                     text_or(repository->top, repository->folder));
    return hash;
}

bool repository_forget_variables(struct arena *arena, struct error *err)
{
    const char *listed = git(arena, err, "/", "rev-parse", "--local-env-vars", NULL);
    if (!listed)
        return false;
    const struct strings names = text_words(arena, arena_printf(arena, "%s GIT_NAMESPACE", listed));
    EACH (name, names) /* settings stay, as they do for a submodule's git */
        if (!text_has_word("GIT_CONFIG_PARAMETERS GIT_CONFIG_COUNT", *name))
            unsetenv(*name);
    return true;
}

bool commit_read(struct arena *arena, const char *folder, const char *hash, const struct commit *good,
                 struct commit *commit, struct error *err)
{
    const char *described =
        git(arena, err, folder, "rev-list", "--max-count=1", "--encoding=UTF-8", "--format=%s", hash, NULL);
    const char *count =
        described ? git(arena, err, folder, "rev-list", "--count", hash, "--not", good->hash, NULL) : NULL;
    if (!count)
        return false;
    const char *subject = described + strcspn(described, "\n"); /* the first line is "commit HASH" */
    *commit = (struct commit){hash, text_trim(text_valid(arena, subject, strlen(subject))),
                              (int)strtol(count, NULL, 10)};
    return true;
}

static struct strings with_hashes(struct arena *arena, const char *start, const struct strings *hashes)
{
    return text_words(arena, arena_printf(arena, "%s %s", start, strings_join(arena, hashes, " ")));
}

bool commits_suspected(struct arena *arena, const char *folder, const char *bad, const struct strings *goods,
                       int most, struct strings *hashes, int *count, struct error *err)
{
    const struct strings counting =
        with_hashes(arena, arena_printf(arena, "rev-list --count %s --not", bad), goods);
    const struct strings listing = with_hashes(
        arena, arena_printf(arena, "rev-list --topo-order --max-count=%d %s --not", most, bad), goods);
    const char *counted = git_run(arena, folder, &counting, err);
    const char *listed = counted ? git_run(arena, folder, &listing, err) : NULL;
    if (!listed)
        return false;
    *count = (int)strtol(counted, NULL, 10);
    *hashes = text_words(arena, listed);
    return true;
}

/* Git is told all that is known each time, so the clone holds nothing that a kill could lose. */
const char *commit_to_test(struct arena *arena, const char *clone, const char *bad,
                           const struct strings *goods, const struct strings *skipped, struct error *err)
{
    const struct strings starting =
        with_hashes(arena, arena_printf(arena, "bisect start --no-checkout %s", bad), goods);
    const struct strings skipping = with_hashes(arena, "bisect skip", skipped);
    if (!git(arena, err, clone, "update-ref", "--no-deref", "HEAD", bad, NULL) ||
        !git_run(arena, clone, &starting, err) || (skipped->count && !git_run(arena, clone, &skipping, err)))
        return NULL;
    return git(arena, err, clone, "rev-parse", "--verify", "BISECT_HEAD", NULL);
}

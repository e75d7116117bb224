/* The cache: source tarballs, and inputs that are prepared once. */
#include "mitibench/steps.h"

#include "mitibench/file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Two runs may want the same folder; the later one waits, and can still be stopped. */
static enum outcome lock_beside(struct supervisor *supervisor, const char *folder, int *lock,
                                struct error *err)
{
    struct arena scratch = {0};
    const char *path = arena_printf(&scratch, "%s.lock", folder);
    enum outcome outcome =
        file_make_folder(path_parent(&scratch, folder), err) ? OUTCOME_DONE : OUTCOME_FAILED;
    /* Over NFS, an exclusive lock needs a file that is open for writing. */
    *lock = outcome == OUTCOME_DONE ? open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0644) : -1;
    if (outcome == OUTCOME_DONE && *lock < 0) {
        error_system(err, "cannot lock %s", path);
        outcome = OUTCOME_FAILED;
    }
    file_adopt(path);
    while (outcome == OUTCOME_DONE && flock(*lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        outcome = supervisor_pause(supervisor, 0.2);
    arena_free(&scratch);
    return outcome;
}

/* Runs a step in a new, empty folder, which stays only if it succeeds. */
static enum outcome fill_folder(const struct step_context *context, const char *doing, const char *script,
                                struct error *err)
{
    file_remove_tree(context->folder);
    if (!step_check_space(context->folder, context->recipe->cache_mib,
                          "free some, or set XDG_CACHE_HOME to another place", err) ||
        !file_make_folder(context->folder, err))
        return OUTCOME_FAILED;
    const enum outcome outcome =
        step_run(context, doing, script, step_timeout(fmax(context->recipe->prepare_seconds, 120)), err);
    descendants_end();
    if (outcome != OUTCOME_DONE)
        file_remove_tree(context->folder);
    else
        file_adopt_tree(context->folder);
    return outcome;
}

enum outcome inputs_prepare(struct supervisor *supervisor, const struct recipe *recipe,
                            const struct named_texts *parameters, struct error *err)
{
    if (recipe_is_prepared(recipe, parameters))
        return OUTCOME_DONE;
    struct arena scratch = {0};
    const struct step_context context = {
        supervisor,          recipe,
        parameters,          recipe_inputs(&scratch, recipe, parameters, err),
        .base.cpu = ANY_CPU, .fills_folder = true};
    int lock = -1;
    enum outcome outcome =
        context.folder ? lock_beside(supervisor, context.folder, &lock, err) : OUTCOME_FAILED;
    if (outcome == OUTCOME_DONE && !recipe_is_prepared(recipe, parameters)) {
        outcome = fill_folder(&context, "preparing its inputs", recipe->prepare, err);
        if (outcome == OUTCOME_DONE &&
            !file_replace(arena_printf(&scratch, "%s/" INPUTS_READY, context.folder), "", 0, err))
            outcome = OUTCOME_FAILED;
    }
    if (lock >= 0)
        close(lock);
    arena_free(&scratch);
    return outcome;
}

static bool keep_download(struct arena *arena, const char *download, const char *folder, struct error *err)
{
    if (file_list(arena, download).count != 1) {
        file_remove_tree(download);
        return error_fail(err, "the fetch step must leave exactly one file, the tarball");
    }
    file_remove_tree(folder);
    return rename(download, folder) == 0 || error_system(err, "cannot keep the download as %s", folder);
}

enum outcome inputs_fetch(struct supervisor *supervisor, const struct recipe *recipe, struct error *err)
{
    struct arena scratch = {0};
    enum outcome outcome = OUTCOME_DONE;
    int lock = -1;
    if (recipe->fetch && !recipe_source(&scratch, recipe)) {
        const char *folder = recipe_source_folder(&scratch, recipe);
        const struct step_context context = {supervisor,
                                             recipe,
                                             &(struct named_texts){0},
                                             arena_printf(&scratch, "%s.part", text_or(folder, "")),
                                             .base.cpu = ANY_CPU,
                                             .fills_folder = true,
                                             .downloads = true};
        outcome = path_cache(&scratch, err) ? lock_beside(supervisor, folder, &lock, err) : OUTCOME_FAILED;
        const bool is_missing = !recipe_source(&scratch, recipe); /* another may have fetched it meanwhile */
        if (outcome == OUTCOME_DONE && is_missing)
            outcome = fill_folder(&context, "fetching its source (--source names a tarball instead)",
                                  recipe->fetch, err);
        if (outcome == OUTCOME_DONE && is_missing && !keep_download(&scratch, context.folder, folder, err))
            outcome = OUTCOME_FAILED;
    }
    if (lock >= 0)
        close(lock);
    arena_free(&scratch);
    return outcome;
}

bool inputs_name_source(const struct recipe *recipe, const char *tarball, struct error *err)
{
    struct arena scratch = {0};
    char *real = realpath(tarball, NULL);
    const char *folder = recipe_source_folder(&scratch, recipe);
    bool named = real ? path_cache(&scratch, err) != NULL : error_system(err, "cannot read %s", tarball);
    struct stat status;
    if (real && named && (stat(real, &status) != 0 || !S_ISREG(status.st_mode)))
        named = error_fail(err, "%s is not a file; --source takes a tarball, not an unpacked tree", tarball);
    if (real && named && !text_starts(real, arena_printf(&scratch, "%s/", folder))) {
        file_remove_tree(folder);
        named = file_make_folder(folder, err) &&
                (symlink(real, arena_printf(&scratch, "%s/%s", folder, path_name(real))) == 0 ||
                 error_system(err, "cannot write in %s", folder));
        file_adopt_tree(folder);
    }
    free(real);
    arena_free(&scratch);
    return named;
}

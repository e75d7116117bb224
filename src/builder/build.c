/* Takes a build from the cache, or runs the build command in a fresh copy and checks what it did. */
#include "build_steps.h"
#include "source.h"

#include "mitibench/json.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

struct progress {
    const struct build *build;
    const char *doing;
    char text[300];
};

static int count_compiles(const struct build *build)
{
    struct arena scratch = {0};
    const int count = file_read_words(&scratch, path_join(&scratch, build->entry, WORK_COMPILED)).count;
    arena_free(&scratch);
    return count;
}

static void update_progress(void *context)
{
    struct progress *progress = context;
    const int compiles = count_compiles(progress->build);
    if (compiles > 0)
        snprintf(progress->text, sizeof progress->text, "%s (%d file%s compiled)", progress->doing, compiles,
                 text_plural(compiles));
    else
        snprintf(progress->text, sizeof progress->text, "%s", progress->doing);
}

static enum outcome run_command(struct arena *arena, const struct build_request *request,
                                const struct build *build, struct error *err)
{
    /* The shell sends all the output to the log, and looks for the program on the new PATH. */
    struct strings words = text_words(arena, "sh -c");
    strings_add(arena, &words, "exec >>\"$1\" 2>&1 && shift && exec \"$@\"");
    strings_add(arena, &words, "sh");
    strings_add(arena, &words, build->log);
    EACH (word, request->words)
        strings_add(arena, &words, build_relocate(arena, build, *word));
    const struct launch launch = {.path = "/bin/sh",
                                  .argv = strings_argv(arena, &words),
                                  .environment = wrappers_environment(arena, request, build),
                                  .directory = build->folder,
                                  .input = "/dev/null",
                                  .cpu = ANY_CPU};
    struct progress progress = {.build = build, .doing = text_or(request->doing, "building")};
    struct execution execution = {.launch = &launch,
                                  .timeout = INFINITY,
                                  .drains = true,
                                  .doing = progress.text,
                                  .each_second = update_progress,
                                  .each_second_context = &progress};
    /* The build inherits the lock, so that no run takes this entry while a compiler outlives a killed one. */
    fcntl(build->lock, F_SETFD, 0);
    const enum outcome outcome = supervisor_run(request->supervisor, &execution, err);
    fcntl(build->lock, F_SETFD, FD_CLOEXEC);
    supervisor_end_leftovers(request->supervisor);
    return outcome;
}

static void explain_failure(struct arena *arena, const struct source *source, const struct build *build,
                            struct error *err)
{
    const char *cause =
        text_or(log_first_error(arena, build->log), arena_printf(arena, "it %s", err->message));
    const char *hint = "";
    if (source->build_folder && count_compiles(build) == 0)
        hint = arena_printf(
            arena, "; the build folder %s is not copied, so the build command must also configure it",
            source->build_folder);
    error_fail(err, "the build failed: %s%s; its log is %s",
               text_replace(arena, cause, arena_printf(arena, "%s/", build->folder), ""), hint, build->log);
}

static enum outcome build_copy(struct arena *arena, const struct build_request *request,
                               const struct source *source, const struct strings *left_out,
                               const struct build *build, struct error *err)
{
    const struct watcher *watcher = &request->supervisor->watcher;
    watcher->on_second(watcher->context, text_or(request->doing, "building"), NAN);
    cache_clear(build);
    if (!source_copy(source, build->folder, left_out, err) || !wrappers_install(request, build, err))
        return OUTCOME_FAILED;
    const enum outcome outcome = run_command(arena, request, build, err);
    const char *refusal = wrappers_refusal(arena, build);
    if (refusal && outcome != OUTCOME_ABANDONED) {
        error_refuse(err, "%s; the build's log is %s", refusal, build->log);
        return OUTCOME_FAILED;
    }
    if (outcome == OUTCOME_FAILED)
        explain_failure(arena, source, build, err);
    return outcome;
}

static struct strings prebuilt_inputs(struct arena *arena, const struct build *build)
{
    struct strings names = file_read_words(arena, path_join(arena, build->entry, WORK_PREBUILT));
    strings_drop_repeats(&names);
    return names;
}

static bool has_all(struct arena *arena, const struct build *build, const struct strings *names)
{
    EACH (name, *names)
        if (!file_exists(path_join(arena, build->folder, *name)))
            return false;
    return true;
}

/* A rule without prerequisites, or a script, only asks whether its output exists. So where compiled files of
 * the source were taken as they are, it builds again without them. */
static enum outcome build_everything(struct arena *arena, const struct build_request *request,
                                     const struct source *source, const struct build *build,
                                     struct error *err)
{
    const struct strings none = {0};
    enum outcome outcome = build_copy(arena, request, source, &none, build, err);
    if (outcome != OUTCOME_DONE)
        return outcome;
    if (count_compiles(build) == 0) {
        const struct strings compiled = source_compiled_files(arena, source);
        return compiled.count > 0 ? build_copy(arena, request, source, &compiled, build, err) : OUTCOME_DONE;
    }
    const struct strings prebuilt = prebuilt_inputs(arena, build);
    if (prebuilt.count == 0)
        return OUTCOME_DONE;
    outcome = build_copy(arena, request, source, &prebuilt, build, err);
    if (outcome == OUTCOME_ABANDONED || (outcome == OUTCOME_DONE && has_all(arena, build, &prebuilt)))
        return outcome;
    return build_copy(arena, request, source, &none, build, err); /* it cannot make them */
}

static bool take_results(struct arena *arena, const struct build_request *request, struct build *build,
                         struct error *err)
{
    build->compiles = count_compiles(build);
    if (build->compiles == 0)
        return error_refuse(
            err,
            "the build compiled no C or C++ file, so no flag reached the program; have it build everything, "
            "as with `make clean && make`, and call the compiler as `cc` or `c++`; its log is %s",
            build->log);
    build->prebuilt = prebuilt_inputs(arena, build);
    if (!layouts_collect(arena, request->layouts, build, err))
        return false;
    if (build->binaries.count == 0)
        return error_refuse(
            err,
            "the build left no program or shared library that it had linked within the source folder; "
            "have it link the program there, with `cc` or `c++`; its log is %s",
            build->log);
    return file_copy_tree(build->folder, path_join(arena, build->entry, ENTRY_KEPT), err);
}

static enum outcome build_anew(struct arena *arena, struct arena *scratch,
                               const struct build_request *request, const struct source *source,
                               struct build *build, struct error *err)
{
    cache_trim(build);
    enum outcome outcome = build_everything(scratch, request, source, build, err);
    if (outcome == OUTCOME_DONE && !take_results(arena, request, build, err))
        outcome = OUTCOME_FAILED;
    /* After an edit during the build, the copy may not be what the key says. It then serves this run alone.
     */
    if (outcome == OUTCOME_DONE && source_is_unchanged(source) && !cache_store(build, err))
        outcome = OUTCOME_FAILED;
    file_remove_tree(path_join(scratch, build->entry, WORK_LINKS));
    return outcome;
}

static bool restore_tree(struct arena *arena, const struct build *build, struct error *err)
{
    file_remove_tree(build->folder);
    return file_copy_tree(path_join(arena, build->entry, ENTRY_KEPT), build->folder, err);
}

enum outcome build_make(struct arena *arena, const struct build_request *request, struct build *build,
                        struct error *err)
{
    struct arena scratch = {0};
    struct source source;
    enum outcome outcome = OUTCOME_FAILED;
    *build = (struct build){0};
    if (source_list(&scratch, request->source, &source, err)) {
        build->source = arena_copy(arena, source.folder);
        build->source_fingerprint = arena_copy(arena, source.fingerprint);
    }
    if (build->source && cache_open(arena, request, build, err)) {
        if (cache_load(arena, build))
            outcome = restore_tree(&scratch, build, err) ? OUTCOME_DONE : OUTCOME_FAILED;
        else
            outcome = build_anew(arena, &scratch, request, &source, build, err);
    }
    if (outcome != OUTCOME_DONE)
        build_close(build);
    arena_free(&scratch);
    return outcome;
}

void build_close(struct build *build)
{
    if (!build->entry)
        return;
    file_remove_tree(build->folder);
    file_adopt_tree(build->entry);
    close(build->lock);
    build->entry = NULL;
}

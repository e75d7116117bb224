/* Checks what a bisection was asked to do, before anything is built. */
#include "search.h"

#include "mitibench/command_line.h"
#include "mitibench/file.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LEFT_OUT = 1000 };

static bool check_options(struct arena *arena, const struct bisect_request *request, struct error *err)
{
    const struct plan *plan = &request->plan;
    const struct strings refused = text_words(arena, BISECT_REFUSED_OPTIONS);
    struct strings words;
    if (!request->good || !request->bad)
        return error_refuse(err, "bisect needs both ends, as in --good v1.0 --bad HEAD");
    if (!plan->build)
        return error_refuse(err, "bisect needs --build, the command that builds a commit; give --build true "
                                 "if there is nothing to build");
    EACH (option, refused)
        if (plan_get(arena, plan, plan_field_find(*option)).count)
            return error_refuse(err, "bisect takes no --%s; it compares commits alone, on this machine",
                                *option);
    if (plan->kernels.count > 1)
        return error_refuse(err, "bisect takes one --kernel: the image that each commit's build makes");
    if (plan->via && !(plan->kernels.count && text_equal(plan->via, "guest")))
        return error_refuse(err, "bisect boots only guests, and only with --kernel; leave out --via");
    if (plan->kernels.count && plan->boots < 2)
        return error_refuse(err, "one boot a side can confirm nothing; give --boots 2 or more");
    if (!plan->kernels.count && (!plan_command_count(plan) || plan->workloads.count))
        return error_refuse(err,
                            "give the command that runs your program after --, or else the --kernel that "
                            "--build makes and a workload");
    return command_line_parse(arena, plan->build, &(struct named_texts){0}, &words, err);
}

/* A file outside a commit's tree would be the same file for every commit. */
static bool check_kernel_path(const struct search *search, struct error *err)
{
    const struct strings *kernels = &search->request->plan.kernels;
    if (!kernels->count)
        return true;
    const char *path = kernels->items[0];
    const struct strings parts =
        text_split(search->arena, arena_printf(search->arena, "%s%s", search->repository.prefix, path), "/");
    int depth = 0;
    for (int i = 0; i < parts.count && depth >= 0; i++) {
        if (text_equal(parts.items[i], ".."))
            depth--;
        else if (*parts.items[i] && !text_equal(parts.items[i], "."))
            depth++;
    }
    return (*path != '/' && depth > 0) ||
           error_refuse(err,
                        "each commit is built in a tree of its own, so --kernel takes a path within that, "
                        "such as arch/x86/boot/bzImage, and not %s",
                        path);
}

static bool check_planned(const struct search *search, const struct session *planned, struct error *err)
{
    struct strings changes = {0};
    if (planned->workload_runs.count != 1)
        return error_refuse(err,
                            "one figure has to decide each step, so name one workload or command, not %d",
                            planned->workload_runs.count);
    if (!run_changes(search->arena, search->history, planned, &changes, err))
        return false;
    return !changes.count ||
           error_refuse(err,
                        "bisect does not switch the whole machine; set SMT beforehand, and leave it out");
}

/* Whatever the planner refuses, it would refuse only after two builds. */
static bool check_plan(const struct search *search, struct error *err)
{
    struct arena *arena = search->arena;
    const struct plan plan = measure_plan(search);
    const struct survey survey = survey_machine(arena, &plan, registry_load_for(arena, &plan));
    struct session *planned = planner_plan(&survey, &plan, err);
    const bool is_fit = planned && check_planned(search, planned, err);
    if (is_fit) {
        search->bisection->workload = arena_copy(arena, planned->results.items[0].heading.title);
        search->bisection->is_emulated = planned->results.items[0].heading.is_emulated;
    }
    session_free(planned);
    return is_fit;
}

/* `typed` is a revision, or A..B. */
static bool add_left_out(struct search *search, const char *typed, struct error *err)
{
    struct arena *arena = search->arena;
    const char *dots = strstr(typed, "..");
    const char *last = repository_resolve(arena, &search->repository, dots ? dots + 2 : typed, err);
    if (!last)
        return false;
    struct strings hashes = text_words(arena, last);
    int count = 1;
    if (dots) {
        const char *before = repository_resolve(arena, &search->repository,
                                                arena_copy_bytes(arena, typed, (size_t)(dots - typed)), err);
        if (!before ||
            !commits_suspected(arena, search->repository.start, last, &(struct strings){&before, 1, 1},
                               MOST_LEFT_OUT, &hashes, &count, err))
            return false;
    }
    if (search->left_out.count + count > MOST_LEFT_OUT)
        return error_refuse(err, "it names more than the limit of %d commits; move --good or --bad instead",
                            MOST_LEFT_OUT);
    EACH (hash, hashes)
        strings_add_once(arena, &search->left_out, *hash);
    return true;
}

static bool find_ends(struct search *search, struct error *err)
{
    struct arena *arena = search->arena;
    const struct bisect_request *request = search->request;
    const struct repository *repository = &search->repository;
    struct commit good = {.hash = repository_resolve(arena, repository, request->good, err)}, bad;
    if (!good.hash)
        return error_prefix(err, "--good");
    bad.hash = repository_resolve(arena, repository, request->bad, err);
    if (!bad.hash)
        return error_prefix(err, "--bad");
    if (!commit_read(arena, repository->start, good.hash, &good, &search->bisection->good, err) ||
        !commit_read(arena, repository->start, bad.hash, &good, &bad, err))
        return false;
    search->bisection->bad = bisect_step_of(bad);
    if (text_equal(good.hash, bad.hash))
        return error_refuse(err, "--good and --bad are the same commit, %s", commit_short(&bad).text);
    if (!bad.position)
        return error_refuse(err, "--bad is an ancestor of --good; swap them. The older end is always --good, "
                                 "also where the newer one is the faster");
    return git(arena, err, repository->start, "merge-base", good.hash, bad.hash, NULL) ||
           error_refuse(err, "--good and --bad have no ancestor in common; in a shallow clone, `git fetch "
                             "--unshallow` brings the rest");
}

/* How long a step may take is no part of it, so that unclear commits can be given more. */
static bool name_folder(struct search *search, struct error *err)
{
    struct arena *arena = search->arena;
    struct plan plan = search->request->plan;
    plan.budget = plan.boots = plan.rounds = plan.timeout = plan.boot_timeout = NAN;
    plan.via = plan.source = NULL;
    const char *const parts[] = {search->history->folder,
                                 search->repository.folder,
                                 search->repository.prefix,
                                 search->bisection->good.hash,
                                 search->bisection->bad.commit.hash,
                                 plan_command_line(arena, &plan),
                                 plan.kernels.count && plan_command_count(&plan) ? path_real(arena, ".")
                                                                                 : ""};
    uint64_t fingerprint = FINGERPRINT_START;
    for (int i = 0; i < COUNT_OF(parts); i++)
        fingerprint = fingerprint_add(fingerprint, text_or(parts[i], ""), strlen(text_or(parts[i], "")) + 1);
    const char *cache = path_cache(arena, err);
    search->folder = cache ? arena_printf(arena, "%s/bisect/%016" PRIx64, cache, fingerprint) : NULL;
    return cache != NULL;
}

bool request_accept(struct search *search, struct error *err)
{
    const struct bisect_request *request = search->request;
    *search->bisection = (struct bisection){.boots_kernels = request->plan.kernels.count > 0};
    if (!check_options(search->arena, request, err) ||
        !repository_find(search->arena, text_or(request->plan.source, "."), &search->repository, err) ||
        !check_kernel_path(search, err) || !find_ends(search, err))
        return false;
    EACH (typed, request->skips)
        if (!add_left_out(search, *typed, err))
            return error_prefix(err, "--skip");
    return repository_forget_variables(search->arena, err) && check_plan(search, err) &&
           name_folder(search, err);
}

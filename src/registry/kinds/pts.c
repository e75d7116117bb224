/* The tests that Phoronix Test Suite has installed, as workloads. */
#include "../kinds.h"
#include "../recipes.h"

#include "mitibench/file.h"
#include "mitibench/pts_test.h"

static void list(struct arena *arena, const struct strings *taken, struct workloads *workloads)
{
    (void)taken;
    const struct pts_places places = pts_installed(arena);
    EACH (place, places)
        pts_list_members(arena, place, workloads);
}

static const char *why_unavailable(struct arena *arena, const struct workload *workload)
{
    return pts_why_unavailable(arena, workload->pts);
}

static bool check(struct session *session, const struct workload *workload, bool runs_here, struct error *err)
{
    const struct pts_test *test = workload->pts;
    const char *reason = runs_here ? why_unavailable(&session->arena, workload) : NULL;
    if (reason)
        return error_fail(err, "%s cannot run here. %s", workload->name, reason);
    if (test->left_out.count)
        session_note(session,
                     "%s has more results than the limit of %d. To measure the others, add @%s to its name.",
                     workload->family, MAX_FIGURES, strings_join(&session->arena, &test->left_out, ","));
    if (test->owner)
        session_note(session, "%s runs as the user who installed it, and not as root.", workload->family);
    return true;
}

static const char *fingerprint(struct arena *arena, const struct workload *workload,
                               const struct configurations *configurations)
{
    (void)configurations;
    const struct strings files = pts_files(arena, workload->pts->profile);
    return file_fingerprints(arena, &files);
}

static bool dependencies(struct arena *arena, const struct workload *workload,
                         const struct configurations *configurations, struct dependencies *found,
                         struct error *err)
{
    static const char remedy[] = "install the test as root";
    const struct pts_profile *profile = workload->pts->profile;
    struct strings paths = pts_files(arena, profile);
    (void)err;
    recipes_add_dependencies(arena, workload, configurations, found);
    strings_add(arena, &paths, profile->place.profile);
    strings_add(arena, &paths, profile->place.installed);
    if (profile->parent_installed)
        strings_add(arena, &paths, profile->parent_installed);
    EACH (path, paths)
        *VECTOR_ADD(arena, *found) =
            (struct dependency){.path = *path, .with_contents = true, .remedy = remedy};
    return true;
}

static enum outcome prepare(struct executor *executor, struct error *err)
{
    const char *reason = why_unavailable(&executor->arena, executor->workload);
    if (!reason)
        return pts_test_prepare(executor, err);
    error_fail(err, "%s", reason);
    return OUTCOME_FAILED;
}

const struct workload_kind pts_workloads = {
    .name = "pts",
    .prefix = PTS_PREFIX,
    .why_not_sliced = "its trials would all write in the test's one installed folder",
    .list = list,
    .select = pts_select_members,
    .why_unavailable = why_unavailable,
    .check = check,
    .fingerprint = fingerprint,
    .dependencies = dependencies,
    .prepare = prepare,
    .launch = pts_test_launch,
    .read_figures = pts_test_read_figures,
    .finish = pts_test_finish,
    .conclude = pts_test_conclude,
    .close = pts_test_close,
};

/* Lets a session of release 0.1.0 go on with a shipped workload file that has been revised since. */
#include "mitibench/file.h"
#include "mitibench/registry.h"

/* Fingerprints of files that give the same main figure of the same work. When such a file is edited, its row
 * gets the new fingerprint if that still holds, and is removed if not. */
static const struct revision {
    const char *family, *released, *present;
} revisions[] = {
    {"apache", "a60dcb1a8cdf45dd", "4f4cf99898a81f4d"},  {"gimp", "73d8315bbc57353c", "067a301ee98712d8"},
    {"netperf", "ecc432da2db0046d", "df47b5a5e70c4a11"}, {"nginx", "d0f9f8aeeeeecad3", "6dc334e05fe7440c"},
    {"pgbench", "ed3a709789d145f9", "174aa860a2b3b49a"}, {"redis", "e318d1d6e9ad4fdd", "d80cdf53756d2da8"},
};

/* NULL unless the run is from that release, and the workload from a file that has only been revised. */
static const struct revision *revision_since(const struct workload_run *recorded,
                                             const struct workload *workload)
{
    struct arena scratch = {0};
    const struct revision *found = NULL;
    if (recorded->kind || !workload || !workload->recipe)
        return NULL;
    for (int i = 0; i < COUNT_OF(revisions); i++)
        if (text_equal(revisions[i].family, workload->family) &&
            text_equal(revisions[i].present, file_fingerprint(&scratch, workload->recipe->path)))
            found = &revisions[i];
    arena_free(&scratch);
    return found;
}

void workload_keep_recorded_figures(struct workload *workload, const struct workload_run *recorded)
{
    if (revision_since(recorded, workload))
        workload->figures.count = int_min(workload->figures.count, recorded->result_count);
}

void registry_undo_revision(struct arena *arena, const struct registry *registry,
                            const struct workload_run *recorded, struct workload_run *planned)
{
    const struct revision *revision = revision_since(recorded, registry_find(registry, planned->workload));
    if (!revision)
        return;
    planned->result_count = int_min(planned->result_count, recorded->result_count);
    /* A workload that began after the upgrade has recorded the present file. */
    if (!planned->program || !text_starts(text_or(recorded->program, ""), revision->released))
        return;
    const char *with_released_file =
        text_replace(arena, planned->program, revision->present, revision->released);
    planned->program = text_replace(arena, with_released_file, PRIVATE_NETWORK_MARK, "");
}

/* Records the files that a workload names and does not write itself, so that a resume or a comparison can
 * notice that one has changed. */
#include "schedule.h"

#include "mitibench/file.h"
#include "mitibench/registry.h"

#include <sys/stat.h>

/* Changes with every write, even one of the same bytes. NULL for what is no plain file. */
static const char *write_mark(struct arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    return arena_printf(arena, "%ju %jd %jd.%ld", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                        (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

void steady_files_watch(struct measurement *measurement)
{
    struct arena *arena = &measurement->runner->arena;
    const struct executor *executor = &measurement->executor;
    const struct strings paths = workload_named_paths(arena, executor->workload, executor->configurations);
    EACH (path, paths) {
        const bool is_kernels = text_starts(*path, "/proc/") || text_starts(*path, "/sys/");
        const char *mark = is_kernels ? NULL : write_mark(arena, *path);
        if (mark)
            named_set(arena, &measurement->watched_files, *path, mark);
    }
}

void steady_files_record(struct measurement *measurement)
{
    struct arena scratch = {0};
    const struct workload_run *run = measurement->scheduler.run;
    struct named_texts steady = {0};
    EACH (file, measurement->watched_files) {
        if (!text_equal(file->text, write_mark(&scratch, file->name)))
            continue;
        /* After the first round, a file can only drop out. */
        const char *fingerprint =
            run->rounds ? named_get(&run->files, file->name) : file_quick_fingerprint(&scratch, file->name);
        if (fingerprint)
            named_set(&scratch, &steady, file->name, fingerprint);
    }
    if (steady.count != run->files.count || (steady.count && !run->rounds))
        runner_emit(measurement->runner, event_files(measurement->index, &steady));
    arena_free(&scratch);
}

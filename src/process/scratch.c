/* Makes, locks and sweeps scratch folders. */
#include "mitibench/scratch.h"

#include "mitibench/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "mitibench-run-"

const char *scratch_parent(const struct plan *plan)
{
    /* Not /tmp, which is often small, or memory that hides a disk's cost. */
    return text_or(plan->scratch, text_or(getenv("TMPDIR"), "/var/tmp"));
}

/* Returns the locked folder, or -1 if it is in use, gone, or not ours. */
static int lock_folder(const char *path)
{
    struct stat status;
    const int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 || (flock(fd, LOCK_EX | LOCK_NB) == 0 && fstat(fd, &status) == 0 && status.st_nlink > 0 &&
                   status.st_uid == geteuid()))
        return fd;
    close(fd);
    return -1;
}

bool scratch_make(struct arena *arena, const char *parent, struct scratch *scratch, struct error *err)
{
    scratch_sweep(parent);
    /* Another run's sweep can take a new folder before it is locked. */
    for (int attempt = 0; attempt < 8; attempt++) {
        char *path = arena_printf(arena, "%s/" PREFIX "XXXXXX", parent);
        if (!mkdtemp(path)) {
            error_system(err, "cannot make a scratch folder in %s", parent);
            return error_fail(err, "%s; --scratch chooses another place", err->message);
        }
        const int lock = lock_folder(path);
        if (lock >= 0) {
            *scratch = (struct scratch){path, lock};
            return true;
        }
        rmdir(path);
    }
    return error_fail(err, "cannot own and lock a scratch folder in %s; --scratch chooses another place",
                      parent);
}

void scratch_remove(struct scratch *scratch)
{
    if (!scratch->path)
        return;
    file_remove_tree(scratch->path);
    close(scratch->lock);
    scratch->path = NULL;
}

void scratch_sweep(const char *parent)
{
    struct arena arena = {0};
    const struct strings names = file_list(&arena, parent);
    EACH (name, names) {
        if (!text_starts(*name, PREFIX) || strlen(*name) != strlen(PREFIX "XXXXXX"))
            continue;
        struct scratch left = {.path = arena_printf(&arena, "%s/%s", parent, *name)};
        left.lock = lock_folder(left.path);
        if (left.lock >= 0)
            scratch_remove(&left);
    }
    arena_free(&arena);
}

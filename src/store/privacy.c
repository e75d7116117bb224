/* Closes a history to other users: its journals hold commands, and what failed trials printed. */
#include "writer.h"

#include "mitibench/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OTHERS_ACCESS = S_IRWXG | S_IRWXO };

/* Under sudo, the history's owner must not be able to make us change a file that is not theirs. */
static void close_to_others(const char *path, int open_flags, uid_t owner)
{
    struct stat status;
    const int fd = open(path, open_flags | O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return;
    if (fstat(fd, &status) == 0 && status.st_uid == owner && (status.st_mode & OTHERS_ACCESS))
        fchmod(fd, status.st_mode & S_IRWXU);
    close(fd);
}

static bool is_own_file(const char *name)
{
    return text_equal(name, COUNTER_FILE) || text_equal(name, CACHE_FILE) || text_equal(name, "host-names") ||
           text_starts(name, TURN_FILE_PREFIX);
}

/* MITIBENCH_HOME may name a folder that has other uses, such as /tmp or a home. That one is left as it is. */
static void close_top_folder(struct arena *arena, const struct history *history, const struct stat *top)
{
    bool is_shared = top->st_mode & S_ISVTX;
    const struct strings names = file_list(arena, history->folder);
    EACH (name, names)
        if (is_own_file(*name))
            close_to_others(arena_printf(arena, "%s/%s", history->folder, *name), O_NOFOLLOW, top->st_uid);
        else if (!text_equal(*name, "sessions") && !text_equal(*name, TRASH_FOLDER))
            is_shared = true;
    if (!is_shared && !text_equal(history->folder, getenv("HOME")))
        close_to_others(history->folder, O_DIRECTORY, top->st_uid);
}

void history_make_private(const struct history *history)
{
    struct stat top, sessions;
    if (stat(history->folder, &top) != 0 || lstat(history->sessions, &sessions) != 0)
        return;
    struct arena scratch = {0};
    struct session_ids ids;
    struct error unreadable; /* whoever needs the sessions says so */
    if (top.st_mode & OTHERS_ACCESS)
        close_top_folder(&scratch, history, &top);
    /* The folder comes last: once it is closed, its journals are not looked at again. */
    if ((sessions.st_mode & OTHERS_ACCESS) && history_ids(&scratch, history, &ids, &unreadable)) {
        EACH (id, ids)
            close_to_others(history_journal_path(&scratch, history, *id), O_NOFOLLOW, sessions.st_uid);
        close_to_others(history->sessions, O_DIRECTORY, sessions.st_uid);
    }
    arena_free(&scratch);
}

/* Deletes sessions, and puts them back. The trash is a history of its own, under the lock of the one that
 * holds it. */
#include "writer.h"

#include "mitibench/campaign_state.h"
#include "mitibench/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static bool check_at_rest(struct arena *arena, const struct history *history, int id, struct error *err)
{
    const int fd = open(history_journal_path(arena, history, id), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) /* an unreadable journal can still be deleted */
        return errno != ENOENT || history_refuse_unknown(history, id, err);
    journal_await_end_to_change(fd);
    const bool is_running = journal_is_locked(fd) || campaign_holds("", fd);
    close(fd);
    return !is_running || writer_refuse_running(id, err);
}

/* Returns the journal's number in `to`, or 0. That is a new one of `numbering` when a copied journal has
 * taken its own. */
static int move_journal(struct arena *arena, const struct history *numbering, const struct history *from,
                        const struct history *to, int id, struct error *err)
{
    const bool is_taken = file_exists(history_journal_path(arena, to, id));
    const int new_id = is_taken ? writer_take_id(arena, numbering, err) : id;
    if (!new_id || !file_make_folder(to->sessions, err))
        return 0;
    history_make_private(to);
    const char *path = history_journal_path(arena, from, id);
    if (rename(path, history_journal_path(arena, to, new_id)) == 0)
        return new_id;
    error_system(err, "cannot move %s to %s", path, to->sessions);
    return 0;
}

int history_delete(const struct history *history, int id, struct error *err)
{
    const int lock = writer_lock(history, err);
    if (lock < 0)
        return 0;
    struct arena scratch = {0};
    struct error left_to_the_trash; /* on a full disk, its numbers still count as used */
    const struct history trash = history_trash(&scratch, history);
    int trash_id = 0;
    if (check_at_rest(&scratch, history, id, err))
        trash_id = move_journal(&scratch, history, history, &trash, id, err);
    if (trash_id)
        writer_retire_ids(&scratch, history, &left_to_the_trash);
    close(lock);
    arena_free(&scratch);
    return trash_id;
}

static bool erase(struct arena *arena, const struct history *history, int id, struct error *err)
{
    struct error disk_is_full; /* which is a reason to erase, so it must not prevent that */
    const char *path = history_journal_path(arena, history, id);
    writer_retire_ids(arena, history, &disk_is_full);
    if (remove(path) != 0)
        return error_system(err, "cannot delete %s", path);
    unlink(arena_printf(arena, "%s/" CACHE_FILE, history->folder)); /* it has the session's labels */
    return true;
}

bool history_erase(const struct history *history, int id, struct error *err)
{
    const int lock = writer_lock(history, err);
    if (lock < 0)
        return false;
    struct arena scratch = {0};
    const bool erased = check_at_rest(&scratch, history, id, err) && erase(&scratch, history, id, err);
    close(lock);
    arena_free(&scratch);
    return erased;
}

int history_restore(const struct history *history, int trash_id, struct error *err)
{
    const int lock = writer_lock(history, err);
    if (lock < 0)
        return 0;
    struct arena scratch = {0};
    const struct history trash = history_trash(&scratch, history);
    const int id = move_journal(&scratch, history, &trash, history, trash_id, err);
    close(lock);
    arena_free(&scratch);
    return id;
}

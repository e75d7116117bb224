/* Gives a session another name. */
#include "writer.h"

#include <fcntl.h>
#include <unistd.h>

/* Nothing after a damaged line is read, so a new name would be lost there. */
static bool check_whole(const struct history *history, int id, struct error *err)
{
    struct session *session = history_load(history, id, err);
    const bool whole = session && (!session->damage ||
                                   error_fail(err, "session %d %s: %s", id,
                                              session_status_complaint(session->status), session->damage));
    session_free(session);
    return whole;
}

static bool append_name(const struct history *history, int id, const char *name, struct error *err)
{
    const int fd = history_open_journal(history, id, O_RDWR | O_APPEND | O_NOFOLLOW, err);
    if (fd < 0)
        return false;
    /* While a runner holds the journal, the tail is whole. */
    const bool renamed =
        (journal_is_locked(fd) || journal_mend_tail(fd, err)) && journal_append(fd, event_rename(name), err);
    close(fd);
    return renamed;
}

bool history_rename(const struct history *history, int id, const char *name, struct error *err)
{
    if (!history_check_name(name, err))
        return false;
    const int lock = check_whole(history, id, err) ? writer_lock(history, err) : -1;
    if (lock < 0)
        return false;
    const bool renamed = append_name(history, id, name, err);
    close(lock);
    return renamed;
}

/* Stores an imported session, once. */
#include "writer.h"

#include <unistd.h>

int history_find_source(const struct history *history, const char *source)
{
    struct arena scratch = {0};
    struct summaries summaries = {0};
    struct error ignored; /* storing will then fail too, and say why */
    int id = 0;
    history_list(&scratch, history, &summaries, &ignored);
    EACH (summary, summaries)
        if (summary->status != STATUS_DAMAGED && text_equal(summary->source, source))
            id = summary->id;
    arena_free(&scratch);
    return id;
}

static bool import_locked(const struct history *history, struct session *session, enum direction direction,
                          bool *known, struct error *err)
{
    session->id = history_find_source(history, session->source);
    *known = session->id != 0;
    if (*known && !direction)
        return true;
    int journal;
    if (*known) {
        journal = writer_reopen(history, session->id, err);
    } else {
        json_t *events = json_pack("[o]", event_begin(session));
        EACH (result, session->results)
            json_array_append_new(events, event_result(result));
        json_array_append_new(events, event_end(STATUS_IMPORTED, session->seconds));
        journal = writer_create(history, events, &session->id, err);
    }
    if (journal < 0)
        return false;
    const bool stored = (!direction || journal_append(journal, event_direction(direction), err)) &&
                        journal_sync(journal, true, err);
    close(journal);
    return stored;
}

/* The search is under the lock too, so that two imports of one file make one session. */
bool history_import(const struct history *history, struct session *session, enum direction direction,
                    bool *known, struct error *err)
{
    const int lock = writer_lock(history, err);
    if (lock < 0)
        return false;
    const bool imported = import_locked(history, session, direction, known, err);
    close(lock);
    return imported;
}

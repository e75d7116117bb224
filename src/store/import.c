/* Stores a session that arrives whole: an imported one, which is stored once, or one of `top`. */
#include "writer.h"

#include <math.h>
#include <unistd.h>

/* The newest comes first. */
static struct summaries with_source(struct arena *arena, const struct history *history, const char *source)
{
    struct summaries all = {0}, found = {0};
    struct error ignored; /* storing will then fail too, and say why */
    history_list(arena, history, &all, &ignored);
    EACH (summary, all)
        if (!*summary->damage && text_equal(summary->source, source))
            *VECTOR_ADD(arena, found) = *summary;
    return found;
}

int history_find_source(const struct history *history, const char *source)
{
    struct arena scratch = {0};
    const struct summaries found = with_source(&scratch, history, source);
    const int id = found.count ? found.items[found.count - 1].id : 0;
    arena_free(&scratch);
    return id;
}

static bool is_same_number(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool have_same_entries(const struct result *a, const struct result *b)
{
    bool same = a->entries.count == b->entries.count && text_equal(a->heading.title, b->heading.title) &&
                text_equal(a->heading.description, b->heading.description) &&
                text_equal(a->heading.unit, b->heading.unit);
    for (int i = 0; same && i < a->entries.count; i++) {
        const struct entry *x = &a->entries.items[i], *y = &b->entries.items[i];
        same = x->configuration == y->configuration && is_same_number(x->stated, y->stated) &&
               x->samples.count == y->samples.count;
        for (int j = 0; same && j < x->samples.count; j++)
            same = is_same_number(x->samples.items[j].value, y->samples.items[j].value);
    }
    return same;
}

static bool holds_same_figures(const struct history *history, int id, const struct session *session)
{
    struct error ignored; /* one that cannot be read is no reason to refuse the file */
    struct session *stored = history_load(history, id, &ignored);
    bool same = stored && stored->results.count == session->results.count &&
                stored->configurations.count == session->configurations.count;
    for (int i = 0; same && i < session->configurations.count; i++)
        same = text_equal(stored->configurations.items[i].label, session->configurations.items[i].label);
    for (int i = 0; same && i < session->results.count; i++)
        same = have_same_entries(&stored->results.items[i], &session->results.items[i]);
    session_free(stored);
    return same;
}

/* The same bytes give another reading under other options. Returns the oldest such session, or 0. */
static int find_same_import(const struct history *history, const struct session *session)
{
    struct arena scratch = {0};
    int id = 0;
    const struct summaries summaries = with_source(&scratch, history, session->source);
    EACH (summary, summaries)
        if (holds_same_figures(history, summary->id, session))
            id = summary->id;
    arena_free(&scratch);
    return id;
}

static json_t *events_of(const struct session *session)
{
    json_t *events = json_pack("[o]", event_begin(session));
    EACH (subject, session->subjects)
        json_array_append_new(events, event_subject(subject));
    EACH (result, session->results)
        events_add_result(events, result);
    json_array_append_new(events, event_end(session->status, session->seconds));
    return events;
}

bool history_store(const struct history *history, struct session *session, struct error *err)
{
    int id;
    const int journal = history_create(history, events_of(session), &id, err);
    if (journal < 0)
        return false;
    session->id = id;
    const bool stored = journal_sync(journal, true, err);
    close(journal);
    return stored;
}

static bool import_locked(const struct history *history, struct session *session, enum direction direction,
                          bool *known, struct error *err)
{
    session->id = find_same_import(history, session);
    *known = session->id != 0;
    if (*known && !direction)
        return true;
    int journal;
    if (*known) {
        journal = writer_reopen(history, session->id, err);
    } else {
        journal = writer_create(history, events_of(session), &session->id, err);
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

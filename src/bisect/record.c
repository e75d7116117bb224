/* A bisection's folder, and the record in it from which the same command goes on. */
#include "search.h"

#include "mitibench/clock.h"
#include "mitibench/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *record_path(const struct search *search)
{
    return path_join(search->arena, search->folder, "record.json");
}

/* After a kill, the lock lasts until the build has been ended. */
static bool lock_folder(struct search *search, struct error *err)
{
    enum { PATIENCE_SECONDS = 2, PAUSE_MS = 20 };
    search->lock = open(search->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (search->lock < 0 || fchmod(search->lock, 0700) != 0)
        return error_system(err, "cannot open %s", search->folder);
    for (const double start = clock_now(); flock(search->lock, LOCK_EX | LOCK_NB) != 0;) {
        if (errno != EWOULDBLOCK)
            return error_system(err, "cannot lock %s", search->folder);
        if (clock_now() - start > PATIENCE_SECONDS)
            return error_refuse(err, "the same bisection is running already; wait for it, or interrupt it");
        poll(NULL, 0, PAUSE_MS);
    }
    return true;
}

static bool read_record(struct search *search, struct error *err)
{
    struct bisection recorded;
    json_t *object = json_read_object(record_path(search), err);
    bool is_read = object && (bisection_from_json(search->arena, object, &recorded, err) ||
                              error_prefix(err, "%s", record_path(search)));
    if (is_read && recorded.is_emulated != search->bisection->is_emulated)
        is_read = error_refuse(err, "this bisection began %s emulation, and would go on %s it",
                               recorded.is_emulated ? "under" : "without",
                               recorded.is_emulated ? "without" : "under");
    if (is_read) {
        *search->bisection = recorded;
        search->session.commits = json_copy_text(search->arena, object, "session_commits");
        search->session.id = int_max(json_index(object, "session", INT_MAX), 0);
    } else {
        error_fail(err, "%s; --afresh starts again", arena_copy(search->arena, err->message));
    }
    json_decref(object);
    return is_read;
}

bool record_open(struct search *search, struct error *err)
{
    if (!file_make_folder(search->folder, err) || !lock_folder(search, err))
        return false;
    if (!search->request->afresh && file_exists(record_path(search)))
        return read_record(search, err);
    unlink(record_path(search)); /* first, so that a kill leaves no record of what is gone */
    const struct strings names = file_list(search->arena, search->folder);
    EACH (name, names)
        file_remove_tree(path_join(search->arena, search->folder, *name));
    return true;
}

bool record_save(const struct search *search, struct error *err)
{
    json_t *object = bisection_to_json(search->bisection);
    json_put_text(object, "session_commits", search->session.commits);
    json_put_number(object, "session", search->session.id);
    char *text = json_dumps(object, JSON_COMPACT);
    const bool saved = text ? file_replace_private(record_path(search), text, strlen(text), err)
                            : error_fail(err, "cannot write the record of the bisection");
    free(text);
    json_decref(object);
    return saved;
}

void record_close(struct search *search)
{
    if (search->lock >= 0)
        close(search->lock);
    search->lock = -1;
}

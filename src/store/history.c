/* Finds and reads the journals of a history. */
#include "writer.h"

#include "mitibench/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct history history_at(struct arena *arena, const char *folder)
{
    return (struct history){.folder = folder, .sessions = arena_printf(arena, "%s/sessions", folder)};
}

bool history_locate(struct arena *arena, struct history *history, struct error *err)
{
    const char *folder = path_history(arena, err);
    if (folder)
        *history = history_at(arena, folder);
    return folder != NULL;
}

struct history history_trash(struct arena *arena, const struct history *history)
{
    struct history trash = history_at(arena, arena_printf(arena, "%s/" TRASH_FOLDER, history->folder));
    trash.is_trash = true;
    return trash;
}

const char *history_journal_path(struct arena *arena, const struct history *history, int id)
{
    return arena_printf(arena, "%s/%d.jsonl", history->sessions, id);
}

static int highest_first(const void *a, const void *b)
{
    return *(const int *)b - *(const int *)a;
}

bool history_ids(struct arena *arena, const struct history *history, struct session_ids *ids,
                 struct error *err)
{
    *ids = (struct session_ids){0};
    DIR *folder = opendir(history->sessions);
    if (!folder)
        return errno == ENOENT || error_system(err, "cannot read the history in %s", history->sessions);
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        char *end;
        const long id = strtol(entry->d_name, &end, 10);
        if (entry->d_name[0] >= '1' && entry->d_name[0] <= '9' && id < INT_MAX && text_equal(end, ".jsonl"))
            *VECTOR_ADD(arena, *ids) = (int)id;
    }
    closedir(folder);
    if (ids->count)
        qsort(ids->items, (size_t)ids->count, sizeof *ids->items, highest_first);
    return true;
}

bool history_refuse_unknown(const struct history *history, int id, struct error *err)
{
    return error_refuse(err, "there is no session %d in %s; `mitibench history` lists them", id,
                        history->folder);
}

int history_open_journal(const struct history *history, int id, int flags, struct error *err)
{
    struct arena scratch = {0};
    const char *path = history_journal_path(&scratch, history, id);
    /* O_NONBLOCK: a pipe under a journal's name must not hang the list. */
    const int fd = open(path, flags | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0 && errno == ENOENT)
        history_refuse_unknown(history, id, err);
    else if (fd < 0)
        error_system(err, "cannot open %s", path);
    arena_free(&scratch);
    return fd;
}

bool history_follow(const struct history *history, int id, struct journal_reader *reader, struct error *err)
{
    const int fd = history_open_journal(history, id, O_RDONLY, err);
    if (fd < 0)
        return false;
    *reader = journal_reader_open(fd, id);
    journal_reader_catch_up(reader);
    return true;
}

struct session *history_load(const struct history *history, int id, struct error *err)
{
    struct journal_reader reader;
    if (!history_follow(history, id, &reader, err))
        return NULL;
    if (reader.session->status == STATUS_RUNNING) {
        journal_await_end_to_read(reader.fd);
        journal_reader_catch_up(&reader);
    }
    close(reader.fd);
    return reader.session;
}

struct session *history_peek(const struct history *history, int id)
{
    struct session *session = session_new();
    const int fd =
        open(history_journal_path(&session->arena, history, id), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    FILE *stream = fd < 0 ? NULL : fdopen(fd, "r");
    json_t *event = stream ? json_loadf(stream, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    struct error ignored;
    const bool read = event && event_apply(session, event, &ignored);
    json_decref(event);
    if (stream)
        fclose(stream);
    session->id = id;
    if (!read)
        session_free(session);
    return read ? session : NULL;
}

#include "mitibench/history.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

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

/* Creates journals and reopens them for writing, under the history's lock. */
#include "writer.h"

#include "mitibench/clock.h"
#include "mitibench/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* The highest number that was ever in use. The counter outlives deletion, so that a number never comes to
 * mean another session. */
static bool find_highest_id(struct arena *arena, const struct history *history, int *highest,
                            struct error *err)
{
    const struct history trash = history_trash(arena, history);
    struct session_ids stored, deleted;
    if (!history_ids(arena, history, &stored, err) || !history_ids(arena, &trash, &deleted, err))
        return false;
    long long counted = 0;
    const char *text = file_value(arena, "%s/" COUNTER_FILE, history->folder);
    if (!number_parse_integer(text_or(text, ""), &counted) || counted < 0 || counted >= INT_MAX - 1)
        counted = 0;
    *highest = (int)counted;
    if (stored.count)
        *highest = int_max(*highest, stored.items[0]);
    if (deleted.count)
        *highest = int_max(*highest, deleted.items[0]);
    return true;
}

static bool write_counter(struct arena *arena, const struct history *history, int id, struct error *err)
{
    const struct phrase text = phrase_of("%d\n", id);
    return file_replace_private(arena_printf(arena, "%s/" COUNTER_FILE, history->folder), text.text,
                                strlen(text.text), err);
}

bool writer_retire_ids(struct arena *arena, const struct history *history, struct error *err)
{
    int highest;
    return find_highest_id(arena, history, &highest, err) && write_counter(arena, history, highest, err);
}

int writer_take_id(struct arena *arena, const struct history *history, struct error *err)
{
    int highest;
    if (!find_highest_id(arena, history, &highest, err) || !write_counter(arena, history, highest + 1, err))
        return 0;
    return highest + 1;
}

/* The present time; but a clock that was set back must not make a new session older than the one before it.
 */
static const char *time_of_adding(struct arena *arena, const struct history *history)
{
    struct session_ids ids;
    struct error unreadable; /* taking a number then fails, and says so */
    const char *added = arena_copy(arena, clock_stamp().text);
    if (!history_ids(arena, history, &ids, &unreadable) || !ids.count)
        return added;
    struct session *before = history_peek(history, ids.items[0]);
    if (before && strcmp(before->added, added) > 0)
        added = arena_copy(arena, before->added);
    session_free(before);
    return added;
}

static bool write_draft(int fd, const json_t *events, struct error *err)
{
    size_t index;
    json_t *event;
    json_array_foreach (events, index, event)
        if (!journal_append(fd, json_incref(event), err))
            return false;
    return journal_lock(fd) || error_system(err, "cannot lock a journal");
}

static int create_locked(struct arena *arena, const struct history *history, const json_t *events, int *id,
                         struct error *err)
{
    const char *draft = arena_printf(arena, "%s/.draft", history->sessions);
    unlink(draft);
    const int fd = open(draft, O_RDWR | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd < 0) {
        error_system(err, "cannot write in %s", history->sessions);
        return -1;
    }
    file_adopt(draft);
    json_put_text(json_array_get(events, 0), "added", time_of_adding(arena, history));
    const bool written = write_draft(fd, events, err);
    if (!written && err->kind != ERROR_REFUSED)
        error_prefix(err, "%s", history->sessions);
    *id = written ? writer_take_id(arena, history, err) : 0;
    if (*id && (rename(draft, history_journal_path(arena, history, *id)) == 0 ||
                error_system(err, "cannot rename %s", draft)))
        return fd;
    unlink(draft);
    close(fd);
    return -1;
}

static void suggest_elsewhere(struct error *err)
{
    error_fail(err, "%s, or set MITIBENCH_HOME to keep the history elsewhere", err->message);
}

int writer_lock(const struct history *history, struct error *err)
{
    if (file_make_folder(history->sessions, err)) {
        history_make_private(history);
        const int folder = open(history->sessions, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (folder >= 0 && TEMP_FAILURE_RETRY(flock(folder, LOCK_EX)) == 0)
            return folder;
        error_system(err, "cannot lock %s", history->sessions);
        if (folder >= 0)
            close(folder);
    }
    suggest_elsewhere(err);
    return -1;
}

int writer_create(const struct history *history, json_t *events, int *id, struct error *err)
{
    struct arena scratch = {0};
    const int fd = create_locked(&scratch, history, events, id, err);
    if (fd < 0 && err->kind != ERROR_REFUSED) /* what is past a limit is so in any history */
        suggest_elsewhere(err);
    json_decref(events);
    arena_free(&scratch);
    return fd;
}

int history_create(const struct history *history, json_t *events, int *id, struct error *err)
{
    const int lock = writer_lock(history, err);
    if (lock < 0) {
        json_decref(events);
        return -1;
    }
    const int fd = writer_create(history, events, id, err);
    close(lock);
    return fd;
}

bool writer_refuse_running(int id, struct error *err)
{
    return error_refuse(err, "session %d is still running; wait for it, or end it with `mitibench stop %d`",
                        id, id);
}

static bool take_journal(int fd, int id, struct error *err)
{
    journal_await_end_to_change(fd); /* a runner writes its last event before it lets go */
    return journal_lock(fd) ||
           (errno == EAGAIN || errno == EACCES ? writer_refuse_running(id, err)
                                               : error_system(err, "cannot lock session %d", id));
}

int writer_reopen(const struct history *history, int id, struct error *err)
{
    const int fd = history_open_journal(history, id, O_RDWR | O_APPEND | O_NOFOLLOW, err);
    if (fd < 0 || (take_journal(fd, id, err) && journal_mend_tail(fd, err)))
        return fd;
    close(fd);
    return -1;
}

int history_reopen(const struct history *history, int id, struct error *err)
{
    const int lock = writer_lock(history, err);
    if (lock < 0)
        return -1;
    const int fd = writer_reopen(history, id, err);
    close(lock);
    return fd;
}

bool history_set_gate(const struct history *history, int id, const struct gate *gate, struct error *err)
{
    const int fd = history_reopen(history, id, err);
    if (fd < 0)
        return false;
    const bool written = journal_append(fd, event_gate(gate), err);
    close(fd);
    return written;
}

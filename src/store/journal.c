/* Appends to a journal, locks it, and follows it as it grows. */
#include "mitibench/journal.h"

#include "mitibench/campaign_state.h"
#include "mitibench/clock.h"
#include "mitibench/file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool journal_append_line(int fd, const char *line, size_t length, struct error *err)
{
    /* One write a line, so that a rename from another console lands between two lines. */
    return file_write_all(fd, line, length) || error_system(err, "cannot write to the history");
}

bool journal_append(int fd, json_t *event, struct error *err)
{
    char small[4096];
    char *line = small;
    const size_t length = json_dumpb(event, small, sizeof small, JSON_COMPACT);
    if (length >= (size_t)JOURNAL_MAX_LINE_MIB * MIB) {
        json_decref(event);
        return error_refuse(err,
                            "the texts of one result, or of the configurations, are larger than the limit of "
                            "%d MiB for a line of a journal; shorten them, or split the file",
                            JOURNAL_MAX_LINE_MIB);
    }
    if (length >= sizeof small) {
        line = memory_resize(NULL, length + 1);
        json_dumpb(event, line, length, JSON_COMPACT);
    }
    line[length] = '\n';
    const bool written = journal_append_line(fd, line, length + 1, err);
    if (line != small)
        free(line);
    json_decref(event);
    return written;
}

static void sync_folder_of(int fd)
{
    struct arena scratch = {0};
    char *path = realpath(phrase_of("/proc/self/fd/%d", fd).text, NULL);
    const int folder = path ? open(path_parent(&scratch, path), O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    free(path);
    arena_free(&scratch);
}

bool journal_sync(int fd, bool with_name, struct error *err)
{
    if (fdatasync(fd) != 0 && errno != EINVAL) /* EINVAL: this file system has no such thing */
        return error_system(err, "cannot write the history to its disk");
    if (with_name)
        sync_folder_of(fd);
    return true;
}

/* Locks of the open file, not of the process: they pass to the runner, and a reader can ask without taking
 * one. */
bool journal_lock(int fd)
{
    return fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0;
}

bool journal_is_locked(int fd)
{
    struct flock lock = {.l_type = F_RDLCK};
    return fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

/* The mark is a gap in the lock, at the first byte. */
void journal_mark_ending(int fd)
{
    fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK, .l_len = 1});
}

static bool is_marked_ending(int fd)
{
    struct flock lock = {.l_type = F_RDLCK, .l_len = 1};
    return fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type == F_UNLCK;
}

/* Until `noticed_by`, the runner may not have learned of a kill. */
static void await_end(int fd, double noticed_by)
{
    enum { CLEAN_UP_SECONDS = 10, LOOK_MS = 2 };
    const double ended_by = clock_now() + CLEAN_UP_SECONDS;
    while (journal_is_locked(fd) && clock_now() < (is_marked_ending(fd) ? ended_by : noticed_by))
        poll(NULL, 0, LOOK_MS);
}

void journal_await_end_to_read(int fd)
{
    static const double NOTICE_SECONDS = 0.15;
    static double noticed_by = NAN; /* of a kill that came before this process did */
    if (!journal_is_locked(fd))
        return;
    if (isnan(noticed_by))
        noticed_by = clock_now() + NOTICE_SECONDS;
    await_end(fd, noticed_by);
}

void journal_await_end_to_change(int fd)
{
    static const double NOTICE_SECONDS = 0.5;
    await_end(fd, clock_now() + NOTICE_SECONDS);
}

int journal_id(int fd)
{
    char *path = realpath(phrase_of("/proc/self/fd/%d", fd).text, NULL);
    const int id = path ? (int)strtol(path_name(path), NULL, 10) : 0;
    free(path);
    return id;
}

bool journal_mend_tail(int fd, struct error *err)
{
    const off_t size = lseek(fd, 0, SEEK_END);
    for (off_t end = size; end > 0;) {
        char block[4096];
        const off_t start = end > (off_t)sizeof block ? end - (off_t)sizeof block : 0;
        if (pread(fd, block, (size_t)(end - start), start) != end - start)
            return error_system(err, "cannot read the journal");
        const char *line_end = memrchr(block, '\n', (size_t)(end - start));
        if (line_end) {
            const off_t whole = start + (line_end - block) + 1;
            return whole == size || ftruncate(fd, whole) == 0 || error_system(err, "cannot mend the journal");
        }
        end = start;
    }
    return error_fail(err, "the journal has no whole line; delete the session");
}

struct journal_reader journal_reader_open(int fd, int id)
{
    struct journal_reader reader = {.fd = fd, .session = session_new()};
    reader.session->id = id;
    return reader;
}

static void mark_damaged(struct journal_reader *reader, const char *cause)
{
    struct session *session = reader->session;
    session->status = STATUS_DAMAGED;
    session->damage =
        arena_printf(&session->arena, "line %d of its journal: %s. Mend that line, or delete the session.",
                     reader->lines + 1, cause);
}

static void apply_line(struct journal_reader *reader, const char *line, size_t length)
{
    struct error err;
    const bool applied = event_apply_line(reader->session, line, length, &err);
    if (!applied)
        mark_damaged(reader, err.message);
    if (!applied && err.kind == ERROR_REFUSED) { /* it is whole, and there is nothing to mend */
        reader->session->status = STATUS_NEWER;
        reader->session->damage = arena_printf(&reader->session->arena, "%s.", err.message);
    }
    reader->lines++;
    reader->offset += (off_t)length + 1;
}

static void apply_new_lines(struct journal_reader *reader)
{
    size_t capacity = (size_t)64 * KIB;
    char *block = memory_resize(NULL, capacity);
    while (!reader->session->damage) {
        const ssize_t got = pread(reader->fd, block, capacity, reader->offset);
        if (got < 0) {
            mark_damaged(reader, strerror(errno));
            break;
        }
        const char *line = block, *end = memchr(block, '\n', (size_t)got);
        while (end && !reader->session->damage) {
            apply_line(reader, line, (size_t)(end - line));
            line = end + 1;
            end = memchr(line, '\n', (size_t)(block + got - line));
        }
        if ((size_t)got < capacity)
            break;
        if (line == block && capacity >= (size_t)JOURNAL_MAX_LINE_MIB * MIB)
            mark_damaged(reader, phrase_of("longer than the limit of %d MiB", JOURNAL_MAX_LINE_MIB).text);
        if (line == block && !reader->session->damage) {
            capacity *= 4;
            block = memory_resize(block, capacity);
        }
    }
    free(block);
}

void journal_reader_catch_up(struct journal_reader *reader)
{
    struct session *session = reader->session;
    /* Ask first: a runner that ends in between has then left its last event to be read. */
    const bool locked = journal_is_locked(reader->fd) || campaign_holds("", reader->fd);
    apply_new_lines(reader);
    if (!session->started && !session->damage)
        mark_damaged(reader, "it is missing or cut short");
    if (session->status == STATUS_RUNNING || session->status == STATUS_INTERRUPTED)
        session->status = locked ? STATUS_RUNNING : STATUS_INTERRUPTED;
}

void journal_reader_close(struct journal_reader *reader)
{
    if (reader->session)
        close(reader->fd);
    session_free(reader->session);
    *reader = (struct journal_reader){.fd = -1};
}

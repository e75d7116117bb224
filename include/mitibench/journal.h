/* One session's append-only file of events. Whoever runs the session holds a lock on it, so a journal with
 * neither an end nor a lock was interrupted. A last line without its line end was cut short, and is ignored.
 */
#ifndef MITIBENCH_JOURNAL_H
#define MITIBENCH_JOURNAL_H

#include "mitibench/event.h"

#include <sys/types.h>

enum { JOURNAL_MAX_LINE_MIB = 64 };

/* Writes one event as a line, and releases it. */
bool journal_append(int fd, json_t *event, struct error *err);
/* `length` counts the line's '\n'. */
bool journal_append_line(int fd, const char *line, size_t length, struct error *err);
/* Puts what was appended on the disk; the first time, a new journal needs that for its name too. */
bool journal_sync(int fd, bool with_name, struct error *err);
/* Takes the runner's lock, which lasts until every copy of the descriptor is closed. */
bool journal_lock(int fd);
bool journal_is_locked(int fd);
/* The runner keeps the lock, and shows that it is only cleaning up. */
void journal_mark_ending(int fd);
/* A run that was just killed holds its lock a moment longer. These wait for that, and return at once where
 * there is no lock. A reader is delayed by a live run only once, and briefly. */
void journal_await_end_to_read(int fd);
void journal_await_end_to_change(int fd);
/* The session's number, from the file's name; 0 when that cannot be told. */
int journal_id(int fd);
/* Drops a last line that was cut short. Call it with the lock, before appending. */
bool journal_mend_tail(int fd, struct error *err);

/* Follows a journal that may still be growing. */
struct journal_reader {
    int fd;
    off_t offset; /* of the first line not yet applied */
    int lines;
    struct session *session;
};

/* The reader owns the descriptor and the session until journal_reader_close(). */
struct journal_reader journal_reader_open(int fd, int id);
/* Applies the lines that have arrived, and sets the session's status. At a bad line it stops for good, and
 * marks the session as damaged; all that came before stays. */
void journal_reader_catch_up(struct journal_reader *reader);
void journal_reader_close(struct journal_reader *reader);

#endif

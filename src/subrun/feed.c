/* Reads a child's output line by line, and takes a subrun's events and progress from those lines. */
#include "feed.h"

#include "mitibench/clock.h"
#include "mitibench/file.h"
#include "mitibench/subrun_state.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A longer line loses its end, which could otherwise pass for a line of another host. */
enum { LONGEST_LINE = 2 * MIB };

struct lines {
    char *bytes;   /* room for LONGEST_LINE */
    size_t length; /* read, and not yet handed over */
    bool is_cut;   /* the start of the present line has been handed over */
};

static bool hand_over_line(struct lines *lines, const struct feed *feed, char *line, char *end)
{
    for (char *byte = line; byte < end; byte++)
        if (*byte == '\0')
            *byte = '?';
    if (end > line && end[-1] == '\r')
        end--;
    *end = '\0';
    const bool is_rest = lines->is_cut;
    lines->is_cut = false;
    return is_rest || feed->on_line(feed->context, line);
}

static bool hand_over(struct lines *lines, const struct feed *feed)
{
    char *line = lines->bytes;
    bool wanted = true;
    while (wanted) {
        char *end = memchr(line, '\n', lines->length - (size_t)(line - lines->bytes));
        if (!end)
            break;
        wanted = hand_over_line(lines, feed, line, end);
        line = end + 1;
    }
    lines->length -= (size_t)(line - lines->bytes);
    memmove(lines->bytes, line, lines->length);
    if (lines->length == LONGEST_LINE) {
        wanted = hand_over_line(lines, feed, lines->bytes, lines->bytes + LONGEST_LINE - 1);
        lines->length = 0;
        lines->is_cut = true;
    }
    return wanted;
}

static enum feed_end pump(struct runner *runner, const struct feed *feed, int fd, struct lines *lines,
                          struct error *err)
{
    const struct watcher *watcher = &runner->supervisor.watcher;
    for (double heard = clock_now(); !runner->stopping || feed->outlasts_stop;) {
        struct pollfd fds[] = {{fd, POLLIN, 0},
                               {feed->outlasts_stop ? -1 : watcher->fds[0], POLLIN, 0},
                               {watcher->fds[1], POLLIN, 0}};
        if (poll(fds, COUNT_OF(fds), 1000) < 0 && errno != EINTR) {
            error_system(err, "cannot wait for the output of the boot or hosts");
            return FEED_FAILED;
        }
        if (fds[1].revents || fds[2].revents)
            watcher->on_input(watcher->context);
        if (fds[0].revents) {
            const ssize_t got =
                TEMP_FAILURE_RETRY(read(fd, lines->bytes + lines->length, LONGEST_LINE - lines->length));
            if (got < 0) {
                error_system(err, "cannot read the output of the boot or hosts");
                return FEED_FAILED;
            }
            if (!got)
                return FEED_ENDED;
            heard = clock_now();
            lines->length += (size_t)got;
            if (!hand_over(lines, feed))
                return FEED_DROPPED;
        }
        if (clock_now() - heard > feed->patience || (feed->on_turn && !feed->on_turn(feed->context)))
            return FEED_SILENT;
        runner_report(runner);
    }
    return FEED_STOPPED;
}

enum feed_end feed_read(struct runner *runner, const struct feed *feed, struct error *err)
{
    int ends[2];
    struct child child;
    if (pipe2(ends, O_CLOEXEC) != 0) {
        error_system(err, "cannot make a pipe");
        return FEED_FAILED;
    }
    const bool started = child_start(feed->launch, ends[1], &child, err);
    close(ends[1]);
    struct lines lines = {.bytes = memory_resize(NULL, LONGEST_LINE)};
    const enum feed_end end = started ? pump(runner, feed, ends[0], &lines, err) : FEED_FAILED;
    free(lines.bytes);
    close(ends[0]);
    if (started)
        child_dismiss(child.pid);
    descendants_end();
    return end;
}

static void take_progress(struct runner *runner, int index, const json_t *object)
{
    struct subrun *subrun = &runner->session->subruns.items[index];
    struct progress *progress = &runner->progress;
    subrun->fraction = fmin(fmax(json_number(object, "fraction"), 0), 1);
    progress->workload_run = int_max(json_index(object, "workload", runner->session->workload_runs.count), 0);
    progress->configuration =
        subrun->configurations
            .items[int_max(json_index(object, "configuration", subrun->configurations.count), 0)];
    progress->warming_up = json_flag(object, "warming_up");
}

enum heard feed_take(struct runner *runner, int subrun, const char *line, struct error *err)
{
    json_t *object = *line == '{' ? json_loads(line, 0, NULL) : NULL;
    const char *kind = json_text(object, "event");
    enum heard heard = HEARD_TEXT;
    if (text_equal(kind, "progress")) {
        take_progress(runner, subrun, object);
        heard = HEARD_PROGRESS;
    } else if (text_equal(kind, "refusal")) {
        error_refuse(err, "%s", text_or(json_text(object, "cause"), "it gave no reason"));
        heard = HEARD_REFUSAL;
    } else if (kind) {
        heard = runner_try_emit(runner, event_of_subrun(subrun, json_incref(object)), err) ? HEARD_EVENT
                                                                                           : HEARD_NONSENSE;
    }
    json_decref(object);
    return heard;
}

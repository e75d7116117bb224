/* Keeps the start and the end of a child's output. */
#include "mitibench/process.h"

#include "mitibench/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    KEPT_BYTES = CAPTURE_KEPT_KIB * KIB,
    HEAD_BYTES = KEPT_BYTES / 2,
    SLACK_BYTES = 512 * KIB,  /* read ahead of what is kept, so that the tail moves only now and then */
    OVERLAP_BYTES = 64 * KIB, /* the longest match that is sure to be seen whole */
    TAIL_LINES = 12,
    TAIL_BYTES = 2000,
    SHORT_HEAD_BYTES = 128 * KIB, /* where the middle is skipped */
};

bool capture_open(struct capture *capture, struct error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_system(err, "cannot make a pipe");
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    fcntl(ends[0], F_SETPIPE_SZ, MIB); /* the system may grant less */
    *capture = (struct capture){.read_fd = ends[0],
                                .write_fd = ends[1],
                                .null_fd = open("/dev/null", O_WRONLY | O_CLOEXEC),
                                .pipe_bytes = (size_t)int_max(fcntl(ends[0], F_GETPIPE_SZ), 4096),
                                .text = memory_resize(NULL, KEPT_BYTES + SLACK_BYTES + 1)};
    capture_clear(capture);
    return true;
}

/* The last start of a line, or else of a word, at or before `offset`; so half a number is never read as a
 * figure. */
static size_t start_before(const struct capture *capture, size_t offset)
{
    const char *from = capture->text + offset - OVERLAP_BYTES;
    for (const char *separator = "\n\r "; *separator; separator++) {
        const char *found = memrchr(from, *separator, OVERLAP_BYTES);
        if (found)
            return (size_t)(found + 1 - capture->text);
    }
    return offset;
}

static void drop_middle(struct capture *capture)
{
    const size_t whole = start_before(capture, capture->length), dropped = capture->length - KEPT_BYTES;
    if (capture->sieve)
        capture->sieve(capture->sieve_context, capture->text + capture->unsifted, whole - capture->unsifted);
    capture->unsifted = start_before(capture, whole - OVERLAP_BYTES) - dropped;
    memmove(capture->text + HEAD_BYTES, capture->text + HEAD_BYTES + dropped, KEPT_BYTES - HEAD_BYTES);
    capture->length = KEPT_BYTES;
    capture->text[HEAD_BYTES] = '\n';
}

/* Appends what is waiting, as far as there is room. */
static size_t read_more(struct capture *capture)
{
    if (capture->length == KEPT_BYTES + SLACK_BYTES)
        drop_middle(capture);
    const size_t end = capture->skips_middle ? SHORT_HEAD_BYTES : KEPT_BYTES + SLACK_BYTES;
    const ssize_t got = read(capture->read_fd, capture->text + capture->length, end - capture->length);
    if (got <= 0)
        return 0;
    capture->length += (size_t)got;
    return (size_t)got;
}

/* Takes what is waiting, and copies only its end. A copy holds the pipe's lock, for which the writer waits.
 */
static size_t skip_to_tail(struct capture *capture)
{
    int waiting = 0;
    ssize_t skipped = 0;
    ioctl(capture->read_fd, FIONREAD, &waiting);
    if (waiting > 2 * TAIL_BYTES)
        skipped = splice(capture->read_fd, NULL, capture->null_fd, NULL, (size_t)(waiting - TAIL_BYTES),
                         SPLICE_F_NONBLOCK);
    if (skipped > 0) {
        capture->length = SHORT_HEAD_BYTES;
    } else if (capture->length > 2 * SHORT_HEAD_BYTES) {
        memmove(capture->text + SHORT_HEAD_BYTES, capture->text + capture->length - TAIL_BYTES, TAIL_BYTES);
        capture->length = SHORT_HEAD_BYTES + TAIL_BYTES;
    }
    const size_t wanted = skipped > 0 ? (size_t)(waiting - skipped) : SHORT_HEAD_BYTES;
    const ssize_t got = read(capture->read_fd, capture->text + capture->length, wanted);
    capture->length += (size_t)int_max((int)got, 0);
    return (size_t)int_max((int)skipped, 0) + (size_t)int_max((int)got, 0);
}

static bool is_past_head(const struct capture *capture)
{
    return capture->skips_middle && capture->length >= SHORT_HEAD_BYTES;
}

size_t capture_drain(struct capture *capture)
{
    size_t total = 0;
    /* Bounded, so that a flood cannot keep the caller from its deadline. */
    while (total < 2 * capture->pipe_bytes) {
        const bool is_skipping = is_past_head(capture);
        const size_t taken = is_skipping ? skip_to_tail(capture) : read_more(capture);
        total += taken;
        if (!taken || (is_skipping && taken != SHORT_HEAD_BYTES)) /* it took all that was waiting */
            break;
    }
    capture->text[capture->length] = '\0';
    return total;
}

void capture_clear(struct capture *capture)
{
    capture->length = capture->unsifted = 0;
    capture->text[0] = '\0';
}

void capture_load(struct capture *capture, const char *path)
{
    const int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return;
    const off_t end = lseek(fd, 0, SEEK_END);
    const ssize_t got = pread(fd, capture->text, TAIL_BYTES, end > TAIL_BYTES ? end - TAIL_BYTES : 0);
    capture->unsifted = 0;
    capture->length = got > 0 ? (size_t)got : 0;
    capture->text[capture->length] = '\0';
    close(fd);
}

const char *capture_tail(struct arena *arena, const struct capture *capture)
{
    size_t start = capture->length;
    for (int lines = 0; start > 0 && capture->length - start < TAIL_BYTES; start--) {
        if (capture->text[start - 1] != '\n')
            continue;
        if (lines == TAIL_LINES)
            break;
        lines++;
    }
    return text_trim(text_valid(arena, capture->text + start, capture->length - start));
}

void capture_close(struct capture *capture)
{
    close(capture->read_fd);
    close(capture->write_fd);
    close(capture->null_fd);
    free(capture->text);
}

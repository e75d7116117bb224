/* Reads the kernel's log of a boot, keeps it in the journal, and finds the warnings in it. */
#include "boot_log.h"

#include "mitibench/file.h"
#include "mitibench/guest.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>

enum { KEPT_HEAD_BYTES = 192 * KIB, KEPT_TAIL_BYTES = 64 * KIB, MOST_WARNINGS_A_BOOT = 3 };
enum { SYSLOG_ACTION_READ_ALL = 3, SYSLOG_ACTION_SIZE_BUFFER = 10 };

/* Each is the start of a message. Notes are exported, so a match leaves out process names and addresses, and
 * whatever else would differ between two boots. A mitigation's own advice, as in "RETBleed: WARNING: ...", is
 * no fault. */
static const char WARNING_PATTERN[] =
    "\\A(?:\\[ *[\\d.]++\\](?:\\[ *\\w++\\])? )?(?|"
    "(WARNING:)(?: CPU: \\d++ PID: \\d++ at)? (?:\\S*/(?=\\S+/))?(.{1,120}?)(?:\\+0x.*|, CPU#.*)?\\z|"
    "(?:watchdog: )?(BUG:) (.{1,120}?)(?:\\+0x| - |,| for address| in process|: [^:]*/\\d|\\z)|"
    "(kernel BUG) at (?:\\S*/(?=\\S+/))?([^!]{1,120})|"
    "(UBSAN:) ([\\w -]{1,60}?) in |"
    "(?:Oops: )?(general protection fault|Oops(?=: \\d))|"
    "(Kernel panic) - not syncing|"
    "INFO: (task) .*(blocked) for more than|"
    "(?:rcu: )?INFO: (rcu\\w*+) (?:self-)?detected (?:expedited )?(stall)|"
    "(?:NMI )?(?:watchdog: )?(?:CPU\\d++: )?Watchdog detected (hard LOCKUP)|"
    "(unchecked MSR access error:) (\\w++ \\w++ \\w++)|"
    "(?:Memory cgroup )?(Out of memory): Kill|"
    "mce: \\[(Hardware Error)\\])";

/* The start and the end of a log of any length. */
struct excerpt {
    struct arena *arena;
    struct strings head, warnings;
    size_t head_bytes;
    char tail[KEPT_TAIL_BYTES]; /* a ring */
    size_t tail_bytes;          /* that have passed through it */
};

static void find_warning(struct excerpt *excerpt, const char *line, size_t length)
{
    static struct regex *warning;
    regex_fixed(&warning, WARNING_PATTERN);
    if (excerpt->warnings.count == MOST_WARNINGS_A_BOOT ||
        regex_search(warning, line, length, 0) != REGEX_HIT)
        return;
    const char *kind = regex_group(excerpt->arena, warning, 1),
               *detail = regex_group(excerpt->arena, warning, 2);
    const char *text = detail ? arena_printf(excerpt->arena, "%s %s", kind, detail) : kind;
    strings_add_once(excerpt->arena, &excerpt->warnings, text_safe(excerpt->arena, text));
}

/* The line has no line end. */
static void add_line(struct excerpt *excerpt, const char *line, size_t length)
{
    find_warning(excerpt, line, length);
    if (!excerpt->tail_bytes && excerpt->head_bytes + length < KEPT_HEAD_BYTES) {
        strings_add(excerpt->arena, &excerpt->head, text_valid(excerpt->arena, line, length));
        excerpt->head_bytes += length + 1;
        return;
    }
    for (size_t i = 0; i < length; i++)
        excerpt->tail[excerpt->tail_bytes++ % KEPT_TAIL_BYTES] = line[i];
    excerpt->tail[excerpt->tail_bytes++ % KEPT_TAIL_BYTES] = '\n';
}

/* The ring buffer puts a level, such as "<4>", before each line. */
static void add_stream(struct excerpt *excerpt, FILE *stream)
{
    char *line = NULL;
    size_t room = 0;
    for (ssize_t got = getline(&line, &room, stream); got > 0; got = getline(&line, &room, stream)) {
        size_t length = (size_t)got;
        while (length && (line[length - 1] == '\n' || line[length - 1] == '\r'))
            length--;
        const size_t digits = *line == '<' ? strspn(line + 1, "0123456789") : 0;
        const size_t start = digits && line[digits + 1] == '>' ? digits + 2 : 0;
        add_line(excerpt, line + start, length - start);
    }
    free(line);
}

static const char *excerpt_text(struct excerpt *excerpt)
{
    struct arena *arena = excerpt->arena;
    const char *head =
        excerpt->head.count ? arena_printf(arena, "%s\n", strings_join(arena, &excerpt->head, "\n")) : "";
    if (excerpt->tail_bytes <= KEPT_TAIL_BYTES)
        return arena_printf(arena, "%s%s", head, text_valid(arena, excerpt->tail, excerpt->tail_bytes));
    const size_t oldest = excerpt->tail_bytes % KEPT_TAIL_BYTES;
    return arena_printf(arena, "%s[mitibench left out %zu bytes here]\n%s%s", head,
                        excerpt->tail_bytes - KEPT_TAIL_BYTES,
                        text_valid(arena, excerpt->tail + oldest, KEPT_TAIL_BYTES - oldest),
                        text_valid(arena, excerpt->tail, oldest));
}

/* Sets errno on failure. */
static FILE *open_ring_buffer(struct arena *arena)
{
    const int size = klogctl(SYSLOG_ACTION_SIZE_BUFFER, NULL, 0);
    if (size <= 0)
        return NULL;
    const int room = 2 * int_min(size, 64 * MIB); /* levels and times are added as it is read */
    char *bytes = ARENA_ARRAY(arena, char, room);
    const int length = klogctl(SYSLOG_ACTION_READ_ALL, bytes, room);
    return length < 0 ? NULL : fmemopen(bytes, (size_t)length, "r");
}

const char *boot_log_keep(struct arena *arena, struct runner *runner, int subrun, const char *folder)
{
    const bool is_guest = session_kind_of(runner->session)->is_elsewhere;
    FILE *stream = is_guest ? fopen(path_join(arena, folder, GUEST_CONSOLE), "re") : open_ring_buffer(arena);
    if (!stream && !is_guest)
        runner_emit(runner,
                    event_note(arena_printf(
                        arena, "The kernel's log could not be read (%s), so its warnings are unknown.",
                        strerror(errno))));
    if (!stream)
        return NULL;
    struct excerpt *excerpt = ARENA_ARRAY(arena, struct excerpt, 1);
    excerpt->arena = arena;
    add_stream(excerpt, stream);
    fclose(stream);
    const char *text = excerpt_text(excerpt);
    runner_emit(runner, event_log(subrun, text));
    EACH (warning, excerpt->warnings)
        runner_emit(runner,
                    event_note(arena_printf(
                        arena,
                        "The kernel warned in a boot (%s), which may have changed its figures: \"%s\". "
                        "`mitibench log SESSION` prints the logs.",
                        runner->session->subruns.items[subrun].label, *warning)));
    return text;
}

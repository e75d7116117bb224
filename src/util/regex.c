/* Compiles and runs PCRE2 patterns, within limits of steps, memory and CPU time. */
#include "mitibench/regex.h"

#include "mitibench/memory.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { STEP_LIMIT = 2000000, HEAP_LIMIT_KIB = 32768, STEPS_A_LOOK = 1024, LIMIT_CPU_SECONDS = 2 };

struct regex {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    char *pattern;       /* NULL for a fixed one */
    const char *subject; /* of the latest search: the caller's, or `mended` */
    char *mended;        /* a copy of the latest subject that was not UTF-8 */
    size_t length;       /* of the subject, in bytes */
    unsigned steps;      /* of the latest search */
    clock_t looked;      /* when the clock was last read */
    double spent;        /* CPU seconds, of searches that took many steps */
    bool gave_up;
};

/* PCRE2's own step limit starts afresh at each starting position, so a long subject needs a clock too. CPU
 * time, so that neither load nor a suspension makes a good pattern fail. */
static int watch_clock(pcre2_callout_block *block, void *data)
{
    (void)block;
    struct regex *regex = data;
    regex->steps++;
    if (regex->steps % STEPS_A_LOOK)
        return 0;
    const clock_t now = clock();
    if (regex->steps > STEPS_A_LOOK)
        regex->spent += (double)(now - regex->looked) / CLOCKS_PER_SEC;
    regex->looked = now;
    return regex->spent > LIMIT_CPU_SECONDS ? PCRE2_ERROR_MATCHLIMIT : 0;
}

static struct regex *compile(const char *pattern, uint32_t options, struct error *err)
{
    int code_number;
    PCRE2_SIZE offset;
    pcre2_compile_context *context = pcre2_compile_context_create(NULL);
    pcre2_set_newline(context, PCRE2_NEWLINE_ANYCRLF);
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, options | PCRE2_MULTILINE,
                                     &code_number, &offset, context);
    pcre2_compile_context_free(context);
    if (!code) {
        PCRE2_UCHAR cause[200];
        pcre2_get_error_message(code_number, cause, sizeof cause);
        error_refuse(err, "the pattern '%s' is not valid PCRE2 at character %zu: %s", pattern, offset, cause);
        return NULL;
    }
    struct regex *regex = memory_resize(NULL, sizeof *regex);
    *regex = (struct regex){.code = code,
                            .match = pcre2_match_data_create_from_pattern(code, NULL),
                            .limits = pcre2_match_context_create(NULL)};
    pcre2_set_match_limit(regex->limits, STEP_LIMIT);
    pcre2_set_heap_limit(regex->limits, HEAP_LIMIT_KIB);
    pcre2_set_callout(regex->limits, watch_clock, regex);
    return regex;
}

struct regex *regex_compile(const char *pattern, enum regex_case letter_case, struct error *err)
{
    /* Not PCRE2_MATCH_INVALID_UTF, under which each further match checks the rest of the subject again. */
    const uint32_t options = PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C | PCRE2_AUTO_CALLOUT;
    struct regex *regex =
        compile(pattern, options | (letter_case == REGEX_ANY_CASE ? PCRE2_CASELESS : 0), err);
    if (regex)
        regex->pattern = memcpy(memory_resize(NULL, strlen(pattern) + 1), pattern, strlen(pattern) + 1);
    return regex;
}

struct regex *regex_fixed(struct regex **slot, const char *pattern)
{
    struct error err;
    /* Bytes, not characters: in UTF mode each search would check the whole rest of the subject again. */
    if (!*slot)
        *slot = compile(pattern, PCRE2_CASELESS, &err);
    if (!*slot)
        abort();
    return *slot;
}

void regex_free(struct regex *regex)
{
    if (!regex)
        return;
    pcre2_match_context_free(regex->limits);
    pcre2_match_data_free(regex->match);
    pcre2_code_free(regex->code);
    free(regex->pattern);
    free(regex->mended);
    free(regex);
}

static int match_from(struct regex *regex, size_t start, uint32_t options)
{
    while (regex->pattern && start < regex->length && ((unsigned char)regex->subject[start] & 0xC0) == 0x80)
        start++;
    return pcre2_match(regex->code, (PCRE2_SPTR)regex->subject, regex->length, start, options, regex->match,
                       regex->limits);
}

static bool is_bad_utf8(int found)
{
    return found <= PCRE2_ERROR_UTF8_ERR1 && found >= PCRE2_ERROR_UTF8_ERR21;
}

/* After a match that met a bad byte: goes on with a copy, in which each such byte is a space. */
static void mend_subject(struct regex *regex)
{
    regex->mended = memory_resize(regex->mended, regex->length + 1);
    regex->subject = memcpy(regex->mended, regex->subject, regex->length);
    size_t bad;
    do {
        bad = pcre2_get_startchar(regex->match);
        regex->mended[bad] = ' ';
    } while (is_bad_utf8(match_from(regex, bad, PCRE2_ANCHORED)));
}

static enum regex_outcome outcome_of(struct regex *regex, int found)
{
    regex->gave_up = found < 0 && found != PCRE2_ERROR_NOMATCH;
    if (found >= 0)
        return REGEX_HIT;
    return regex->gave_up ? REGEX_GAVE_UP : REGEX_MISS;
}

static enum regex_outcome search(struct regex *regex, const char *subject, size_t length, size_t start)
{
    regex->subject = subject;
    regex->length = length;
    regex->steps = 0;
    int found = match_from(regex, start, 0);
    if (is_bad_utf8(found)) {
        mend_subject(regex);
        found = match_from(regex, start, 0);
    }
    return outcome_of(regex, found);
}

enum regex_outcome regex_search(struct regex *regex, const char *subject, size_t length, size_t start)
{
    regex->spent = 0;
    return search(regex, subject, length, start);
}

enum regex_outcome regex_next(struct regex *regex)
{
    size_t start = regex_end(regex);
    if (start <= pcre2_get_startchar(regex->match)) /* an empty match would be found again */
        start++;
    return start > regex->length ? REGEX_MISS
                                 : outcome_of(regex, match_from(regex, start, PCRE2_NO_UTF_CHECK));
}

bool regex_matches(struct regex *regex, const char *subject)
{
    return !(regex->pattern && regex->gave_up) && search(regex, subject, strlen(subject), 0) == REGEX_HIT;
}

bool regex_check(const struct regex *regex, struct error *err)
{
    return !regex || !regex->gave_up ||
           error_refuse(err, "the pattern '%s' backtracks without end; remove its nested repeats",
                        regex->pattern);
}

bool regex_is_anchored(const struct regex *regex)
{
    uint32_t options = 0;
    pcre2_pattern_info(regex->code, PCRE2_INFO_ALLOPTIONS, &options);
    /* PCRE2 also anchors a leading (?s).*, which reaches any distance. */
    return (options & PCRE2_ANCHORED) && regex->pattern && strncmp(regex->pattern, "\\A", 2) == 0;
}

int regex_group_count(const struct regex *regex)
{
    return (int)pcre2_get_ovector_count(regex->match) - 1;
}

bool regex_group_range(const struct regex *regex, int group, size_t *start, size_t *end)
{
    if (group > regex_group_count(regex))
        return false;
    const PCRE2_SIZE *range = pcre2_get_ovector_pointer(regex->match) + (ptrdiff_t)2 * group;
    *start = range[0];
    *end = range[1];
    return range[0] != PCRE2_UNSET && range[1] >= range[0];
}

char *regex_group(struct arena *arena, const struct regex *regex, int group)
{
    size_t start, end;
    return regex_group_range(regex, group, &start, &end)
               ? arena_copy_bytes(arena, regex->subject + start, end - start)
               : NULL;
}

int regex_group_named(const struct regex *regex, const char *name)
{
    return int_max(pcre2_substring_number_from_name(regex->code, (PCRE2_SPTR)name), 0);
}

size_t regex_start(const struct regex *regex)
{
    return pcre2_get_ovector_pointer(regex->match)[0];
}

size_t regex_end(const struct regex *regex)
{
    return pcre2_get_ovector_pointer(regex->match)[1];
}

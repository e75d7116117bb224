#include "mitibench/regex.h"

#include "mitibench/clock.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

enum { STEP_LIMIT = 2000000, HEAP_LIMIT_KIB = 32768 };
static const double SEARCH_LIMIT_SECONDS = 2;

struct regex {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    const char *subject;
    unsigned steps;
    double deadline;
};

/* PCRE2's own step limit starts afresh at each starting position, so a long subject needs a clock too. */
static int watch_clock(pcre2_callout_block *block, void *data)
{
    (void)block;
    struct regex *regex = data;
    if (++regex->steps % 4096)
        return 0;
    if (regex->steps == 4096)
        regex->deadline = clock_now() + SEARCH_LIMIT_SECONDS;
    return clock_now() > regex->deadline ? PCRE2_ERROR_MATCHLIMIT : 0;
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
    const uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_AUTO_CALLOUT;
    return compile(pattern, options | (letter_case == REGEX_ANY_CASE ? PCRE2_CASELESS : 0), err);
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
    free(regex);
}

enum regex_outcome regex_search(struct regex *regex, const char *subject, size_t length, size_t start)
{
    regex->subject = subject;
    regex->steps = 0;
    const int found =
        pcre2_match(regex->code, (PCRE2_SPTR)subject, length, start, 0, regex->match, regex->limits);
    if (found >= 0)
        return REGEX_HIT;
    return found == PCRE2_ERROR_NOMATCH ? REGEX_MISS : REGEX_GAVE_UP;
}

bool regex_matches(struct regex *regex, const char *subject)
{
    return regex_search(regex, subject, strlen(subject), 0) == REGEX_HIT;
}

int regex_group_count(const struct regex *regex)
{
    return (int)pcre2_get_ovector_count(regex->match) - 1;
}

char *regex_group(struct arena *arena, const struct regex *regex, int group)
{
    if (group > regex_group_count(regex))
        return NULL;
    const PCRE2_SIZE *range = pcre2_get_ovector_pointer(regex->match) + (ptrdiff_t)2 * group;
    if (range[0] == PCRE2_UNSET || range[1] < range[0])
        return NULL;
    return arena_copy_bytes(arena, regex->subject + range[0], range[1] - range[0]);
}

size_t regex_start(const struct regex *regex)
{
    return pcre2_get_ovector_pointer(regex->match)[0];
}

size_t regex_end(const struct regex *regex)
{
    return pcre2_get_ovector_pointer(regex->match)[1];
}

/* What a figure's pattern means: the whole number at its group, and the unit after it. */
#include "mitibench/decimal.h"
#include "mitibench/workload.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MOST_SHOWN = 80 }; /* bytes of a line, on either side of a number */

/* The text after the group that starts at `at`. */
static const char *skip_group(const char *at)
{
    int depth = 0;
    bool in_class = false;
    for (; *at; at++) {
        if (*at == '\\' && at[1]) {
            at++;
        } else if (in_class || *at == '[') {
            in_class = *at != ']';
        } else if (*at == '(') {
            depth++;
        } else if (*at == ')') {
            depth--;
            if (depth == 0)
                return at + 1;
        }
    }
    return at;
}

bool pattern_captures_unit(const char *pattern, bool *captures, struct error *err)
{
    struct regex *regex = regex_compile(pattern, REGEX_EXACT_CASE, err);
    *captures = regex && regex_group_named(regex, UNIT_GROUP);
    regex_free(regex);
    return regex != NULL;
}

const char *pattern_unit(struct arena *arena, const char *pattern)
{
    static struct regex *first_group, *unit;
    regex_fixed(&first_group, "\\A(?:\\\\.|\\[(?:\\\\.|[^\\]])*\\]|\\((?=\\?(?!P?<\\w))|[^(])*+\\K\\(");
    if (!regex_matches(first_group, pattern))
        return "";
    const char *rest = text_replace(arena, skip_group(pattern + regex_start(first_group)), "\\/", "/");
    /* Of alternatives such as (?:us|ms), the first speaks for all. */
    regex_fixed(
        &unit,
        "\\A(?:(?: |\\\\[sh])[*+?]?)*(?:\\(\\?:)?((?:[a-z]|\\xC2\\xB5|\\xCE\\xBC)[a-z/_]*+(?: per [a-z]+)?)");
    return regex_matches(unit, rest) ? regex_group(arena, unit, 1) : "";
}

/* Byte offsets into a text. */
struct span {
    size_t start, end;
};

struct output {
    const char *text;
    size_t length;
};

static char at(struct output output, size_t offset)
{
    if (offset >= output.length) /* or below zero, which has wrapped around */
        return '\0';
    return output.text[offset];
}

static bool is_digit_at(struct output output, size_t offset)
{
    return isdigit((unsigned char)at(output, offset));
}

/* Whether the byte there goes on a number: a digit, a mark between digits, or a piece of an exponent. */
static bool continues_number(struct output output, size_t offset, const char *marks)
{
    const char c = at(output, offset);
    if (!c || isdigit((unsigned char)c))
        return c != '\0';
    if (strchr(marks, c))
        return is_digit_at(output, offset + 1) &&
               (is_digit_at(output, offset - 1) || (c == '.' && at(output, offset - 1) == ' '));
    if (c == 'e' || c == 'E')
        return is_digit_at(output, offset - 1) &&
               (is_digit_at(output, offset + 1) ||
                (strchr("+-", at(output, offset + 1)) && is_digit_at(output, offset + 2)));
    return (c == '+' || c == '-') && tolower((unsigned char)at(output, offset - 1)) == 'e' &&
           continues_number(output, offset - 1, marks);
}

/* A comma or colon that the pattern itself puts beside its group separates fields. */
static bool separates(char mark, const char *pattern, struct output output, struct span group,
                      struct span match)
{
    const bool is_beside = (group.start > match.start && at(output, group.start - 1) == mark) ||
                           (group.end < match.end && at(output, group.end) == mark);
    return is_beside && strchr(pattern, mark);
}

static struct span whole_number(const char *pattern, struct output output, struct span group,
                                struct span match)
{
    const struct phrase marks = phrase_of(".'%s%s", separates(',', pattern, output, group, match) ? "" : ",",
                                          separates(':', pattern, output, group, match) ? "" : ":");
    struct span number = group;
    while (continues_number(output, number.start - 1, marks.text))
        number.start--;
    while (continues_number(output, number.end, marks.text))
        number.end++;
    const bool has_sign = at(output, number.start - 1) == '-' &&
                          (number.start == 1 || strchr(" =:\n", at(output, number.start - 2)));
    if (has_sign && number.start <= match.start)
        number.start--;
    return number;
}

static const char *line_around(struct arena *arena, struct output output, struct span span)
{
    size_t start = span.start, end = span.end;
    while (start && span.start - start < MOST_SHOWN && at(output, start - 1) != '\n')
        start--;
    while (end < output.length && end - span.end < MOST_SHOWN && at(output, end) != '\n')
        end++;
    return text_trim(
        text_valid(arena, output.text + start, end - start < 3 * MOST_SHOWN ? end - start : 3 * MOST_SHOWN));
}

/* Whether the number is one part of a time such as 1m30s, of which another part is not zero. */
static bool is_part_of_time(struct output output, struct span number)
{
    static struct regex *slot;
    struct regex *time =
        regex_fixed(&slot, "(?<![\\w.])(?-i)(?:\\d+(?:d|h|min|m) ?)+[\\d.]+(?:min|m|sec|s)\\b");
    const size_t from = number.start > MOST_SHOWN ? number.start - MOST_SHOWN : 0;
    const size_t length = output.length - number.end > MOST_SHOWN ? number.end + MOST_SHOWN : output.length;
    for (enum regex_outcome outcome = regex_search(time, output.text + from, length - from, 0);
         outcome == REGEX_HIT; outcome = regex_next(time)) {
        const struct span whole = {from + regex_start(time), from + regex_end(time)};
        if (number.start < whole.start || number.end > whole.end)
            continue;
        for (size_t offset = whole.start; offset < whole.end; offset++)
            if ((offset < number.start || offset >= number.end) && is_digit_at(output, offset) &&
                at(output, offset) != '0')
                return true;
    }
    return false;
}

static bool read_number(struct arena *arena, const char *pattern, struct output output, struct span group,
                        struct span match, double *value, struct error *err)
{
    while (group.start < group.end && isspace((unsigned char)at(output, group.start)))
        group.start++;
    while (group.end > group.start && isspace((unsigned char)at(output, group.end - 1)))
        group.end--;
    const struct span number = whole_number(pattern, output, group, match);
    const char *taken = text_valid(arena, output.text + number.start, number.end - number.start),
               *line = line_around(arena, output, number);
    if (number.start < group.start && group.start > match.start)
        return error_fail(err,
                          "the pattern took '%.*s' of '%s', which is not the whole number; let its first "
                          "group take all of it",
                          (int)(group.end - group.start), output.text + group.start, line);
    if (is_part_of_time(output, number))
        return error_fail(err,
                          "the pattern took '%s' of '%s', which is not the whole time; have the command "
                          "print seconds, or time it without a pattern",
                          taken, line);
    const enum decimal_outcome outcome = decimal_parse(taken, DECIMAL_UNKNOWN, value);
    if (outcome == DECIMAL_AMBIGUOUS)
        return error_fail(
            err, "the comma in '%s' of '%s' may mark decimals or thousands; run the command with LC_ALL=C",
            taken, line);
    return outcome == DECIMAL_READ || error_fail(err,
                                                 "the pattern took '%.80s' of '%s', which is not a finite "
                                                 "number; put only the number in its first group",
                                                 taken, line);
}

bool pattern_read_number(const struct regex *regex, int group, const char *pattern, const char *text,
                         size_t length, double *value, struct error *err)
{
    struct arena scratch = {0};
    struct span taken = {0};
    regex_group_range(regex, group, &taken.start, &taken.end);
    const bool read = read_number(&scratch, pattern, (struct output){text, length}, taken,
                                  (struct span){regex_start(regex), regex_end(regex)}, value, err);
    arena_free(&scratch);
    return read;
}

void pattern_read_word(const struct regex *regex, int group, const char *pattern, const char *text,
                       size_t length, char word[static UNIT_NAME_BYTES])
{
    static struct regex *unit;
    const struct output output = {text, length};
    struct span taken = {0}, found;
    regex_group_range(regex, group, &taken.start, &taken.end);
    const size_t end =
        whole_number(pattern, output, taken, (struct span){regex_start(regex), regex_end(regex)}).end;
    const size_t rest = length - end < MOST_SHOWN ? length - end : MOST_SHOWN;
    /* A word before ":" or "=" names the next field. Colours may come between a number and its unit. */
    regex_fixed(&unit,
                "\\A(?:[ \\t]|\\e\\[[\\d;]*m)*+((?:[a-z]|\\xC2\\xB5|\\xCE\\xBC)[a-z/]{0,28}+)(?![a-z:=_])");
    word[0] = '\0';
    if (regex_search(unit, text + end, rest, 0) == REGEX_HIT &&
        regex_group_range(unit, 1, &found.start, &found.end))
        snprintf(word, UNIT_NAME_BYTES, "%.*s", (int)(found.end - found.start), text + end + found.start);
}

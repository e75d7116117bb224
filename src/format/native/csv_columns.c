/* The names of our CSV's columns, and the escapes in its cells. */
#include "csv_columns.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *const csv_column_names[CSV_COLUMN_COUNT] = {
    [CSV_SESSION] = "session",
    [CSV_CONFIGURATION] = "configuration",
    [CSV_WORKLOAD] = "workload",
    [CSV_TITLE] = "title",
    [CSV_DESCRIPTION] = "description",
    [CSV_VERSION] = "version",
    [CSV_ARGUMENTS] = "arguments",
    [CSV_UNIT] = "unit",
    [CSV_DIRECTION] = "direction",
    [CSV_SHAPE] = "shape",
    [CSV_CLOCK] = "clock",
    [CSV_SECONDARY] = "secondary",
    [CSV_TEXT] = "text",
    [CSV_BOOT_ID] = "boot_id",
    [CSV_VALUE] = "value",
    [CSV_ROUND] = "round",
    [CSV_SAMPLE] = "sample",
    [CSV_SERIES] = "series",
    [CSV_ELAPSED] = "elapsed",
    [CSV_USER] = "user",
    [CSV_SYSTEM] = "system",
    [CSV_MINOR_FAULTS] = "minor_faults",
    [CSV_MAJOR_FAULTS] = "major_faults",
    [CSV_VOLUNTARY_SWITCHES] = "voluntary_switches",
    [CSV_INVOLUNTARY_SWITCHES] = "involuntary_switches",
    [CSV_PEAK_MEMORY] = "peak_memory_kib",
    [CSV_ROUND_LIMIT] = "round_limit",
    [CSV_COMPARISONS] = "comparisons",
    [CSV_MARGIN] = "margin_pct",
    [CSV_SESSION_NUMBER] = "session_number",
    [CSV_CONFIGURATION_NUMBER] = "configuration_number",
    [CSV_RESULT_NUMBER] = "result_number",
    [CSV_SAMPLE_NUMBER] = "sample_number",
    [CSV_PEAK_IS_BOUND] = "peak_memory_is_bound",
    [CSV_ERROR] = "error",
    [CSV_OUTPUT] = "output",
    [CSV_HOST] = "host",
    [CSV_BASELINE_NUMBER] = "baseline_number",
    [CSV_LAYOUT] = "layout",
    [CSV_BUILD] = "build",
    [CSV_SCHEDULE] = "schedule",
    [CSV_SIZE] = "size",
    [CSV_STAND_IN] = "stand_in",
    [CSV_SHELL] = "shell",
    [CSV_TOGGLE_ON] = "toggle_on",
    [CSV_UNFINISHED] = "unfinished",
    [CSV_BOOTS_UNFINISHED] = "boots_unfinished",
    [CSV_MISSING] = "missing",
    [CSV_WHY_MISSING] = "why_missing",
    [CSV_LEFT_OUT] = "left_out",
    [CSV_WARNINGS] = "warnings",
    [CSV_PLANNED_BOOTS] = "planned_boots",
};

const char *const csv_shape_names[SHAPE_TEXT + 1] = {"scalar", "series", "text"};

double *csv_usage_member(struct usage *usage, enum csv_column column)
{
    double *const members[] = {&usage->elapsed,
                               &usage->user,
                               &usage->system,
                               &usage->minor_faults,
                               &usage->major_faults,
                               &usage->voluntary_switches,
                               &usage->involuntary_switches,
                               &usage->peak_memory_kib};
    return members[column - CSV_ELAPSED];
}

/* Some spreadsheets also take the full-width forms of these signs, which start with EF BC. */
static bool starts_formula(const char *text)
{
    text += strspn(text, " \"");
    return (*text && strchr("=+-@", *text)) || text_starts(text, "\xEF\xBC");
}

/* Writes the four bytes of \xNN, and returns their end. */
static char *put_escape(char *end, unsigned char byte)
{
    static const char digits[] = "0123456789abcdef";
    const char escape[] = {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    return mempcpy(end, escape, sizeof escape);
}

const char *csv_guard(struct arena *arena, const char *text)
{
    /* Room for an apostrophe, an escape for every byte, and the NUL. */
    char *guarded = arena_alloc(arena, 4 * strlen(text) + 2), *end = guarded;
    if (starts_formula(text) || *text == '\'')
        *end++ = '\'';
    for (const char *start = text; *start;) {
        const char *next = start;
        const wchar_t shown = text_next(&next);
        const bool replaced = (shown == '?' || shown == ' ') && shown != *start;
        /* Where lists are set off by semicolons, a spreadsheet starts a new cell at each. */
        const bool splits = shown == ';' && starts_formula(next);
        const bool trimmed = shown == ' ' && (start == text || !*next);
        if (shown == '\\')
            *end++ = '\\';
        for (; start < next; start++) {
            if (replaced || splits || trimmed)
                end = put_escape(end, (unsigned char)*start);
            else
                *end++ = *start;
        }
    }
    return guarded;
}

const char *csv_unguard(struct arena *arena, const char *cell)
{
    if (*cell == '\'')
        cell++;
    char *text = arena_copy(arena, cell), *end = text;
    if (!strchr(text, '\\'))
        return text;
    for (const char *next = text; *next;) {
        if (text_starts(next, "\\x") && isxdigit((unsigned char)next[2]) &&
            isxdigit((unsigned char)next[3])) {
            *end++ = (char)strtol((const char[]){next[2], next[3], '\0'}, NULL, 16);
            next += 4;
        } else {
            *end++ = *next;
            next += text_starts(next, "\\\\") ? 2 : 1;
        }
    }
    return text_valid(arena, text, (size_t)(end - text));
}

const char *csv_guard_list(struct arena *arena, const struct strings *texts)
{
    struct strings guarded = {0};
    EACH (text, *texts)
        strings_add(arena, &guarded, text_replace(arena, csv_guard(arena, *text), "|", "\\x7c"));
    return guarded.count ? strings_join(arena, &guarded, " | ") : NULL;
}

void csv_split_list(struct arena *arena, const char *cell, struct strings *texts)
{
    const struct strings guarded = text_split(arena, cell, "|");
    EACH (text, guarded)
        if (**text)
            strings_add(arena, texts, csv_unguard(arena, *text));
}

bool csv_is_yes(const char *cell)
{
    return strcasecmp(cell, "yes") == 0 || strcasecmp(cell, "true") == 0;
}

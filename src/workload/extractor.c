/* Turns a finished trial into its figures. */
#include "mitibench/workload.h"

#include "mitibench/decimal.h"

bool extractor_open(struct extractor *extractor, const struct workload *workload, struct error *err)
{
    *extractor = (struct extractor){.workload = workload};
    for (int i = 0; i < workload->figures.count; i++) {
        const char *pattern = workload->figures.items[i].pattern;
        if (pattern && !(extractor->patterns[i] = regex_compile(pattern, REGEX_EXACT_CASE, err))) {
            extractor_close(extractor);
            return false;
        }
    }
    return true;
}

void extractor_close(struct extractor *extractor)
{
    for (int i = 0; i < MAX_FIGURES; i++)
        regex_free(extractor->patterns[i]);
    *extractor = (struct extractor){0};
}

/* The last match, because programs print their progress first and their result last. */
static const char *last_capture(struct arena *arena, struct regex *regex, const char *pattern,
                                const char *output, size_t length, struct error *err)
{
    char *capture = NULL;
    for (size_t start = 0; start <= length;) {
        const enum regex_outcome outcome = regex_search(regex, output, length, start);
        if (outcome == REGEX_GAVE_UP) {
            error_fail(err,
                       "the pattern '%s' backtracks without end on this output; remove its nested repeats",
                       pattern);
            return NULL;
        }
        if (outcome == REGEX_MISS)
            break;
        char *group = regex_group(arena, regex, regex_group_count(regex) ? 1 : 0);
        if (!text_empty(group))
            capture = group;
        start = regex_end(regex) > start ? regex_end(regex) : start + 1;
    }
    if (!capture)
        error_fail(err,
                   length ? "its output has no match for the pattern '%s'"
                          : "it printed nothing, so there is no figure for the pattern '%s'",
                   pattern);
    return capture ? text_trim(capture) : NULL;
}

static bool parse_capture(const char *capture, double *value, struct error *err)
{
    const enum decimal_outcome outcome = decimal_parse(capture, DECIMAL_UNKNOWN, value);
    if (outcome == DECIMAL_AMBIGUOUS)
        return error_fail(
            err, "the comma in '%s' may mark decimals or thousands; run the command with LC_ALL=C", capture);
    return outcome == DECIMAL_READ || error_fail(err,
                                                 "the pattern took '%.80s', which is not a finite number; "
                                                 "put only the number in its first group",
                                                 capture);
}

static bool read_figure(const struct extractor *extractor, int index, const char *output, size_t length,
                        const struct usage *usage, double *value, struct error *err)
{
    const struct figure *figure = &extractor->workload->figures.items[index];
    switch (figure->source) {
    case FIGURE_ELAPSED:
        *value = usage->elapsed;
        return true;
    case FIGURE_CPU:
        *value = usage->user + usage->system;
        return true;
    case FIGURE_PATTERN:
        break;
    }
    struct arena scratch = {0};
    const char *capture =
        last_capture(&scratch, extractor->patterns[index], figure->pattern, output, length, err);
    const bool read = capture && parse_capture(capture, value, err);
    arena_free(&scratch);
    return read;
}

bool extractor_read(const struct extractor *extractor, const char *output, size_t length,
                    const struct usage *usage, double values[MAX_FIGURES], struct error *err)
{
    for (int i = 0; i < extractor->workload->figures.count; i++) {
        if (!read_figure(extractor, i, output, length, usage, &values[i], err))
            return false;
        if (!(values[i] > 0) && !extractor->workload->figures.items[i].heading.secondary)
            return error_fail(
                err, "its figure was %g, and only a figure above zero has a ratio; give it more work",
                values[i]);
    }
    return true;
}

/* Turns a finished trial into its figures. */
#include "mitibench/workload.h"

#include "mitibench/decimal.h"

static bool compile(const char *pattern, struct regex **regex, struct error *err)
{
    if (!pattern)
        return true;
    *regex = regex_compile(pattern, REGEX_EXACT_CASE, err);
    return *regex != NULL;
}

bool extractor_open(struct extractor *extractor, const struct workload *workload, struct error *err)
{
    const struct output_rules *rules = &workload->output;
    *extractor = (struct extractor){.workload = workload};
    bool compiled = compile(rules->progress_pattern, &extractor->progress, err);
    for (int i = 0; compiled && i < workload->figures.count; i++)
        compiled = compile(workload->figures.items[i].pattern, &extractor->patterns[i], err);
    for (int i = 0; compiled && i < rules->checks.count; i++)
        compiled = compile(rules->checks.items[i].pattern, &extractor->checks[i], err);
    if (!compiled)
        extractor_close(extractor);
    return compiled;
}

void extractor_close(struct extractor *extractor)
{
    for (int i = 0; i < MAX_FIGURES; i++)
        regex_free(extractor->patterns[i]);
    for (int i = 0; i < MAX_CHECKS; i++)
        regex_free(extractor->checks[i]);
    regex_free(extractor->progress);
    *extractor = (struct extractor){0};
}

/* The last match, because programs print their progress first and their result last. */
static const char *last_capture(struct arena *arena, struct regex *regex, const char *pattern,
                                const char *output, size_t length, struct error *err)
{
    char *capture = NULL;
    for (enum regex_outcome outcome = regex_search(regex, output, length, 0); outcome == REGEX_HIT;
         outcome = regex_next(regex)) {
        char *group = regex_group(arena, regex, regex_group_count(regex) ? 1 : 0);
        if (!text_empty(group))
            capture = group;
    }
    if (!regex_check(regex, err))
        return NULL;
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
    case FIGURE_USER:
        *value = usage->user;
        return true;
    case FIGURE_SYSTEM:
        *value = usage->system;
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

/* The cause of the first check that the output fails, or NULL. A search that gives up proves nothing, and
 * fails. */
static const char *failed_check(const struct extractor *extractor, const char *output, size_t length,
                                bool only_rejects)
{
    const struct output_rules *rules = &extractor->workload->output;
    for (int i = 0; i < rules->checks.count; i++) {
        const struct check *check = &rules->checks.items[i];
        if (only_rejects && !check->rejects)
            continue;
        const enum regex_outcome passing = check->rejects ? REGEX_MISS : REGEX_HIT;
        if (regex_search(extractor->checks[i], output, length, 0) != passing)
            return check->cause;
    }
    return NULL;
}

void extractor_explain(const struct extractor *extractor, const char *output, size_t length,
                       struct error *err)
{
    const char *cause = failed_check(extractor, output, length, true);
    if (cause)
        error_prefix(err, "%s", cause);
}

double extractor_progress(const struct extractor *extractor, const char *output, size_t length)
{
    struct arena scratch = {0};
    struct error none_yet;
    struct regex *regex = extractor->progress;
    double done = 0;
    if (regex_group_count(regex))
        number_parse(text_or(last_capture(&scratch, regex, "", output, length, &none_yet), "0"), &done);
    else
        for (enum regex_outcome outcome = regex_search(regex, output, length, 0); outcome == REGEX_HIT;
             outcome = regex_next(regex))
            done++;
    arena_free(&scratch);
    return done;
}

bool extractor_read(const struct extractor *extractor, const char *output, size_t length,
                    const struct usage *usage, double values[MAX_FIGURES], struct error *err)
{
    const char *cause = failed_check(extractor, output, length, false);
    for (int i = 0; cause && i < MAX_CHECKS; i++)
        if (!regex_check(extractor->checks[i], err))
            return false;
    if (cause)
        return error_fail(err, "%s", cause);
    for (int i = 0; i < extractor->workload->figures.count; i++) {
        if (!read_figure(extractor, i, output, length, usage, &values[i], err))
            return false;
        values[i] *= extractor->workload->figures.items[i].scale;
        if (!(values[i] > 0) && !extractor->workload->figures.items[i].heading.secondary)
            return error_fail(
                err, "its figure was %g, and only a figure above zero has a ratio; give it more work",
                values[i]);
    }
    return true;
}

/* Turns a finished trial into its figures. */
#include "mitibench/workload.h"

#include "mitibench/file.h"
#include "mitibench/unit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
        compiled = compile(workload->figures.items[i].pattern, &extractor->patterns[i], err) &&
                   compile(workload->figures.items[i].per, &extractor->count_patterns[i], err);
    for (int i = 0; compiled && i < rules->checks.count; i++)
        compiled = compile(rules->checks.items[i].pattern, &extractor->checks[i], err);
    if (!compiled)
        extractor_close(extractor);
    return compiled;
}

bool extractor_captures_unit(const struct extractor *extractor, int index)
{
    return extractor->patterns[index] && regex_group_named(extractor->patterns[index], UNIT_GROUP);
}

void extractor_recall_unit(struct extractor *extractor, int index, const struct result *result)
{
    struct figure_unit *unit = &extractor->units[index];
    unit->is_known = result->first_unit != NULL;
    snprintf(unit->first, sizeof unit->first, "%s", text_or(result->first_unit, ""));
    snprintf(unit->common, sizeof unit->common, "%s", result->heading.unit);
}

bool extractor_needs_all_output(const struct extractor *extractor)
{
    for (int i = 0; i < MAX_FIGURES; i++)
        if (extractor->patterns[i] || extractor->count_patterns[i])
            return true;
    for (int i = 0; i < MAX_CHECKS; i++)
        if (extractor->checks[i] && !regex_is_anchored(extractor->checks[i]))
            return true;
    return extractor->progress != NULL;
}

void extractor_reset(struct extractor *extractor)
{
    for (int i = 0; i < MAX_FIGURES; i++) {
        free(extractor->matches[i].cause);
        free(extractor->counts[i].cause);
        extractor->matches[i] = extractor->counts[i] = (struct figure_match){0};
    }
    for (int i = 0; i < MAX_CHECKS; i++)
        extractor->check_has_matched[i] = false;
    extractor->has_output = false;
}

void extractor_close(struct extractor *extractor)
{
    extractor_reset(extractor);
    for (int i = 0; i < MAX_FIGURES; i++) {
        regex_free(extractor->patterns[i]);
        regex_free(extractor->count_patterns[i]);
    }
    for (int i = 0; i < MAX_CHECKS; i++)
        regex_free(extractor->checks[i]);
    regex_free(extractor->progress);
    *extractor = (struct extractor){0};
}

/* The first group that is not the unit's; the whole match where there is none. */
static int number_group(const struct regex *regex)
{
    const int first = regex_group_named(regex, UNIT_GROUP) == 1 ? 2 : 1;
    return first <= regex_group_count(regex) ? first : 0;
}

static void keep_cause(struct figure_match *match, const struct error *cause)
{
    match->cause = memory_resize(match->cause, sizeof *cause);
    *match->cause = *cause;
}

void extractor_lose_figure(struct extractor *extractor, int index, const struct error *cause)
{
    keep_cause(&extractor->matches[index], cause);
}

static void take_match(struct figure_match *match, const struct regex *regex, const char *pattern,
                       const char *output, size_t length)
{
    struct arena scratch = {0};
    struct error err;
    const int unit = regex_group_named(regex, UNIT_GROUP);
    match->is_found = true;
    if (unit)
        snprintf(match->unit, sizeof match->unit, "%s",
                 text_trim(arena_copy(&scratch, text_or(regex_group(&scratch, regex, unit), ""))));
    else
        pattern_read_word(regex, number_group(regex), pattern, output, length, match->unit);
    arena_free(&scratch);
    if (pattern_read_number(regex, number_group(regex), pattern, output, length, &match->value, &err))
        return;
    match->value = NAN;
    keep_cause(match, &err);
}

/* Leaves the regex at its last match with a number, because programs print their progress first and their
 * result last. */
static bool find_last(struct regex *regex, const char *output, size_t length)
{
    size_t start, end, from = 0, next_from = 0;
    bool is_found = false;
    for (enum regex_outcome outcome = regex_search(regex, output, length, 0); outcome == REGEX_HIT;
         outcome = regex_next(regex)) {
        if (regex_group_range(regex, number_group(regex), &start, &end) && end > start) {
            is_found = true;
            from = next_from;
        }
        next_from = regex_end(regex) > regex_start(regex) ? regex_end(regex) : regex_end(regex) + 1;
    }
    struct error reported_by_the_caller;
    return is_found && regex_check(regex, &reported_by_the_caller) &&
           regex_search(regex, output, length, from) == REGEX_HIT;
}

void extractor_sift(struct extractor *extractor, const char *output, size_t length)
{
    const struct workload *workload = extractor->workload;
    struct error reported_at_the_end; /* a pattern that gave up stays so, since it is not tried again */
    const bool is_start = !extractor->has_output;
    extractor->has_output = extractor->has_output || length;
    for (int i = 0; i < workload->figures.count; i++) {
        struct regex *regex = extractor->patterns[i];
        if (regex && regex_check(regex, &reported_at_the_end) && find_last(regex, output, length))
            take_match(&extractor->matches[i], regex, workload->figures.items[i].pattern, output, length);
        regex = extractor->count_patterns[i];
        if (regex && regex_check(regex, &reported_at_the_end) && find_last(regex, output, length))
            take_match(&extractor->counts[i], regex, workload->figures.items[i].per, output, length);
    }
    for (int i = 0; i < workload->output.checks.count; i++)
        if (!extractor->check_has_matched[i] && (is_start || !regex_is_anchored(extractor->checks[i])) &&
            regex_check(extractor->checks[i], &reported_at_the_end))
            extractor->check_has_matched[i] =
                regex_search(extractor->checks[i], output, length, 0) == REGEX_HIT;
}

/* All trials give their figure in one unit: the heading's, or else the base of the captured one, which is the
 * same in every boot and on every host. */
static bool convert_unit(struct extractor *extractor, int index, double *value, struct error *err)
{
    const struct heading *heading = &extractor->workload->figures.items[index].heading;
    const char *captured = extractor->matches[index].unit;
    struct figure_unit *unit = &extractor->units[index];
    if (!unit->is_known && !*unit->common && text_empty(heading->unit))
        unit_base(captured, unit->common);
    const char *common = text_or(heading->unit, unit->common);
    if (!heading->direction && !heading->secondary && !direction_of_unit(common))
        return error_fail(err,
                          "its unit, '%s', does not say whether more is better; give --higher-is-better or "
                          "--lower-is-better",
                          captured);
    if (text_empty(heading->unit) && heading->direction == DIRECTION_HIGHER && text_equal(captured, "m"))
        return error_fail(
            err, "its unit, 'm', may be minutes or millions; leave it out of the pattern, and give --unit");
    *value *= unit_factor(captured, common);
    if (unit->is_known && unit_step_is_unclear(unit->first, captured, common))
        unit->has_unclear_step = true;
    return !isnan(*value) ||
           error_fail(err, "it gave a figure in '%s', which cannot be turned into '%s'", captured, common);
}

static bool check_unit_word(const struct extractor *extractor, int index, struct error *err)
{
    const struct figure_unit *unit = &extractor->units[index];
    return !unit->is_known || result_check_unit_word(unit->first, extractor->matches[index].unit, err);
}

static bool settle_unit(struct extractor *extractor, int index, double *value, struct error *err)
{
    struct figure_match *match = &extractor->matches[index];
    struct figure_unit *unit = &extractor->units[index];
    const bool fits = extractor_captures_unit(extractor, index) ? convert_unit(extractor, index, value, err)
                                                                : check_unit_word(extractor, index, err);
    match->is_mistake = !fits;
    if (fits && !unit->is_known) {
        memcpy(unit->first, match->unit, sizeof unit->first);
        unit->is_known = true;
    }
    return fits;
}

static bool read_match(struct extractor *extractor, int index, double *value, struct error *err)
{
    struct figure_match *match = &extractor->matches[index];
    const char *pattern = extractor->workload->figures.items[index].pattern;
    match->is_mistake = !regex_check(extractor->patterns[index], err);
    if (match->is_mistake)
        return false;
    if (!match->is_found && !extractor->has_output)
        return error_fail(err, "it printed nothing, so there is no figure for the pattern '%s'", pattern);
    if (!match->is_found)
        return error_fail(err, "its output has no match for the pattern '%s'", pattern);
    if (isnan(match->value)) {
        *err = *match->cause;
        return false;
    }
    *value = match->value;
    return settle_unit(extractor, index, value, err);
}

/* A clock of CPU time counts the server too, which does the work that its client asks for. */
static bool read_total(struct extractor *extractor, int index, const struct usage *usage,
                       const struct server_usage *server, double *value, struct error *err)
{
    switch (extractor->workload->figures.items[index].source) {
    case FIGURE_ELAPSED:
        *value = usage->elapsed;
        return true;
    case FIGURE_CPU:
        *value = usage->user + usage->system + server->user + server->system;
        return true;
    case FIGURE_USER:
        *value = usage->user + server->user;
        return true;
    case FIGURE_SYSTEM:
        *value = usage->system + server->system;
        return true;
    case FIGURE_SERVER_CPU:
        *value = server->user + server->system;
        return true;
    case FIGURE_MEMORY:
        *value = (isnan(server->peak_memory_kib) ? usage->peak_memory_kib : server->peak_memory_kib) / KIB;
        return true;
    case FIGURE_PATTERN:
        break;
    }
    return read_match(extractor, index, value, err);
}

static bool divide_by_count(const struct extractor *extractor, int index, double *value, struct error *err)
{
    const struct figure_match *count = &extractor->counts[index];
    const char *pattern = extractor->workload->figures.items[index].per;
    if (!regex_check(extractor->count_patterns[index], err))
        return false;
    if (!count->is_found)
        return error_fail(err, "its output has no count for the pattern '%s'", pattern);
    if (isnan(count->value)) {
        *err = *count->cause;
        return false;
    }
    if (count->value <= 0)
        return error_fail(err, "the count for the pattern '%s' was %g; give it more work", pattern,
                          count->value);
    *value /= count->value;
    return true;
}

static bool read_figure(struct extractor *extractor, int index, const struct usage *usage,
                        const struct server_usage *server, double *value, struct error *err)
{
    return read_total(extractor, index, usage, server, value, err) &&
           (!extractor->count_patterns[index] || divide_by_count(extractor, index, value, err));
}

void extractor_explain(const struct extractor *extractor, const char *output, size_t length,
                       struct error *err)
{
    const struct output_rules *rules = &extractor->workload->output;
    for (int i = 0; i < rules->checks.count; i++)
        if (rules->checks.items[i].rejects &&
            regex_search(extractor->checks[i], output, length, 0) == REGEX_HIT) {
            error_prefix(err, "%s", rules->checks.items[i].cause);
            return;
        }
}

double extractor_progress(const struct extractor *extractor, const char *output, size_t length)
{
    struct arena scratch = {0};
    struct regex *regex = extractor->progress;
    double done = 0;
    if (!regex_group_count(regex))
        for (enum regex_outcome outcome = regex_search(regex, output, length, 0); outcome == REGEX_HIT;
             outcome = regex_next(regex))
            done++;
    else if (find_last(regex, output, length))
        number_parse(text_trim(regex_group(&scratch, regex, 1)), &done);
    arena_free(&scratch);
    return done;
}

bool extractor_read(struct extractor *extractor, const char *output, size_t length, const struct usage *usage,
                    const struct server_usage *server, double values[MAX_FIGURES], struct error *err)
{
    const struct workload *workload = extractor->workload;
    extractor_sift(extractor, output, length);
    for (int i = 0; i < workload->output.checks.count; i++) {
        const struct check *check = &workload->output.checks.items[i];
        if (!regex_check(extractor->checks[i], err)) /* a search that gave up proves nothing */
            return false;
        if (extractor->check_has_matched[i] == check->rejects)
            return error_fail(err, "%s", check->cause);
    }
    for (int i = 0; i < workload->figures.count; i++) {
        struct error cause;
        if (read_figure(extractor, i, usage, server, &values[i], &cause)) {
            values[i] *= workload->figures.items[i].scale;
        } else {
            values[i] = NAN;
            keep_cause(&extractor->matches[i], &cause);
        }
    }
    if (extractor->matches[0].is_mistake) {
        *err = *extractor->matches[0].cause;
        return false;
    }
    return isnan(values[0]) || values[0] > 0 ||
           error_fail(err, "its figure was %g, and only a figure above zero has a ratio; give it more work",
                      values[0]);
}

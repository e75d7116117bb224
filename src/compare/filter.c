/* The options that leave results out. Intervals were fixed before, so that a filter cannot narrow them. */
#include "steps.h"

#include "mitibench/regex.h"

#include <math.h>
#include <stdlib.h>

static const double NOISY_DEVIATION = 0.06, LITTLE_CHANGE = 1.03;
enum { NOISY_LEAST_SAMPLES = 3, FEW_ENTRIES = 5, MOST_NOTABLE = 10 };

/* Among many configurations, a fifth may be noisy. */
static bool is_noisy(const struct comparison *comparison, const struct row *row)
{
    struct arena scratch = {0};
    int entries = 0, noisy = 0;
    for (int i = 0; i < comparison->columns.count; i++) {
        const struct values values = samples_values(&scratch, &row_reading(row, i)->samples);
        if (row_reading(row, i)->result)
            entries++;
        if (values.count >= NOISY_LEAST_SAMPLES &&
            statistics_deviation(values) > NOISY_DEVIATION * fabs(statistics_mean(values)))
            noisy++;
    }
    arena_free(&scratch);
    return noisy > (entries > FEW_ENTRIES ? (entries + 4) / 5 : 0);
}

static bool is_incomplete(const struct comparison *comparison, const struct row *row)
{
    for (int i = 0; i < comparison->columns.count; i++) {
        const struct reading *reading = row_reading(row, i);
        if (!reading->result || reading->entry->error ||
            (row->heading.shape == SHAPE_SCALAR && isnan(reading->value)))
            return true;
    }
    return false;
}

/* The largest ratio within a pair, whichever way; NAN when no pair has both values. */
static double largest_change(const struct comparison *comparison, const struct row *row)
{
    double largest = NAN;
    EACH (pair, comparison->pairs) {
        const double cost = row_estimate(row, INDEX_OF(pair, comparison->pairs))->cost;
        const double ratio = row_reading(row, pair->other)->value / row_reading(row, pair->baseline)->value;
        largest = fmax(largest, exp(fabs(isnan(cost) ? log(ratio) : cost)));
    }
    return largest;
}

static const char *original_text(const struct comparison_options *options, const char *text)
{
    return text ? text_or(json_text(options->original_texts, text), text) : "";
}

static bool matches(struct regex *regex, const struct comparison_options *options, const struct row *row)
{
    struct arena scratch = {0};
    const char *title = original_text(options, row->heading.title);
    const char *description = original_text(options, row->heading.description);
    const bool found = regex_matches(regex, title) || regex_matches(regex, description) ||
                       regex_matches(regex, original_text(options, row->heading.workload)) ||
                       regex_matches(regex, original_text(options, row->heading.arguments)) ||
                       regex_matches(regex, arena_printf(&scratch, "%s - %s", title, description));
    arena_free(&scratch);
    return found;
}

struct rank {
    int row;
    bool noisy;
    double change; /* from largest_change() */
};

static int by_notability(const void *first, const void *second)
{
    const struct rank *a = first, *b = second;
    if (a->noisy != b->noisy)
        return a->noisy ? 1 : -1;
    if (a->change != b->change)
        return a->change > b->change ? -1 : 1;
    return a->row - b->row;
}

static void keep_notable(struct comparison *comparison)
{
    struct rank *ranks = ARENA_ARRAY(&comparison->arena, struct rank, comparison->rows.count + 1);
    int count = 0;
    EACH (row, comparison->rows) {
        const double change = largest_change(comparison, row);
        if (!isnan(change) && !row->heading.secondary)
            ranks[count++] =
                (struct rank){INDEX_OF(row, comparison->rows), is_noisy(comparison, row), change};
    }
    qsort(ranks, (size_t)count, sizeof *ranks, by_notability);
    const struct row *all = comparison->rows.items;
    comparison->rows = (struct rows){0};
    for (int i = 0; i < int_min((count + 3) / 4, MOST_NOTABLE); i++)
        *VECTOR_ADD(&comparison->arena, comparison->rows) = all[ranks[i].row];
}

static bool is_hidden(const struct comparison *comparison, const struct row *row, struct regex *include,
                      struct regex *exclude)
{
    const struct comparison_options *options = &comparison->options;
    return (include && !matches(include, options, row)) || (exclude && matches(exclude, options, row)) ||
           (options->filter && !matches(options->filter, options, row)) ||
           (options->hide_noisy && is_noisy(comparison, row)) ||
           (options->hide_incomplete && is_incomplete(comparison, row)) ||
           (options->hide_unchanged && largest_change(comparison, row) < LITTLE_CHANGE);
}

static bool keep_passing(struct comparison *comparison, struct regex *include, struct regex *exclude,
                         struct error *err)
{
    int kept = 0;
    EACH (row, comparison->rows)
        if (!is_hidden(comparison, row, include, exclude))
            comparison->rows.items[kept++] = *row;
    comparison->rows.count = kept;
    if (!regex_check(include, err))
        return error_prefix(err, "--include");
    if (!regex_check(exclude, err))
        return error_prefix(err, "--exclude");
    return true;
}

static bool compile(const char *option, const char *pattern, struct regex **regex, struct error *err)
{
    if (!pattern)
        return true;
    *regex = regex_compile(pattern, REGEX_ANY_CASE, err);
    if (!*regex)
        return error_prefix(err, "--%s", option);
    return true;
}

bool comparison_filter(struct comparison *comparison, struct error *err)
{
    const struct comparison_options *options = &comparison->options;
    const int before = comparison->rows.count;
    struct regex *include = NULL, *exclude = NULL;
    const bool filtered = compile("include", options->include, &include, err) &&
                          compile("exclude", options->exclude, &exclude, err) &&
                          keep_passing(comparison, include, exclude, err);
    regex_free(include);
    regex_free(exclude);
    if (options->notable)
        keep_notable(comparison);
    if (comparison->rows.count < before)
        comparison_note(comparison, "%d of %d results are hidden, and count in no mean.%s",
                        before - comparison->rows.count, before,
                        options->notable || options->hide_unchanged
                            ? " The rest were chosen for their change, so their mean overstates it."
                            : "");
    return filtered;
}

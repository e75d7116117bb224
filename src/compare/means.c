/* Figures over many results: overall costs, means, and wins and losses. */
#include "steps.h"

#include "mitibench/regex.h"

#include <math.h>

/* As in Phoronix Test Suite, so that the means agree with its own. */
enum { TIME_NUMERATOR = 100, LEAST_HARMONIC_RESULTS = 4 };

static bool is_rankable(const struct row *row)
{
    return row->heading.shape == SHAPE_SCALAR && row->heading.direction && !row->heading.secondary;
}

static bool has_figure(const struct reading *reading)
{
    return reading->value > 0 && !reading->entry->error;
}

static bool is_complete(const struct comparison *comparison, const struct row *row)
{
    for (int i = 0; i < comparison->columns.count; i++)
        if (!has_figure(row_reading(row, i)) || row_reading(row, i)->is_unfinished)
            return false;
    return is_rankable(row);
}

/* A shared first or last place counts for nobody. */
static void count_places(struct comparison *comparison, const struct row *row)
{
    enum { NOBODY = -1 };
    int best = NOBODY, worst = NOBODY, entries = 0;
    double least = INFINITY, most = -INFINITY;
    for (int i = 0; i < comparison->columns.count; i++) {
        if (!has_figure(row_reading(row, i)))
            continue;
        const double time = row->heading.direction == DIRECTION_HIGHER ? -row_reading(row, i)->shown
                                                                       : row_reading(row, i)->shown;
        entries++;
        if (time <= least)
            best = time < least ? i : NOBODY;
        if (time >= most)
            worst = time > most ? i : NOBODY;
        least = fmin(least, time);
        most = fmax(most, time);
    }
    if (entries < int_max(2, comparison->columns.count / 2))
        return;
    if (best != NOBODY)
        comparison->columns.items[best].wins++;
    if (worst != NOBODY)
        comparison->columns.items[worst].losses++;
}

/* The sum is of reciprocals for a harmonic mean, and otherwise of logarithms. */
static double mean_from_sum(enum aggregate_kind kind, double sum, int count)
{
    if (!count)
        return NAN;
    return kind == AGGREGATE_HARMONIC ? count / sum : exp(sum / count);
}

static double term_of(enum aggregate_kind kind, double value, enum direction direction)
{
    const double rate = direction == DIRECTION_HIGHER ? value : TIME_NUMERATOR / value;
    return kind == AGGREGATE_HARMONIC ? 1 / rate : log(rate);
}

static struct aggregate mean_of(struct comparison *comparison, enum aggregate_kind kind, const char *name,
                                const bool *included)
{
    const int columns = comparison->columns.count;
    struct aggregate mean = {kind, name, .values = ARENA_ARRAY(&comparison->arena, double, columns),
                             .shown = ARENA_ARRAY(&comparison->arena, double, columns)};
    EACH (row, comparison->rows) {
        if ((included && !included[INDEX_OF(row, comparison->rows)]) || !is_complete(comparison, row))
            continue;
        mean.results++;
        if (row->heading.is_emulated && mean.name == name) /* not marked yet */
            mean.name = arena_printf(&comparison->arena, EMULATED_MARK "%s", name);
        for (int i = 0; i < columns; i++) {
            mean.values[i] += term_of(kind, row_reading(row, i)->value, row->heading.direction);
            mean.shown[i] += term_of(kind, row_reading(row, i)->shown, row->heading.direction);
        }
    }
    for (int i = 0; i < columns; i++) {
        mean.values[i] = mean_from_sum(kind, mean.values[i], mean.results);
        mean.shown[i] = mean_from_sum(kind, mean.shown[i], mean.results);
    }
    return mean;
}

static void add_geometric(struct comparison *comparison, enum aggregate_kind kind, const char *name,
                          const bool *included)
{
    struct aggregate mean = mean_of(comparison, kind, name, included);
    mean.estimates = ARENA_ARRAY(&comparison->arena, struct estimate, comparison->pairs.count);
    mean.pair_results = ARENA_ARRAY(&comparison->arena, int, comparison->pairs.count);
    int covered = mean.results;
    for (int i = 0; i < comparison->pairs.count; i++) {
        mean.estimates[i] = comparison_estimate_overall(comparison, i, included, &mean.pair_results[i]);
        covered += mean.pair_results[i];
    }
    if (covered)
        *VECTOR_ADD(&comparison->arena, comparison->aggregates) = mean;
}

/* A result belongs to the first category that matches it. */
static bool add_categories(struct comparison *comparison, struct error *err)
{
    bool *included = ARENA_ARRAY(&comparison->arena, bool, comparison->rows.count);
    bool *left = ARENA_ARRAY(&comparison->arena, bool, comparison->rows.count);
    for (int i = 0; i < comparison->rows.count; i++)
        left[i] = true;
    EACH (category, comparison->options.category_patterns) {
        struct regex *regex = regex_compile(category->text, REGEX_ANY_CASE, err);
        if (!regex)
            return error_prefix(err, "category %s", category->name);
        for (int i = 0; i < comparison->rows.count; i++) {
            const struct heading *heading = &comparison->rows.items[i].heading;
            included[i] = left[i] && (regex_matches(regex, heading->title) ||
                                      regex_matches(regex, text_or(heading->workload, "")));
            left[i] = left[i] && !included[i];
        }
        const bool sorted = regex_check(regex, err);
        regex_free(regex);
        if (!sorted)
            return error_prefix(err, "category %s", category->name);
        add_geometric(comparison, AGGREGATE_CATEGORY, category->name, included);
    }
    add_geometric(comparison, AGGREGATE_CATEGORY, "other", left);
    return true;
}

static bool is_rate(const struct row *row)
{
    static struct regex *signs;
    return row->heading.direction == DIRECTION_HIGHER &&
           regex_matches(regex_fixed(&signs, "/| per |fps|bps|iops"), row->heading.unit);
}

static void add_harmonic(struct comparison *comparison)
{
    const int before = comparison->aggregates.count;
    bool *included = ARENA_ARRAY(&comparison->arena, bool, comparison->rows.count);
    json_t *units = json_object();
    EACH (row, comparison->rows) {
        if (!is_rate(row) || !is_complete(comparison, row))
            continue;
        const int seen = tally(units, row->heading.unit, 1);
        if (seen != LEAST_HARMONIC_RESULTS) /* each unit gets one mean, once it has enough results */
            continue;
        for (int i = 0; i < comparison->rows.count; i++)
            included[i] = text_equal(comparison->rows.items[i].heading.unit, row->heading.unit) &&
                          comparison->rows.items[i].heading.direction == DIRECTION_HIGHER;
        const struct aggregate mean = mean_of(comparison, AGGREGATE_HARMONIC, row->heading.unit, included);
        *VECTOR_ADD(&comparison->arena, comparison->aggregates) = mean;
    }
    json_decref(units);
    if (comparison->aggregates.count == before)
        comparison_note(comparison,
                        "There is no harmonic mean: it needs %d rates of one unit in every configuration.",
                        LEAST_HARMONIC_RESULTS);
}

bool comparison_aggregate(struct comparison *comparison, struct error *err)
{
    EACH (pair, comparison->pairs) {
        pair->overall =
            comparison_estimate_overall(comparison, INDEX_OF(pair, comparison->pairs), NULL, &pair->results);
        comparison_find_coverage(comparison, pair);
    }
    EACH (row, comparison->rows)
        EACH (pair, comparison->pairs)
            if (row->heading.is_emulated &&
                !isnan(row_estimate(row, INDEX_OF(pair, comparison->pairs))->cost))
                pair->emulated = true;
    EACH (row, comparison->rows)
        if (is_rankable(row))
            count_places(comparison, row);
    if (comparison->options.geomean)
        add_geometric(comparison, AGGREGATE_GEOMETRIC, "all results", NULL);
    if (comparison->options.categories && !add_categories(comparison, err))
        return false;
    if (comparison->options.harmonic)
        add_harmonic(comparison);
    return true;
}

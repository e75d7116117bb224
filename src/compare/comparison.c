#include "steps.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

static bool build(struct comparison *comparison, const struct pick *given, int given_count, struct error *err)
{
    struct pick *picks = ARENA_ARRAY(&comparison->arena, struct pick, given_count);
    const int count = comparison_pool(comparison, given, given_count, picks);
    if (!comparison_add_columns(comparison, picks, count, err) ||
        !comparison_merge(comparison, picks, count, err) || !comparison_choose_pairs(comparison, err))
        return false;
    comparison_order_columns(comparison);
    comparison_prepare_readings(comparison);
    comparison_estimate_rows(comparison);
    if (!comparison_filter(comparison, err) || !comparison_aggregate(comparison, err))
        return false;
    comparison_find_odd(comparison);
    comparison_annotate(comparison);
    if (!comparison_rescale(comparison, err))
        return false;
    comparison_condense(comparison);
    strings_drop_repeats(&comparison->notes);
    return true;
}

struct comparison *comparison_build(const struct pick *picks, int count,
                                    const struct comparison_options *options, struct error *err)
{
    struct comparison *comparison = memory_resize(NULL, sizeof *comparison);
    *comparison = (struct comparison){.options = *options};
    if (build(comparison, picks, count, err))
        return comparison;
    comparison_free(comparison);
    return NULL;
}

struct comparison *comparison_of(const struct session *session)
{
    struct error err;
    struct comparison *comparison =
        comparison_build(&(struct pick){session, WHOLE_SESSION}, 1, &(struct comparison_options){0}, &err);
    if (!comparison) /* only options and merging can fail: every reader holds one session to the limits */
        abort();
    return comparison;
}

void comparison_free(struct comparison *comparison)
{
    if (!comparison)
        return;
    EACH (pool, comparison->pools)
        session_free(*pool);
    arena_free(&comparison->arena);
    free(comparison);
}

void comparison_note(struct comparison *comparison, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    strings_add(&comparison->arena, &comparison->notes, arena_vprintf(&comparison->arena, format, arguments));
    va_end(arguments);
}

int comparison_pair_of(const struct comparison *comparison, int column)
{
    EACH (pair, comparison->pairs)
        if (pair->other == column)
            return INDEX_OF(pair, comparison->pairs);
    return -1;
}

bool comparison_is_baseline(const struct comparison *comparison, int column)
{
    EACH (pair, comparison->pairs)
        if (pair->baseline == column)
            return true;
    return false;
}

int reading_round_limit(const struct reading *reading)
{
    return int_max(reading->result->round_limit, reading->entry->round_limit);
}

double reading_spread(const struct reading *reading)
{
    if (reading->samples.count < 3)
        return NAN;
    struct arena scratch = {0};
    double *sorted = (double *)samples_values(&scratch, &reading->samples).items;
    const size_t count = (size_t)reading->samples.count;
    gsl_sort(sorted, 1, count);
    const double between = gsl_stats_quantile_from_sorted_data(sorted, 1, count, 0.75) -
                           gsl_stats_quantile_from_sorted_data(sorted, 1, count, 0.25);
    const double spread = between / 2 / gsl_stats_median_from_sorted_data(sorted, 1, count);
    arena_free(&scratch);
    return spread;
}

/* Builds a comparison by running its steps in order. */
#include "steps.h"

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
    comparison_estimate_changes(comparison);
    comparison_derive_shown(comparison);
    comparison_mark_unfinished(comparison);
    if (!comparison_filter(comparison, err) || !comparison_aggregate(comparison, err))
        return false;
    comparison_find_curves(comparison);
    comparison_find_kernels(comparison);
    comparison_find_odd(comparison);
    comparison_find_differences(comparison);
    comparison_annotate(comparison);
    if (!comparison_rescale(comparison, err))
        return false;
    comparison_condense(comparison);
    strings_drop_repeats(&comparison->notes);
    strings_drop_repeats(&comparison->warnings);
    strings_drop_repeats(&comparison->information);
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

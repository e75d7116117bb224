/* Tells the reader how code placement enters the costs between builds. */
#include "steps.h"

#include <limits.h>

static void note_unit(struct comparison *comparison)
{
    int fewest = INT_MAX, most = 0;
    EACH (row, comparison->rows)
        for (int i = 0; i < comparison->pairs.count; i++)
            if (row_estimate(row, i)->design == DESIGN_LAYOUTS) {
                fewest = int_min(fewest, row_estimate(row, i)->units);
                most = int_max(most, row_estimate(row, i)->units);
            }
    if (!most)
        return;
    const struct phrase count = fewest == most ? phrase_of("%d", most) : phrase_of("%d to %d", fewest, most);
    comparison_inform(
        comparison,
        "Builds also differ in code placement, so the unit is the layout: the costs between them "
        "rest on %s shuffled layouts a side.",
        count.text);
}

static void note_too_few(struct comparison *comparison)
{
    struct arena *arena = &comparison->arena;
    struct strings limited = {0};
    int most = 0;
    EACH (row, comparison->rows)
        EACH (pair, comparison->pairs) {
            const struct estimate *estimate = row_estimate(row, INDEX_OF(pair, comparison->pairs));
            if (!estimate->needs_more_layouts || estimate_is_settled(estimate))
                continue;
            strings_add_once(arena, &limited, comparison->columns.items[pair->other].label);
            most = int_max(most, estimate->units);
        }
    if (limited.count)
        comparison_inform(
            comparison,
            "For %s, layouts differ more than rounds do, so more rounds would hardly narrow the "
            "interval; --layouts %d would.",
            strings_join(arena, &limited, ", "), 2 * most);
}

static void note_unmeasured(struct comparison *comparison)
{
    double placement = 0;
    EACH (row, comparison->rows)
        for (int i = 0; i < comparison->pairs.count; i++)
            if (row_estimate(row, i)->placement > placement && estimate_has_interval(row_estimate(row, i)))
                placement = row_estimate(row, i)->placement;
    if (placement > 0)
        comparison_note(
            comparison,
            "Two builds were not compared over several layouts, so their interval leaves out code "
            "placement. That could explain up to %.0f%%, and only a larger cost is confirmed.",
            cost_percent(placement));
}

void comparison_note_layouts(struct comparison *comparison)
{
    note_unit(comparison);
    note_too_few(comparison);
    note_unmeasured(comparison);
}

/* The values that people read. A median of ratios is no ratio of medians, and arms stop at different rounds,
 * so only a baseline shows its own median. Any other column shows what follows from that and its cost. */
#include "steps.h"

#include <math.h>

static const double COST_ROUNDING_PCT = 0.05; /* half of a cost's last digit */

static double value_after(double baseline, double cost, enum direction direction)
{
    return baseline * exp(direction == DIRECTION_HIGHER ? -cost : cost);
}

/* Another tool's figure is quoted as it stands. The samples in an export of ours name their round or boot. */
static bool is_quoted(const struct reading *reading)
{
    const struct samples *samples = &reading->samples;
    const bool is_ours = samples->count && (samples->items[0].round || samples->items[0].boot);
    return !isnan(reading->entry->stated) && !is_ours;
}

/* For each column, the pair that its value follows from, or -1. Of two, it is the one within its own session.
 */
static int *find_sources(struct comparison *comparison)
{
    const struct column *columns = comparison->columns.items;
    int *sources = ARENA_ARRAY(&comparison->arena, int, comparison->columns.count);
    for (int i = 0; i < comparison->columns.count; i++)
        sources[i] = -1;
    EACH (pair, comparison->pairs)
        if (sources[pair->other] < 0 || columns[pair->baseline].session == columns[pair->other].session)
            sources[pair->other] = INDEX_OF(pair, comparison->pairs);
    return sources;
}

/* A baseline may follow from another in turn. A column that has its value is left alone, which also ends a
 * circle. */
static void derive(const struct comparison *comparison, struct row *row, const int *sources, int column)
{
    struct reading *reading = row_find_reading(row, column);
    if (!reading || !isnan(reading->shown))
        return;
    reading->shown = reading->value;
    const int source = sources[column];
    if (source < 0 || isnan(row_estimate(row, source)->cost) || is_quoted(reading))
        return;
    const int baseline = comparison->pairs.items[source].baseline;
    derive(comparison, row, sources, baseline);
    reading->shown = value_after(row_reading(row, baseline)->shown, row_estimate(row, source)->cost,
                                 row->heading.direction);
}

void comparison_derive_shown(struct comparison *comparison)
{
    const int *sources = find_sources(comparison);
    EACH (row, comparison->rows) {
        EACH (reading, row->present)
            reading->shown = NAN;
        EACH (reading, row->present)
            derive(comparison, row, sources, reading->column);
    }
}

bool comparison_shows_cost(const struct comparison *comparison, const struct row *row,
                           const struct pair *pair)
{
    const double cost = row_estimate(row, INDEX_OF(pair, comparison->pairs))->cost;
    if (isnan(cost) || row->is_rescaled)
        return true;
    const double shown = log_time(row_reading(row, pair->other)->shown, row->heading.direction) -
                         log_time(row_reading(row, pair->baseline)->shown, row->heading.direction);
    return fabs(cost_percent(shown) - cost_percent(cost)) < COST_ROUNDING_PCT;
}

double comparison_other_value(const struct comparison *comparison, const struct row *row,
                              const struct pair *pair)
{
    if (comparison_shows_cost(comparison, row, pair))
        return row_reading(row, pair->other)->shown;
    return value_after(row_reading(row, pair->baseline)->shown,
                       row_estimate(row, INDEX_OF(pair, comparison->pairs))->cost, row->heading.direction);
}

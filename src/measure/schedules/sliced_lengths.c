/* The two lengths of slice, and the check that they give the same figures.
 *
 * A turn begins with cold caches, so the error of a figure goes with the number of turns. The short slices
 * have three times the error of the long ones, and the gap between the two is as large as the error of all
 * rounds together. */
#include "sliced.h"

#include <math.h>

enum { SHORT_SLICE_MS = 20, LONG_SLICE_MS = 60 };
/* The check is made after every round, so each look gets only this part of the usual 5%. */
enum { LOOKS = 25 };
/* A gap matters from the margin on, or from this share of a large cost. */
static const double SHARE_OF_COST = 0.1;
/* Time that slicing adds to every arm dilutes a cost by the same share. */
static const double MOST_ADDED_TIME = 0.1;

/* Short, long, long, short, and so on (Thue-Morse): that falls in step with neither a drift nor layouts. */
static bool has_long_slices(int round)
{
    return __builtin_parity((unsigned)round - 1);
}

double sliced_slice_seconds(int round)
{
    return (has_long_slices(round) ? LONG_SLICE_MS : SHORT_SLICE_MS) / 1e3;
}

struct gap {
    double in_short, in_long; /* mean logarithms */
    bool is_beyond_chance;
};

/* Of ln(other / baseline) in each round; without a baseline, of ln(other). */
static struct gap gap_between_lengths(const struct samples *baseline, const struct samples *other)
{
    struct arena scratch = {0};
    VECTOR(double) shorter = {0}, longer = {0};
    int paired = 0;
    EACH (sample, *other) {
        while (baseline && paired < baseline->count && baseline->items[paired].round < sample->round)
            paired++;
        if (baseline && (paired == baseline->count || baseline->items[paired].round != sample->round))
            continue;
        const double value = log(sample->value / (baseline ? baseline->items[paired].value : 1));
        if (has_long_slices(sample->round))
            *VECTOR_ADD(&scratch, longer) = value;
        else
            *VECTOR_ADD(&scratch, shorter) = value;
    }
    struct gap gap = {0};
    if (int_min(shorter.count, longer.count) >= SLICED_CHECKED_ROUNDS / 2) {
        const struct values a = {shorter.items, shorter.count}, b = {longer.items, longer.count};
        const struct estimate estimate =
            estimate_unpaired(a, b, DESIGN_RUNS, (struct method){.comparisons = LOOKS, .margin_pct = 1});
        gap = (struct gap){statistics_mean(a), statistics_mean(b), estimate.low > 0 || estimate.high < 0};
    }
    arena_free(&scratch);
    return gap;
}

bool sliced_check_lengths(const struct session *session, const struct workload_run *run, struct error *err)
{
    const struct result *result = &session->results.items[run->first_result];
    const struct entry *entries = result->entries.items;
    EACH (pair, session->pairs) {
        const struct gap gap =
            gap_between_lengths(&entries[pair->baseline].samples, &entries[pair->other].samples);
        const double matters =
            fmax(log1p(session->method.margin_pct / 100), SHARE_OF_COST * fabs(gap.in_long));
        if (gap.is_beyond_chance && fabs(gap.in_short - gap.in_long) > matters)
            return error_fail(err,
                              "its cost depends on their length (%+.1f%% in slices of %d ms, and %+.1f%% in "
                              "slices of %d ms)",
                              cost_percent(gap.in_short), SHORT_SLICE_MS, cost_percent(gap.in_long),
                              LONG_SLICE_MS);
    }
    EACH (entry, result->entries) {
        const struct gap gap = gap_between_lengths(NULL, &entry->samples);
        if (gap.is_beyond_chance && gap.in_short - gap.in_long > MOST_ADDED_TIME)
            return error_fail(err,
                              "it takes %.0f%% more CPU time in slices of %d ms than in slices of %d ms, "
                              "probably to refill its caches",
                              cost_percent(gap.in_short - gap.in_long), SHORT_SLICE_MS, LONG_SLICE_MS);
    }
    return true;
}

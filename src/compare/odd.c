/* Marks the machines whose cost stands out among those with the same CPU and setting. */
#include "steps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_PEERS = 3 };
/* An odd cost is further from the median than each of these. Costs are logarithms of a ratio of times. */
static const double DISTANCES = 3 * 1.4826; /* median distances, which make three standard deviations */
static const double LEAST_SHARE = 0.25;     /* of the median */
static const double LEAST_DISTANCE = 0.02;  /* about 2 percentage points */

static const struct column *other_of(const struct comparison *comparison, int pair)
{
    return &comparison->columns.items[comparison->pairs.items[pair].other];
}

static int compare_kinds(const struct comparison *comparison, int a, int b)
{
    const int by_setting = strcmp(other_of(comparison, a)->setting, other_of(comparison, b)->setting);
    return by_setting ? by_setting
                      : strcmp(comparison_pair_cpu(comparison, a), comparison_pair_cpu(comparison, b));
}

static int by_kind(const void *first, const void *second, void *comparison)
{
    const int a = *(const int *)first, b = *(const int *)second, order = compare_kinds(comparison, a, b);
    return order ? order : a - b;
}

/* `costs` is working space for `count` values. */
static void mark_row(struct comparison *comparison, struct row *row, const int *pairs, int count,
                     double *costs)
{
    int known = 0;
    for (int i = 0; i < count; i++)
        if (!isnan(row_estimate(row, pairs[i])->cost))
            costs[known++] = row_estimate(row, pairs[i])->cost;
    if (known < LEAST_PEERS)
        return;
    const double median = statistics_median((struct values){costs, known});
    for (int i = 0; i < known; i++)
        costs[i] = fabs(costs[i] - median);
    const double reach = fmax(DISTANCES * statistics_median((struct values){costs, known}),
                              fmax(LEAST_SHARE * fabs(median), LEAST_DISTANCE));
    for (int i = 0; i < count; i++) {
        struct estimate *estimate = row_find_estimate(row, pairs[i]);
        if (!estimate)
            continue;
        /* A noisy host is not odd: its own interval has to miss the others' median. */
        estimate->is_odd =
            fabs(estimate->cost - median) > reach && (estimate->low > median || estimate->high < median);
        if (estimate->is_odd)
            comparison->pairs.items[pairs[i]].is_odd = true;
    }
}

void comparison_find_odd(struct comparison *comparison)
{
    EACH (pair, comparison->pairs) {
        const char *machine = comparison->columns.items[pair->other].group;
        if (machine && text_equal(machine, comparison->columns.items[pair->baseline].group))
            *VECTOR_ADD(&comparison->arena, comparison->by_machine) = INDEX_OF(pair, comparison->pairs);
    }
    int *pairs = comparison->by_machine.items;
    const int count = comparison->by_machine.count;
    double *costs = ARENA_ARRAY(&comparison->arena, double, count);
    if (count)
        qsort_r(pairs, (size_t)count, sizeof *pairs, by_kind, comparison);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_kinds(comparison, pairs[first], pairs[end]) == 0)
            end++;
        EACH (row, comparison->rows)
            mark_row(comparison, row, pairs + first, end - first, costs);
    }
}

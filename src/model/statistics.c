/* Costs and their intervals, from rounds or from unpaired units. */
#include "mitibench/statistics.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double ALPHA = 0.05;
/* Constant samples or a coarse clock give a narrower interval than this, which would claim too much. */
static const double NARROWEST_INTERVAL = 1e-12;

double statistics_median(struct values values)
{
    if (values.count < 2)
        return values.count ? values.items[0] : NAN;
    const size_t bytes = sizeof(double) * (size_t)values.count;
    double *copy = memcpy(memory_resize(NULL, bytes), values.items, bytes);
    const double median = gsl_stats_median(copy, 1, (size_t)values.count);
    free(copy);
    return median;
}

double statistics_mean(struct values values)
{
    return values.count ? gsl_stats_mean(values.items, 1, (size_t)values.count) : NAN;
}

double statistics_deviation(struct values values)
{
    return values.count > 1 ? gsl_stats_sd(values.items, 1, (size_t)values.count) : NAN;
}

/* Follows a fair coin's count of heads, and spends alpha on the extreme counts evenly in log(rounds). */
static void fill_ranks(int *ranks, int limit, double alpha)
{
    struct arena scratch = {0};
    double *chance = ARENA_ARRAY(&scratch, double, limit + 1);
    double spent = 0;
    int rank = 0;
    chance[0] = 1;
    ranks[0] = 0;
    for (int round = 1; round <= limit; round++) {
        /* Counts outside rank..round-rank are spent and stay zero. */
        for (int heads = round - rank; heads >= rank; heads--)
            chance[heads] = (chance[heads] + (heads ? chance[heads - 1] : 0)) / 2;
        const double allowed = alpha * log(round) / log(limit);
        while (2 * rank + 1 < round && spent + 2 * chance[rank] <= allowed) {
            spent += 2 * chance[rank];
            chance[rank] = chance[round - rank] = 0;
            rank++;
        }
        ranks[round] = rank;
    }
    arena_free(&scratch);
}

const int *statistics_ranks(int limit, int comparisons)
{
    /* Each host of a fleet has limits of its own. */
    static struct table {
        int *ranks;
        int limit, comparisons;
    } tables[512];
    struct table *table = &tables[limit % COUNT_OF(tables)];
    if (!table->ranks || table->limit != limit || table->comparisons != comparisons) {
        *table = (struct table){memory_resize(table->ranks, sizeof(int) * (size_t)(limit + 1)), limit,
                                comparisons};
        fill_ranks(table->ranks, limit, ALPHA / int_max(comparisons, 1));
    }
    return table->ranks;
}

int statistics_fewest_rounds(int comparisons)
{
    int rounds = 2;
    while (statistics_ranks(rounds, comparisons)[rounds] == 0)
        rounds++;
    return rounds;
}

struct estimate estimate_none(struct method method)
{
    return (struct estimate){.cost = NAN, .low = NAN, .high = NAN, .margin = log1p(method.margin_pct / 100)};
}

static void set_interval(struct estimate *estimate, double low, double high)
{
    estimate->never_varies = high - low < NARROWEST_INTERVAL;
    if (high - low >= NARROWEST_INTERVAL) {
        estimate->low = low;
        estimate->high = high;
    }
}

struct estimate estimate_unpaired(struct values baseline, struct values other, enum design design,
                                  struct method method)
{
    struct estimate estimate = estimate_none(method);
    estimate.design = design;
    estimate.units = int_min(baseline.count, other.count);
    estimate.cost = statistics_mean(other) - statistics_mean(baseline);
    const double a = pow(statistics_deviation(baseline), 2) / baseline.count;
    const double b = pow(statistics_deviation(other), 2) / other.count;
    estimate.never_varies = sqrt(a + b) <= NARROWEST_INTERVAL / 100;
    if (estimate.never_varies || isnan(a + b))
        return estimate;
    const double freedom = pow(a + b, 2) / (a * a / (baseline.count - 1) + b * b / (other.count - 1));
    const double reach =
        gsl_cdf_tdist_Qinv(ALPHA / int_max(method.comparisons, 1) / 2, freedom) * sqrt(a + b);
    set_interval(&estimate, estimate.cost - reach, estimate.cost + reach);
    return estimate;
}

struct estimate estimate_rounds(struct values baseline, struct values other, int limit, struct method method)
{
    const int rounds = int_min(baseline.count, other.count);
    struct estimate estimate = estimate_none(method);
    estimate.design = DESIGN_ROUNDS;
    estimate.units = rounds;
    if (!rounds)
        return estimate;
    const bool planned = rounds <= limit && limit <= MAX_ROUNDS;
    const int rank = planned ? statistics_ranks(limit, method.comparisons)[rounds] : 0;
    if (rounds == limit && !rank) /* a finished short plan: one look, so Welch is valid */
        return estimate_unpaired((struct values){baseline.items, rounds},
                                 (struct values){other.items, rounds}, DESIGN_ROUNDS, method);

    double *ratios = memory_resize(NULL, sizeof(double) * (size_t)rounds);
    for (int i = 0; i < rounds; i++)
        ratios[i] = other.items[i] - baseline.items[i];
    gsl_sort(ratios, 1, (size_t)rounds);
    estimate.cost = gsl_stats_median_from_sorted_data(ratios, 1, (size_t)rounds);
    if (rank)
        set_interval(&estimate, ratios[rank - 1], ratios[rounds - rank]);
    free(ratios);
    return estimate;
}

struct estimate estimate_mean(struct values costs, struct method method)
{
    struct estimate estimate = estimate_none(method);
    estimate.cost = statistics_mean(costs);
    const double reach = gsl_cdf_tdist_Qinv(ALPHA / int_max(method.comparisons, 1) / 2, costs.count - 1) *
                         statistics_deviation(costs) / sqrt(costs.count);
    set_interval(&estimate, estimate.cost - reach, estimate.cost + reach);
    return estimate;
}

/* The errors of rounds are independent, and add in quadrature. Workloads may share a build, and with it their
 * layouts, so the errors of those add up in full. */
struct reach {
    double squares, shared;
};

static void add_reach(struct reach *reach, const struct estimate *row, double distance)
{
    if (row->design == DESIGN_LAYOUTS)
        reach->shared += distance;
    else
        reach->squares += distance * distance;
}

static double total_reach(struct reach reach)
{
    return sqrt(reach.squares + reach.shared * reach.shared);
}

struct estimate estimate_overall(const struct estimate *rows, int count, struct method method)
{
    struct estimate overall = estimate_none(method);
    if (!count)
        return overall;
    double sum = 0;
    struct reach below = {0}, above = {0};
    bool all_rounds = true, has_layouts = false;
    for (const struct estimate *row = rows; row < rows + count; row++) {
        sum += row->cost;
        overall.placement += row->placement / count;
        add_reach(&below, row, row->cost - row->low);
        add_reach(&above, row, row->high - row->cost);
        all_rounds = all_rounds && (row->design == DESIGN_ROUNDS || row->design == DESIGN_LAYOUTS);
        has_layouts = has_layouts || row->design == DESIGN_LAYOUTS;
    }
    overall.cost = sum / count;
    if (all_rounds) {
        overall.design = has_layouts ? DESIGN_LAYOUTS : DESIGN_ROUNDS;
        set_interval(&overall, overall.cost - total_reach(below) / count,
                     overall.cost + total_reach(above) / count);
    }
    return overall;
}

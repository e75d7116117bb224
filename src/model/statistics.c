/* Costs and their intervals, from rounds or from unpaired units. */
#include "mitibench/statistics.h"
#include "mitibench/sequential.h"

#include <gsl/gsl_cdf.h>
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

double statistics_alpha(int comparisons)
{
    return ALPHA / int_max(comparisons, 1);
}

int statistics_fewest_rounds(int comparisons)
{
    return sequential_fewest_rounds(statistics_alpha(comparisons));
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

void estimate_set_reach(struct estimate *estimate, double reach)
{
    set_interval(estimate, estimate->cost - reach, estimate->cost + reach);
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
    const double reach = gsl_cdf_tdist_Qinv(statistics_alpha(method.comparisons) / 2, freedom) * sqrt(a + b);
    estimate_set_reach(&estimate, reach);
    return estimate;
}

struct estimate estimate_rounds(struct values baseline, struct values other, int planned,
                                struct method method)
{
    const int count = int_min(baseline.count, other.count);
    /* A short plan gets one look by Welch, for half of its share. The rest is kept for continuing it. */
    const bool is_short = planned > 0 && planned < statistics_fewest_rounds(method.comparisons);
    if (is_short)
        method.comparisons = 2 * int_max(method.comparisons, 1);
    const bool has_interval = count >= statistics_fewest_rounds(method.comparisons);
    if (is_short && planned > 1 && count >= planned && !has_interval)
        return estimate_unpaired((struct values){baseline.items, planned},
                                 (struct values){other.items, planned}, DESIGN_ROUNDS, method);

    struct estimate estimate = estimate_none(method);
    estimate.design = DESIGN_ROUNDS;
    estimate.units = count;
    if (!count)
        return estimate;
    struct paired_round *rounds = memory_resize(NULL, sizeof(struct paired_round) * (size_t)count);
    double *ratios = memory_resize(NULL, sizeof(double) * (size_t)count);
    for (int i = 0; i < count; i++) {
        ratios[i] = other.items[i] - baseline.items[i];
        rounds[i] = (struct paired_round){ratios[i], (other.items[i] + baseline.items[i]) / 2};
    }
    estimate.cost = gsl_stats_median(ratios, 1, (size_t)count);
    if (has_interval) {
        const struct bounds bounds =
            sequential_bounds(rounds, count, estimate.cost, statistics_alpha(method.comparisons));
        set_interval(&estimate, bounds.low, bounds.high);
    }
    free(ratios);
    free(rounds);
    return estimate;
}

struct estimate estimate_mean(struct values costs, struct method method)
{
    struct estimate estimate = estimate_none(method);
    estimate.cost = statistics_mean(costs);
    const double reach = gsl_cdf_tdist_Qinv(statistics_alpha(method.comparisons) / 2, costs.count - 1) *
                         statistics_deviation(costs) / sqrt(costs.count);
    estimate_set_reach(&estimate, reach);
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

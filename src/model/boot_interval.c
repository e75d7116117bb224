/* Welch's interval at the planned number of boots, and a confidence sequence for every number after it.
 *
 * With a flat prior on the cost in units of the noise, the likelihood ratio of a t statistic is
 *     M = error * (1 + t^2 / freedom)^((freedom + 1) / 2),
 * up to a constant, and is a martingale at the true cost. By Ville's inequality, it ever grows from its value
 * at the planned look to a bound K with a chance of at most M / K. Only the paths on which that look held,
 * with |t| <= c, are left to count. M is inversely proportional to the density f of t, so their chance sums
 * to 2 c f(0) error / K, which is set to what that look has left of the 5%. As in Welch's interval, the
 * degrees of freedom are Satterthwaite's. */
#include "mitibench/boot_interval.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

/* Most sessions are never continued, so the planned look gets most of the chance of a miss. */
static const double PLANNED_SHARE = 0.8;

/* The standard error of a sum of means, as it is gathered. */
struct spread {
    double variance;
    double squares; /* of each side's variance, over its degrees of freedom */
    int sides, fewest_boots;
};

static void spread_add(struct spread *spread, double deviation, int boots)
{
    const double variance = deviation * deviation / boots;
    spread->variance += variance;
    spread->squares += variance * variance / (boots - 1);
    spread->fewest_boots = spread->sides ? int_min(spread->fewest_boots, boots) : boots;
    spread->sides++;
}

/* A side of few boots that look alike by chance must not borrow the freedom of a side that has many. */
static double spread_freedom(struct spread spread)
{
    return fmin(spread.variance * spread.variance / spread.squares, spread.sides * (spread.fewest_boots - 1));
}

static int planned_boots(const struct boot_side *side)
{
    return side->planned ? int_clamp(side->planned, LEAST_BOOTS, side->units.count) : side->units.count;
}

static double planned_quantile(struct spread spread, struct method method)
{
    return gsl_cdf_tdist_Qinv(PLANNED_SHARE * statistics_alpha(method.comparisons) / 2,
                              spread_freedom(spread));
}

/* The half-width of the sequence, once each side has `added` boots beyond its units. */
static double later_reach(const struct boot_side *sides, int count, int added, struct method method)
{
    struct spread planned = {0}, now = {0};
    for (const struct boot_side *side = sides; side < sides + count; side++) {
        const double deviation = statistics_deviation(side->units);
        spread_add(&planned, deviation, planned_boots(side));
        spread_add(&now, deviation, side->units.count + added);
    }
    if (!(now.squares > 0))
        return 0;
    const double alpha = (1 - PLANNED_SHARE) * statistics_alpha(method.comparisons);
    const double bound = 2 * planned_quantile(planned, method) *
                         gsl_ran_tdist_pdf(0, spread_freedom(planned)) *
                         sqrt(planned.variance / now.variance) / alpha;
    const double freedom = spread_freedom(now);
    return sqrt(now.variance * freedom * (pow(bound, 2 / (freedom + 1)) - 1));
}

static struct estimate planned_look(const struct boot_side *sides, int count, struct method method)
{
    struct estimate estimate = estimate_none(method);
    struct spread spread = {0};
    estimate.cost = 0;
    for (const struct boot_side *side = sides; side < sides + count; side++) {
        const struct values units = {side->units.items, planned_boots(side)};
        estimate.cost += side->sign * statistics_mean(units);
        spread_add(&spread, statistics_deviation(units), units.count);
    }
    if (!isnan(estimate.cost))
        estimate_set_reach(&estimate,
                           spread.squares > 0 ? planned_quantile(spread, method) * sqrt(spread.variance) : 0);
    return estimate;
}

static struct estimate later_look(const struct boot_side *sides, int count, struct method method)
{
    struct estimate estimate = estimate_none(method);
    estimate.cost = 0;
    for (const struct boot_side *side = sides; side < sides + count; side++)
        estimate.cost += side->sign * statistics_mean(side->units);
    if (!isnan(estimate.cost))
        estimate_set_reach(&estimate, later_reach(sides, count, 0, method));
    /* Both hold together, so what the planned look ruled out stays so, unless the later boots contradict it.
     */
    const struct estimate planned = planned_look(sides, count, method);
    if (estimate_has_interval(&estimate) && planned.low < estimate.cost && estimate.cost < planned.high) {
        estimate.low = fmax(estimate.low, planned.low);
        estimate.high = fmin(estimate.high, planned.high);
    }
    return estimate;
}

struct estimate estimate_boots(const struct boot_side *sides, int count, struct method method)
{
    bool has_added = false;
    int fewest = sides[0].units.count;
    for (const struct boot_side *side = sides; side < sides + count; side++) {
        has_added = has_added || planned_boots(side) < side->units.count;
        fewest = int_min(fewest, side->units.count);
    }
    struct estimate estimate =
        has_added ? later_look(sides, count, method) : planned_look(sides, count, method);
    estimate.design = DESIGN_BOOTS;
    estimate.units = fewest;
    return estimate;
}

int boots_to_reach(const struct boot_side *sides, int count, double reach, struct method method)
{
    for (int added = 1; added <= MAX_MORE_BOOTS; added++)
        if (later_reach(sides, count, added, method) <= reach)
            return added;
    return 0;
}

/* Tests whether one side has more very slow trials than the other, and gives the cost in the mean. */
#include "mitibench/stalls.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>

/* The chances of reporting stalls that are not there, and of ruling out the one below when it is. */
static const double ALPHA = 0.05, MISS_CHANCE = 0.02;
/* The stall that a run must be able to find: half a trial, in one trial of ten. It costs 5%. */
static const double STALL_SHARE = 0.1, STALL_COST = 0.049;
/* A round is far out when its ratio is this far from the cost. The first catches the stall above. */
static const double DISTANCES[] = {0.2, 0.08, 0.3, 0.6, 1.2};
/* Three rounds that are far out on one side, and none on the other, give more evidence than this. */
static const double SUSPICIOUS_EVIDENCE = 3;

enum side { SIDE_BASELINE = -1, SIDE_OTHER = 1 };

/* Of all `rounds`, those that are far out: with one side the slower, and with the opposite one. */
struct tails {
    int slower, faster, rounds;
};

static struct tails count_tails(struct values baseline, struct values other, enum side side, double centre,
                                double distance)
{
    struct tails tails = {.rounds = baseline.count};
    for (int i = 0; i < baseline.count; i++) {
        const double excess = side * (other.items[i] - baseline.items[i] - centre);
        if (excess > distance)
            tails.slower++;
        else if (excess < -distance)
            tails.faster++;
    }
    return tails;
}

/* The shuffle makes the machine's own stalls fall on either side like a fair coin. This is the likelihood
 * ratio of a coin with any bias towards `slower` to a fair one; by chance it ever reaches x once in x runs.
 */
static double evidence_of(struct tails tails)
{
    enum { SURELY_ENOUGH_LOG = 100 };
    const double a = tails.slower + 1, b = tails.faster + 1;
    const double either_bias = (tails.slower + tails.faster) * M_LN2 + gsl_sf_lnbeta(a, b);
    return 2 * exp(fmin(either_bias, SURELY_ENOUGH_LOG)) * gsl_cdf_beta_Q(0.5, a, b);
}

/* Whether a bet against one side having STALL_SHARE more rounds far out has won 1 / MISS_CHANCE. */
static bool rules_out_stall(struct tails tails)
{
    enum { STAKES = 8, NOISE_EXPONENT = 2 };
    const int ordinary = tails.rounds - tails.slower - tails.faster;
    /* Noise hides some stalls. The opposite tail measures it; the exponent was chosen by replay. */
    const double seen = STALL_SHARE * pow(1 - (double)tails.faster / tails.rounds, NOISE_EXPONENT);
    for (int i = 1; i <= STAKES; i++) {
        const double stake = 0.999 * i / STAKES / (1 - seen);
        const double winnings = tails.slower * log1p(stake * (seen - 1)) + ordinary * log1p(stake * seen) +
                                tails.faster * log1p(stake * (seen + 1));
        if (winnings > -log(MISS_CHANCE))
            return true;
    }
    return false;
}

/* The ratio of the totals, with a normal-mixture confidence sequence, which is approximate. */
static void estimate_totals(struct stalls *stalls, struct values baseline, struct values other, double alpha)
{
    static const double TIGHTEST_NEAR_ROUNDS = 100;
    const int rounds = baseline.count;
    double baseline_total = 0, other_total = 0, squares = 0;
    for (int i = 0; i < rounds; i++) {
        baseline_total += exp(baseline.items[i]);
        other_total += exp(other.items[i]);
    }
    for (int i = 0; i < rounds; i++)
        squares += pow(exp(other.items[i]) / other_total - exp(baseline.items[i]) / baseline_total, 2);
    const double spread = 1 + rounds * -2 * log(alpha) / TIGHTEST_NEAR_ROUNDS;
    const double reach = sqrt(squares * spread / (spread - 1) * log(spread / (alpha * alpha)));
    stalls->mean = log(other_total / baseline_total);
    stalls->mean_low = stalls->mean - reach;
    stalls->mean_high = stalls->mean + reach;
}

static enum stall_state judge_side(const struct estimate *estimate, struct values baseline,
                                   struct values other, enum side side, double alpha)
{
    const bool totals_disagree = side * (estimate->stalls.mean - estimate->cost) > estimate->margin;
    double sum = 0, strongest = 0;
    for (int i = 0; totals_disagree && i < COUNT_OF(DISTANCES); i++) {
        const double evidence = evidence_of(count_tails(baseline, other, side, estimate->cost, DISTANCES[i]));
        sum += evidence;
        strongest = fmax(strongest, evidence);
    }
    if (sum / COUNT_OF(DISTANCES) >= 2 / alpha) /* the two sides share alpha */
        return STALLS_FOUND;
    if (strongest > SUSPICIOUS_EVIDENCE)
        return STALLS_SUSPECTED;
    return rules_out_stall(count_tails(baseline, other, side, estimate->cost, DISTANCES[0]))
               ? STALLS_RULED_OUT
               : STALLS_POSSIBLE;
}

static enum stall_state graver(enum stall_state a, enum stall_state b)
{
    return a > b ? a : b;
}

void estimate_check_stalls(struct estimate *estimate, struct values baseline, struct values other,
                           struct method method)
{
    if (!baseline.count)
        return;
    const double alpha = ALPHA / int_max(method.comparisons, 1);
    struct stalls *stalls = &estimate->stalls;
    estimate_totals(stalls, baseline, other, alpha);
    stalls->of_other = judge_side(estimate, baseline, other, SIDE_OTHER, alpha);
    stalls->state = graver(stalls->of_other, judge_side(estimate, baseline, other, SIDE_BASELINE, alpha));
}

void estimate_gather_stalls(struct estimate *overall, const struct estimate *rows, int count)
{
    struct stalls stalls = {.mean_low = NAN, .mean_high = NAN};
    for (const struct estimate *row = rows; row < rows + count; row++) {
        stalls.state = graver(stalls.state, row->stalls.state);
        stalls.mean += (row->stalls.state == STALLS_FOUND ? row->stalls.mean : row->cost) / count;
    }
    overall->stalls = stalls;
}

bool stalls_are_undecided(const struct stalls *stalls)
{
    return stalls->state == STALLS_POSSIBLE || stalls->state == STALLS_SUSPECTED;
}

enum limit_side stalls_against_limit(const struct estimate *estimate, double limit_pct)
{
    const struct stalls *stalls = &estimate->stalls;
    const double limit = log1p(limit_pct / 100);
    if (stalls->of_other == STALLS_UNCHECKED)
        return LIMIT_UNDER;
    if (stalls->of_other == STALLS_FOUND && stalls->mean_low - estimate->placement > limit)
        return LIMIT_ABOVE;
    if (stalls->of_other >= STALLS_SUSPECTED)
        return stalls->mean_high + estimate->placement < limit ? LIMIT_UNDER : LIMIT_UNCLEAR;
    const bool has_room = fmax(estimate->high, estimate->cost) + estimate->placement + STALL_COST <= limit;
    return stalls->mean < limit && (stalls->of_other == STALLS_RULED_OUT || has_room) ? LIMIT_UNDER
                                                                                      : LIMIT_UNCLEAR;
}

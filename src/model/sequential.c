/* A confidence sequence by betting. If a candidate is the true cost, the shuffle makes each ratio as likely
 * to lie some distance above it as that distance below. A bet on "above" is then fair, and by Ville's
 * inequality its wealth ever grows k-fold with a chance of at most 1/k. Candidates whose bets won that much
 * are ruled out.
 *
 * A round's bet may depend on earlier rounds and on its own level. It must never depend on later rounds. */
#include "mitibench/sequential.h"
#include "mitibench/number.h"

#include <gsl/gsl_roots.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

enum { BETTORS = 8, RECENT_ROUNDS = 16, ROUNDS_BETWEEN_CLAMPS = 64, MOST_STEPS = 100 };

/* Each bettor starts with a share of the wealth, and stakes a fixed part of what it has. High stakes win in
 * few rounds, and low ones resolve small costs. The shares add up to 1, and give an interval at round 7. */
static const double STAKES[BETTORS] = {1, 0.72, 0.45, 0.33, 0.25, 0.13, 0.04, 0.01};
static const double SHARES[BETTORS] = {0.24, 0.19, 0.10, 0.22, 0.17, 0.05, 0.02, 0.01};

/* It was tuned by replay, as the stakes were. They decide how narrow the interval is, not whether it is
 * valid. */
static const double SLOWDOWN_PENALTY = 0.8;

static const double TIE = 1e-12, END_TOLERANCE = 1e-9;
/* Keeps thousands of factors from overflowing, or from reaching the slow subnormal numbers. */
static const double LEAST_WEALTH = 1e-100, MOST_WEALTH = 1e100;

struct bet {
    double ratio;
    double full_distance; /* a ratio this far from the candidate wins or loses the whole stake */
    double stakes[BETTORS];
};

struct end_search {
    const struct bet *bets;
    int count;
    double alpha;
};

/* fmin() and fmax() are calls, which would take most of the time. */
static double clamp(double value, double least, double most)
{
    const double raised = value > least ? value : least;
    return raised < most ? raised : most;
}

static double wealth_to_rule_out(double alpha)
{
    return 2 / alpha; /* each end has half of alpha */
}

int sequential_fewest_rounds(double alpha)
{
    double wealth[BETTORS], total = 1;
    for (int k = 0; k < BETTORS; k++)
        wealth[k] = SHARES[k];
    int rounds = 0;
    for (; total < wealth_to_rule_out(alpha); rounds++) {
        total = 0;
        for (int k = 0; k < BETTORS; k++) {
            wealth[k] *= 1 + STAKES[k];
            total += wealth[k];
        }
    }
    return rounds;
}

/* `weight` is at most 1. */
static struct bet make_bet(double ratio, double full_distance, double weight)
{
    struct bet bet = {.ratio = ratio, .full_distance = full_distance};
    for (int k = 0; k < BETTORS; k++)
        bet.stakes[k] = STAKES[k] * weight;
    return bet;
}

static struct bet bet_on_sign(const struct paired_round *round)
{
    return make_bet(round->ratio, 0, 1);
}

/* A ratio very near the candidate says little, and so does a round that was slower than the recent ones. Real
 * timings have a sharp peak among wide outliers, which any larger full distance would blur. */
static struct bet bet_on_size(const struct paired_round *rounds, int index)
{
    const struct paired_round *round = &rounds[index];
    const int recent = int_min(index - 1, RECENT_ROUNDS);
    double changes[RECENT_ROUNDS], levels[RECENT_ROUNDS], least_change = INFINITY;
    for (int i = 0; i < recent; i++) {
        const struct paired_round *earlier = round - 1 - i;
        changes[i] = fabs(earlier->ratio - earlier[-1].ratio);
        levels[i] = earlier->level;
        least_change = fmin(least_change, changes[i]);
    }
    if (least_change < TIE) /* the figure is coarse, so distances within its step mean nothing */
        return bet_on_sign(round);
    const double noise = gsl_stats_median(changes, 1, (size_t)recent);
    const double slowdown = fmax(round->level - gsl_stats_median(levels, 1, (size_t)recent), 0);
    return make_bet(round->ratio, least_change, noise / (noise + SLOWDOWN_PENALTY * slowdown));
}

/* From -1 to 1. */
static double outcome(const struct bet *bet, double candidate)
{
    const double distance = bet->ratio - candidate;
    if (bet->full_distance > 0)
        return clamp(distance / bet->full_distance, -1, 1);
    return distance == 0 ? 0 : copysign(1, distance);
}

/* The logarithm of the wealth, over what rules the candidate out. It falls as the candidate rises. */
static double evidence_against(double candidate, void *context)
{
    const struct end_search *search = context;
    double wealth[BETTORS], total = 0;
    for (int k = 0; k < BETTORS; k++)
        wealth[k] = SHARES[k];
    for (int i = 0; i < search->count; i++) {
        const struct bet *bet = &search->bets[i];
        const double won = outcome(bet, candidate);
        for (int k = 0; k < BETTORS; k++)
            wealth[k] *= 1 + bet->stakes[k] * won;
        if ((i + 1) % ROUNDS_BETWEEN_CLAMPS == 0)
            for (int k = 0; k < BETTORS; k++)
                wealth[k] = clamp(wealth[k], LEAST_WEALTH, MOST_WEALTH);
    }
    for (int k = 0; k < BETTORS; k++)
        total += wealth[k];
    return log(fmax(total, LEAST_WEALTH) / wealth_to_rule_out(search->alpha));
}

/* Narrows a range whose low end is ruled out, and whose high end is not. */
static struct bounds narrow(struct end_search *search, struct bounds range)
{
    gsl_function evidence = {evidence_against, search};
    gsl_root_fsolver *solver = gsl_root_fsolver_alloc(gsl_root_fsolver_brent);
    gsl_root_fsolver_set(solver, &evidence, range.low, range.high);
    for (int step = 0; step < MOST_STEPS && range.high - range.low > END_TOLERANCE; step++) {
        gsl_root_fsolver_iterate(solver);
        range = (struct bounds){gsl_root_fsolver_x_lower(solver), gsl_root_fsolver_x_upper(solver)};
    }
    gsl_root_fsolver_free(solver);
    return range;
}

static double lower_end(const struct bet *bets, int count, double estimate, double alpha)
{
    struct end_search search = {bets, count, alpha};
    double least = estimate; /* below it, every bet wins in full */
    for (const struct bet *bet = bets; bet < bets + count; bet++)
        least = fmin(least, bet->ratio - bet->full_distance);
    if (evidence_against(least, &search) <= 0)
        return least;
    if (evidence_against(estimate, &search) >= 0)
        return estimate;
    const struct bounds range = narrow(&search, (struct bounds){least, estimate});
    /* The wealth jumps at a ratio. Ending exactly there keeps an end of zero from moving off zero. */
    double end = INFINITY;
    for (const struct bet *bet = bets; bet < bets + count; bet++)
        if (bet->ratio >= range.low && bet->ratio <= range.high)
            end = fmin(end, bet->ratio);
    return isinf(end) ? range.low : end;
}

struct bounds sequential_bounds(const struct paired_round *rounds, int count, double estimate, double alpha)
{
    /* Until the first interval, signs alone count: they give it soonest, and the noise is not known yet. */
    const int fewest = sequential_fewest_rounds(alpha);
    struct bet *bets = memory_resize(NULL, sizeof(struct bet) * (size_t)count);
    for (int i = 0; i < count; i++)
        bets[i] = i < fewest ? bet_on_sign(&rounds[i]) : bet_on_size(rounds, i);
    const double low = lower_end(bets, count, estimate, alpha);
    for (int i = 0; i < count; i++)
        bets[i].ratio = -bets[i].ratio;
    const double high = -lower_end(bets, count, -estimate, alpha);
    free(bets);
    return (struct bounds){low, high};
}

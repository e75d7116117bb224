/* What an estimate lets us say, and in which words. */
#include "mitibench/stalls.h"

#include <math.h>

/* An interval clear of zero is precise enough once its half-width is this share of the cost. */
static const double RELATIVE_PRECISION = 0.2;
/* A fifth of a small cost takes very many rounds, so there half will do, up to this many margins. */
static const double SMALL_COST_PRECISION = 0.5, SMALL_COST_MARGINS = 2.5;

double cost_percent(double cost)
{
    return 100 * expm1(cost);
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {
        [VERDICT_NO_INTERVAL] = "no_interval",
        [VERDICT_UNCONFIRMED] = "unconfirmed",
        [VERDICT_COSTS] = "costs",
        [VERDICT_SAVES] = "saves",
        [VERDICT_NO_DIFFERENCE] = "no_difference",
        [VERDICT_INCONCLUSIVE] = "inconclusive",
    };
    return names[verdict];
}

bool estimate_has_interval(const struct estimate *estimate)
{
    return !isnan(estimate->low);
}

static bool excludes_zero(const struct estimate *estimate)
{
    return estimate->low > 0 || estimate->high < 0;
}

static bool within_margin(const struct estimate *estimate)
{
    return -estimate->margin < estimate->low && estimate->high < estimate->margin;
}

/* A cost beyond the margin does not wait for stalls of which there is no sign. */
static bool awaits_stalls(const struct estimate *estimate)
{
    return estimate->stalls.state == STALLS_SUSPECTED ||
           (estimate->stalls.state == STALLS_POSSIBLE && fabs(estimate->cost) < estimate->margin);
}

bool estimate_is_settled(const struct estimate *estimate)
{
    if (awaits_stalls(estimate))
        return false;
    const double size = fabs(estimate->cost);
    const double if_small = fmin(SMALL_COST_PRECISION * size, SMALL_COST_MARGINS * estimate->margin);
    const double tolerated = fmax(estimate->margin, fmax(if_small, RELATIVE_PRECISION * size));
    return within_margin(estimate) ||
           (excludes_zero(estimate) && (estimate->high - estimate->low) / 2 <= tolerated);
}

static bool placement_could_explain(const struct estimate *estimate)
{
    return estimate->placement > 0 && estimate->low <= estimate->placement &&
           estimate->high >= -estimate->placement;
}

enum verdict estimate_verdict(const struct estimate *estimate)
{
    if (!estimate_has_interval(estimate))
        return VERDICT_NO_INTERVAL;
    if (estimate->design == DESIGN_RUNS || placement_could_explain(estimate))
        return excludes_zero(estimate) ? VERDICT_UNCONFIRMED : VERDICT_INCONCLUSIVE;
    if (excludes_zero(estimate))
        return estimate->low > 0 ? VERDICT_COSTS : VERDICT_SAVES;
    const bool may_stall = estimate->stalls.state > STALLS_RULED_OUT;
    return within_margin(estimate) && !may_stall ? VERDICT_NO_DIFFERENCE : VERDICT_INCONCLUSIVE;
}

enum limit_side estimate_against_limit(const struct estimate *estimate, double limit_pct)
{
    const enum limit_side with_stalls = stalls_against_limit(estimate, limit_pct);
    if (with_stalls == LIMIT_ABOVE || cost_percent(estimate->high + estimate->placement) < limit_pct)
        return with_stalls;
    if (cost_percent(estimate->low - estimate->placement) > limit_pct &&
        estimate_verdict(estimate) == VERDICT_COSTS)
        return LIMIT_ABOVE;
    return LIMIT_UNCLEAR;
}

bool estimate_placement_hides_limit(const struct estimate *estimate, double limit_pct)
{
    const double limit = log1p(limit_pct / 100);
    return estimate->needs_more_layouts ||
           (estimate->low > limit - estimate->placement && estimate->high < limit + estimate->placement);
}

void estimate_allow_for_step(struct estimate *estimate, double step)
{
    estimate->step = step;
    estimate->low -= step;
    estimate->high += step;
}

enum limit_side estimate_further_against_limit(const struct estimate *estimate, double limit_pct)
{
    static const double ROUNDING_ERROR = 1e-9;
    const double allowed = log1p(limit_pct / 100) + estimate->step + ROUNDING_ERROR;
    if (estimate->never_varies && estimate->cost < allowed)
        return LIMIT_UNDER;
    if (estimate->never_varies)
        return estimate->design == DESIGN_RUNS ? LIMIT_UNCLEAR : LIMIT_ABOVE;
    if (estimate->high + estimate->placement - estimate->step < allowed)
        return LIMIT_UNDER;
    return estimate_against_limit(estimate, limit_pct);
}

static int decimals(const struct estimate *estimate)
{
    return fabs(cost_percent(estimate->low)) < 1 && fabs(cost_percent(estimate->high)) < 1 ? 2 : 1;
}

static struct phrase percent(double value, int places, bool with_sign)
{
    if (fabs(value) >= 1e6)
        return phrase_of(with_sign ? "%+.1e" : "%.1e", value);
    return phrase_of(with_sign ? "%+.*f" : "%.*f", fabs(value) < 1000 ? places : 0, value);
}

/* Two noisy units a side can give ends such as -100.0% and +1.4e+09%, which tell a reader nothing. */
static bool is_too_wide_for_figures(const struct estimate *estimate)
{
    static const double WIDEST_RATIO_OF_ENDS = 100;
    return estimate->high - estimate->low > log(WIDEST_RATIO_OF_ENDS);
}

static struct phrase interval_in_words(const struct estimate *estimate)
{
    if (estimate->low > 0)
        return phrase_of("(at least %s%%)", percent(cost_percent(estimate->low), 1, true).text);
    if (estimate->high < 0)
        return phrase_of("(at most %s%%)", percent(cost_percent(estimate->high), 1, true).text);
    return phrase_of("(no useful bound)");
}

struct phrase estimate_cost_text(const struct estimate *estimate)
{
    if (isnan(estimate->cost))
        return phrase_of("?");
    return phrase_of("%s%%", percent(cost_percent(estimate->cost), decimals(estimate), true).text);
}

struct phrase estimate_interval_text(const struct estimate *estimate)
{
    if (!estimate_has_interval(estimate))
        return (struct phrase){""};
    if (is_too_wide_for_figures(estimate))
        return interval_in_words(estimate);
    return phrase_of("[%s, %s]", percent(cost_percent(estimate->low), decimals(estimate), true).text,
                     percent(cost_percent(estimate->high), decimals(estimate), true).text);
}

struct phrase estimate_mean_text(const struct estimate *estimate)
{
    if (estimate->stalls.state != STALLS_FOUND)
        return (struct phrase){""};
    return phrase_of("mean %s%%", percent(cost_percent(estimate->stalls.mean), 1, true).text);
}

struct phrase estimate_bound_text(const struct estimate *estimate)
{
    if (estimate_verdict(estimate) != VERDICT_INCONCLUSIVE || estimate->design == DESIGN_RUNS ||
        estimate->placement > 0 || is_too_wide_for_figures(estimate))
        return (struct phrase){""};
    return phrase_of("under %s%%", percent(cost_percent(estimate->high), decimals(estimate), false).text);
}

static struct phrase confirmed_wording(const struct estimate *estimate)
{
    const bool costs = estimate->low > 0;
    const double sign = costs ? 1 : -1;
    const int places = decimals(estimate);
    if (is_too_wide_for_figures(estimate))
        return phrase_of(
            "%s at least %s%%", costs ? "costs" : "saves",
            percent(sign * cost_percent(costs ? estimate->low : estimate->high), places, false).text);
    return phrase_of("%s %s%% [%s, %s]%s", costs ? "costs" : "saves",
                     percent(sign * cost_percent(estimate->cost), places, false).text,
                     percent(sign * cost_percent(costs ? estimate->low : estimate->high), places, false).text,
                     percent(sign * cost_percent(costs ? estimate->high : estimate->low), places, false).text,
                     within_margin(estimate) && estimate->stalls.state < STALLS_SUSPECTED
                         ? phrase_of(", below %g%%", cost_percent(estimate->margin)).text
                         : "");
}

static const char *caveat(const struct estimate *estimate)
{
    if (estimate->design == DESIGN_RUNS)
        return " (run-to-run noise only)";
    if (estimate->placement > 0)
        return " (placement not measured)";
    return within_margin(estimate) && stalls_are_undecided(&estimate->stalls) ? " (stalls not ruled out)"
                                                                              : "";
}

static struct phrase typical_wording(const struct estimate *estimate)
{
    const enum verdict verdict = estimate_verdict(estimate);
    switch (verdict) {
    case VERDICT_NO_INTERVAL:
        if (isnan(estimate->cost))
            return phrase_of("not compared");
        return phrase_of("%s (no interval)", estimate_cost_text(estimate).text);
    case VERDICT_COSTS:
    case VERDICT_SAVES:
        return confirmed_wording(estimate);
    case VERDICT_NO_DIFFERENCE:
        return phrase_of("no difference beyond %g%%", cost_percent(estimate->margin));
    case VERDICT_UNCONFIRMED:
    case VERDICT_INCONCLUSIVE:
        break;
    }
    return phrase_of("%s: %s %s%s", verdict_name(verdict), estimate_cost_text(estimate).text,
                     estimate_interval_text(estimate).text, caveat(estimate));
}

struct phrase estimate_wording(const struct estimate *estimate)
{
    if (estimate->stalls.state != STALLS_FOUND)
        return typical_wording(estimate);
    return phrase_of("%s; with stalls, %s", typical_wording(estimate).text,
                     estimate_mean_text(estimate).text);
}

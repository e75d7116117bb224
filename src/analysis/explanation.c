/* Splits each workload's cost in a session of `explain` into the mitigations' shares and a remainder. */
#include "mitibench/explanation.h"

#include "forecast.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool explanation_applies(const struct comparison *comparison)
{
    if (comparison->sessions.count != 1)
        return false;
    const struct session *session = comparison->sessions.items[0];
    EACH (pair, comparison->pairs)
        if (comparison->columns.items[pair->baseline].configuration != &session->configurations.items[0])
            return false;
    return session->plan.explain && comparison->columns.count == session->configurations.count;
}

/* The first toggle that differs from the baseline's. */
static const struct setting *switched_in(const struct configuration *baseline,
                                         const struct configuration *other)
{
    EACH (setting, other->toggles) {
        const struct setting *base = configuration_setting(baseline, setting->name);
        if (base && toggle_find(setting->name) && !text_equal(base->requested, setting->requested))
            return setting;
    }
    return NULL;
}

/* The largest first. fmax() turns an unknown cost into the least. */
static int by_cost(const void *first, const void *second)
{
    const double a = fmax(((const struct share *)first)->estimate->cost, -INFINITY);
    const double b = fmax(((const struct share *)second)->estimate->cost, -INFINITY);
    if (a == b)
        return 0;
    return a > b ? -1 : 1;
}

static struct share share_of(struct arena *arena, const struct column *column, const struct setting *setting,
                             const struct estimate *estimate)
{
    const char *label = column->configuration->label;
    const struct toggle *toggle = toggle_find(setting->name);
    return (struct share){.name = arena_copy_bytes(arena, label, strcspn(label, "=")),
                          .toggle = toggle,
                          .mechanism = setting->mechanism,
                          .setting =
                              toggle_setting(toggle, column->session->machine.facts[FACT_ARCHITECTURE]),
                          .estimate = estimate};
}

static void add_shares(struct arena *arena, const struct comparison *comparison, struct breakdown *breakdown)
{
    EACH (pair, comparison->pairs) {
        const struct configuration *other = comparison->columns.items[pair->other].configuration;
        const struct setting *setting =
            switched_in(comparison->columns.items[pair->baseline].configuration, other);
        const struct estimate *estimate = &breakdown->row->estimates[INDEX_OF(pair, comparison->pairs)];
        if (text_equal(other->label, ALL_ON_LABEL))
            breakdown->together = estimate;
        else if (setting)
            *VECTOR_ADD(arena, breakdown->shares) =
                share_of(arena, &comparison->columns.items[pair->other], setting, estimate);
    }
    if (!breakdown->shares.count)
        return;
    qsort(breakdown->shares.items, (size_t)breakdown->shares.count, sizeof(struct share), by_cost);
    if (estimate_verdict(breakdown->shares.items[0].estimate) == VERDICT_COSTS)
        breakdown->largest = &breakdown->shares.items[0];
}

/* Extra times add up, so percents of one baseline do. The intervals hold all at once, so their ends may be
 * combined. */
static void find_remainder(struct breakdown *breakdown)
{
    const struct estimate *together = breakdown->together;
    breakdown->remainder_pct = together ? cost_percent(together->cost) : NAN;
    breakdown->remainder_low_pct = together ? cost_percent(together->low) : NAN;
    breakdown->remainder_high_pct = together ? cost_percent(together->high) : NAN;
    EACH (share, breakdown->shares) {
        breakdown->remainder_pct -= cost_percent(share->estimate->cost);
        breakdown->remainder_low_pct -= cost_percent(share->estimate->high);
        breakdown->remainder_high_pct -= cost_percent(share->estimate->low);
    }
}

struct explanation explanation_make(struct arena *arena, const struct comparison *comparison,
                                    const struct history *history)
{
    const struct session *session = comparison->sessions.items[0];
    struct explanation explanation = {0};
    forecast_calibrate(arena, history, &session->machine, &explanation);
    EACH (row, comparison->rows) {
        if (row->heading.secondary)
            continue;
        struct breakdown *breakdown = VECTOR_ADD(arena, explanation.breakdowns);
        breakdown->row = row;
        EACH (workload_run, session->workload_runs)
            if (text_equal(workload_run->workload, heading_run(&row->heading)))
                breakdown->activity = workload_run->activity;
        add_shares(arena, comparison, breakdown);
        find_remainder(breakdown);
        EACH (calibration, explanation.calibrations)
            *VECTOR_ADD(arena, breakdown->forecasts) =
                forecast_make(arena, calibration, breakdown, &session->configurations.items[0]);
    }
    return explanation;
}

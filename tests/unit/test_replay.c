/* Runs the stopping rule over timings recorded on a noisy machine, with a known cost planted in them. */
#include "../support/traces.h"

#include <gsl/gsl_rng.h>
#include <stdlib.h>

enum { QUICK_WINDOWS = 20, SEED = 1, LIMIT = USUAL_ROUNDS };

static const struct method METHOD = {.comparisons = 1, .margin_pct = 1};
static struct arena arena;
static int windows_per_trace = QUICK_WINDOWS; /* or the program's argument */

/* Percentages of the windows, and means over them. */
struct tally {
    double costs, saves, no_difference, covered, ever_missed;
    double mean_rounds, mean_cost_pct;
};

/* Each pair of neighbouring timings is a round, and a coin says which configuration ran first. */
static struct estimate replay_window(const double *times, double cost, gsl_rng *random, bool *has_missed)
{
    double baseline[LIMIT], other[LIMIT];
    struct estimate estimate = estimate_none(METHOD);
    for (int n = 1; n <= LIMIT && !estimate_is_settled(&estimate); n++, times += 2) {
        const unsigned long first = gsl_rng_uniform_int(random, 2);
        baseline[n - 1] = times[first];
        other[n - 1] = times[1 - first] + cost;
        estimate =
            estimate_rounds((struct values){baseline, n}, (struct values){other, n}, MAX_ROUNDS, METHOD);
        *has_missed = *has_missed || estimate.low > cost || estimate.high < cost;
    }
    return estimate;
}

static struct tally replay(double cost_pct)
{
    const double cost = log1p(cost_pct / 100), share = 100.0 / (windows_per_trace * COUNT_OF(TRACES));
    struct tally tally = {0};
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, SEED);
    for (int i = 0; i < COUNT_OF(TRACES); i++) {
        const struct values trace = read_trace(&arena, TRACES[i]);
        for (int window = 0; window < windows_per_trace; window++) {
            const int start = (trace.count - 2 * LIMIT) * window / windows_per_trace;
            bool has_missed = false;
            const struct estimate estimate = replay_window(trace.items + start, cost, random, &has_missed);
            tally.ever_missed += share * has_missed;
            const enum verdict verdict = estimate_verdict(&estimate);
            tally.costs += share * (verdict == VERDICT_COSTS);
            tally.saves += share * (verdict == VERDICT_SAVES);
            tally.no_difference += share * (verdict == VERDICT_NO_DIFFERENCE);
            tally.covered += share * (estimate.low <= cost && cost <= estimate.high);
            tally.mean_rounds += share / 100 * estimate.units;
            tally.mean_cost_pct += share / 100 * cost_percent(estimate.cost);
        }
    }
    gsl_rng_free(random);
    print_message("planted %g%%: costs %.1f%%, saves %.1f%%, no difference %.1f%%, interval holds the truth "
                  "%.1f%%, ever missed %.1f%%, reads %.2f%%, %.0f rounds\n",
                  cost_pct, tally.costs, tally.saves, tally.no_difference, tally.covered, tally.ever_missed,
                  tally.mean_cost_pct, tally.mean_rounds);
    return tally;
}

TEST(no_effect_raises_at_most_5_percent_false_alarms)
{
    const struct tally tally = replay(0);
    assert_true(tally.costs + tally.saves <= 5 && tally.ever_missed <= 5);
    assert_true(tally.covered >= 95);
}

TEST(a_planted_5_percent_is_mostly_found)
{
    const struct tally tally = replay(5);
    assert_true(tally.costs >= 90);
    assert_true(fabs(tally.mean_cost_pct - 5) < 0.5);
    assert_true(tally.covered >= 95);
}

TEST(a_planted_20_percent_is_found)
{
    const struct tally tally = replay(20);
    assert_true(tally.costs >= 99);
    assert_true(tally.covered >= 95);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_effect_raises_at_most_5_percent_false_alarms),
        cmocka_unit_test(a_planted_5_percent_is_mostly_found),
        cmocka_unit_test(a_planted_20_percent_is_found),
    };
    text_init();
    if (argc > 1)
        windows_per_trace = (int)strtol(argv[1], NULL, 10);
    return cmocka_run_group_tests(tests, NULL, NULL);
}

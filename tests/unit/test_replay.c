/* Runs the stopping rule over timings recorded on a noisy machine, with a known cost planted in them. */
#include "../support/traces.h"

#include <gsl/gsl_rng.h>

enum { WINDOWS_PER_TRACE = 200, SEED = 1, LIMIT = DEFAULT_ROUND_LIMIT };

static const struct method METHOD = {.comparisons = 1, .margin_pct = 1};
static struct arena arena;

/* Percentages of the windows. */
struct tally {
    double costs, saves, no_difference, covered;
};

/* Each pair of neighbouring timings is a round, and a coin says which configuration ran first. */
static struct estimate replay_window(const double *times, double cost, gsl_rng *random)
{
    double baseline[LIMIT], other[LIMIT];
    struct estimate estimate = estimate_none(METHOD);
    for (int n = 1; n <= LIMIT && !estimate_is_settled(&estimate); n++, times += 2) {
        const unsigned long first = gsl_rng_uniform_int(random, 2);
        baseline[n - 1] = times[first];
        other[n - 1] = times[1 - first] + cost;
        estimate = estimate_rounds((struct values){baseline, n}, (struct values){other, n}, LIMIT, METHOD);
    }
    return estimate;
}

static struct tally replay(double cost_pct)
{
    const double cost = log1p(cost_pct / 100), share = 100.0 / (WINDOWS_PER_TRACE * COUNT_OF(TRACES));
    struct tally tally = {0};
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, SEED);
    for (int i = 0; i < COUNT_OF(TRACES); i++) {
        const struct values trace = read_trace(&arena, TRACES[i]);
        for (int window = 0; window < WINDOWS_PER_TRACE; window++) {
            const int start = (trace.count - 2 * LIMIT) * window / WINDOWS_PER_TRACE;
            const struct estimate estimate = replay_window(trace.items + start, cost, random);
            const enum verdict verdict = estimate_verdict(&estimate);
            tally.costs += share * (verdict == VERDICT_COSTS);
            tally.saves += share * (verdict == VERDICT_SAVES);
            tally.no_difference += share * (verdict == VERDICT_NO_DIFFERENCE);
            tally.covered += share * (estimate.low <= cost && cost <= estimate.high);
        }
    }
    gsl_rng_free(random);
    print_message(
        "planted %g%%: costs %.1f%%, saves %.1f%%, no difference %.1f%%, interval holds the truth %.1f%%\n",
        cost_pct, tally.costs, tally.saves, tally.no_difference, tally.covered);
    return tally;
}

TEST(no_effect_raises_at_most_5_percent_false_alarms)
{
    const struct tally tally = replay(0);
    assert_true(tally.costs + tally.saves <= 5);
    assert_true(tally.covered >= 95);
}

TEST(a_planted_5_percent_is_mostly_found)
{
    const struct tally tally = replay(5);
    assert_true(tally.costs >= 90);
    assert_true(tally.covered >= 95);
}

TEST(a_planted_20_percent_is_found)
{
    const struct tally tally = replay(20);
    assert_true(tally.costs >= 99);
    assert_true(tally.covered >= 95);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_effect_raises_at_most_5_percent_false_alarms),
        cmocka_unit_test(a_planted_5_percent_is_mostly_found),
        cmocka_unit_test(a_planted_20_percent_is_found),
    };
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Simulated boots, with a look after every one that is added: no rule for adding boots can miss more often.
 * An argument sets the number of sessions in each scenario. */
#include "../support/unit.h"

#include "mitibench/boot_interval.h"

#include <gsl/gsl_randist.h>
#include <stdio.h>

enum { SEED = 1, MOST_BOOTS = 40 };

static const struct method METHOD = {.comparisons = 1, .margin_pct = 1};
static const double NOISE = 0.02, COST = 0.05;
static int sessions = 250;

enum noise { NORMAL, TWO_SPEEDS, SLOW_BOOTS };

struct scenario {
    const char *name;
    int planned;
    enum noise noise;
    double other_scale; /* of its noise, against the baseline's */
    double most_pct;    /* of misses; Welch's approximation is weakest with two boots of very unequal noise */
};

/* Percentages of the sessions. */
struct misses {
    double planned, ever;
    double ever_by_welch; /* with a plain 95% interval at each look */
};

static double draw(enum noise noise, gsl_rng *random)
{
    const double normal = gsl_ran_gaussian(random, NOISE);
    if (noise == TWO_SPEEDS)
        return normal + (gsl_ran_bernoulli(random, 0.5) ? 4 * NOISE : 0);
    if (noise == SLOW_BOOTS)
        return normal + (gsl_ran_bernoulli(random, 0.1) ? 10 * NOISE : 0);
    return normal;
}

static struct estimate look(const double *baseline, const double *other, int planned, int boots)
{
    const struct boot_side sides[] = {{{baseline, boots}, planned, -1}, {{other, boots}, planned, 1}};
    return estimate_boots(sides, COUNT_OF(sides), METHOD);
}

static bool misses_cost(struct estimate estimate)
{
    assert_true(estimate.low < estimate.cost && estimate.cost < estimate.high);
    return estimate.low > COST || estimate.high < COST;
}

static struct misses simulate(const struct scenario *scenario, gsl_rng *random)
{
    struct misses misses = {0};
    const double share = 100.0 / sessions;
    const int first = int_max(scenario->planned, LEAST_BOOTS);
    for (int session = 0; session < sessions; session++) {
        double baseline[MOST_BOOTS], other[MOST_BOOTS];
        for (int i = 0; i < MOST_BOOTS; i++) {
            baseline[i] = draw(scenario->noise, random);
            other[i] = COST + scenario->other_scale * draw(scenario->noise, random);
        }
        bool missed = false, welch_missed = false;
        for (int boots = first; boots <= MOST_BOOTS; boots++) {
            missed = missed || misses_cost(look(baseline, other, scenario->planned, boots));
            welch_missed = welch_missed || misses_cost(estimate_unpaired((struct values){baseline, boots},
                                                                         (struct values){other, boots},
                                                                         DESIGN_BOOTS, METHOD));
        }
        misses.planned += misses_cost(look(baseline, other, scenario->planned, first)) ? share : 0;
        misses.ever += missed ? share : 0;
        misses.ever_by_welch += welch_missed ? share : 0;
    }
    return misses;
}

TEST(the_five_percent_holds_over_every_look)
{
    static const struct scenario scenarios[] = {
        {"normal", 1, NORMAL, 1, 5},
        {"normal", 4, NORMAL, 1, 5},
        {"normal", 10, NORMAL, 1, 5},
        {"one side 3 times as noisy", 4, NORMAL, 3, 5},
        {"one side 10 times as noisy", 4, NORMAL, 10, 5},
        {"one side 10 times as noisy", 2, NORMAL, 10, 6.5},
        {"two speeds", 4, TWO_SPEEDS, 1, 5},
        {"one boot in ten slow", 4, SLOW_BOOTS, 1, 5},
    };
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, SEED);
    const double sampling_error = 100 * sqrt(0.05 * 0.95 / sessions);
    for (int i = 0; i < COUNT_OF(scenarios); i++) {
        const struct misses misses = simulate(&scenarios[i], random);
        printf("# %s, %d planned: misses %.1f%% as planned, %.1f%% ever; Welch at every look %.1f%%\n",
               scenarios[i].name, scenarios[i].planned, misses.planned, misses.ever, misses.ever_by_welch);
        assert_true(misses.ever < scenarios[i].most_pct + 3 * sampling_error);
        assert_true(misses.ever_by_welch > 10);
    }
    gsl_rng_free(random);
}

/* The report's forecast, which leaves a margin of the root of 1.5, for a cost of twice the noise of a boot.
 */
TEST(the_boots_that_are_forecast_mostly_settle_a_real_cost)
{
    enum { PLANNED = 4 };
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    int forecasts = 0, settled = 0, boots_added = 0;
    for (int session = 0; session < sessions; session++) {
        double baseline[PLANNED + MAX_MORE_BOOTS], other[PLANNED + MAX_MORE_BOOTS];
        for (int i = 0; i < COUNT_OF(other); i++) {
            baseline[i] = draw(NORMAL, random);
            other[i] = 2 * NOISE + draw(NORMAL, random);
        }
        const struct boot_side sides[] = {{{baseline, PLANNED}, 0, -1}, {{other, PLANNED}, 0, 1}};
        const struct estimate first = estimate_boots(sides, COUNT_OF(sides), METHOD);
        const int added = boots_to_reach(sides, COUNT_OF(sides), fabs(first.cost) / sqrt(1.5), METHOD);
        if (estimate_verdict(&first) != VERDICT_INCONCLUSIVE || !added)
            continue;
        forecasts++;
        boots_added += added;
        if (look(baseline, other, PLANNED, PLANNED + added).low > 0)
            settled++;
    }
    gsl_rng_free(random);
    require(forecasts > 0);
    printf("# %.1f%% of %d forecasts settled it, with %.1f more boots on average\n",
           100.0 * settled / forecasts, forecasts, (double)boots_added / forecasts);
    assert_true(settled > 0.8 * forecasts);
}

static const double OFF[] = {0.00, 0.02, -0.02, 0.01, -0.01, 0.02, -0.02, 0.00};

TEST(the_planned_look_is_welchs_at_four_percent)
{
    static const double on[] = {0.10, 0.12, 0.08, 0.11};
    const struct estimate estimate = look(OFF, on, 0, COUNT_OF(on));
    assert_true(is_near(estimate.cost, 0.1, 1e-6));
    assert_true(
        is_near(estimate.high - estimate.cost, 2.6122 * 0.012076, 1e-5)); /* t(0.02, 6) times the error */
}

TEST(an_added_boot_keeps_what_the_planned_ones_ruled_out)
{
    static const double on[] = {0.04, 0.06, 0.02, 0.05, 0.03};
    const struct estimate planned = look(OFF, on, 4, 4), later = look(OFF, on, 4, 5);
    assert_true(planned.low > 0 && later.low >= planned.low && later.high <= planned.high);
    assert_int_equal(later.units, 5);
}

TEST(later_boots_can_overturn_the_planned_ones)
{
    static const double on[] = {0.10, 0.12, 0.08, 0.11, -0.11, -0.08, -0.12, -0.10};
    const struct estimate planned = look(OFF, on, 4, 4), later = look(OFF, on, 4, 8);
    assert_int_equal(estimate_verdict(&planned), VERDICT_COSTS);
    assert_int_equal(estimate_verdict(&later), VERDICT_INCONCLUSIVE);
}

TEST(constant_boots_have_no_interval)
{
    static const double off[] = {1, 1, 1}, on[] = {2, 2, 2};
    for (int boots = 2; boots <= 3; boots++) {
        const struct estimate estimate = look(off, on, 2, boots);
        assert_true(estimate.never_varies && !estimate_has_interval(&estimate));
    }
}

int main(int count, char **arguments)
{
    if (count > 1)
        sessions = (int)strtol(arguments[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_five_percent_holds_over_every_look),
        cmocka_unit_test(the_boots_that_are_forecast_mostly_settle_a_real_cost),
        cmocka_unit_test(the_planned_look_is_welchs_at_four_percent),
        cmocka_unit_test(an_added_boot_keeps_what_the_planned_ones_ruled_out),
        cmocka_unit_test(later_boots_can_overturn_the_planned_ones),
        cmocka_unit_test(constant_boots_have_no_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Two builds, simulated: recorded noise, and for each layout of each build a lasting offset of its own. */
#include "../support/traces.h"

#include "mitibench/plan.h"
#include "mitibench/result.h"

#include <gsl/gsl_rng.h>

enum { WINDOWS_PER_TRACE = 100, SEED = 1, LIMIT = USUAL_ROUNDS, MOST_LAYOUTS = 64, SOON = 12 };

static const struct method METHOD = {.comparisons = 1, .margin_pct = 1};
static struct arena arena;
static struct values traces[COUNT_OF(TRACES)];

enum variant {
    EVEN_OFFSETS,
    TWO_SPEEDS,      /* each offset is at one end of its range */
    NAMED_ONE_BUILD, /* so rounds are the units, though the offsets differ all the same */
};

struct scenario {
    double cost_pct;
    double placement_pct; /* each offset lies between 0 and this */
    int layouts, limit;
    enum variant variant;
};

/* Percentages of the windows, but for the last. */
struct tally {
    double ever_missed; /* an interval lacked the planted cost, after any round up to the limit */
    double costs, saves, unconfirmed, needs_more_layouts; /* where the run stops */
    double costs_soon;                                    /* that was the verdict after SOON rounds */
    double mean_rounds;
};

static double draw_offset(const struct scenario *scenario, gsl_rng *random)
{
    const double share = gsl_rng_uniform(random);
    return log1p(scenario->placement_pct / 100) * (scenario->variant == TWO_SPEEDS ? round(share) : share);
}

/* Each pair of neighbouring timings is a round, and a coin says which side ran first. */
static void draw_samples(const struct scenario *scenario, const double *times, gsl_rng *random,
                         struct sample sides[2][LIMIT])
{
    double offsets[2][MOST_LAYOUTS];
    for (int layout = 0; layout < MOST_LAYOUTS; layout++) {
        offsets[0][layout] = draw_offset(scenario, random);
        offsets[1][layout] = draw_offset(scenario, random) + log1p(scenario->cost_pct / 100);
    }
    for (int i = 0; i < LIMIT; i++, times += 2) {
        const int first = (int)gsl_rng_uniform_int(random, 2), layout = i % scenario->layouts;
        for (int side = 0; side < 2; side++)
            sides[side][i] =
                (struct sample){.value = exp(times[side ^ first] + offsets[side][layout]),
                                .round = i + 1,
                                .layout = layout + 1,
                                .build = side && scenario->variant != NAMED_ONE_BUILD ? "on" : "off"};
    }
}

static struct estimate estimate_after(struct sample sides[2][LIMIT], int rounds, int limit)
{
    /* The longest runs stand for those that time ends. */
    return samples_estimate_rounds(&(struct samples){sides[0], rounds, LIMIT},
                                   &(struct samples){sides[1], rounds, LIMIT}, DIRECTION_LOWER,
                                   limit == LIMIT ? MAX_ROUNDS : limit, METHOD);
}

static void count_stop(struct tally *tally, const struct estimate *estimate, int rounds, double share)
{
    const enum verdict verdict = estimate_verdict(estimate);
    tally->costs += share * (verdict == VERDICT_COSTS);
    tally->saves += share * (verdict == VERDICT_SAVES);
    tally->unconfirmed += share * (verdict == VERDICT_UNCONFIRMED);
    tally->needs_more_layouts += share * estimate->needs_more_layouts;
    tally->mean_rounds += share / 100 * rounds;
}

/* Every interval over layouts is seen at these rounds; see the test of that below. */
static const int LOOKS[] = {3, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, LIMIT};

static void watch_run(const struct scenario *scenario, struct sample sides[2][LIMIT], double share,
                      struct tally *tally)
{
    const double cost = log1p(scenario->cost_pct / 100);
    bool has_missed = false, has_stopped = false;
    for (int i = 0; i < COUNT_OF(LOOKS) && LOOKS[i] <= scenario->limit; i++) {
        const struct estimate estimate = estimate_after(sides, LOOKS[i], scenario->limit);
        has_missed = has_missed || estimate.low > cost || estimate.high < cost;
        if (LOOKS[i] == SOON && estimate_verdict(&estimate) == VERDICT_COSTS)
            tally->costs_soon += share;
        if (!has_stopped &&
            (estimate_is_settled(&estimate) || estimate.needs_more_layouts || LOOKS[i] == scenario->limit)) {
            has_stopped = true;
            count_stop(tally, &estimate, LOOKS[i], share);
        }
    }
    tally->ever_missed += share * has_missed;
}

static struct tally replay(struct scenario scenario)
{
    static struct sample sides[2][LIMIT];
    struct tally tally = {0};
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, SEED);
    for (int i = 0; i < COUNT_OF(TRACES); i++)
        for (int window = 0; window < WINDOWS_PER_TRACE; window++) {
            const int start = (traces[i].count - 2 * LIMIT) * window / WINDOWS_PER_TRACE;
            draw_samples(&scenario, traces[i].items + start, random, sides);
            watch_run(&scenario, sides, 100.0 / (WINDOWS_PER_TRACE * COUNT_OF(TRACES)), &tally);
        }
    gsl_rng_free(random);
    print_message(
        "planted %g%%, placement %g%%, %d layouts, limit %d: costs %.1f%%, saves %.1f%%, unconfirmed "
        "%.1f%%, ever missed %.1f%%, needs more layouts %.1f%%, %.0f rounds\n",
        scenario.cost_pct, scenario.placement_pct, scenario.layouts, scenario.limit, tally.costs, tally.saves,
        tally.unconfirmed, tally.ever_missed, tally.needs_more_layouts, tally.mean_rounds);
    return tally;
}

TEST(placement_alone_is_called_a_difference_at_most_5_percent_of_the_time)
{
    static const struct scenario scenarios[] = {
        {0, 0, DEFAULT_LAYOUTS, LIMIT, EVEN_OFFSETS},
        {0, 4, DEFAULT_LAYOUTS, LIMIT, EVEN_OFFSETS},
        {0, 4, DEFAULT_LAYOUTS, LIMIT, TWO_SPEEDS},
        {0, 4, 2, LIMIT, EVEN_OFFSETS},
        {0, 4, 5, LIMIT, EVEN_OFFSETS},
        {0, 4, MOST_LAYOUTS, LIMIT, EVEN_OFFSETS},
    };
    for (int i = 0; i < COUNT_OF(scenarios); i++)
        assert_true(replay(scenarios[i]).ever_missed <= 5);
}

TEST(a_slow_job_with_few_rounds_gets_an_honest_interval)
{
    assert_true(replay((struct scenario){0, 4, DEFAULT_LAYOUTS, 3, EVEN_OFFSETS}).ever_missed <= 5);
    assert_true(replay((struct scenario){0, 4, DEFAULT_LAYOUTS, 6, EVEN_OFFSETS}).ever_missed <= 5);
    assert_true(replay((struct scenario){80, 4, DEFAULT_LAYOUTS, 6, EVEN_OFFSETS}).costs >= 90);
}

TEST(rounds_as_units_would_mistake_placement_for_a_cost)
{
    const struct tally tally = replay((struct scenario){0, 4, 1, LIMIT, NAMED_ONE_BUILD});
    assert_true(tally.costs + tally.saves > 30);
}

TEST(one_layout_confirms_only_what_placement_cannot_explain)
{
    const struct tally placement = replay((struct scenario){0, 4, 1, LIMIT, EVEN_OFFSETS});
    assert_true(placement.costs + placement.saves < 1 && placement.unconfirmed > 30);
    assert_true(replay((struct scenario){80, 4, 1, LIMIT, EVEN_OFFSETS}).costs >= 99);
}

TEST(real_costs_are_found_and_large_ones_soon)
{
    const struct tally small = replay((struct scenario){5, 4, DEFAULT_LAYOUTS, LIMIT, EVEN_OFFSETS});
    const struct tally large = replay((struct scenario){80, 4, DEFAULT_LAYOUTS, LIMIT, EVEN_OFFSETS});
    assert_true(small.costs >= 75 && small.ever_missed <= 5);
    assert_true(large.costs >= 99 && large.ever_missed <= 5 && large.costs_soon >= 80);
    print_message("confirmed after %d rounds: %.1f%%\n", SOON, large.costs_soon);
    const struct tally by_rounds = replay((struct scenario){80, 0, 1, LIMIT, NAMED_ONE_BUILD});
    assert_true(large.mean_rounds < 1.25 * by_rounds.mean_rounds);
}

TEST(more_layouts_are_asked_for_only_where_placement_dominates)
{
    assert_true(replay((struct scenario){0, 0, DEFAULT_LAYOUTS, LIMIT, EVEN_OFFSETS}).needs_more_layouts < 5);
    assert_true(replay((struct scenario){0, 40, DEFAULT_LAYOUTS, LIMIT, EVEN_OFFSETS}).needs_more_layouts >
                75);
}

TEST(the_interval_is_renewed_only_at_set_rounds)
{
    static struct sample sides[2][LIMIT];
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    draw_samples(&(struct scenario){0, 4, DEFAULT_LAYOUTS, LIMIT, EVEN_OFFSETS}, traces[0].items, random,
                 sides);
    gsl_rng_free(random);
    struct estimate before = estimate_after(sides, LOOKS[1] - 1, LIMIT);
    assert_false(estimate_has_interval(&before));
    for (int rounds = LOOKS[1], look = 1; rounds < LIMIT; rounds++) {
        const struct estimate estimate = estimate_after(sides, rounds, LIMIT);
        assert_int_equal(estimate.low != before.low, rounds == LOOKS[look]);
        if (rounds == LOOKS[look]) {
            assert_int_equal(estimate.units, int_min(rounds, DEFAULT_LAYOUTS));
            look++;
        }
        before = estimate;
    }
}

TEST(workloads_that_share_layouts_do_not_narrow_the_overall_interval)
{
    const struct estimate row = {.cost = 0.02, .low = -0.01, .high = 0.05, .design = DESIGN_LAYOUTS};
    const struct estimate overall = estimate_overall((struct estimate[]){row, row, row, row}, 4, METHOD);
    assert_true(fabs(overall.low - row.low) < 1e-12 && fabs(overall.high - row.high) < 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(placement_alone_is_called_a_difference_at_most_5_percent_of_the_time),
        cmocka_unit_test(a_slow_job_with_few_rounds_gets_an_honest_interval),
        cmocka_unit_test(rounds_as_units_would_mistake_placement_for_a_cost),
        cmocka_unit_test(one_layout_confirms_only_what_placement_cannot_explain),
        cmocka_unit_test(real_costs_are_found_and_large_ones_soon),
        cmocka_unit_test(more_layouts_are_asked_for_only_where_placement_dominates),
        cmocka_unit_test(the_interval_is_renewed_only_at_set_rounds),
        cmocka_unit_test(workloads_that_share_layouts_do_not_narrow_the_overall_interval),
    };
    text_init();
    for (int i = 0; i < COUNT_OF(TRACES); i++)
        traces[i] = read_trace(&arena, TRACES[i]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}

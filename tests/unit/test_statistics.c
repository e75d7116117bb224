/* The reference cases of fixtures/statistics/vectors.json, and the edges that they leave out. */
#include "../support/unit.h"

#include "mitibench/json.h"
#include "mitibench/statistics.h"

static struct arena arena;
static json_t *vectors;
static const struct method ONE = {.comparisons = 1, .margin_pct = 1};

static struct values logarithms(const json_t *samples, bool rate)
{
    const int count = (int)json_array_size(samples);
    double *y = ARENA_ARRAY(&arena, double, count);
    for (int i = 0; i < count; i++)
        y[i] = (rate ? -1 : 1) * log(json_as_number(json_array_get(samples, (size_t)i)));
    return (struct values){y, count};
}

/* One side of a case: its samples, or the median of each boot. */
static struct values units_of(const json_t *vector, const char *side)
{
    const json_t *samples = json_object_get(vector, side);
    const bool rate = json_flag(vector, "higher_is_better");
    if (!json_is_array(json_array_get(samples, 0)))
        return logarithms(samples, rate);
    const int boots = (int)json_array_size(samples);
    double *medians = ARENA_ARRAY(&arena, double, boots);
    for (int i = 0; i < boots; i++)
        medians[i] = statistics_median(logarithms(json_array_get(samples, (size_t)i), rate));
    return (struct values){medians, boots};
}

static struct method method_of(const json_t *vector)
{
    return (struct method){json_index(vector, "comparisons", 1000), json_number(vectors, "margin_pct")};
}

static struct estimate from_rounds(const json_t *vector)
{
    const struct values baseline = units_of(vector, "baseline"), other = units_of(vector, "other");
    const json_t *expected = json_object_get(vector, "expected");
    const int limit = json_index(vector, "limit", MAX_ROUNDS + 1);
    const struct method method = method_of(vector);
    struct estimate estimate = estimate_none(method);
    for (int n = 1; n <= int_min(baseline.count, limit) && !estimate_is_settled(&estimate); n++)
        estimate = estimate_rounds((struct values){baseline.items, n}, (struct values){other.items, n}, limit,
                                   method);
    assert_int_equal(estimate.units, json_index(expected, "rounds", MAX_ROUNDS));
    return estimate;
}

static struct estimate from_boots(const json_t *vector)
{
    return estimate_unpaired(units_of(vector, "baseline"), units_of(vector, "other"), DESIGN_BOOTS,
                             method_of(vector));
}

static struct estimate from_runs(const json_t *vector)
{
    return estimate_unpaired(units_of(vector, "baseline"), units_of(vector, "other"), DESIGN_RUNS,
                             method_of(vector));
}

static double cost_at(const json_t *row, size_t column)
{
    return log1p(json_as_number(json_array_get(row, column)) / 100);
}

static struct estimate from_rows(const json_t *vector)
{
    const json_t *table = json_object_get(vector, "rows_pct"), *row;
    struct estimate *rows = ARENA_ARRAY(&arena, struct estimate, json_array_size(table));
    size_t i;
    json_array_foreach (table, i, row)
        rows[i] = (struct estimate){.cost = cost_at(row, 0),
                                    .low = cost_at(row, 1),
                                    .high = cost_at(row, 2),
                                    .design = DESIGN_ROUNDS};
    return estimate_overall(rows, (int)json_array_size(table), ONE);
}

static void check_figure(const json_t *vector, const char *key, double cost)
{
    const double expected = json_number(json_object_get(vector, "expected"), key);
    if (!is_near(cost_percent(cost), expected, json_number(vectors, "tolerance_pct")))
        fail_msg("%s: %s is %.9f, not %.9f", json_text(vector, "name"), key, cost_percent(cost), expected);
}

static void check_design(const char *design, struct estimate (*estimate_of)(const json_t *), int cases)
{
    const json_t *vector;
    size_t i;
    json_array_foreach (json_object_get(vectors, "cases"), i, vector) {
        if (!text_equal(json_text(vector, "design"), design))
            continue;
        const json_t *expected = json_object_get(vector, "expected");
        const struct estimate estimate = estimate_of(vector);
        check_figure(vector, "estimate_pct", estimate.cost);
        check_figure(vector, "low_pct", estimate.low);
        check_figure(vector, "high_pct", estimate.high);
        assert_string_equal(verdict_name(estimate_verdict(&estimate)), json_text(expected, "verdict"));
        assert_string_equal(estimate_wording(&estimate).text, json_text(expected, "text"));
        cases--;
    }
    assert_int_equal(cases, 0);
}

enum { ROUND_CASES = 11, BOOT_CASES = 1, RUN_CASES = 9, OVERALL_CASES = 1 };

TEST(rounds_match_the_vectors)
{
    check_design("rounds", from_rounds, ROUND_CASES);
}

TEST(boots_match_the_vectors)
{
    check_design("boots", from_boots, BOOT_CASES);
}

TEST(runs_match_the_vectors)
{
    check_design("runs", from_runs, RUN_CASES);
}

TEST(overall_matches_the_vectors)
{
    check_design("overall", from_rows, OVERALL_CASES);
}

enum { SHUFFLED_ROUNDS = 13 };
/* The logarithms of two neighbouring trials in each round: uneven noise, with drift and stalls. */
static const double NOISE[SHUFFLED_ROUNDS][2] = {
    {0, 0.01},   {0.3, 0.02},   {0.01, 0.04}, {0.02, 0.021}, {0.05, 0},    {0.9, 0.1}, {0.11, 0.13},
    {0.1, 0.17}, {0.12, 0.119}, {0.6, 0.14},  {0.02, 0.09},  {0.03, 0.01}, {0, 0.2}};

/* Over every order in which the rounds from `done` on could run, when the true cost is zero. */
static double chance_of_a_miss(double *baseline, double *other, int done)
{
    const struct estimate estimate =
        estimate_rounds((struct values){baseline, done}, (struct values){other, done}, MAX_ROUNDS, ONE);
    if (estimate.low > 0 || estimate.high < 0)
        return 1;
    double chance = 0;
    for (int first = 0; first < 2 && done < SHUFFLED_ROUNDS; first++) {
        baseline[done] = NOISE[done][first];
        other[done] = NOISE[done][1 - first];
        chance += chance_of_a_miss(baseline, other, done + 1) / 2;
    }
    return chance;
}

TEST(of_all_shuffles_at_most_5_percent_ever_miss)
{
    double baseline[SHUFFLED_ROUNDS], other[SHUFFLED_ROUNDS];
    const double chance = chance_of_a_miss(baseline, other, 0);
    /* Seven ratios on one side are a miss already. */
    assert_true(chance >= 2.0 / 128 && chance <= 0.05);
}

/* Ratios that spread evenly around `cost`, by up to 5%. */
static struct estimate after_rounds(int count, int planned, double cost, struct method method)
{
    double *baseline = ARENA_ARRAY(&arena, double, count), *other = ARENA_ARRAY(&arena, double, count);
    for (int i = 0; i < count; i++) {
        baseline[i] = 0.025 * sin(2.4 * i);
        other[i] = cost + 0.025 * sin(3.4 * i);
    }
    return estimate_rounds((struct values){baseline, count}, (struct values){other, count}, planned, method);
}

TEST(the_interval_goes_on_narrowing_in_a_very_long_run)
{
    double width = INFINITY;
    for (int count = 10; count <= MAX_ROUNDS; count *= 10) {
        const struct estimate estimate = after_rounds(count, USUAL_ROUNDS, 0.1, ONE);
        assert_true(estimate.low < 0.1 && estimate.high > 0.1 && estimate.high - estimate.low < width / 2);
        width = estimate.high - estimate.low;
    }
}

TEST(a_coarse_figure_gets_no_interval_finer_than_its_step)
{
    double baseline[USUAL_ROUNDS] = {0}, other[USUAL_ROUNDS] = {0};
    for (int i = 0; i < USUAL_ROUNDS; i += 3)
        other[i] = 0.1;
    const struct estimate estimate = estimate_rounds((struct values){baseline, USUAL_ROUNDS},
                                                     (struct values){other, USUAL_ROUNDS}, MAX_ROUNDS, ONE);
    assert_true(estimate.never_varies && !estimate_has_interval(&estimate));
}

TEST(a_continued_short_plan_keeps_its_look_and_spends_only_the_rest)
{
    const struct method half = {.comparisons = 2, .margin_pct = 1};
    const struct estimate planned = after_rounds(3, 3, 0.5, ONE);
    assert_true(estimate_has_interval(&planned));
    for (int count = 4; count <= 40; count++) {
        const struct estimate continued = after_rounds(count, 3, 0.5, ONE);
        const struct estimate expected = count < statistics_fewest_rounds(half.comparisons)
                                             ? planned
                                             : after_rounds(count, MAX_ROUNDS, 0.5, half);
        assert_true(continued.low == expected.low && continued.high == expected.high);
    }
}

TEST(more_comparisons_need_more_rounds)
{
    assert_int_equal(statistics_fewest_rounds(1), 7);
    assert_int_equal(statistics_fewest_rounds(20), 12);
}

TEST(an_unfinished_short_plan_has_no_interval)
{
    const struct values baseline = {(const double[]){1, 1.01, 0.99}, 3},
                        other = {(const double[]){2, 2.02, 2.01}, 3};
    const struct estimate unfinished = estimate_rounds(baseline, other, 4, ONE);
    const struct estimate finished = estimate_rounds(baseline, other, 3, ONE);
    assert_int_equal(estimate_verdict(&unfinished), VERDICT_NO_INTERVAL);
    assert_int_equal(estimate_verdict(&finished), VERDICT_COSTS);
}

TEST(no_samples_give_no_cost)
{
    const struct values none = {0}, some = {(const double[]){1, 2}, 2};
    const struct estimate estimates[] = {estimate_rounds(none, some, 300, ONE),
                                         estimate_unpaired(some, none, DESIGN_RUNS, ONE),
                                         estimate_overall(NULL, 0, ONE)};
    for (int i = 0; i < COUNT_OF(estimates); i++) {
        assert_string_equal(estimate_wording(&estimates[i]).text, "not compared");
        assert_false(estimate_is_settled(&estimates[i]));
    }
}

TEST(overall_has_an_interval_only_if_every_row_has_one_from_rounds)
{
    const struct estimate row = {.cost = 0.1, .low = 0.05, .high = 0.15, .design = DESIGN_ROUNDS};
    struct estimate rows[] = {row, row, row};
    rows[0].low = rows[0].high = NAN;
    rows[2].design = DESIGN_RUNS;
    for (int first = 0; first < 2; first++) {
        const struct estimate overall = estimate_overall(rows + first, 2, ONE);
        assert_string_equal(estimate_wording(&overall).text, "+10.5% (no interval)");
    }
}

static int load_vectors(void **state)
{
    (void)state;
    struct error err;
    vectors = json_read_object(fixture_path(&arena, "statistics/vectors.json"), &err);
    if (!vectors)
        fail_msg("%s", err.message);
    assert_int_equal(json_array_size(json_object_get(vectors, "cases")),
                     ROUND_CASES + BOOT_CASES + RUN_CASES + OVERALL_CASES);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounds_match_the_vectors),
        cmocka_unit_test(boots_match_the_vectors),
        cmocka_unit_test(runs_match_the_vectors),
        cmocka_unit_test(overall_matches_the_vectors),
        cmocka_unit_test(of_all_shuffles_at_most_5_percent_ever_miss),
        cmocka_unit_test(the_interval_goes_on_narrowing_in_a_very_long_run),
        cmocka_unit_test(a_coarse_figure_gets_no_interval_finer_than_its_step),
        cmocka_unit_test(a_continued_short_plan_keeps_its_look_and_spends_only_the_rest),
        cmocka_unit_test(more_comparisons_need_more_rounds),
        cmocka_unit_test(an_unfinished_short_plan_has_no_interval),
        cmocka_unit_test(no_samples_give_no_cost),
        cmocka_unit_test(overall_has_an_interval_only_if_every_row_has_one_from_rounds),
    };
    text_init();
    return cmocka_run_group_tests(tests, load_vectors, NULL);
}

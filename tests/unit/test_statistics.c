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
    const int limit = json_index(vector, "limit", MAX_ROUNDS);
    const struct method method = method_of(vector);
    struct estimate estimate = estimate_none(method);
    for (int n = 1; n <= int_min(baseline.count, limit) && !estimate_is_settled(&estimate); n++)
        estimate = estimate_rounds((struct values){baseline.items, n}, (struct values){other.items, n}, limit,
                                   method);
    assert_int_equal(estimate.units, json_index(expected, "rounds", MAX_ROUNDS));
    if (json_object_get(expected, "k"))
        assert_int_equal(statistics_ranks(limit, method.comparisons)[estimate.units],
                         json_index(expected, "k", MAX_ROUNDS));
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

enum { ROUND_CASES = 9, BOOT_CASES = 1, RUN_CASES = 9, OVERALL_CASES = 1, RANK_TABLES = 6 };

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

/* The exact chance that a fair coin's heads or tails ever number less than the rank. */
static double miss_probability(const int *ranks, int limit)
{
    double *chance = ARENA_ARRAY(&arena, double, limit + 1), missed = 0;
    chance[0] = 1;
    for (int n = 1; n <= limit; n++)
        for (int heads = n; heads >= 0; heads--) {
            chance[heads] = (chance[heads] + (heads ? chance[heads - 1] : 0)) / 2;
            if (int_min(heads, n - heads) < ranks[n]) {
                missed += chance[heads];
                chance[heads] = 0;
            }
        }
    return missed;
}

TEST(rank_tables_match_the_vectors)
{
    const json_t *table;
    size_t i;
    json_array_foreach (json_object_get(vectors, "rank_tables"), i, table) {
        const int limit = json_index(table, "limit", MAX_ROUNDS);
        const int *ranks = statistics_ranks(limit, method_of(table).comparisons);
        const json_t *expected = json_object_get(table, "K_from_round_1");
        for (int n = 1; n <= limit; n++)
            assert_int_equal(ranks[n], json_integer_value(json_array_get(expected, (size_t)n - 1)));
        assert_true(is_near(miss_probability(ranks, limit), json_number(table, "miss_probability"), 1e-12));
    }
    assert_int_equal(i, RANK_TABLES);
}

TEST(no_plan_misses_more_often_than_its_share)
{
    for (int comparisons = 1; comparisons <= 125; comparisons *= 5)
        for (int limit = 1; limit <= 1000; limit += 1 + limit / 8)
            assert_true(miss_probability(statistics_ranks(limit, comparisons), limit) <=
                        0.05 / comparisons + 1e-15);
}

TEST(more_comparisons_need_more_rounds)
{
    assert_int_equal(statistics_fewest_rounds(1), 6);
    assert_int_equal(statistics_fewest_rounds(20), 10);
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
        cmocka_unit_test(rank_tables_match_the_vectors),
        cmocka_unit_test(no_plan_misses_more_often_than_its_share),
        cmocka_unit_test(more_comparisons_need_more_rounds),
        cmocka_unit_test(an_unfinished_short_plan_has_no_interval),
        cmocka_unit_test(no_samples_give_no_cost),
        cmocka_unit_test(overall_has_an_interval_only_if_every_row_has_one_from_rounds),
    };
    text_init();
    return cmocka_run_group_tests(tests, load_vectors, NULL);
}

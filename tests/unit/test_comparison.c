/* Which columns are paired, and which design their data support. */
#include "../support/unit.h"

#include "mitibench/comparison.h"

/* Configuration i takes `scale` * (1 + i) times as long as a slightly noisy unit. */
static struct session *measured(int id, const char *labels, double scale, int boots)
{
    static const char *const boot_ids[] = {"a", "b", "c"};
    struct session *session = session_new();
    session->id = id;
    session->name = arena_printf(&session->arena, "s%d", id);
    session->status = STATUS_COMPLETE;
    const struct strings words = text_words(&session->arena, labels);
    EACH (label, words)
        session_add_configuration(session, *label);
    session_add_workload_run(
        session, "w", &(struct heading){.workload = "w", .title = "W", .direction = DIRECTION_LOWER}, 1);
    session->results.items[0].round_limit = 12;
    EACH (entry, session->results.items[0].entries)
        for (int round = 1; round <= 12; round++) {
            const double noise = 1 + 1e-4 * ((round * (entry->configuration + 3)) % 7);
            *VECTOR_ADD(&session->arena, entry->samples) =
                (struct sample){.value = scale * (1 + entry->configuration) * noise,
                                .round = round,
                                .boot = boot_ids[round % boots]};
        }
    return session;
}

/* Each pair as "baseline>other design verdict cost". Frees the sessions. */
static void expect_pairs(struct session *a, struct session *b, const char *baseline, const char *expected)
{
    static const char *const designs[] = {"none", "rounds", "boots", "runs"};
    struct error err;
    struct strings found = {0};
    const struct pick picks[] = {{a, WHOLE_SESSION}, {b, WHOLE_SESSION}};
    struct comparison *comparison =
        comparison_build(picks, b ? 2 : 1, &(struct comparison_options){.baseline = baseline}, &err);
    require(comparison);
    EACH (pair, comparison->pairs) {
        const struct estimate *estimate =
            row_estimate(&comparison->rows.items[0], INDEX_OF(pair, comparison->pairs));
        strings_add(&a->arena, &found,
                    arena_printf(&a->arena, "%d>%d %s %s %.0f", pair->baseline, pair->other,
                                 designs[estimate->design], verdict_name(estimate_verdict(estimate)),
                                 isnan(estimate->cost) ? 0 : cost_percent(estimate->cost)));
    }
    assert_string_equal(strings_join(&a->arena, &found, "; "), expected);
    comparison_free(comparison);
    session_free(a);
    session_free(b);
}

TEST(one_session_pairs_rounds_with_its_first_column)
{
    expect_pairs(measured(1, "x y z", 1, 1), NULL, NULL, "0>1 rounds costs 100; 0>2 rounds costs 200");
}

TEST(a_chosen_baseline_turns_the_pair_round)
{
    expect_pairs(measured(1, "x y", 1, 1), NULL, "y", "1>0 rounds saves -50");
}

TEST(sessions_pair_equal_labels_and_stay_unconfirmed)
{
    expect_pairs(
        measured(1, "x y", 1, 1), measured(2, "x y", 1.5, 1), NULL,
        "0>2 runs unconfirmed 50; 1>3 runs unconfirmed 50; 0>1 rounds costs 100; 2>3 rounds costs 100");
}

TEST(only_several_boots_on_both_sides_confirm)
{
    expect_pairs(measured(1, "x", 1, 3), measured(2, "y", 1.5, 3), NULL, "0>1 boots costs 50");
    expect_pairs(measured(1, "x", 1, 3), measured(2, "y", 1.5, 1), NULL, "0>1 runs unconfirmed 50");
}

TEST(one_sample_has_no_interval)
{
    struct session *short_one = measured(2, "y", 1.5, 1);
    short_one->results.items[0].entries.items[0].samples.count = 1;
    expect_pairs(measured(1, "x", 1, 1), short_one, NULL, "0>1 none no_interval 50");
}

TEST(a_cost_uses_only_shared_rounds)
{
    struct session *session = measured(1, "x y", 1, 1);
    struct entry *entries = session->results.items[0].entries.items;
    entries[1].samples.count = 5;
    for (int i = 5; i < 12; i++)
        entries[0].samples.items[i].value = 9;
    assert_true(is_near(entry_value(&entries[0]), 9, 0));
    assert_true(is_near(
        cost_percent(
            workload_run_estimate(session, &session->workload_runs.items[0], (struct arm_pair){0, 1}).cost),
        100, 0.5));
    session_free(session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_session_pairs_rounds_with_its_first_column),
        cmocka_unit_test(a_chosen_baseline_turns_the_pair_round),
        cmocka_unit_test(sessions_pair_equal_labels_and_stay_unconfirmed),
        cmocka_unit_test(only_several_boots_on_both_sides_confirm),
        cmocka_unit_test(one_sample_has_no_interval),
        cmocka_unit_test(a_cost_uses_only_shared_rounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

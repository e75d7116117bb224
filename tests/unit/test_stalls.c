/* Plants rare stalls in timings that were recorded on a noisy machine, and runs the stopping rule on them. */
#include "../support/traces.h"

#include "mitibench/stalls.h"

#include <gsl/gsl_rng.h>

/* The default budget holds this many rounds of a trial of 15 ms. */
enum { WINDOWS_PER_TRACE = 20, ROUNDS = 1000, SEED = 1 };

static const struct method METHOD = {.comparisons = 1, .margin_pct = 1};
static struct arena arena;

struct planting {
    double share; /* of one side's trials, which take half as long again */
    bool in_baseline;
    double limit_pct; /* of a gate, or NAN */
};

/* Percentages of the windows. */
struct tally {
    double found, no_difference, passed;
    double found_in_calmer; /* without the two noisiest traces, in which 5% is lost in these rounds */
};

static struct estimate judge(const double *baseline, const double *other, int rounds)
{
    const struct values a = {baseline, rounds}, b = {other, rounds};
    struct estimate estimate = estimate_rounds(a, b, MAX_ROUNDS, METHOD);
    estimate_check_stalls(&estimate, a, b, METHOD);
    return estimate;
}

static bool stops(const struct estimate *estimate, double limit_pct)
{
    return isnan(limit_pct) ? estimate_is_settled(estimate)
                            : estimate_against_limit(estimate, limit_pct) != LIMIT_UNCLEAR;
}

static struct estimate replay_window(const double *times, struct planting planting, gsl_rng *random)
{
    double baseline[ROUNDS], other[ROUNDS];
    for (int n = 0; n < ROUNDS; n++, times += 2) {
        const unsigned long first = gsl_rng_uniform_int(random, 2);
        baseline[n] = times[first];
        other[n] = times[1 - first];
        if (gsl_rng_uniform(random) < planting.share)
            (planting.in_baseline ? baseline : other)[n] += log(1.5);
    }
    struct estimate estimate = estimate_none(METHOD);
    for (int n = 0; n < ROUNDS && !stops(&estimate, planting.limit_pct);) {
        n = int_min(n + 1 + n / 3, ROUNDS); /* fewer looks than a run takes, to be quick */
        estimate = judge(baseline, other, n);
    }
    return estimate;
}

static struct tally replay(struct planting planting)
{
    const double share = 100.0 / (WINDOWS_PER_TRACE * COUNT_OF(TRACES));
    struct tally tally = {0};
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, SEED);
    for (int i = 0; i < COUNT_OF(TRACES); i++) {
        const struct values trace = read_trace(&arena, TRACES[i]);
        for (int window = 0; window < WINDOWS_PER_TRACE; window++) {
            double times[2 * ROUNDS];
            for (int n = 0; n < COUNT_OF(times); n++)
                times[n] = trace.items[(trace.count * window / WINDOWS_PER_TRACE + n) % trace.count];
            const struct estimate estimate = replay_window(times, planting, random);
            if (estimate.stalls.state == STALLS_FOUND)
                tally.found += share;
            if (estimate.stalls.state == STALLS_FOUND && !text_has_word("cpu-c pipe-c", TRACES[i]))
                tally.found_in_calmer += share * COUNT_OF(TRACES) / (COUNT_OF(TRACES) - 2);
            if (estimate_verdict(&estimate) == VERDICT_NO_DIFFERENCE)
                tally.no_difference += share;
            if (estimate_against_limit(&estimate, planting.limit_pct) == LIMIT_UNDER)
                tally.passed += share;
        }
    }
    gsl_rng_free(random);
    print_message("stalls in %g%% of the trials: reported %.1f%% (%.1f%% in the calmer traces), no "
                  "difference %.1f%%, gate passed %.1f%%\n",
                  100 * planting.share, tally.found, tally.found_in_calmer, tally.no_difference,
                  tally.passed);
    return tally;
}

TEST(a_stall_in_a_tenth_of_the_trials_is_reported_on_either_side)
{
    const struct tally other = replay((struct planting){0.1, false, NAN});
    const struct tally baseline = replay((struct planting){0.1, true, NAN});
    assert_true(other.found_in_calmer >= 90 && baseline.found_in_calmer >= 90);
    assert_true(other.no_difference <= 5 && baseline.no_difference <= 5);
}

TEST(the_machines_own_stalls_are_not_reported)
{
    const struct tally tally = replay((struct planting){0, false, NAN});
    assert_true(tally.found <= 5);
    assert_true(tally.no_difference >= 50);
}

TEST(a_gate_does_not_pass_a_stall_above_its_limit)
{
    assert_true(replay((struct planting){0.1, false, 3}).passed <= 5);
    assert_true(replay((struct planting){0, false, 3}).passed >= 80);
}

TEST(no_difference_waits_for_enough_rounds_to_have_met_a_stall)
{
    double baseline[STALL_LEAST_ROUNDS] = {0}, other[STALL_LEAST_ROUNDS];
    for (int i = 0; i < STALL_LEAST_ROUNDS; i++)
        other[i] = 0.001 * sin(i);
    const struct estimate early = judge(baseline, other, STALL_LEAST_ROUNDS - 1);
    const struct estimate late = judge(baseline, other, STALL_LEAST_ROUNDS);
    assert_int_equal(estimate_verdict(&early), VERDICT_INCONCLUSIVE);
    assert_false(estimate_is_settled(&early));
    assert_int_equal(estimate_verdict(&late), VERDICT_NO_DIFFERENCE);
    assert_true(estimate_is_settled(&late));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stall_in_a_tenth_of_the_trials_is_reported_on_either_side),
        cmocka_unit_test(the_machines_own_stalls_are_not_reported),
        cmocka_unit_test(a_gate_does_not_pass_a_stall_above_its_limit),
        cmocka_unit_test(no_difference_waits_for_enough_rounds_to_have_met_a_stall),
    };
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}

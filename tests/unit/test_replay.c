/* Runs the stopping rule over timings recorded on a noisy machine, with a known cost planted in them. */
#include "../support/unit.h"

#include "mitibench/file.h"
#include "mitibench/statistics.h"

#include <gsl/gsl_rng.h>

enum { WINDOWS_PER_TRACE = 200, SEED = 1, LIMIT = DEFAULT_ROUND_LIMIT };

static const char *const TRACES[] = {"cpu-a",  "cpu-b",     "cpu-c",     "pipe-a",   "pipe-b",
                                     "pipe-c", "syscall-a", "syscall-b", "syscall-c"};
static const struct method METHOD = {.comparisons = 1, .margin_pct = 1};
static struct arena arena;

/* Percentages of the windows. */
struct tally {
    double costs, saves, no_difference, covered;
};

/* The logarithms of the elapsed times, which are the second column. */
static struct values read_trace(const char *name)
{
    struct error err;
    char *rest = file_read_text(
        &arena, fixture_path(&arena, phrase_of("statistics/traces/%s.txt", name).text), MIB, &err);
    require(rest);
    VECTOR(double) times = {0};
    for (const char *line; (line = text_next_line(&rest));) {
        if (line[0] == '#')
            continue;
        const struct strings columns = text_words(&arena, line);
        double nanoseconds;
        require(columns.count == 4 && number_parse(columns.items[1], &nanoseconds));
        *VECTOR_ADD(&arena, times) = log(nanoseconds);
    }
    require(times.count > 2 * LIMIT);
    return (struct values){times.items, times.count};
}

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
        const struct values trace = read_trace(TRACES[i]);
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

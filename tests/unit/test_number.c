#include "../support/unit.h"

#include "mitibench/number.h"
#include "mitibench/unit.h"

#include <gsl/gsl_rng.h>
#include <stdlib.h>

struct example {
    const char *text;
    double value;
};

TEST(a_number_is_the_whole_text_or_nothing)
{
    static const char *const bad[] = {"", " ", "1x", "0x10", "nan", "inf", "1e999", "1,5", "--1"};
    double value = 0;
    assert_true(number_parse("-1.5e3", &value));
    for (int i = 0; i < COUNT_OF(bad); i++)
        assert_false(number_parse(bad[i], &value));
    assert_true(value == -1500);
}

TEST(a_short_decimal_is_rounded_as_strtod_rounds_it)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, 1);
    for (int i = 0; i < 5000; i++) {
        const struct phrase number = phrase_of("%.*f", i % 18, exp(20 * gsl_rng_uniform(random) - 5));
        double value = NAN;
        if (!number_parse(number.text, &value) || value != strtod(number.text, NULL))
            fail_msg("'%s' gave %.17g", number.text, value);
    }
    gsl_rng_free(random);
}

TEST(an_integer_is_decimal_and_in_range)
{
    long long value = 0;
    assert_true(number_parse_integer("010", &value));
    assert_false(number_parse_integer("9223372036854775808", &value));
    assert_false(number_parse_integer("1.0", &value));
    assert_false(number_parse_integer("", &value));
    assert_int_equal(value, 10);
}

TEST(durations_are_read_as_people_write_them)
{
    static const struct example cases[] = {
        {"30", 30},   {"500ms", 0.5},      {"1m 3.38s", 63.38}, {"12m24.569s", 744.569},
        {"2H", 7200}, {"2:58.25", 178.25}, {"1:02:03", 3723},   {"1 Hour, 2 Minutes", 3720}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        double seconds = NAN;
        if (!number_parse_duration(cases[i].text, &seconds) || !is_near(seconds, cases[i].value, 1e-9))
            fail_msg("'%s' gave %g", cases[i].text, seconds);
    }
}

TEST(doubtful_durations_are_refused)
{
    static const char *const bad[] = {
        "", "s", "-1", "-1s", "1:60", "1:", ":1", "1:2:3:4", "1m 3", "1.2.3s", "1,5s", "3 weeks"};
    double seconds;
    for (int i = 0; i < COUNT_OF(bad); i++)
        if (number_parse_duration(bad[i], &seconds))
            fail_msg("'%s' gave %g", bad[i], seconds);
}

TEST(a_unit_of_time_means_the_same_in_a_duration_and_beside_a_figure)
{
    static const struct example cases[] = {{"ns", 1e-9},           {"\u00B5s", 1e-6}, {"\u03BCsec", 1e-6},
                                           {"Milliseconds", 1e-3}, {"S", 1},          {"m", 60},
                                           {"hrs", 3600}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_true(unit_seconds(cases[i].text) == cases[i].value);
        assert_true(is_near(unit_in_a_second(cases[i].text) * cases[i].value, 1, 1e-12));
    }
    static const char *const others[] = {"", "MB", "s sec", "milli", "milliseconds per request"};
    for (int i = 0; i < COUNT_OF(others); i++)
        assert_true(isnan(unit_seconds(others[i])) && isnan(unit_in_a_second(others[i])));
}

TEST(a_capital_m_and_days_are_times_only_in_a_duration)
{
    assert_true(unit_seconds("M") == 60 && unit_seconds("d") == 86400);
    assert_true(isnan(unit_in_a_second("M")) && isnan(unit_in_a_second("d")));
}

TEST(figures_keep_four_digits)
{
    static const struct example cases[] = {
        {"0", 0},        {"0.6600", 0.66}, {"-12.35", -12.346}, {"51621", 51621.45},
        {"1e+15", 1e15}, {"?", NAN},       {"?", INFINITY}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(number_figure(cases[i].value).text, cases[i].text);
}

TEST(durations_round_into_the_next_unit)
{
    static const struct example cases[] = {{"850 ms", 0.85}, {"1 s", 0.9999},     {"10 s", 9.96},
                                           {"2 min", 119.6}, {"5 min 20 s", 320}, {"1 h 0 min", 3599.6},
                                           {"?", -1},        {"?", NAN}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(number_duration(cases[i].value).text, cases[i].text);
    assert_string_equal(number_stopwatch(59.6).text, "1:00");
    assert_string_equal(number_stopwatch(3723).text, "1:02:03");
    assert_string_equal(number_stopwatch(-5).text, "0:00");
}

TEST(exact_text_reads_back)
{
    assert_string_equal(number_exact(0.1).text, "0.1");
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, 1);
    for (int i = 0; i < 5000; i++) {
        const double value = exp(600 * (gsl_rng_uniform(random) - 0.5));
        double back = NAN;
        assert_true(number_parse(number_exact(value).text, &back) && back == value);
    }
    gsl_rng_free(random);
}

TEST(a_figure_is_rounded_to_its_room_and_never_cut)
{
    assert_string_equal(number_within(212.44, 7).text, "212.4");
    assert_string_equal(number_within(3.2249e10, 7).text, "32.25G");
    assert_string_equal(number_within(999999999, 7).text, "1.000G");
    assert_string_equal(number_within(3.22e15, 20).text, "3.220P");
    assert_string_equal(number_within(0.0012345, 7).text, "0.00123");
    assert_string_equal(number_within(-1.234e-6, 7).text, "-1.2e-6");
    assert_string_equal(number_within(0, 7).text, "0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_figure_is_rounded_to_its_room_and_never_cut),
        cmocka_unit_test(a_number_is_the_whole_text_or_nothing),
        cmocka_unit_test(a_short_decimal_is_rounded_as_strtod_rounds_it),
        cmocka_unit_test(an_integer_is_decimal_and_in_range),
        cmocka_unit_test(durations_are_read_as_people_write_them),
        cmocka_unit_test(doubtful_durations_are_refused),
        cmocka_unit_test(a_unit_of_time_means_the_same_in_a_duration_and_beside_a_figure),
        cmocka_unit_test(a_capital_m_and_days_are_times_only_in_a_duration),
        cmocka_unit_test(figures_keep_four_digits),
        cmocka_unit_test(durations_round_into_the_next_unit),
        cmocka_unit_test(exact_text_reads_back),
    };
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}

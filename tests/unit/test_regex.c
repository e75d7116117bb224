#include "../support/unit.h"

#include "mitibench/regex.h"

static struct arena arena;
static struct error err;

static enum regex_outcome search(const char *pattern, enum regex_case letter_case, const char *subject)
{
    struct regex *regex = regex_compile(pattern, letter_case, &err);
    require(regex);
    const enum regex_outcome outcome = regex_search(regex, subject, strlen(subject), 0);
    regex_free(regex);
    return outcome;
}

static const char *repeated(char letter, size_t count, const char *end)
{
    return arena_printf(&arena, "%s%s", (char *)memset(arena_alloc(&arena, count + 1), letter, count), end);
}

TEST(groups_belong_to_the_latest_hit)
{
    static const char subject[] = "12 ms, 7";
    struct regex *regex = regex_compile("(\\d+)( ms)?", REGEX_EXACT_CASE, &err);
    assert_int_equal(regex_group_count(regex), 2);
    assert_true(regex_matches(regex, subject));
    assert_string_equal(regex_group(&arena, regex, 2), " ms");
    assert_int_equal(regex_search(regex, subject, strlen(subject), regex_end(regex)), REGEX_HIT);
    assert_int_equal(regex_start(regex), 7);
    assert_string_equal(regex_group(&arena, regex, 1), "7");
    assert_null(regex_group(&arena, regex, 2));
    assert_null(regex_group(&arena, regex, 3));
    regex_free(regex);
}

TEST(anchors_match_at_any_line_end)
{
    assert_int_equal(search("^b$", REGEX_EXACT_CASE, "a\nb\nc"), REGEX_HIT);
    assert_int_equal(search("^b$", REGEX_EXACT_CASE, "a\r\nb\r\nc"), REGEX_HIT);
    assert_int_equal(search("^b$", REGEX_EXACT_CASE, "ab\n"), REGEX_MISS);
}

TEST(letter_case_is_chosen)
{
    static struct regex *slot;
    assert_int_equal(search("été", REGEX_ANY_CASE, "ÉTÉ"), REGEX_HIT);
    assert_int_equal(search("été", REGEX_EXACT_CASE, "ÉTÉ"), REGEX_MISS);
    assert_true(regex_matches(regex_fixed(&slot, "ssbd"), "SSBD"));
}

TEST(invalid_bytes_do_not_hide_a_match)
{
    assert_int_equal(search("rate \\d", REGEX_EXACT_CASE, "\xFF\xC3 rate 5"), REGEX_HIT);
}

TEST(each_match_is_visited_once)
{
    static const char subject[] = "\x80é\xFF"
                                  "12";
    struct regex *regex = regex_compile("\\d?", REGEX_EXACT_CASE, &err);
    const char *starts = "";
    for (enum regex_outcome outcome = regex_search(regex, subject, strlen(subject), 1); outcome == REGEX_HIT;
         outcome = regex_next(regex))
        starts = arena_printf(&arena, "%s%zu", starts, regex_start(regex));
    assert_string_equal(starts, "13456");
    assert_true(regex_check(regex, &err));
    regex_free(regex);
    assert_null(regex_compile("a\\C", REGEX_EXACT_CASE, &err));
}

TEST(a_bad_pattern_is_refused_with_its_position)
{
    assert_null(regex_compile("ab(c", REGEX_EXACT_CASE, &err));
    assert_int_equal(err.kind, ERROR_REFUSED);
    assert_contains(err.message, "'ab(c' is not valid PCRE2 at character 4");
}

TEST(exponential_backtracking_gives_up)
{
    assert_int_equal(search("^(a+)+$", REGEX_EXACT_CASE, repeated('a', 60, "!")), REGEX_GAVE_UP);
}

/* Each starting position stays below the step limit; all of them together would take hours. */
TEST(a_runaway_over_many_positions_gives_up)
{
    assert_int_equal(search("a{1,500}a{1,500}[^a]", REGEX_EXACT_CASE, repeated('a', 1000000, "")),
                     REGEX_GAVE_UP);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_belong_to_the_latest_hit),
        cmocka_unit_test(anchors_match_at_any_line_end),
        cmocka_unit_test(letter_case_is_chosen),
        cmocka_unit_test(invalid_bytes_do_not_hide_a_match),
        cmocka_unit_test(each_match_is_visited_once),
        cmocka_unit_test(a_bad_pattern_is_refused_with_its_position),
        cmocka_unit_test(exponential_backtracking_gives_up),
        cmocka_unit_test(a_runaway_over_many_positions_gives_up),
    };
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}

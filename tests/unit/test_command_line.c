/* Command lines: which need a shell, and that a value arrives as one word with or without one. */
#include "../support/unit.h"

#include "mitibench/command_line.h"
#include "mitibench/file.h"

#include <gsl/gsl_rng.h>

static struct arena arena;
static struct error err;

static bool parse(const char *line, const char *value, struct strings *words)
{
    struct named_texts values = {0};
    named_set(&arena, &values, "v", value);
    return command_line_parse(&arena, line, &values, words, &err);
}

static const char *output_of(const char *line, const char *value)
{
    struct strings words;
    require(parse(line, value, &words));
    words.items[0] = path_find_program(&arena, words.items[0], "/usr/bin:/bin");
    return text_or(program_output(&arena, (const char *const *)strings_argv(&arena, &words), &err),
                   err.message);
}

static void expect_with_and_without_shell(const char *line, const char *value, const char *expected)
{
    assert_false(command_line_needs_shell(line));
    assert_string_equal(output_of(line, value), expected);
    assert_string_equal(output_of(arena_printf(&arena, "%s; true", line), value), expected);
}

TEST(only_syntax_needs_a_shell)
{
    static const char *const plain[] = {
        "gzip -1 f", " a\t'b | $c' \"d;\" e\\ \\$f ", "awk '{print}' {x}", "a x=1 b#c d~ {} !", "time a",
        "'cd' x"};
    static const char *const shell[] = {
        "a|b", "a >f",   "a <f",  "a; b", "a &",   "a $X", "a \"$X\"", "a `b`", "a \"`b`\"", "(a)", "a *.c",
        "a ?", "a [bc]", "a ~/f", "a #b", "X=1 a", "cd d", " exit 3",  "a\nb",  "! a",       ". f", "a ${v}"};
    for (int i = 0; i < COUNT_OF(plain); i++)
        assert_false(command_line_needs_shell(plain[i]));
    for (int i = 0; i < COUNT_OF(shell); i++)
        assert_true(command_line_needs_shell(shell[i]));
}

TEST(quotes_mean_what_they_do_in_a_shell)
{
    expect_with_and_without_shell("printf %s, a\\ b '' \"c\\\"\\d\" 'e\\' f\\\ng \\{v} {other}", "x",
                                  "a b,,c\"\\d,e\\,fg,{v},{other},");
}

TEST(an_empty_value_leaves_its_word_out_unless_it_is_quoted)
{
    expect_with_and_without_shell("printf %s, a {v} \"{v}\" '{v}' b{v}", "", "a,,,b,");
}

static const char *random_value(gsl_rng *random)
{
    static const char *const pieces[] = {"a", " ",  "'", "\"", "\\",  "$",         "`", ";",
                                         "*", "\n", "(", ")",  "{v}", "$(echo x)", "#", "~"};
    struct strings chosen = {0};
    for (unsigned long count = 1 + gsl_rng_uniform_int(random, 6); count > 0; count--)
        strings_add(&arena, &chosen, pieces[gsl_rng_uniform_int(random, COUNT_OF(pieces))]);
    return strings_join(&arena, &chosen, "");
}

TEST(any_value_is_one_word_of_text_in_any_place)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    for (int i = 0; i < 40; i++) {
        const char *value = random_value(random), *framed = arena_printf(&arena, "[%s]", value);
        expect_with_and_without_shell("printf '[%s]' {v} \"{v}\" '{v}'", value,
                                      arena_printf(&arena, "%s%s%s", framed, framed, framed));
        assert_string_equal(
            output_of("echo >/dev/null # it's\nprintf %s \"$(printf '[%s]' {v})\" \"`printf '[%s]' {v}`\"",
                      value),
            arena_printf(&arena, "%s%s", framed, framed));
    }
    gsl_rng_free(random);
}

TEST(words_survive_the_way_through_a_line)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    for (int i = 0; i < 500; i++) {
        struct strings words = text_words(&arena, i % 2 ? "cd" : "X=1"), back;
        strings_add(&arena, &words, random_value(random));
        strings_add(&arena, &words, "");
        require(parse(command_line_of_words(&arena, &words), "value", &back));
        words.items[1] = text_replace(&arena, words.items[1], "{v}", "value");
        assert_string_equal(text_shell_join(&arena, &back), text_shell_join(&arena, &words));
    }
    gsl_rng_free(random);
}

TEST(a_place_where_a_value_cannot_be_text_is_refused)
{
    struct strings words;
    assert_string_equal(output_of("echo $(( ({v} << 1) + 1 )) {v} ${v:-unset}", "20"), "41 20 unset");
    assert_false(parse("echo $(({v}))", "x[$(id)]", &words));
    assert_contains(err.message, "whole numbers");
    assert_false(parse("cat <<END\n{v}\nEND", "x", &words));
    assert_contains(err.message, "here-document");
    assert_false(parse("echo 'a", "x", &words));
    assert_contains(err.message, "never closed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_syntax_needs_a_shell),
        cmocka_unit_test(quotes_mean_what_they_do_in_a_shell),
        cmocka_unit_test(an_empty_value_leaves_its_word_out_unless_it_is_quoted),
        cmocka_unit_test(any_value_is_one_word_of_text_in_any_place),
        cmocka_unit_test(words_survive_the_way_through_a_line),
        cmocka_unit_test(a_place_where_a_value_cannot_be_text_is_refused),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}

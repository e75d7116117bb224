#include "../support/unit.h"

#include "mitibench/shorten.h"

#include <gsl/gsl_rng.h>

static struct arena arena;

static const char *shown(struct strings list)
{
    return strings_join(&arena, &list, "|");
}

TEST(fields_keep_empty_ones_and_words_do_not)
{
    assert_string_equal(shown(text_split(&arena, " a, ,b c,", ",")), "a||b c|");
    assert_string_equal(shown(text_words(&arena, " a\t b\r\n")), "a|b");
    assert_int_equal(text_words(&arena, " \n").count, 0);
    assert_string_equal(text_replace(&arena, "a--b--", "--", "---"), "a---b---");
}

TEST(a_word_is_matched_whole)
{
    assert_true(text_has_word("fpu pti\tssbd", "pti"));
    assert_false(text_has_word("nopti pti=off", "pti"));
    assert_false(text_has_word("a  b", ""));
    assert_false(text_ends("s", "ms"));
    assert_false(text_equal(NULL, ""));
}

TEST(lists_grow_and_skip_repeats)
{
    struct strings list = {0};
    for (int i = 0; i < 200; i++)
        strings_add_once(&arena, &list, arena_printf(&arena, "%d", i % 100));
    assert_int_equal(list.count, 100);
    assert_int_equal(strings_find(&list, "99"), 99);
    assert_null(strings_argv(&arena, &list)[100]);
}

TEST(lines_end_in_lf_or_crlf)
{
    char text[] = "a\r\n\nb", *rest = text;
    assert_string_equal(text_next_line(&rest), "a");
    assert_string_equal(text_next_line(&rest), "");
    assert_string_equal(text_next_line(&rest), "b");
    assert_null(text_next_line(&rest));
}

TEST(a_terminal_only_displays_safe_text)
{
    assert_string_equal(text_safe(&arena, "\033]0;title\a\033[2J\177"), "?]0;title??[2J?");
    assert_string_equal(text_safe(&arena, "\xC2\x9B|\x9B|a\tb\r\n"), "?|?|a b  ");
    assert_string_equal(text_safe(&arena, "\xC0\xAF|\xED\xA0\x80|\xE6\x97"), "??|???|??");
    assert_string_equal(text_safe(&arena, "naïve 日本"), "naïve 日本");
}

TEST(direction_marks_cannot_reorder_a_line)
{
    static const wint_t marks[] = {0x061C, 0x200E, 0x200F, 0x202A, 0x202E, 0x2066, 0x2069};
    for (int i = 0; i < COUNT_OF(marks); i++)
        assert_string_equal(text_safe(&arena, arena_printf(&arena, "a%lcb", marks[i])), "a?b");
}

TEST(width_counts_columns)
{
    assert_int_equal(text_width("日本"), 4);
    assert_int_equal(text_width("e\xCC\x81"), 1);
    assert_int_equal(text_width("\033\xFF"), 2);
}

TEST(any_bytes_become_valid_and_safe)
{
    assert_string_equal(text_valid(&arena, "a\0\n\xFF\xC3\xA9\xC3\xA9", 7), "a?\n?é?");
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, 1);
    for (int i = 0; i < 5000; i++) {
        char bytes[17] = {0};
        for (int at = 0; at < 16; at++)
            bytes[at] = (char)gsl_rng_uniform_int(random, 256);
        const char *valid = text_valid(&arena, bytes, 16), *safe = text_safe(&arena, bytes);
        assert_int_equal(strlen(valid), 16);
        assert_true(mbstowcs(NULL, valid, 0) <= 16 && mbstowcs(NULL, safe, 0) <= 16);
        for (const char *c = safe; *c; c++)
            assert_true((unsigned char)*c >= ' ' && *c != 0x7F);
    }
    gsl_rng_free(random);
}

TEST(shell_words_stay_words)
{
    static const char *const cases[][2] = {{"a-b/c.d=1,2", "a-b/c.d=1,2"},
                                           {"", "''"},
                                           {"a b", "'a b'"},
                                           {"it's", "'it'\\''s'"},
                                           {"$(id)", "'$(id)'"},
                                           {"~", "'~'"},
                                           {"*", "'*'"},
                                           {"a;b", "'a;b'"},
                                           {"#", "'#'"},
                                           {"a\nb", "'a\nb'"}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(text_shell_quote(&arena, cases[i][0]), cases[i][1]);
}

TEST(a_program_name_is_not_read_as_an_assignment)
{
    const struct strings words = text_words(&arena, "a=b c=d");
    assert_string_equal(text_shell_join(&arena, &words), "'a=b' c=d");
}

static const char *shortened(const char *texts, int width)
{
    const struct strings list = text_split(&arena, texts, "|");
    return shown(shorten_distinct(&arena, &list, width));
}

TEST(short_names_keep_what_differs)
{
    assert_string_equal(shortened("alu|a long name on its own", 12), "alu|a long nam..");
    assert_string_equal(shortened("4.14.12-generic (KPTI enabled)|4.14.12-generic (KPTI disabled)", 18),
                        "4.14.12-..enabled)|4.14.12..disabled)");
    assert_string_equal(shortened("gzip --keep --force -1 big.tar|gzip --keep --force -9 big.tar", 16),
                        "gzip --keep..1..|gzip --keep..9..");
    assert_string_equal(shortened("the same long name|the same long name", 10), "the same..|the same..");
    assert_string_equal(shortened("files of 123456 bytes", 14), "files of ..");
}

TEST(short_names_fit_and_are_never_alike)
{
    static const char *const words[] = {"a", "ab", " ", "-", "10", "1.5", "日本", "e\u0301", "..", "enabled"};
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    for (int attempt = 0; attempt < 2000; attempt++) {
        struct strings texts = {0};
        const int width = 3 + attempt % 20;
        for (int i = 0; i < 12; i++) {
            const char *text = i ? texts.items[gsl_rng_uniform_int(random, (unsigned)i)] : "";
            for (unsigned long k = gsl_rng_uniform_int(random, 6); k > 0; k--)
                text =
                    arena_printf(&arena, "%s%s", text, words[gsl_rng_uniform_int(random, COUNT_OF(words))]);
            strings_add(&arena, &texts, text);
        }
        const struct strings names = shorten_distinct(&arena, &texts, width);
        for (int i = 0; i < texts.count; i++) {
            assert_in_range(text_width(names.items[i]), 0, width);
            assert_int_equal(strings_find(&names, names.items[i]), strings_find(&texts, texts.items[i]));
        }
    }
    gsl_rng_free(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_keep_empty_ones_and_words_do_not),
        cmocka_unit_test(a_word_is_matched_whole),
        cmocka_unit_test(lists_grow_and_skip_repeats),
        cmocka_unit_test(lines_end_in_lf_or_crlf),
        cmocka_unit_test(a_terminal_only_displays_safe_text),
        cmocka_unit_test(direction_marks_cannot_reorder_a_line),
        cmocka_unit_test(width_counts_columns),
        cmocka_unit_test(any_bytes_become_valid_and_safe),
        cmocka_unit_test(short_names_keep_what_differs),
        cmocka_unit_test(short_names_fit_and_are_never_alike),
        cmocka_unit_test(shell_words_stay_words),
        cmocka_unit_test(a_program_name_is_not_read_as_an_assignment),
    };
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}

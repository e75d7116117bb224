/* Each case works in a new folder of its own. */
#include "../support/unit.h"

#include "mitibench/file.h"

#include <sys/stat.h>
#include <unistd.h>

static struct arena arena;
static struct error err;
static char *folder;

static int enter_folder(void **state)
{
    (void)state;
    folder = arena_printf(&arena, "%s/mitibench-XXXXXX", text_or(getenv("TMPDIR"), "/tmp"));
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int leave_folder(void **state)
{
    (void)state;
    file_remove_tree(folder);
    return chdir("/");
}

static void save(const char *path, const char *text)
{
    assert_true(file_replace(path, text, strlen(text), &err));
}

TEST(replacing_leaves_only_the_new_file)
{
    size_t length;
    assert_true(file_make_folder("a/b/", &err) && file_make_folder("a/b", &err));
    save("a/b/file", "the older text");
    assert_true(file_replace("a/b/file", "x\0y", 3, &err));
    assert_memory_equal(file_read(&arena, "a/b/file", MIB, &length, &err), "x\0y", 4);
    assert_int_equal(length, 3);
    assert_false(file_replace("a/b", "", 0, &err));
    assert_contains(err.message, "cannot write a/b");
    assert_true(unlink("a/b/file") == 0 && rmdir("a/b") == 0 && rmdir("a") == 0);
}

TEST(a_file_is_no_folder)
{
    save("file", "");
    assert_false(file_make_folder("file/below", &err));
    assert_false(file_make_folder("file", &err));
    assert_contains(err.message, "cannot create the folder file");
}

TEST(an_unreadable_file_is_named)
{
    assert_null(file_read(&arena, "absent", MIB, NULL, &err));
    assert_contains(err.message, "cannot read absent: No such file");
    assert_null(file_read(&arena, ".", MIB, NULL, &err));
    assert_contains(err.message, "Is a directory");
    assert_null(file_value(&arena, "absent"));
}

TEST(the_size_limit_is_exact_and_ends_an_endless_file)
{
    save("file", "");
    assert_int_equal(truncate("file", MIB), 0);
    assert_non_null(file_read(&arena, "file", MIB, NULL, &err));
    assert_null(file_read(&arena, "file", 64 * KIB, NULL, &err));
    assert_contains(err.message, "limit of 64 KiB");
    assert_int_equal(truncate("file", MIB + 1), 0);
    assert_null(file_read(&arena, "file", MIB, NULL, &err));
    assert_null(file_read(&arena, "/dev/zero", MIB, NULL, &err));
    assert_contains(err.message, "limit of 1 MiB");
}

TEST(text_is_utf8_without_its_mark)
{
    save("file", "\xEF\xBB\xBFété\n");
    assert_string_equal(file_read_text(&arena, "file", MIB, &err), "été\n");
    save("file", " \xE9t\xE9\n");
    assert_null(file_read_text(&arena, "file", MIB, &err));
    assert_contains(err.message, "save it as UTF-8");
    assert_string_equal(file_value(&arena, "%s", "file"), "?t?");
    assert_true(file_replace("file", "a\0b\0", 4, &err));
    assert_null(file_read_text(&arena, "file", MIB, &err));
}

TEST(a_listing_is_sorted_without_hidden_names)
{
    save("b", "");
    save(".hidden", "");
    save("a", "");
    const struct strings names = file_list(&arena, ".");
    assert_string_equal(strings_join(&arena, &names, " "), "a b");
    assert_int_equal(file_list(&arena, "absent").count, 0);
}

TEST(removing_a_tree_does_not_follow_links)
{
    assert_true(file_make_folder("tree/deep", &err) && file_make_folder("kept", &err));
    save("kept/file", "");
    assert_int_equal(symlink("../../kept", "tree/deep/link"), 0);
    file_remove_tree("tree");
    assert_false(file_exists("tree"));
    assert_true(file_exists("kept/file"));
}

TEST(stored_fingerprints_stay_valid)
{
    save("file", "eleven byte");
    assert_string_equal(file_fingerprint(&arena, "file"), "5ebc86556f855708");
    assert_null(file_fingerprint(&arena, "."));
}

TEST(a_program_is_an_executable_file)
{
    assert_true(file_make_folder("a/tool", &err) && file_make_folder("b", &err));
    save("b/tool", "");
    assert_null(path_find_program(&arena, "tool", "a:b"));
    assert_int_equal(chmod("b/tool", 0700), 0);
    assert_string_equal(path_find_program(&arena, "tool", "a:b"), "b/tool");
    assert_string_equal(path_find_program(&arena, "b/tool", "a"), "b/tool");
}

TEST(the_history_follows_the_environment)
{
    setenv("HOME", "/home/user", 1);
    setenv("MITIBENCH_HOME", "", 1);
    setenv("XDG_DATA_HOME", "relative", 1);
    assert_string_equal(path_history(&arena, &err), "/home/user/.local/share/mitibench");
    setenv("XDG_DATA_HOME", "/data", 1);
    assert_string_equal(path_history(&arena, &err), "/data/mitibench");
    setenv("MITIBENCH_HOME", "here", 1);
    const char *history = path_history(&arena, &err);
    assert_true(history[0] == '/' && text_ends(history, "/here"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(replacing_leaves_only_the_new_file, enter_folder, leave_folder),
        cmocka_unit_test_setup_teardown(a_file_is_no_folder, enter_folder, leave_folder),
        cmocka_unit_test_setup_teardown(an_unreadable_file_is_named, enter_folder, leave_folder),
        cmocka_unit_test_setup_teardown(the_size_limit_is_exact_and_ends_an_endless_file, enter_folder,
                                        leave_folder),
        cmocka_unit_test_setup_teardown(text_is_utf8_without_its_mark, enter_folder, leave_folder),
        cmocka_unit_test_setup_teardown(a_listing_is_sorted_without_hidden_names, enter_folder, leave_folder),
        cmocka_unit_test_setup_teardown(removing_a_tree_does_not_follow_links, enter_folder, leave_folder),
        cmocka_unit_test_setup_teardown(stored_fingerprints_stay_valid, enter_folder, leave_folder),
        cmocka_unit_test_setup_teardown(a_program_is_an_executable_file, enter_folder, leave_folder),
        cmocka_unit_test_setup_teardown(the_history_follows_the_environment, enter_folder, leave_folder),
    };
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}

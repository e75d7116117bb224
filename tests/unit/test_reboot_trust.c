/* A campaign runs as root, so it refuses whatever another user can change. */
#include "../support/mock_machine.h"

#include "mitibench/trust.h"

TEST(what_another_user_can_change_is_refused)
{
    const char *const files[] = {"/boot/vmlinuz-6.1", "/boot/initrd.img-6.1", "/history/sessions/1.jsonl",
                                 "/bin/true",
                                 arena_printf(&arena, "%s/workloads/own/script", path_config(&arena, &err))};
    put("/srv/data", "");
    for (int i = 0; i < COUNT_OF(files); i++)
        if (!has(files[i]))
            put(files[i], "");
    struct strings paths = text_words(&arena, "/history /var/lib /srv /usr");
    for (int i = 0; i < COUNT_OF(files); i++)
        strings_add(&arena, &paths, files[i]);
    EACH (path, paths) {
        chmod(system_path(&machine, *path), 0775);
        assert_contains(steps(), arena_printf(&arena, "another user can change %s,", *path));
        chmod(system_path(&machine, *path), 0755);
    }
    assert_false(text_starts(steps(), "refused"));
}

TEST(links_are_followed_and_sticky_folders_serve_only_as_scratch)
{
    put("/tmp/file", "");
    put("/srv/tree/file", "");
    chmod(system_path(&machine, "/tmp"), 01777);
    require(symlink("../../tmp/absent", system_path(&machine, "/srv/tree/link")) == 0);
    require(symlink("/circle", system_path(&machine, "/circle")) == 0);
    assert_true(trust_check(&machine, "/tmp", TRUST_SCRATCH, "", &err));
    assert_true(trust_check(&machine, "/srv/tree", TRUST_PATH, "", &err));
    assert_false(trust_check(&machine, "/srv/tree", TRUST_TREE, "", &err));
    assert_false(trust_check(&machine, "/circle", TRUST_PATH, "", &err));
    if (lchown(system_path(&machine, "/srv/tree/file"), geteuid() + 1, 0) == 0)
        assert_false(trust_check(&machine, "/srv/tree/file", TRUST_PATH, "", &err));
}

TEST(a_variable_that_leads_to_another_users_file_is_refused)
{
    static const char *const cases[][3] = {
        {"LD_PRELOAD", "libm.so.6 /open/a.so", "can change /open,"},
        {"LD_PRELOAD", "lib/a.so", "relative path"},
        {"LD_LIBRARY_PATH", "/usr/lib:/opt", "can change /opt/lib.so,"},
        {"LD_LIBRARY_PATH", "/usr/lib:", "relative path"},
        {"LD_LIBRARY_PATH", "/usr/$LIB", "the loader expands"},
        {"PYTHONPATH", "/open", "take it out of the variable PYTHONPATH"},
        {"PERL5OPT", "-w -I/open/lib", "can change /open,"},
        {"JAVA_TOOL_OPTIONS", "-javaagent:/open/a.jar", "can change /open,"},
        {"PLUGIN", "/a b/c", "can change /a b,"},
        {"LD_PRELOAD", "libm.so.6:/usr/lib/a.so", "Keep your environment"},
        {"LD_LIBRARY_PATH", "", "Keep your environment"},
        {"RATIO", "in/open", "Keep your environment"},
        {"TMPDIR", "/open", "Keep your environment"},
    };
    put("/open/a.so", "");
    put("/opt/lib.so", "");
    put("/a b/c", "");
    chmod(system_path(&machine, "/open"), 01777);
    chmod(system_path(&machine, "/opt/lib.so"), 0666);
    chmod(system_path(&machine, "/a b"), 0777);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        setenv(cases[i][0], cases[i][1], 1);
        assert_contains(steps(), cases[i][2]);
        unsetenv(cases[i][0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_on_machine(what_another_user_can_change_is_refused),
        cmocka_unit_test_on_machine(links_are_followed_and_sticky_folders_serve_only_as_scratch),
        cmocka_unit_test_on_machine(a_variable_that_leads_to_another_users_file_is_refused),
    };
    text_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}

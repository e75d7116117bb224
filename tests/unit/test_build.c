/* Builds of tiny projects, with the real compiler and linker. */
#include "../support/tiny_project.h"

#include "mitibench/elf_image.h"

TEST(flags_reach_a_makefile_with_its_own_and_only_changes_rebuild)
{
    const char *before = source_state();
    make("make");
    assert_string_equal(shell(build.folder, "./prog"), "7 7");
    assert_string_equal(strings_join(&arena, &build.binaries, " "), "prog");
    assert_int_equal(build.compiles, 2);
    assert_false(build.was_cached);
    assert_contains(file_value(&arena, "%s", build.log), "main.c");
    assert_string_equal(source_state(), before);
    assert_string_equal(shell(top, "stat -c %a cache/mitibench/builds"), "700");

    shell(build.folder, "echo > written; echo > main.c; rm prog");
    setenv("SSH_TTY", "another", 1);
    make("make");
    assert_true(build.was_cached);
    assert_int_equal(build.compiles, 2);
    assert_string_equal(shell(build.folder, "test ! -e written && grep -q main main.c && ./prog"), "7 7");

    setenv("ANY_SETTING", "1", 1);
    make("make");
    unsetenv("ANY_SETTING");
    assert_false(build.was_cached);

    put("part.c", "int part(void) { return ARM + 1; }\n");
    make("make");
    assert_string_equal(shell(build.folder, "./prog"), "7 8");
}

TEST(two_users_of_one_build_get_folders_of_equal_length_and_code)
{
    put("part.c", "int part(void) { volatile char name[] = __FILE__; return name[0]; }\n");
    static const char COMMAND[] = "gcc -O2 -o prog \"$PWD/main.c\" \"$PWD/part.c\"";
    make(COMMAND);
    struct build first = build;
    build = (struct build){0};
    make(COMMAND);
    assert_string_not_equal(first.folder, build.folder);
    assert_int_equal(strlen(first.folder), strlen(build.folder));
    struct elf_image one, other;
    require(elf_image_read(build_unshuffled_path(&arena, &first, "prog"), &one));
    require(elf_image_read(build_unshuffled_path(&arena, &build, "prog"), &other));
    assert_string_equal(one.name.text, other.name.text);
    build_close(&first);
}

TEST(a_built_tree_is_built_again)
{
    need("gcc");
    shell(request.source, "make");
    make("make");
    assert_string_equal(shell(build.folder, "./prog"), "7 7");
    make("test -e prog || make");
    assert_string_equal(shell(build.folder, "./prog"), "7 7");
    assert_fails("true", "compiled no C or C++ file");
}

TEST(nothing_leads_back_to_the_users_files)
{
    shell(request.source, "mkdir ../outside sub out .git && echo kept > ../outside/file && echo kept > data "
                          "&& touch out/CMakeCache.txt && "
                          "ln -s \"$PWD/data\" sub/full && ln -s ../source/data round && ln -s ../outside "
                          "away && ln -s \"$PWD/new\" dangling && "
                          "ln -s ../outside/new dangling-away && ln -s .. up && ln -s . ../outside/loop && "
                          "ln data hard && mkfifo pipe");
    put("Makefile", arena_printf(&arena, "%sstamp:\n\ttouch %s/stamp\n", MAKEFILE, request.source));
    shell(top, "ln -s source alias");
    setenv("PWD", path_join(&arena, top, "alias"), 1);

    put("script", arena_printf(&arena, "#!/bin/sh\ntouch '%s/alias/by-script'\n", top));
    const char *before = source_state();
    make(arena_printf(
        &arena,
        "sh script && make -C %s prog stamp && for f in sub/full round away/file dangling dangling-away "
        "hard; do echo changed > $f; done",
        request.source));
    assert_string_equal(source_state(), before);
    assert_string_equal(shell(top, "cat outside/*e; ls outside"), "kept\nfile\nloop");
    assert_string_equal(
        shell(build.folder, "test -e stamp && test ! -e out && test ! -e .git && cat data new"),
        "changed\nchanged");
    assert_string_equal(
        build_relocate(&arena, &build, arena_printf(&arena, "$(top)%s %s2", request.source, request.source)),
        arena_printf(&arena, "$(top)%s %s2", request.source, request.source));

    assert_fails(arena_printf(&arena, "cd %s && cc -c source/part.c -o source/part.o; true", top),
                 "in your own tree");
    assert_fails(arena_printf(&arena, "cc main.c part.c -Wl,-rpath,%s/./source", top),
                 "would load libraries");
    assert_fails("make -C out", "the build folder out is not copied");
    assert_string_equal(source_state(), before);
}

TEST(the_cache_may_lie_in_the_source)
{
    setenv("XDG_CACHE_HOME", path_join(&arena, request.source, ".cache"), 1);
    make("make");
    make("make");
    assert_true(build.was_cached);
}

TEST(an_oversized_source_is_refused)
{
    shell(request.source, "truncate -s 3G video");
    assert_null(build_source_fingerprint(&arena, request.source, &err));
    assert_contains(err.message, "more than 2 GiB");
    assert_int_equal(err.kind, ERROR_REFUSED);
}

TEST(a_failure_gives_the_first_error_and_is_not_cached)
{
    put("part.c", "int part(void) { return missing; }\n");
    for (int run = 0; run < 2; run++)
        assert_fails("make CFLAGS=-fdiagnostics-color=always", "part.c:1:25: error: ");
    assert_contains(err.message, build.log);
    assert_true(file_exists(build.log));
    assert_fails("cc main.c", "undefined reference to");
    assert_fails("no-such-tool", "no-such-tool: ");
}

TEST(gcc_by_its_full_path_is_refused)
{
    const char *gcc = need("gcc");
    assert_fails(arena_printf(&arena, "%s -DARM=0 -c part.c; make", text_or(gcc, "")),
                 "flags do not reach part.c");
    assert_contains(err.message, gcc);
    make(arena_printf(&arena, "%s -E part.c && %s -v && cc -v && make", gcc, gcc));
}

TEST(layouts_survive_archives_stripping_and_copies)
{
    request.layouts = 3;
    static const char COMMAND[] = "cc -c part.c && ar rc libpart.a part.o && echo 'main.c -L. -lpart' > "
                                  "words && cc -O2 -o prog @words && "
                                  "mkdir bin && install -s prog bin/tool && rm prog *.o *.a";
    make(COMMAND);
    assert_string_equal(strings_join(&arena, &build.binaries, " "), "bin/tool");
    assert_shuffled("bin/tool");
    make(COMMAND);
    assert_true(build.was_cached);
    assert_shuffled("bin/tool");
    assert_false(build_use_layout(&build, 3, &err));

    shell(build.folder, "echo >> bin/tool");
    make(COMMAND);
    assert_false(build.was_cached);
}

TEST(a_program_changed_after_its_link_has_one_layout)
{
    request.layouts = 2;
    make("make && echo payload >> prog");
    assert_int_equal(build.layouts, 1);
    assert_string_equal(build.why_one_layout, "prog is changed by the build after it is linked");
    assert_true(build_use_layout(&build, 0, &err));
    assert_string_equal(shell(build.folder, "tail -c 8 prog"), "payload");
}

TEST(the_cache_drops_its_oldest_entries)
{
    shell(top, "mkdir -p cache/mitibench/builds && cd cache/mitibench/builds && mkdir $(seq 100) && touch "
               "$(seq -f %g/lock 100) && touch -d 2001-01-01 50/lock");
    make("make");
    assert_string_equal(shell(top, "cd cache/mitibench/builds && test ! -e 50 && ls | wc -l"), "100");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(flags_reach_a_makefile_with_its_own_and_only_changes_rebuild,
                                        make_project, remove_project),
        cmocka_unit_test_setup_teardown(two_users_of_one_build_get_folders_of_equal_length_and_code,
                                        make_project, remove_project),
        cmocka_unit_test_setup_teardown(a_built_tree_is_built_again, make_project, remove_project),
        cmocka_unit_test_setup_teardown(nothing_leads_back_to_the_users_files, make_project, remove_project),
        cmocka_unit_test_setup_teardown(the_cache_may_lie_in_the_source, make_project, remove_project),
        cmocka_unit_test_setup_teardown(an_oversized_source_is_refused, make_project, remove_project),
        cmocka_unit_test_setup_teardown(a_failure_gives_the_first_error_and_is_not_cached, make_project,
                                        remove_project),
        cmocka_unit_test_setup_teardown(gcc_by_its_full_path_is_refused, make_project, remove_project),
        cmocka_unit_test_setup_teardown(layouts_survive_archives_stripping_and_copies, make_project,
                                        remove_project),
        cmocka_unit_test_setup_teardown(a_program_changed_after_its_link_has_one_layout, make_project,
                                        remove_project),
        cmocka_unit_test_setup_teardown(the_cache_drops_its_oldest_entries, make_project, remove_project),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

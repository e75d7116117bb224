/* Builds with CMake, Meson, autotools and other linkers, which take seconds each. */
#include "../support/tiny_project.h"

static void put_cxx_part(void)
{
    shell(request.source, "rm part.c Makefile");
    put("part.cpp", "#include <stdexcept>\nextern \"C\" int part() { try { throw ARM; } catch (int arm) { "
                    "return arm; } }\n");
    request.layouts = 3;
}

static void build_with_cmake(void)
{
    need("cmake");
    put_cxx_part();
    put("CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.13)\nproject(tiny C CXX)\nadd_library(part SHARED part.cpp)\n"
        "add_executable(prog main.c)\ntarget_link_libraries(prog part)\n"
        "set_target_properties(prog PROPERTIES INSTALL_RPATH $ORIGIN/../lib)\nadd_executable(bare "
        "main.c)\ntarget_link_libraries(bare part)\n"
        "install(TARGETS prog bare DESTINATION bin)\ninstall(TARGETS part DESTINATION lib)\n");
    shell(request.source, "cmake -B out && cmake .");
    const char *before = source_state();
    make("cmake -B out && cmake --build out && cmake --install out --prefix \"$PWD/usr\" --strip");
    assert_int_equal(build.compiles, 3);
    assert_int_equal(build.binaries.count, 6);
    assert_shuffled("out/prog");
    shell(build.folder, "mv out/libpart.so .");
    assert_string_equal(shell(build.folder, "usr/bin/prog"), "7 7");
    assert_shuffled("usr/bin/prog");
    assert_shuffled("LD_LIBRARY_PATH=usr/lib usr/bin/bare");
    assert_string_equal(shell(build.folder, "readelf -d usr/bin/prog usr/bin/bare | grep -o 'runpath.*'"),
                        "runpath: [$ORIGIN/../lib]");
    assert_string_equal(source_state(), before);
}

static void build_with_meson(void)
{
    need("meson");
    put_cxx_part();
    put("meson.build", "project('tiny', 'c', 'cpp')\nexecutable('prog', 'main.c', link_with: "
                       "shared_library('part', 'part.cpp'))\n");
    shell(request.source, "meson setup out");
    const char *before = source_state();
    make("meson setup out && ninja -C out");
    assert_int_equal(build.compiles, 2);
    assert_string_equal(strings_join(&arena, &build.binaries, " "), "out/libpart.so out/prog");
    assert_shuffled("out/prog");
    assert_string_equal(source_state(), before);
}

TEST(cmake_with_gcc)
{
    use_compiler("gcc", "g++");
    build_with_cmake();
}

TEST(cmake_with_clang)
{
    use_compiler("clang", "clang++");
    build_with_cmake();
}

TEST(meson_with_gcc)
{
    use_compiler("gcc", "g++");
    build_with_meson();
}

TEST(meson_with_clang)
{
    use_compiler("clang", "clang++");
    build_with_meson();
}

TEST(a_built_tree_of_autotools_and_libtool)
{
    need("autoreconf");
    need("libtoolize");
    request.layouts = 3;
    put("configure.ac",
        "AC_INIT([tiny], "
        "[1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\nLT_INIT\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n");
    put("Makefile.am",
        "AM_CPPFLAGS = -DARM=0\nlib_LTLIBRARIES = libpart.la\nlibpart_la_SOURCES = part.c\nbin_PROGRAMS = "
        "prog\n"
        "prog_SOURCES = main.c\nprog_LDADD = libpart.la\nall-local:\n\ttouch $(abs_builddir)/stamp\n");
    shell(request.source, "autoreconf -i && ./configure && make");
    const char *before = source_state();
    make("make");
    assert_shuffled("./prog");
    make("./configure --prefix=\"$PWD/usr\" && make install-strip");
    assert_shuffled("usr/bin/prog");
    assert_string_equal(source_state(), before);
}

TEST(other_ways_to_link)
{
    need("ld.lld");
    need("ld.gold");
    request.layouts = 3;
    const char *const commands[] = {
        "cc -O2 -flto -o prog main.c part.c",
        "cc -static -s -o prog main.c part.c",
        "echo 'int data;' | cc -shared -fPIC -o libdata.so -x c - && cc -o prog main.c part.c",
        "cc -fuse-ld=lld -Wl,--gc-sections -o prog main.c part.c",
        "cc -r -o all.o main.c part.c && cc -no-pie -oprog all.o",
        "echo > all.h && cc all.h && $(command -v ccache) cc -c main.c && c99 -o prog main.o part.c"};
    for (int i = 0; i < COUNT_OF(commands); i++) {
        make(commands[i]);
        assert_shuffled("./prog");
    }
    make("cc -fuse-ld=gold -o prog main.c part.c");
    assert_contains(text_or(build.why_one_layout, ""), "other than GNU ld or lld");
    use_compiler("clang", NULL);
    make("cc -O2 -flto -fuse-ld=lld -o prog main.c part.c");
    assert_shuffled("./prog");
}

TEST(clang_wins_over_the_makefile_and_is_refused_by_its_full_path)
{
    use_compiler("clang", NULL);
    request.link_assembly = ".data\n.globl seven\n.hidden seven\nseven: .long 7\n";
    request.layouts = 2;
    put("part.c", "extern int seven;\n#ifdef __clang__\nint part(void) { return seven; }\n#endif\n");
    make("make CFLAGS=-Werror");
    assert_shuffled("./prog");
    assert_fails(arena_printf(&arena, "%s -c part.c && make", request.c_compiler),
                 "flags do not reach part.c");
}

TEST(a_shared_library_is_shuffled_too)
{
    request.layouts = 2;
    make("cc -shared -fPIC -o libpart.so part.c && cc -o prog main.c -L. -lpart '-Wl,-rpath,$ORIGIN'");
    assert_string_equal(strings_join(&arena, &build.binaries, " "), "libpart.so prog");
    assert_shuffled("./prog");
    shell(build.folder,
          arena_printf(&arena, "! cmp libpart.so %s", build_unshuffled_path(&arena, &build, "libpart.so")));
}

TEST(a_library_is_kept_and_named_only_if_no_rule_makes_it)
{
    need("gcc");
    put("Makefile",
        "prog: main.c libvendor.a\n\tcc -o $@ $^\nlibvendor.a:\n\tcc -DARM=1 -c part.c\n\tar rc $@ part.o\n");
    shell(request.source, "make libvendor.a");
    make("make");
    assert_string_equal(shell(build.folder, "./prog"), "7 7");
    assert_int_equal(build.prebuilt.count, 0);

    make("cc -o prog main.c -L. -lvendor");
    assert_string_equal(shell(build.folder, "./prog"), "7 1");
    assert_string_equal(strings_join(&arena, &build.prebuilt, " "), "libvendor.a");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(cmake_with_gcc, make_project, remove_project),
        cmocka_unit_test_setup_teardown(cmake_with_clang, make_project, remove_project),
        cmocka_unit_test_setup_teardown(meson_with_gcc, make_project, remove_project),
        cmocka_unit_test_setup_teardown(meson_with_clang, make_project, remove_project),
        cmocka_unit_test_setup_teardown(a_built_tree_of_autotools_and_libtool, make_project, remove_project),
        cmocka_unit_test_setup_teardown(other_ways_to_link, make_project, remove_project),
        cmocka_unit_test_setup_teardown(clang_wins_over_the_makefile_and_is_refused_by_its_full_path,
                                        make_project, remove_project),
        cmocka_unit_test_setup_teardown(a_shared_library_is_shuffled_too, make_project, remove_project),
        cmocka_unit_test_setup_teardown(a_library_is_kept_and_named_only_if_no_rule_makes_it, make_project,
                                        remove_project),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}

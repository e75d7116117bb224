/* Compiles a small program with each installed compiler, and reads every build toggle back from it. */
#include "mitibench/file.h"
#include "mitibench/hardening.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Valid as C and as C++. It has two indirect calls. */
static const char PROGRAM[] = "int (*volatile hook)(int, int, int, int);\n"
                              "int mix(int a, int b, int c, int d) { return a * b + c * d; }\n"
                              "int load(int *p, int i, int n, int k) { return i < n ? p[p[i]] * k : 0; }\n"
                              "int main(int count, char **words) {\n"
                              "    hook = mix;\n"
                              "    return hook(hook(count, 1, 2, 3), words[0][0] != 0, 0, 0) - 7;\n"
                              "}\n";
static const char NO_INDIRECT_BRANCH[] =
    "int main(int count, char **words) { return count + words[0][0]; }\n";

static struct arena arena;
static char folder[] = "/tmp/mitibench-hardening-XXXXXX";
static struct error err;

static const char *write_file(const char *name, const char *text)
{
    const char *path = arena_printf(&arena, "%s/%s", folder, name);
    assert_true(file_replace(path, text, strlen(text), &err));
    return path;
}

static struct compiler installed(const char *name)
{
    struct compiler compiler;
    if (!compiler_find(&arena, name, &compiler, &err)) {
        print_message("SKIP: %s\n", err.message);
        skip();
    }
    return compiler;
}

static struct compiler installed_for_x86(const char *name)
{
    const struct compiler compiler = installed(name);
    if (compiler.architecture != CODE_X86) {
        print_message("SKIP: %s does not compile for x86\n", name);
        skip();
    }
    return compiler;
}

/* From a text such as "sls=on lvi=off". */
static struct configuration configuration_of(const char *text)
{
    struct configuration configuration = {.label = text};
    const struct strings words = text_words(&arena, text);
    EACH (word, words) {
        const struct strings sides = text_split(&arena, *word, "=");
        *VECTOR_ADD(&arena, configuration.toggles) =
            (struct setting){.name = sides.items[0], .requested = sides.items[1]};
    }
    return configuration;
}

struct arm {
    struct configuration configuration;
    const char *path;
    struct program_run run;
};

/* Starts a stripped build. `more` are further words for the compiler. */
static struct arm start_arm(const struct compiler *compiler, const char *source, const char *settings,
                            const char *more)
{
    static int serial;
    struct arm arm = {.configuration = configuration_of(settings),
                      .path = arena_printf(&arena, "%s/program%d", folder, ++serial)};
    const struct configurations all = {&arm.configuration, 1, 1};
    const struct hardening_flags flags = hardening_flags(&arena, compiler, &arm.configuration, &all);
    struct strings words =
        text_words(&arena, arena_printf(&arena, "%s -O2 -s -o %s %s %s %s",
                                        text_ends(source, ".cc") ? compiler->cxx_path : compiler->c_path,
                                        arm.path, source, more, strings_join(&arena, &flags.words, " ")));
    if (flags.link_assembly)
        strings_add(&arena, &words,
                    write_file(arena_printf(&arena, "thunk%d.s", serial), flags.link_assembly));
    assert_true(program_start((const char *const *)strings_argv(&arena, &words), &arm.run, &err));
    return arm;
}

static struct code_counts finish_arm(struct arm arm)
{
    struct code_counts counts;
    if (!program_finish(&arena, &arm.run, &err) ||
        !code_scan(&(struct strings){&arm.path, 1, 1}, &counts, &err))
        fail_msg("%s: %s", arm.configuration.label, err.message);
    return counts;
}

/* Settings for all the toggles, of which those from `first` to `last` are on unless they conflict. */
static const char *settings_with(const struct compiler *compiler, const struct strings *names, int first,
                                 int last)
{
    struct strings on = {0}, settings = {0};
    EACH (name, *names) {
        bool is_on = INDEX_OF(name, *names) >= first && INDEX_OF(name, *names) <= last;
        EACH (other, on)
            is_on = is_on && !hardening_conflict(&arena, compiler, toggle_find(*name), toggle_find(*other));
        if (is_on)
            strings_add(&arena, &on, *name);
        strings_add(&arena, &settings, arena_printf(&arena, "%s=%s", *name, is_on ? "on" : "off"));
    }
    return strings_join(&arena, &settings, " ");
}

/* In arms with none on, each alone, and several together. */
static void every_toggle_reads_back(void **state)
{
    const struct compiler compiler = installed(*state);
    const char *source = write_file("program.c", PROGRAM);
    struct strings names = {0};
    VECTOR(struct arm) arms = {0};
    for (const struct toggle *toggle = toggles; toggle < toggles + toggle_count; toggle++) {
        const char *reason =
            toggle->kind == TOGGLE_BUILD ? hardening_why_unavailable(&arena, &compiler, toggle) : "";
        if (!reason)
            strings_add(&arena, &names, toggle->name);
        else if (strstr(reason, "sample"))
            fail_msg("%s", reason);
    }
    assert_true(names.count > 0);
    for (int i = -1; i < names.count; i++)
        *VECTOR_ADD(&arena, arms) = start_arm(&compiler, source, settings_with(&compiler, &names, i, i), "");
    for (int i = 0; i < 3; i++)
        *VECTOR_ADD(&arena, arms) =
            start_arm(&compiler, source, settings_with(&compiler, &names, i, names.count), "");
    EACH (arm, arms) {
        const struct code_counts counts = finish_arm(*arm);
        assert_int_equal(counts.undecoded_bytes, 0);
        EACH (setting, arm->configuration.toggles) {
            const struct hardening_reading reading =
                hardening_read(&arena, &compiler, toggle_find(setting->name), &counts);
            if (reading.state != switch_parse(setting->requested))
                fail_msg("%s in %s: %s", setting->name, arm->configuration.label, reading.sentence);
        }
    }
}

static void completeness_is_counted_in_cxx_too(void **state)
{
    (void)state;
    const struct compiler gcc = installed_for_x86("gcc");
    if (!gcc.cxx_path) {
        print_message("SKIP: g++ is not installed\n");
        skip();
    }
    const struct code_counts counts =
        finish_arm(start_arm(&gcc, write_file("program.cc", PROGRAM), "user-retpoline=on", ""));
    assert_string_equal(hardening_read(&arena, &gcc, toggle_find("user-retpoline"), &counts).sentence,
                        arena_printf(&arena,
                                     "2 of %d indirect branches go through a thunk; libc is not covered",
                                     2 + counts.start_up_branches));
}

static void sides_that_read_alike_are_not_verified(void **state)
{
    (void)state;
    const struct compiler gcc = installed_for_x86("gcc");
    const struct code_counts counts =
        finish_arm(start_arm(&gcc, write_file("direct.c", NO_INDIRECT_BRANCH), "user-retpoline=on", ""));
    const struct hardening_reading reading =
        hardening_read(&arena, &gcc, toggle_find("user-retpoline"), &counts);
    assert_int_equal(reading.state, SWITCH_UNKNOWN);
    assert_non_null(strstr(reading.sentence, "no indirect branch"));
    for (const struct toggle *toggle = toggles; toggle < toggles + toggle_count; toggle++)
        if (toggle->kind == TOGGLE_BUILD)
            assert_int_equal(hardening_read_against(&arena, &gcc, toggle, &counts, &counts).state,
                             SWITCH_UNKNOWN);
}

static void the_padding_of_lld_is_not_sls(void **state)
{
    (void)state;
    const struct compiler gcc = installed_for_x86("gcc");
    const struct toggle *sls = toggle_find("sls");
    if (!path_find_program(&arena, "ld.lld", getenv("PATH")) ||
        hardening_why_unavailable(&arena, &gcc, sls)) {
        print_message("SKIP: lld or sls is missing\n");
        skip();
    }
    const char *source = write_file("program.c", PROGRAM), *more = "-ffunction-sections -fuse-ld=lld";
    const struct code_counts off = finish_arm(start_arm(&gcc, source, "sls=off", more));
    const struct code_counts on = finish_arm(start_arm(&gcc, source, "sls=on", more));
    assert_true(off.padded_exits > 0);
    assert_int_equal(hardening_read(&arena, &gcc, sls, &off).state, SWITCH_OFF);
    assert_int_equal(hardening_read(&arena, &gcc, sls, &on).state, SWITCH_ON);
}

static void a_conflicting_default_is_off_in_every_arm(void **state)
{
    (void)state;
    const struct compiler gcc = installed_for_x86("gcc");
    struct configuration arms[] = {configuration_of("user-retpoline=off"),
                                   configuration_of("user-retpoline=on")};
    const struct hardening_flags beside =
        hardening_flags(&arena, &gcc, arms, &(struct configurations){arms, 2, 2});
    const struct hardening_flags alone =
        hardening_flags(&arena, &gcc, arms, &(struct configurations){arms, 1, 1});
    assert_true(strings_find(&beside.words, "-fcf-protection=none") >= 0);
    assert_string_equal(strings_join(&arena, &alone.words, " "),
                        "-mindirect-branch=keep -mno-indirect-branch-register");
    assert_string_equal(hardening_why_unavailable(&arena, &gcc, toggle_find("slh")),
                        "slh needs clang: --cc clang");
}

static void a_compiler_that_ignores_a_flag_lacks_the_toggle(void **state)
{
    (void)state;
    const struct compiler gcc = installed_for_x86("gcc");
    const char *script =
        write_file("ignoring-cc",
                   arena_printf(&arena, "#!/bin/sh\nexec %s \"$@\" -mindirect-branch=keep\n", gcc.c_path));
    assert_int_equal(chmod(script, 0700), 0);
    const struct compiler ignoring = installed(script);
    const char *reason = hardening_why_unavailable(&arena, &ignoring, toggle_find("user-retpoline"));
    assert_non_null(strstr(text_or(reason, ""), "reads the same"));
}

static void what_is_no_compiler_or_no_code_is_refused(void **state)
{
    (void)state;
    struct compiler compiler;
    struct code_counts counts;
    struct probe probe = {0};
    assert_false(compiler_find(&arena, "true", &compiler, &err));
    assert_non_null(strstr(err.message, "neither gcc nor clang"));
    assert_false(compiler_find(&arena, "gcc -m32", &compiler, &err));
    assert_non_null(strstr(err.message, "--cflags"));
    hardening_probe(&arena, "no-such-cc", &probe);
    assert_string_equal(toggle_support_of(&arena, "sls", &(struct machine){0}, &probe).state, "no compiler");

    const char *path = write_file("script", "#!/bin/sh\n");
    assert_false(code_scan(&(struct strings){&path, 1, 1}, &counts, &err));
    const char *whole = file_read(&arena, path_self(&arena), (size_t)256 * MIB, NULL, &err);
    assert_true(file_replace(path, whole, (size_t)8 * KIB, &err));
    assert_false(code_scan(&(struct strings){&path, 1, 1}, &counts, &err));
    assert_non_null(strstr(err.message, "cut short"));
}

#define WITH_COMPILER(program)                                                                               \
    {                                                                                                        \
        .name = "every_toggle_reads_back_with_" program, .test_func = every_toggle_reads_back,               \
        .initial_state = (void *)(program)                                                                   \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_COMPILER("gcc"),
        WITH_COMPILER("clang"),
        WITH_COMPILER("clang-19"),
        WITH_COMPILER("i686-linux-gnu-gcc"),
        WITH_COMPILER("aarch64-linux-gnu-gcc"),
        cmocka_unit_test(completeness_is_counted_in_cxx_too),
        cmocka_unit_test(sides_that_read_alike_are_not_verified),
        cmocka_unit_test(the_padding_of_lld_is_not_sls),
        cmocka_unit_test(a_conflicting_default_is_off_in_every_arm),
        cmocka_unit_test(a_compiler_that_ignores_a_flag_lacks_the_toggle),
        cmocka_unit_test(what_is_no_compiler_or_no_code_is_refused),
    };
    text_init();
    if (!mkdtemp(folder) || setenv("XDG_CACHE_HOME", folder, 1) != 0)
        return EXIT_FAILURE;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    file_remove_tree(folder);
    arena_free(&arena);
    return failures;
}

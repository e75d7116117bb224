/* A project of two files, for the tests of the builder. */
#ifndef MITIBENCH_TESTS_TINY_PROJECT_H
#define MITIBENCH_TESTS_TINY_PROJECT_H

#include "unit.h"

#include "mitibench/build.h"
#include "mitibench/file.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* It prints the macro that the flags set, and where its functions are. */
static const char MAIN_C[] =
    "#include <stdio.h>\n"
    "int part(void);\n"
    "__attribute__((aligned(64))) int aligned(void) { return 1; }\n"
    "int main(int count, char **words) {\n"
    "    if (count > 1) printf(\"%lu %lu\", (unsigned long)main % 4096, (unsigned long)aligned % 64);\n"
    "    else printf(\"%d %d\", ARM, part());\n"
    "    return 0;\n"
    "}\n";
static const char MAKEFILE[] =
    "CC = gcc\nCFLAGS = -O1 -DARM=0\nprog: main.o part.o\n\t$(CC) -o $@ main.o part.o\n";

static struct arena arena;
static struct supervisor supervisor;
static struct build_request request;
static struct build build;
static struct error err;
static const char *top;

static inline bool goes_on(void *context)
{
    (void)context;
    return true;
}

static inline void ignore_progress(void *context, const char *doing, double fraction)
{
    (void)context, (void)doing, (void)fraction;
}

static inline const char *shell(const char *folder, const char *script)
{
    struct error failure;
    const char *const words[] = {"/bin/sh", "-c", arena_printf(&arena, "cd '%s' && %s", folder, script),
                                 NULL};
    const char *output = program_output(&arena, words, &failure);
    if (!output)
        fail_msg("%s: %s", script, failure.message);
    return text_or(output, "");
}

static inline void put(const char *name, const char *text)
{
    assert_true(file_replace(path_join(&arena, request.source, name), text, strlen(text), &err));
}

static inline const char *need(const char *program)
{
    const char *path = path_find_program(&arena, program, getenv("PATH"));
    if (!path) {
        print_message("SKIP: %s is not installed\n", program);
        skip();
    }
    return path;
}

static inline int make_project(void **state)
{
    (void)state;
    top = path_real(&arena, mkdtemp(arena_printf(&arena, "%s/mitibench-build-XXXXXX",
                                                 text_or(getenv("TMPDIR"), "/tmp"))));
    setenv("XDG_CACHE_HOME", path_join(&arena, top, "cache"), 1);
    unsetenv("MAKEFLAGS");
    request = (struct build_request){.supervisor = &supervisor,
                                     .source = path_join(&arena, top, "source"),
                                     .flags = text_words(&arena, "-UARM -DARM=7")};
    assert_true(file_make_folder(request.source, &err));
    put("main.c", MAIN_C);
    put("part.c", "int part(void) { return ARM; }\n");
    put("Makefile", MAKEFILE);
    return supervisor_open(&supervisor, (struct watcher){{-1, -1}, goes_on, ignore_progress, NULL}, &err)
               ? 0
               : -1;
}

static inline int remove_project(void **state)
{
    (void)state;
    build_close(&build);
    supervisor_close(&supervisor);
    file_remove_tree(top);
    arena_free(&arena);
    return 0;
}

static inline void use_compiler(const char *c, const char *cxx)
{
    request.c_compiler = need(c);
    request.cxx_compiler = cxx ? need(cxx) : NULL;
    request.is_clang = text_starts(c, "clang");
}

static inline enum outcome try_build(const char *command)
{
    need_subreapers();
    need("make");
    if (!request.c_compiler)
        use_compiler("gcc", NULL);
    request.words = text_words(&arena, "sh -c");
    strings_add(&arena, &request.words, command);
    build_close(&build);
    return build_make(&arena, &request, &build, &err);
}

static inline void make(const char *command)
{
    if (try_build(command) != OUTCOME_DONE)
        fail_msg("%s", err.message);
}

static inline void assert_fails(const char *command, const char *part)
{
    assert_int_equal(try_build(command), OUTCOME_FAILED);
    assert_contains(err.message, part);
}

static inline const char *source_state(void)
{
    return shell(request.source, "find . -printf '%p %s %T@ %C@\\n' | sort");
}

static inline void assert_shuffled(const char *program)
{
    assert_string_equal(text_or(build.why_one_layout, ""), "");
    assert_int_equal(build.layouts, request.layouts);
    struct strings places = {0};
    for (int layout = 0; layout < build.layouts; layout++) {
        assert_true(build_use_layout(&build, layout, &err));
        assert_string_equal(shell(build.folder, program), "7 7");
        const char *place = shell(build.folder, arena_printf(&arena, "%s where", program));
        assert_true(text_ends(place, " 0"));
        strings_add_once(&arena, &places, place);
    }
    assert_true(places.count > 1);
}

#endif

/* Finds the user's compiler and its C++ partner, and asks it what it is. */
#include "mitibench/file.h"
#include "mitibench/hardening.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* These only start a compiler, and could answer with an object that was made with other flags. */
static const char LAUNCHERS[] = "ccache sccache distcc icecc";

static const char *resolved(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? arena_copy(arena, real) : path;
}

/* A link keeps its own name, since clang decides by it what to be. */
static const char *absolute(struct arena *arena, const char *path)
{
    return arena_printf(arena, "%s/%s", resolved(arena, path_parent(arena, path)), path_name(path));
}

static bool is_launcher(struct arena *arena, const char *path)
{
    return text_has_word(LAUNCHERS, path_name(resolved(arena, path)));
}

static const char *find_past_launchers(struct arena *arena, const char *name)
{
    if (strchr(name, '/') && !is_launcher(arena, name))
        return path_find_program(arena, name, NULL);
    const struct strings folders = text_split(arena, text_or(getenv("PATH"), "/usr/bin:/bin"), ":");
    EACH (folder, folders) {
        const char *path = path_find_program(arena, path_name(name), text_or(*folder, "."));
        if (path && !is_launcher(arena, path))
            return path;
    }
    return NULL;
}

/* The program beside `path` that has `replacement` for `part` in its name, or NULL. */
static const char *sibling(struct arena *arena, const char *path, const char *part, const char *replacement)
{
    if (!strstr(path_name(path), part))
        return NULL;
    return path_find_program(arena,
                             arena_printf(arena, "%s/%s", path_parent(arena, path),
                                          text_replace(arena, path_name(path), part, replacement)),
                             NULL);
}

/* `c++` may be another compiler than `cc`, so the partner of such a link is sought beside its target. */
static const char *find_cxx(struct arena *arena, const struct compiler *compiler)
{
    const char *c_name = compiler->family == COMPILER_CLANG ? "clang" : "gcc";
    const char *cxx_name = compiler->family == COMPILER_CLANG ? "clang++" : "g++";
    const char *beside = sibling(arena, compiler->c_path, c_name, cxx_name);
    return beside ? beside : sibling(arena, resolved(arena, compiler->c_path), c_name, cxx_name);
}

/* The value of a macro in the output of -dM, or NULL. */
static const char *macro(struct arena *arena, const char *macros, const char *name)
{
    const char *start = arena_printf(arena, "#define %s ", name);
    const char *found = strstr(macros, start);
    if (!found)
        return NULL;
    found += strlen(start);
    return arena_copy_bytes(arena, found, strcspn(found, "\n"));
}

static const char *title_of(struct arena *arena, const char *macros, enum compiler_family family)
{
    static const char *const parts[][4] = {
        [COMPILER_GCC] = {"gcc", "__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"},
        [COMPILER_CLANG] = {"clang", "__clang_major__", "__clang_minor__", "__clang_patchlevel__"},
    };
    const char *const *part = parts[family];
    return arena_printf(arena, "%s %s.%s.%s", part[0], text_or(macro(arena, macros, part[1]), "0"),
                        text_or(macro(arena, macros, part[2]), "0"),
                        text_or(macro(arena, macros, part[3]), "0"));
}

static bool describe(struct arena *arena, struct compiler *compiler, struct error *err)
{
    const char *words[] = {compiler->c_path, "-dM", "-E", "-x", "c", "/dev/null", NULL};
    struct stat status;
    struct error cause;
    const char *macros = program_output(arena, words, &cause);
    if (!macros || stat(compiler->c_path, &status) != 0)
        return error_refuse(err, "%s does not work as a C compiler (%.200s); name gcc or clang with --cc",
                            compiler->c_path, macros ? "it is gone" : cause.message);
    compiler->family = macro(arena, macros, "__clang__") ? COMPILER_CLANG : COMPILER_GCC;
    if (compiler->family == COMPILER_GCC && !macro(arena, macros, "__GNUC__"))
        return error_refuse(err, "%s is neither gcc nor clang; name one of them with --cc", compiler->c_path);
    if (macro(arena, macros, "__x86_64__") || macro(arena, macros, "__i386__"))
        compiler->architecture = CODE_X86;
    else if (macro(arena, macros, "__aarch64__"))
        compiler->architecture = CODE_ARM64;
    compiler->is_64_bit = macro(arena, macros, "__LP64__") != NULL;
    compiler->title = title_of(arena, macros, compiler->family);
    /* The macros show the target and the defaults, even where the file is only a script that starts it. */
    compiler->identity =
        arena_printf(arena, "%s %s %jd-%jd %016jx", compiler->title, resolved(arena, compiler->c_path),
                     (intmax_t)status.st_size, (intmax_t)status.st_mtime,
                     (uintmax_t)fingerprint_add(FINGERPRINT_START, macros, strlen(macros)));
    compiler->cxx_path = find_cxx(arena, compiler);
    return true;
}

/* The program in a text such as "ccache gcc". */
static const char *named_program(struct arena *arena, const char *text, struct error *err)
{
    if (path_find_program(arena, text, NULL)) /* a path may have spaces */
        return text;
    const struct strings words = text_words(arena, text);
    const int first = words.count > 1 && text_has_word(LAUNCHERS, path_name(words.items[0])) ? 1 : 0;
    if (words.count == first + 1)
        return words.items[first];
    error_refuse(err,
                 "the compiler '%s' is not one program; name it alone with --cc, and its flags with --cflags",
                 text);
    return NULL;
}

bool compiler_find(struct arena *arena, const char *name, struct compiler *compiler, struct error *err)
{
    *compiler = (struct compiler){0};
    const char *program = named_program(arena, text_or(name, text_or(getenv("CC"), "cc")), err);
    if (!program)
        return false;
    const char *path = find_past_launchers(arena, program);
    if (!path)
        return error_refuse(err, "there is no compiler '%s'; install %s, or name another with --cc", program,
                            text_equal(program, "cc") ? "gcc or clang" : "it");
    if (strstr(path_name(path), "++")) { /* it would compile C files as C++ */
        const char *real = text_equal(path_name(path), "c++") ? resolved(arena, path) : path;
        const char *for_c = sibling(arena, real, "clang++", "clang");
        path = text_or(for_c, text_or(sibling(arena, real, "g++", "gcc"), real));
    }
    compiler->c_path = absolute(arena, path);
    return describe(arena, compiler, err);
}

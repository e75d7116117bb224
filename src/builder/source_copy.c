/* Copies a source so that a build in the copy compiles everything, and finds no way back to the original. */
#include "source.h"

#include "mitibench/json.h"
#include "mitibench/wrapper.h"

#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

/* Files in which a configured tree names its own folder. Scripts count too. */
static const char *const BUILD_FILES[] = {
    "[Mm]akefile*", "GNUmakefile",  "Make.*",  "*.mk",           "*.mak",
    "*.make",       "*.ninja",      "*.cmake", "CMakeLists.txt", "CMake*Presets.json",
    "meson.build",  "config.cache", "*.sh",    "*.la",           "*.pc",
    "*.d",          "*.Po",         "*.Plo",   ".depend"};
static const char SOURCE_ENDINGS[] = "c cc cpp cxx C s S";

static bool starts_with_any(const struct source_file *file, const char *const *starts, int count)
{
    char start[16] = "";
    const int fd = open(file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    const bool is_read = read(fd, start, sizeof start - 1) > 0;
    close(fd);
    for (int i = 0; is_read && i < count; i++)
        if (text_starts(start, starts[i]))
            return true;
    return false;
}

static bool is_compiled(const struct source_file *file)
{
    /* Then LLVM's bitcode, and the precompiled headers of gcc and clang. */
    static const char *const starts[] = {"\177ELF", "!<arch>\n", "!<thin>\n", "BC\xC0\xDE", "gpch", "CPCH"};
    if (!S_ISREG(file->status.st_mode))
        return false;
    return text_ends(file->name, ".lo") || text_ends(file->name, ".la") ||
           starts_with_any(file, starts, COUNT_OF(starts));
}

struct strings source_compiled_files(struct arena *arena, const struct source *source)
{
    struct strings names = {0};
    EACH (file, source->files)
        if (is_compiled(file))
            strings_add(arena, &names, file->name);
    return names;
}

static bool is_build_file(const struct source_file *file)
{
    static const char *const script[] = {"#!"};
    for (int i = 0; i < COUNT_OF(BUILD_FILES); i++)
        if (fnmatch(BUILD_FILES[i], path_name(file->name), 0) == 0)
            return true;
    return starts_with_any(file, script, COUNT_OF(script));
}

/* Tells "/src" and -I/src from $(top)/src and "$top"/src. */
static bool starts_path(const char *text, const char *at)
{
    if (at - text >= 2 && at[-2] == '-' && isalpha((unsigned char)at[-1]))
        at -= 2;
    while (at > text && strchr("\"'", at[-1]))
        at--;
    return at == text || strchr(" \t\n=:,;(<>|&", at[-1]);
}

static bool ends_name(char next)
{
    return !next || strchr("/ \t\r\n:,;)<>|&\"'`", next);
}

static const char *replace_folder(struct arena *arena, const char *text, const char *from, const char *to)
{
    struct strings pieces = {0};
    const char *rest = text;
    for (const char *at = strstr(text, from); at; at = strstr(at + strlen(from), from)) {
        const bool is_in_copy = text_starts(at, to); /* the cache may lie within the source */
        if (is_in_copy || !starts_path(text, at) || !ends_name(at[strlen(from)]))
            continue;
        strings_add(arena, &pieces, arena_copy_bytes(arena, rest, (size_t)(at - rest)));
        rest = at + strlen(from);
    }
    strings_add(arena, &pieces, rest);
    return strings_join(arena, &pieces, to);
}

const char *source_relocate(struct arena *arena, const char *text, const char *from, const char *to)
{
    /* The shell, and so a configure script, may know the folder by a name with a symbolic link in it. */
    const char *here = text_or(getenv("PWD"), ""), *real_here = path_real(arena, here);
    if (real_here && !text_equal(here, real_here) && path_is_within(from, real_here))
        text = replace_folder(arena, text, arena_printf(arena, "%s%s", here, from + strlen(real_here)), to);
    return replace_folder(arena, text, from, to);
}

static bool relocate_file(struct arena *arena, const char *path, const char *from, const char *to,
                          struct error *err)
{
    size_t length;
    const char *text = file_read(arena, path, 64 * MIB, &length, err);
    if (!text || strlen(text) != length) /* too large for a build file, or no text */
        return true;
    const char *relocated = source_relocate(arena, text, from, to);
    return text_equal(relocated, text) || file_replace(path, relocated, strlen(relocated), err);
}

/* "lapi" of src/lapi.c, lapi.o and lapi.c.o */
static const char *stem_of(struct arena *arena, const char *name)
{
    return arena_copy_bytes(arena, path_name(name), strcspn(path_name(name), "."));
}

/* A set, as the keys of an object. */
static json_t *stems_of_sources(const struct source *source)
{
    struct arena scratch = {0};
    json_t *stems = json_object();
    EACH (file, source->files) {
        const char *dot = strrchr(file->name, '.');
        if (dot && text_has_word(SOURCE_ENDINGS, dot + 1))
            json_object_set_new_nocheck(stems, stem_of(&scratch, file->name), json_true());
    }
    arena_free(&scratch);
    return stems;
}

struct copying {
    const struct source *source;
    const char *copy;
    const struct strings *left_out;
    json_t *stems;
};

/* A compiled file may be one that no rule makes, such as a vendor's library or a trial's input. So it stays,
 * older than every source, unless it is plainly the object of one. */
static bool copy_file(struct arena *arena, const struct copying *copying, const struct source_file *file,
                      struct error *err)
{
    const char *path = path_join(arena, copying->copy, file->name);
    if (file->target)
        return symlink(file->target, path) == 0 || error_system(err, "cannot create the link %s", path);
    if (S_ISDIR(file->status.st_mode))
        return mkdir(path, 0777) == 0 || error_system(err, "cannot create the folder %s", path);
    struct timespec time = file->status.st_mtim;
    if (is_compiled(file)) {
        const bool is_object = text_ends(file->name, ".o") || text_ends(file->name, ".lo");
        if (strings_find(copying->left_out, file->name) >= 0 ||
            (is_object && json_object_get(copying->stems, stem_of(arena, file->name))))
            return true;
        time = (struct timespec){.tv_sec = PREBUILT_TIME};
    } else if (time.tv_sec <= PREBUILT_TIME) {
        time.tv_sec = PREBUILT_TIME + 1;
    }
    if (!file_copy(file->path, path, err))
        return false;
    if (is_build_file(file) && !relocate_file(arena, path, copying->source->folder, copying->copy, err))
        return false;
    return utimensat(AT_FDCWD, path, (struct timespec[]){time, time}, 0) == 0 ||
           error_system(err, "cannot set the time of %s", path);
}

bool source_copy(const struct source *source, const char *copy, const struct strings *left_out,
                 struct error *err)
{
    const struct copying copying = {source, copy, left_out, stems_of_sources(source)};
    bool is_copied = file_make_folder(copy, err);
    for (int i = 0; is_copied && i < source->files.count; i++) {
        struct arena scratch = {0};
        is_copied = copy_file(&scratch, &copying, &source->files.items[i], err);
        arena_free(&scratch);
    }
    json_decref(copying.stems);
    return is_copied;
}

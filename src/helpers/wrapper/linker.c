/* Repeats each link with the functions in other orders. It does so at once, since a build may delete its
 * objects, and the compiler does delete its temporary ones. */
#include "call.h"

#include "mitibench/elf_image.h"
#include "mitibench/json.h"

#include <errno.h>
#include <gsl/gsl_randist.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Returns the link's new folder, or NULL if there is no binary or the same one is already recorded. */
static const char *record_link(const struct call *call)
{
    struct elf_image image;
    struct error err;
    if (!elf_image_read(call_output(call), &image))
        return NULL;
    const char *folder = path_join(call->arena, call_path(call, WORK_LINKS), image.name.text);
    if (mkdir(folder, 0700) != 0) {
        if (errno == EEXIST)
            return NULL;
        call_refuse(call, "cannot create the folder %s: %s", folder, strerror(errno));
    }
    if (!file_copy(call_output(call), path_join(call->arena, folder, LINK_ORIGINAL), &err))
        call_refuse(call, "%s", err.message);
    return folder;
}

void record_unwrapped_link(const struct call *call)
{
    const char *folder = record_link(call);
    if (folder)
        call_note(call, path_join(call->arena, folder, LINK_WHY_UNSHUFFLED),
                  "is linked by a linker other than GNU ld or lld, or by one that is named by its full path");
}

/* The values of an option that is given as "-L PATH", "-LPATH" or "-rpath=PATH". */
static struct strings values_of(const struct call *call, const char *option)
{
    struct strings values = {0};
    for (int i = 0; i < call->arguments.count; i++) {
        const char *argument = call->arguments.items[i];
        if (!text_starts(argument, option))
            continue;
        const char *value = argument + strlen(option);
        if (!*value && i + 1 < call->arguments.count)
            value = call->arguments.items[++i];
        strings_add(call->arena, &values, *value == '=' ? value + 1 : value);
    }
    return values;
}

static void check_run_path(const struct call *call)
{
    const struct strings values = values_of(call, "-rpath");
    const struct strings folders = text_split(call->arena, strings_join(call->arena, &values, ":"), ":");
    EACH (folder, folders)
        if (**folder == '/' && call_is_in_source(call, *folder))
            call_refuse(call,
                        "%s would load libraries from %s in your own tree, which lack the flags; link it "
                        "with a run path that starts with $ORIGIN",
                        call_output(call), *folder);
}

static void note_if_prebuilt(const struct call *call, const char *path)
{
    struct stat status;
    const char *tree = call_path(call, ENTRY_TREE "/"), *real = path_real(call->arena, path);
    if (real && text_starts(real, tree) && stat(real, &status) == 0 && status.st_mtime == PREBUILT_TIME)
        call_note(call, call_path(call, WORK_PREBUILT), real + strlen(tree));
}

static const char *find_library(const struct call *call, const struct strings *folders, const char *name)
{
    EACH (folder, *folders) {
        const char *shared = arena_printf(call->arena, "%s/lib%s.so", *folder, name);
        const char *archive = arena_printf(call->arena, "%s/lib%s.a", *folder, name);
        if (file_exists(shared))
            return shared;
        if (file_exists(archive))
            return archive;
    }
    return "";
}

static void note_prebuilt_inputs(const struct call *call)
{
    const struct strings folders = values_of(call, "-L"), libraries = values_of(call, "-l");
    EACH (argument, call->arguments)
        if (**argument != '-')
            note_if_prebuilt(call, *argument);
    EACH (library, libraries)
        note_if_prebuilt(call, find_library(call, &folders, *library));
}

/* The sections of single functions. Cold code stays apart, as in any link. */
static struct strings sections_in_map(struct arena *arena, char *map)
{
    static const char NAME_CHARACTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$";
    struct strings sections = {0};
    for (const char *word = strsep(&map, " \n()"); word; word = strsep(&map, " \n()"))
        if (text_starts(word, ".text.") && !word[strspn(word, NAME_CHARACTERS)] &&
            !text_starts(word, ".text.unlikely"))
            strings_add(arena, &sections, word);
    strings_drop_repeats(&sections);
    return sections;
}

/* The gap at the start moves even a program of one function within its page. The linker aligns each section.
 */
static bool write_order(const char *path, struct strings *sections, const gsl_rng *shuffler)
{
    enum { PAGE_BYTES = 4096 };
    FILE *script = fopen(path, "we");
    if (!script)
        return false;
    fputs("SECTIONS { .text.shuffled : {\n", script);
    if (sections->count > 0) {
        gsl_ran_shuffle(shuffler, sections->items, (size_t)sections->count, sizeof *sections->items);
        fprintf(script, ". = . + %lu;\n", gsl_rng_uniform_int(shuffler, PAGE_BYTES));
    }
    EACH (section, *sections)
        fprintf(script, "*(%s)\n", *section);
    fputs("} } INSERT BEFORE .text;\n", script);
    const bool has_failed = ferror(script);
    return fclose(script) == 0 && !has_failed;
}

/* Links again into `folder`, which it makes, and leaves the map there. `script` may be NULL. */
static bool relink(const struct call *call, const char *linker, const char *folder, const char *script,
                   struct error *err)
{
    struct arena *arena = call->arena;
    /* A library without a soname records its file's name. Of repeated options, the last one counts. */
    const char *output = arena_printf(arena, "%s/out/%s", folder, path_name(call_output(call)));
    const char *log = path_join(arena, folder, "log");
    struct strings command = call_command(call, linker);
    strings_add(arena, &command, "-o");
    strings_add(arena, &command, output);
    strings_add(arena, &command,
                arena_printf(arena, "-Map=%s", script ? "/dev/null" : path_join(arena, folder, "map")));
    if (values_of(call, "--dependency-file").count > 0)
        strings_add(arena, &command, arena_printf(arena, "--dependency-file=%s/dependencies", folder));
    if (script) {
        strings_add(arena, &command, "-T");
        strings_add(arena, &command, script);
    }
    if (!file_make_folder(path_parent(arena, output), err))
        return false;
    if (call_run(call, &command, log) != 0) {
        const char *said = text_or(file_value(arena, "%s", log), "the linker failed");
        return error_fail(err, "%.*s", (int)strcspn(said, "\n"), said);
    }
    return rename(output, path_join(arena, folder, "binary")) == 0 ||
           error_system(err, "cannot keep %s", output);
}

static bool link_layouts(const struct call *call, const char *linker, const char *folder, int layouts,
                         struct error *err)
{
    struct arena *arena = call->arena;
    const char *mapped = path_join(arena, folder, "mapped"), *script = path_join(arena, folder, "order.ld");
    char *map = relink(call, linker, mapped, NULL, err)
                    ? file_read(arena, path_join(arena, mapped, "map"), 1024 * MIB, NULL, err)
                    : NULL;
    file_remove_tree(mapped);
    if (!map)
        return false;
    struct strings sections = sections_in_map(arena, map);
    const char *seed = path_join(arena, call->settings[WRAP_SEED], path_name(call_output(call)));
    gsl_rng *shuffler = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(shuffler, (unsigned long)fingerprint_add(FINGERPRINT_START, seed, strlen(seed)));
    bool is_linked = true;
    for (int layout = 0; is_linked && layout < layouts; layout++) {
        is_linked = write_order(script, &sections, shuffler) || error_system(err, "cannot write %s", script);
        is_linked =
            is_linked && relink(call, linker, arena_printf(arena, "%s/%d", folder, layout), script, err);
    }
    gsl_rng_free(shuffler);
    return is_linked;
}

static bool has_own_script(const struct call *call)
{
    const struct strings values = values_of(call, "-T");
    EACH (value, values)
        if (file_exists(*value))
            return true;
    return values_of(call, "--script").count > 0;
}

/* A compiler adds its start-up objects to every link, and none to a question such as `ld -v`. */
static bool has_object(const struct call *call)
{
    EACH (argument, call->arguments)
        if (text_ends(*argument, ".o"))
            return true;
    return false;
}

int wrap_linker(const struct call *call)
{
    const char *linker = call_real_tool(call, call->settings[WRAP_C_COMPILER]);
    const struct strings command = call_command(call, linker);
    const bool is_real_link = (has_object(call) || call_has(call, "-o")) &&
                              !call_has_any(call, "--version --help") && !call_is_probe(call);
    if (is_real_link) {
        check_run_path(call);
        note_prebuilt_inputs(call);
    }
    const int status = call_run(call, &command, NULL);
    const char *folder = status == 0 && is_real_link ? record_link(call) : NULL;
    const int layouts = (int)strtol(call->settings[WRAP_LAYOUTS], NULL, 10);
    if (!folder || layouts <= 1)
        return status;
    struct error err;
    const char *why_unshuffled = path_join(call->arena, folder, LINK_WHY_UNSHUFFLED);
    /* What lies outside is nearly always a probe of a configure script, of which there can be hundreds. */
    if (!path_is_within(text_or(path_real(call->arena, call_output(call)), ""), call_path(call, ENTRY_TREE)))
        call_note(call, why_unshuffled, "is linked outside the source folder");
    else if (has_own_script(call))
        call_note(call, why_unshuffled, "is linked by a linker script of its own");
    else if (!link_layouts(call, linker, folder, layouts, &err))
        call_note(call, why_unshuffled,
                  arena_printf(call->arena, "could not be linked in another order: %s", err.message));
    return status;
}

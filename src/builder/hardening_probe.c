/* Finds out which mitigations a compiler has, by compiling a sample and reading it back: a compiler may
 * accept a flag and ignore it. */
#include "hardening_table.h"

#include "mitibench/file.h"
#include "mitibench/json.h"
#include "mitibench/scratch.h"

#include <stdlib.h>
#include <string.h>

/* It has more indirect calls than start-up code has, a load behind a branch, and returns at several
 * alignments. */
static const char SAMPLE[] = "int call(int (*f)(int, int, int, int), int x)\n"
                             "{ return f(f(f(x, 1, 2, 3), 4, 5, 6), 7, 8, 9) + 1; }\n"
                             "int load(int *p, int i, int n, int k) { return i < n ? p[p[i]] * k : 0; }\n"
                             "int mix(int a, int b, int c, int d) { return a * b + c * d; }\n";

/* By index in hardenings[]; NULL where it is available. */
struct answers {
    const char *reasons[BUILD_TOGGLE_COUNT];
    bool is_lasting; /* no passing trouble, such as a full disk, had a part in them */
};

static const char *why_unspelled(struct arena *arena, const struct compiler *compiler,
                                 const struct hardening *hardening)
{
    if (hardening_spelling(hardening, compiler, compiler->family))
        return NULL;
    if (hardening_spelling(hardening, compiler, COMPILER_CLANG))
        return arena_printf(arena, "%s needs clang: --cc clang", hardening->name);
    if (compiler->architecture == CODE_X86)
        return arena_printf(arena,
                            "%s needs a compiler for 64-bit code, which %s is not. Name one with --cc.",
                            hardening->name, compiler->title);
    return arena_printf(arena, "%s exists only on x86%s. Use such a machine.", hardening->name,
                        hardening->arm64[COMPILER_CLANG].on ? " and arm64" : "");
}

/* One compile of the sample. */
struct sample {
    const char *path;
    struct program_run run;
    bool is_started;
};

/* `flags` go on top of the compiler's defaults, which may include cf-protection, and that gcc refuses beside
 * thunks. */
static struct sample start_sample(struct arena *arena, const struct compiler *compiler, const char *folder,
                                  const char *name, const char *flags, const char *assembly)
{
    struct sample sample = {.path = arena_printf(arena, "%s/%s.so", folder, name)};
    const struct spelling *landing_pads =
        hardening_spelling(hardening_of(toggle_find("cf-protection")), compiler, compiler->family);
    const struct strings options = text_words(
        arena, arena_printf(arena, "-O2 -pipe -fPIC -shared -nostdlib %s %s", landing_pads->off, flags));
    struct strings words = {0};
    struct error ignored;
    strings_add(arena, &words, compiler->c_path);
    EACH (option, options)
        strings_add(arena, &words, *option);
    strings_add(arena, &words, arena_printf(arena, "-o%s", sample.path));
    strings_add(arena, &words, arena_printf(arena, "%s/sample.c", folder));
    if (assembly) {
        const char *path = arena_printf(arena, "%s/%s.s", folder, name);
        if (!file_replace(path, assembly, strlen(assembly), &ignored))
            return sample;
        strings_add(arena, &words, path);
    }
    sample.is_started =
        program_start((const char *const *)strings_argv(arena, &words), &sample.run, &ignored);
    return sample;
}

static bool finish_sample(const struct sample *sample, struct code_counts *counts, struct error *err)
{
    if (!sample->is_started)
        return error_fail(err, "it could not be started");
    struct arena scratch = {0};
    struct strings paths = {0};
    strings_add(&scratch, &paths, sample->path);
    const bool finished = program_finish(&scratch, &sample->run, err) && code_scan(&paths, counts, err);
    arena_free(&scratch);
    return finished;
}

static const char *first_line(struct arena *arena, const char *text)
{
    return arena_copy_bytes(arena, text, strcspn(text, "\n"));
}

static bool is_too_old(const struct compiler *compiler, const struct spelling *spelling)
{
    return strtol(strchr(compiler->title, ' '), NULL, 10) < spelling->since;
}

/* `plain` is NULL when the sample could not be compiled even without a mitigation. */
static const char *judge(struct arena *arena, const struct compiler *compiler,
                         const struct hardening *hardening, const struct sample *sample,
                         const struct code_counts *plain)
{
    const struct spelling *spelling = hardening_spelling(hardening, compiler, compiler->family);
    const struct toggle *toggle = toggle_find(hardening->name);
    struct code_counts counts;
    struct error err;
    const bool compiled = finish_sample(sample, &counts, &err);
    /* A compiler that has it on by default is found out when the arm with "off" is read back. */
    if (compiled && hardening_read(arena, compiler, toggle, &counts).state == SWITCH_ON && plain &&
        hardening_read(arena, compiler, toggle, plain).state == SWITCH_OFF)
        return NULL;
    if (is_too_old(compiler, spelling))
        return arena_printf(arena, "%s needs %s %d or later, and this is %s. Name a newer one with --cc.",
                            hardening->name, compiler->family == COMPILER_GCC ? "gcc" : "clang",
                            spelling->since, compiler->title);
    if (!compiled)
        return arena_printf(arena,
                            "%s cannot compile a sample with %s (%s). Name another compiler with --cc.",
                            compiler->title, hardening->name, first_line(arena, err.message));
    return arena_printf(arena,
                        "%s accepts %s, but a sample reads the same with and without it. Name another "
                        "compiler with --cc.",
                        compiler->title, spelling->on);
}

static void fail_all(struct answers *answers, const char *reason)
{
    for (int i = 0; i < BUILD_TOGGLE_COUNT; i++)
        answers->reasons[i] = reason;
    answers->is_lasting = false;
}

/* The samples are compiled side by side. */
static void compile_samples(struct arena *arena, const struct compiler *compiler, const char *folder,
                            struct answers *answers)
{
    struct sample samples[BUILD_TOGGLE_COUNT];
    const struct spelling *spellings[BUILD_TOGGLE_COUNT];
    const struct sample plain_sample = start_sample(arena, compiler, folder, "plain", "", NULL);
    for (int i = 0; i < BUILD_TOGGLE_COUNT; i++) {
        spellings[i] = hardening_spelling(&hardenings[i], compiler, compiler->family);
        if (spellings[i]) /* with the words for "off" first, to see that it accepts them */
            samples[i] = start_sample(arena, compiler, folder, hardenings[i].name,
                                      arena_printf(arena, "%s %s", spellings[i]->off, spellings[i]->on),
                                      spellings[i]->link_assembly);
    }
    struct code_counts plain;
    struct error err;
    const bool works = finish_sample(&plain_sample, &plain, &err);
    for (int i = 0; i < BUILD_TOGGLE_COUNT; i++) {
        if (spellings[i])
            answers->reasons[i] = judge(arena, compiler, &hardenings[i], &samples[i], works ? &plain : NULL);
        if (answers->reasons[i] && !is_too_old(compiler, spellings[i]))
            answers->is_lasting = false;
    }
    if (!works)
        fail_all(answers,
                 arena_printf(arena, "%s cannot build a sample (%s). Repair it, or name another with --cc.",
                              compiler->title, first_line(arena, err.message)));
}

static struct answers try_compiler(struct arena *arena, const struct compiler *compiler)
{
    struct answers answers = {.is_lasting = true};
    struct scratch folder = {0};
    struct error err;
    const struct plan plan = plan_default();
    if (scratch_make(arena, scratch_parent(&plan), &folder, &err) &&
        file_replace(arena_printf(arena, "%s/sample.c", folder.path), SAMPLE, strlen(SAMPLE), &err))
        compile_samples(arena, compiler, folder.path, &answers);
    else
        fail_all(&answers, arena_printf(arena, "The compiler cannot be tried: %s", err.message));
    scratch_remove(&folder);
    return answers;
}

/* Its name changes with the compiler, the sample and the flags. NULL for a user without a home. */
static const char *cache_path(struct arena *arena, const struct compiler *compiler)
{
    struct error ignored;
    const char *cache = path_cache(arena, &ignored);
    const char *key = arena_printf(arena, "%s %s %s", PACKAGE_VERSION, compiler->identity, SAMPLE);
    for (int i = 0; i < BUILD_TOGGLE_COUNT; i++) {
        const struct spelling *spelling = hardening_spelling(&hardenings[i], compiler, compiler->family);
        if (spelling)
            key = arena_printf(arena, "%s %s %s", key, spelling->on, spelling->off);
    }
    return cache ? arena_printf(arena, "%s/compilers/%016jx.json", cache,
                                (uintmax_t)fingerprint_add(FINGERPRINT_START, key, strlen(key)))
                 : NULL;
}

/* The file has the reason for each toggle, or an empty text. */
static bool recall(struct arena *arena, const char *path, const struct hardening *hardening,
                   const char **reason)
{
    json_t *object = json_load_file(path, 0, NULL);
    const char *text = json_string_value(json_object_get(object, hardening->name));
    const bool is_known = text != NULL;
    *reason = text_empty(text) ? NULL : arena_copy(arena, text);
    json_decref(object);
    return is_known;
}

/* A cache that cannot be written only costs time. */
static void keep(struct arena *arena, const char *path, const struct answers *answers)
{
    struct error ignored;
    json_t *object = json_object();
    for (int i = 0; i < BUILD_TOGGLE_COUNT; i++)
        json_put_text(object, hardenings[i].name, text_or(answers->reasons[i], ""));
    char *text = json_dumps(object, JSON_INDENT(1));
    if (text && file_make_folder(path_parent(arena, path), &ignored))
        file_replace(path, text, strlen(text), &ignored);
    free(text);
    json_decref(object);
}

const char *hardening_why_unavailable(struct arena *arena, const struct compiler *compiler,
                                      const struct toggle *toggle)
{
    /* The latest answers, so that a process probes once even where the cache cannot keep them. */
    static struct arena latest_arena;
    static const char *latest_identity;
    static struct answers latest;
    const struct hardening *hardening = hardening_of(toggle);
    const char *reason = why_unspelled(arena, compiler, hardening);
    if (reason)
        return reason;
    if (!text_equal(latest_identity, compiler->identity)) {
        const char *path = cache_path(arena, compiler);
        if (path && recall(arena, path, hardening, &reason))
            return reason;
        arena_free(&latest_arena);
        latest = try_compiler(&latest_arena, compiler);
        latest_identity = arena_copy(&latest_arena, compiler->identity);
        if (path && latest.is_lasting)
            keep(arena, path, &latest);
    }
    return arena_copy(arena, latest.reasons[hardening - hardenings]);
}

void hardening_probe(struct arena *arena, const char *compiler_name, struct probe *probe)
{
    struct compiler compiler;
    struct error err;
    const bool is_found = compiler_find(arena, compiler_name, &compiler, &err);
    probe->compiler = is_found ? compiler.title : NULL;
    for (int i = 0; i < BUILD_TOGGLE_COUNT; i++) {
        const struct toggle *toggle = toggle_find(hardenings[i].name);
        probe->compiled[i] = (struct compiled_toggle){
            toggle, is_found ? hardening_why_unavailable(arena, &compiler, toggle)
                             : arena_printf(arena, "It needs gcc or clang, and %s.", err.message)};
    }
}

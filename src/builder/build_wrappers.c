/* Puts the wrappers in the way of every call of the compiler, and notices a call that went past them. */
#include "build_steps.h"
#include "source.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

/* A clang that is not wrapped lists its jobs here, since the wrapper does not pass CC_PRINT_OPTIONS on. */
#define WORK_CLANG_JOBS ENTRY_WORK "/clang-jobs"

static const char C_NAMES[] = "cc gcc clang", CXX_NAMES[] = "c++ g++ clang++";

static const char *variable_of(const struct build_request *request, const char *name)
{
    const size_t length = strlen(name);
    for (char *const *variable = request->environment ? request->environment : environ; *variable; variable++)
        if (text_starts(*variable, name) && (*variable)[length] == '=')
            return *variable + length + 1;
    return NULL;
}

static bool write_script(struct arena *arena, const struct build *build, const char *folder, const char *role,
                         const char *name, struct error *err)
{
    const char *path = arena_printf(arena, "%s/%s/%s", build->entry, folder, name);
    if (file_exists(path))
        return true;
    const char *script =
        arena_printf(arena, "#!/bin/sh\nexec %s %s %s %s \"$@\"\n",
                     text_shell_quote(arena, path_helper(arena, WRAPPER_PROGRAM)),
                     text_shell_quote(arena, build->entry), role, text_shell_quote(arena, name));
    return file_make_folder(path_parent(arena, path), err) &&
           file_replace_private(path, script, strlen(script), err) &&
           (chmod(path, S_IRWXU) == 0 || error_system(err, "cannot make %s executable", path));
}

static bool write_scripts(struct arena *arena, const struct build *build, const char *folder,
                          const char *role, const char *names, struct error *err)
{
    const struct strings list = text_words(arena, names);
    EACH (name, list)
        if (!write_script(arena, build, folder, role, *name, err))
            return false;
    return true;
}

/* The role of a name such as gcc-12 or x86_64-linux-gnu-g++; NULL for any other, a cross compiler's too. */
static const char *role_of(struct arena *arena, const char *name, const char *machine)
{
    char *plain = arena_copy(arena, name), *dash = strrchr(plain, '-');
    if (dash && !dash[1 + strspn(dash + 1, "0123456789.")])
        *dash = '\0';
    if (text_starts(plain, machine) && fnmatch("*-linux*-*", plain, 0) == 0)
        plain = strrchr(plain, '-') + 1;
    if (text_has_word(C_NAMES, plain))
        return ROLE_C;
    return text_has_word(CXX_NAMES, plain) ? ROLE_CXX : NULL;
}

static bool wrap_compilers_on_path(struct arena *arena, const struct build_request *request,
                                   const struct build *build, struct error *err)
{
    struct utsname system;
    uname(&system);
    const struct strings folders = text_split(arena, text_or(variable_of(request, "PATH"), "/usr/bin"), ":");
    EACH (folder, folders) {
        const struct strings names = file_list(arena, *folder);
        EACH (name, names) {
            const char *role = role_of(arena, *name, system.machine);
            if (role && !write_script(arena, build, WORK_COMPILERS, role, *name, err))
                return false;
        }
    }
    return true;
}

/* clang warns of a flag that a call has no use for, which -Werror makes fatal. */
static bool write_flags(struct arena *arena, const struct build_request *request, const char *path,
                        const struct strings *flags, struct error *err)
{
    struct strings words = text_words(arena, request->is_clang ? "-Qunused-arguments" : "");
    EACH (flag, *flags)
        strings_add(arena, &words, *flag);

    return file_append_words(path, &words, err);
}

static bool write_compile_flags(struct arena *arena, const struct build_request *request,
                                const struct build *build, struct error *err)
{
    /* The first lets a link move each function. The second keeps the copy's path out of __FILE__. */
    struct strings flags = text_words(arena, "-ffunction-sections");
    strings_add(arena, &flags, arena_printf(arena, "-fmacro-prefix-map=%s=.", build->folder));
    EACH (flag, request->flags)
        strings_add(arena, &flags, *flag);
    return write_flags(arena, request, path_join(arena, build->entry, WORK_FLAGS), &flags, err);
}

static bool write_link_flags(struct arena *arena, const struct build_request *request,
                             const struct build *build, struct error *err)
{
    struct strings flags = {0};
    EACH (flag, request->link_flags)
        strings_add(arena, &flags, *flag);
    if (!text_empty(request->link_assembly)) {
        const char *assembly = path_join(arena, build->entry, ENTRY_WORK "/link.s");
        const char *object = path_join(arena, build->entry, ENTRY_WORK "/link.o");
        const char *const words[] = {
            request->c_compiler, "-c", "-Wa,--noexecstack", assembly, "-o", object, NULL};
        if (!file_replace_private(assembly, request->link_assembly, strlen(request->link_assembly), err) ||
            !program_output(arena, words, err))
            return false;
        strings_add(arena, &flags, "-Xlinker");
        strings_add(arena, &flags, object);
    }
    return write_flags(arena, request, path_join(arena, build->entry, WORK_LINK_FLAGS), &flags, err);
}

static bool write_settings(struct arena *arena, const struct build_request *request,
                           const struct build *build, struct error *err)
{
    const char *settings[WRAP_SETTING_COUNT] = {[WRAP_C_COMPILER] = request->c_compiler,
                                                [WRAP_CXX_COMPILER] = text_or(request->cxx_compiler, ""),
                                                [WRAP_SOURCE] = build->source,
                                                [WRAP_LAYOUTS] = arena_printf(arena, "%d", request->layouts),
                                                [WRAP_SEED] = arena_printf(arena, "%" PRIu64, request->seed)};
    return file_append_words(path_join(arena, build->entry, WORK_SETTINGS),
                             &(struct strings){.items = settings, .count = WRAP_SETTING_COUNT}, err);
}

bool wrappers_install(const struct build_request *request, const struct build *build, struct error *err)
{
    struct arena scratch = {0};
    const char *wrapper = path_helper(&scratch, WRAPPER_PROGRAM);
    const bool is_installed =
        (file_exists(wrapper) || error_fail(err, "%s is missing; install mitibench again", wrapper)) &&
        file_make_folder(path_join(&scratch, build->entry, WORK_LINKS), err) &&
        write_scripts(&scratch, build, WORK_COMPILERS, ROLE_C, C_NAMES, err) &&
        write_scripts(&scratch, build, WORK_COMPILERS, ROLE_CXX, CXX_NAMES, err) &&
        wrap_compilers_on_path(&scratch, request, build, err) &&
        write_scripts(&scratch, build, WORK_GUARDS, ROLE_GUARD, "cc1 cc1plus", err) &&
        write_scripts(&scratch, build, WORK_LINKERS, ROLE_LINKER, "ld ld.bfd ld.lld", err) &&
        write_settings(&scratch, request, build, err) && write_compile_flags(&scratch, request, build, err) &&
        write_link_flags(&scratch, request, build, err);
    arena_free(&scratch);
    return is_installed;
}

/* CC may hold flags after the compiler, as in "gcc -m32". */
static const char *with_wrapped_compiler(struct arena *arena, const char *value, const char *name)
{
    return arena_printf(arena, "%s%s", name, text_or(strstr(text_or(value, ""), " -"), ""));
}

char **wrappers_environment(struct arena *arena, const struct build_request *request,
                            const struct build *build)
{
    const char *entry = build->entry, *compiler_path = variable_of(request, "COMPILER_PATH");
    const char *path = build_relocate(arena, build, text_or(variable_of(request, "PATH"), "/usr/bin:/bin"));
    /* Without a value, a variable is unset. */
    const struct named_text ours[] = {
        {"PATH", arena_printf(arena, "%s/" WORK_COMPILERS ":%s", entry, path)},
        {"COMPILER_PATH", arena_printf(arena, "%s/" WORK_GUARDS ":%s/" WORK_LINKERS "%s%s", entry, entry,
                                       text_empty(compiler_path) ? "" : ":", text_or(compiler_path, ""))},
        {"CC", with_wrapped_compiler(arena, variable_of(request, "CC"), request->is_clang ? "clang" : "gcc")},
        {"CXX",
         with_wrapped_compiler(arena, variable_of(request, "CXX"), request->is_clang ? "clang++" : "g++")},
        {"CC_PRINT_OPTIONS", "1"},
        {"CC_PRINT_OPTIONS_FILE", path_join(arena, entry, WORK_CLANG_JOBS)},
        {"CCACHE_DISABLE", "1"},
        {"PWD", build->folder},
        {"OLDPWD", NULL},
        /* The cache may lie in the user's repository, which git must not find from the copy. */
        {"GIT_CEILING_DIRECTORIES", entry},
        {"GIT_DIR", NULL},
        {"GIT_WORK_TREE", NULL},
        {"GIT_INDEX_FILE", NULL}};
    struct strings assignments = {0}, names = {0};
    for (int i = 0; i < COUNT_OF(ours); i++) {
        strings_add(arena, &names, ours[i].name);
        if (ours[i].text)
            strings_add(arena, &assignments, arena_printf(arena, "%s=%s", ours[i].name, ours[i].text));
    }
    for (char *const *variable = request->environment ? request->environment : environ; *variable; variable++)
        if (strings_find(&names, arena_copy_bytes(arena, *variable, strcspn(*variable, "="))) < 0)
            strings_add(arena, &assignments, build_relocate(arena, build, *variable));
    return strings_argv(arena, &assignments);
}

/* A job's words are in double quotes. */
static const char *quoted_after(struct arena *arena, const char *job, const char *start)
{
    const char *found = strstr(job, start);
    return found ? arena_copy_bytes(arena, found + strlen(start), strcspn(found + strlen(start), "\""))
                 : NULL;
}

static const char *unwrapped_clang(struct arena *arena, const struct build *build)
{
    struct error none;
    char *rest = file_read(arena, path_join(arena, build->entry, WORK_CLANG_JOBS), 1024 * MIB, NULL, &none);
    if (!rest)
        return NULL;
    rest = text_replace(arena, rest, build->entry, "");
    for (const char *job = text_next_line(&rest); job; job = text_next_line(&rest)) {
        const char *file = quoted_after(arena, job, "\"-main-file-name\" \"");
        const bool makes_code =
            strstr(job, "\"-emit-obj\"") || strstr(job, "\"-emit-llvm-bc\"") || strstr(job, "\"-S\"");
        if (file && makes_code && !wrapper_is_probe(job) && !strstr(job, "\"/dev/null\""))
            return arena_printf(arena, UNWRAPPED_FORMAT, quoted_after(arena, job, "\""), file);
    }
    return NULL;
}

const char *wrappers_refusal(struct arena *arena, const struct build *build)
{
    const struct strings refusals = file_read_words(arena, path_join(arena, build->entry, WORK_REFUSALS));
    return refusals.count > 0 ? refusals.items[0] : unwrapped_clang(arena, build);
}

const char *build_relocate(struct arena *arena, const struct build *build, const char *text)
{
    return source_relocate(arena, text, build->source, build->folder);
}

/* Makes processes of a recipe's steps: their words, folder and environment. */
#include "mitibench/steps.h"

#include "mitibench/command_line.h"
#include "mitibench/file.h"
#include "mitibench/host.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

struct named_texts step_values(struct arena *arena, const struct step_context *context)
{
    struct named_texts values = {0};
    if (context->port)
        named_set(arena, &values, PORT_PLACEHOLDER, arena_printf(arena, "%d", context->port));
    if (context->folder)
        named_set(arena, &values, SCRATCH_PLACEHOLDER, context->folder);
    EACH (parameter, context->recipe->parameters)
        named_set(arena, &values, parameter->name, parameter->text);
    EACH (parameter, *context->parameters)
        named_set(arena, &values, parameter->name, parameter->text);
    return values;
}

const char *step_fill(struct arena *arena, const struct step_context *context, const char *text)
{
    const struct named_texts values = step_values(arena, context);
    return placeholders_fill(arena, text_or(text, ""), &values);
}

const char *step_directory(struct arena *arena, const struct step_context *context)
{
    const char *directory = context->recipe->directory;
    if (context->build)
        return context->build->folder;
    if (context->fills_folder || text_empty(directory))
        return context->folder;
    const bool is_literal = !strchr(directory, '{') || file_exists(directory);
    return is_literal ? directory : placeholders_fill(arena, directory, context->parameters);
}

/* A full path into the user's source would run the user's own build in every arm. */
static const char *relocated(struct arena *arena, const struct step_context *context, const char *text)
{
    return context->build ? build_relocate(arena, context->build, text) : text;
}

static const char *from_directory(struct arena *arena, const struct step_context *context, const char *path)
{
    const char *directory = step_directory(arena, context);
    return *path == '/' || !directory ? path : arena_printf(arena, "%s/%s", directory, path);
}

const char *step_path(struct arena *arena, const struct step_context *context, const char *path)
{
    const struct named_texts values = step_values(arena, context);
    return from_directory(arena, context, relocated(arena, context, placeholders_fill(arena, path, &values)));
}

static void set_variable(struct arena *arena, struct named_texts *variables, const char *name,
                         const char *value)
{
    if (value)
        named_set(arena, variables, name, arena_copy(arena, value));
}

static struct named_texts starting_environment(struct arena *arena, const struct step_context *context)
{
    struct named_texts variables = {0};
    if (context->recipe->inherits_environment) {
        for (char **variable = environ; *variable; variable++) {
            const char *equals = strchr(*variable, '=');
            if (equals)
                *VECTOR_ADD(arena, variables) = (struct named_text){
                    arena_copy_bytes(arena, *variable, (size_t)(equals - *variable)), equals + 1};
        }
        return variables;
    }
    set_variable(arena, &variables, "LC_ALL", "C");
    set_variable(arena, &variables, "PATH", STEP_PATH);
    set_variable(arena, &variables, "HOME", context->folder);
    set_variable(arena, &variables, "TMPDIR", context->folder);
    static const char *const proxies[] = {"http_proxy", "https_proxy", "no_proxy"};
    for (int i = 0; context->downloads && i < COUNT_OF(proxies); i++)
        set_variable(arena, &variables, proxies[i], getenv(proxies[i]));
    return variables;
}

static void add_script_variables(struct arena *arena, const struct step_context *context,
                                 struct named_texts *variables)
{
    const struct recipe *recipe = context->recipe;
    struct error homeless;
    const double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / MIB;
    set_variable(arena, variables, "SCRATCH", context->folder);
    set_variable(arena, variables, "FILES", path_parent(arena, recipe->path));
    set_variable(arena, variables, "HELPERS", path_parent(arena, path_helper(arena, MICRO_PLAIN)));
    set_variable(arena, variables, "SOURCE", recipe_source(arena, recipe));
    set_variable(arena, variables, "INPUTS",
                 recipe->prepare ? recipe_inputs(arena, recipe, context->parameters, &homeless) : NULL);
    set_variable(arena, variables, "CPUS",
                 phrase_of("%d", context->base.cpu == ANY_CPU ? host_usable_cpus() : 1).text);
    set_variable(arena, variables, "MEMORY_MIB", phrase_of("%.0f", memory).text);
    set_variable(arena, variables, "PORT", context->port ? phrase_of("%d", context->port).text : NULL);
    EACH (parameter, recipe->parameters)
        set_variable(arena, variables, parameter->name,
                     recipe_parameter(recipe, context->parameters, parameter->name));
}

static struct named_texts environment_of(struct arena *arena, const struct step_context *context)
{
    const struct named_texts values = step_values(arena, context);
    struct named_texts variables = starting_environment(arena, context);
    if (!context->recipe->has_command_steps)
        add_script_variables(arena, context, &variables);
    EACH (variable, context->recipe->environment)
        named_set(arena, &variables, variable->name, placeholders_fill(arena, variable->text, &values));
    EACH (variable, variables)
        variable->text = relocated(arena, context, variable->text);
    return variables;
}

static bool words_of(struct arena *arena, const struct step_context *context, const char *step,
                     struct strings *words, struct error *err)
{
    const struct named_texts values = step_values(arena, context);
    if (!context->recipe->has_command_steps) {
        *words = text_words(arena, "sh -euc");
        strings_add(arena, words, step);
    } else if (!command_line_parse(arena, step, &values, words, err)) {
        return false;
    }
    EACH (word, *words)
        *word = relocated(arena, context, *word);
    return true;
}

static const char *find_program(struct arena *arena, const struct step_context *context, const char *name)
{
    const struct named_texts variables = environment_of(arena, context);
    if (strchr(name, '/'))
        return path_find_program(arena, from_directory(arena, context, name), NULL);
    const struct strings folders =
        text_split(arena, text_or(named_get(&variables, "PATH"), "/usr/bin:/bin"), ":");
    EACH (folder, folders)
        *folder = from_directory(arena, context, text_or(*folder, "."));
    return path_find_program(arena, name, strings_join(arena, &folders, ":"));
}

const char *step_program(struct arena *arena, const struct step_context *context, const char *step)
{
    struct strings words;
    struct error reported_when_it_runs;
    if (!context->recipe->has_command_steps || command_line_needs_shell(step))
        return "/bin/sh";
    return words_of(arena, context, step, &words, &reported_when_it_runs)
               ? find_program(arena, context, words.items[0])
               : NULL;
}

struct strings step_named_paths(struct arena *arena, const struct step_context *context, const char *step)
{
    const struct named_texts values = step_values(arena, context);
    const struct strings words = command_line_operands(arena, step, &values);
    struct strings paths = {0};
    EACH (word, words) {
        const bool may_be_program = word == words.items || command_line_needs_shell(step);
        const char *program = may_be_program && **word ? find_program(arena, context, *word) : NULL;
        const char *value = strchr(*word, '='); /* as in --config=my.conf */
        if (program)
            strings_add_once(arena, &paths, program);
        strings_add_once(arena, &paths, from_directory(arena, context, *word));
        if (value)
            strings_add_once(arena, &paths, from_directory(arena, context, value + 1));
    }
    return paths;
}

static bool refuse_program(const char *name, struct error *err)
{
    if (strchr(name, ' '))
        return error_fail(err,
                          "cannot find an executable program '%s', which was given as one word; a whole "
                          "command line goes after -c, as in -c '%s'",
                          name, name);
    return error_fail(err, "cannot find an executable program '%s'; check its name, its mode and PATH", name);
}

bool step_describe(struct arena *arena, const struct step_context *context, const char *step,
                   struct strings *words, struct strings *variables, struct error *err)
{
    const struct named_texts named = environment_of(arena, context);
    *variables = (struct strings){0};
    EACH (variable, named)
        strings_add(arena, variables, arena_printf(arena, "%s=%s", variable->name, variable->text));
    return words_of(arena, context, step, words, err);
}

bool step_launch(struct arena *arena, const struct step_context *context, const char *step,
                 struct launch *launch, struct error *err)
{
    struct strings words, assignments;
    if (!step_describe(arena, context, step, &words, &assignments, err))
        return false;
    *launch = context->base;
    launch->path = step_program(arena, context, step);
    launch->argv = strings_argv(arena, &words);
    launch->environment = strings_argv(arena, &assignments);
    launch->directory = step_directory(arena, context);
    return launch->path || refuse_program(words.items[0], err);
}

double step_timeout(double seconds)
{
    return fmax(600, 30 * seconds);
}

static enum outcome run(const struct step_context *context, const char *step, struct execution execution,
                        struct error *err)
{
    if (!step)
        return OUTCOME_DONE;
    struct arena scratch = {0};
    struct launch launch;
    execution.launch = &launch;
    execution.drains = true;
    capture_clear(&context->supervisor->capture);
    const enum outcome outcome = step_launch(&scratch, context, step, &launch, err)
                                     ? supervisor_run(context->supervisor, &execution, err)
                                     : OUTCOME_FAILED;
    if (outcome == OUTCOME_FAILED && context->recipe->has_command_steps)
        error_prefix(err, "while %s with `%s`", execution.doing, step);
    else if (outcome == OUTCOME_FAILED)
        error_prefix(err, "while %s", execution.doing);
    arena_free(&scratch);
    return outcome;
}

enum outcome step_run(const struct step_context *context, const char *doing, const char *step, double timeout,
                      struct error *err)
{
    return run(context, step,
               (struct execution){.timeout = timeout, .server = context->server, .doing = doing}, err);
}

enum outcome step_clean_up(const struct step_context *context, struct error *err)
{
    const struct execution execution = {
        .timeout = step_timeout(context->recipe->seconds), .is_cleanup = true, .doing = "cleaning up"};
    return run(context, context->recipe->cleanup, execution, err);
}

bool step_check_space(const char *folder, double needed_mib, const char *remedy, struct error *err)
{
    struct arena scratch = {0};
    struct statvfs status;
    const char *existing = folder;
    while (!file_exists(existing) && existing[1])
        existing = path_parent(&scratch, existing);
    const double free_mib =
        statvfs(existing, &status) == 0 ? (double)status.f_bavail * (double)status.f_frsize / MIB : NAN;
    arena_free(&scratch);
    return !(free_mib < needed_mib) || error_fail(err, "it needs %.0f MiB in %s, which has %.0f MiB free; %s",
                                                  needed_mib, folder, floor(free_mib), remedy);
}

/* Checks a recipe in each configuration, and lists the user's files that it needs. */
#include "recipes.h"

#include "mitibench/command_line.h"
#include "mitibench/file.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct step_context recipes_context(const struct workload *workload,
                                    const struct configuration *configuration)
{
    return (struct step_context){.recipe = workload_recipe_in(workload, configuration),
                                 .parameters = &configuration->parameters,
                                 .base.cpu = ANY_CPU};
}

static bool may_make_files(const struct recipe *recipe)
{
    return recipe->build.step || recipe->setup || recipe->setup_each || recipe->before;
}

static bool check_input(struct arena *arena, const struct step_context *context, struct error *err)
{
    if (!context->recipe->input)
        return true;
    struct stat status;
    const char *path = step_path(arena, context, context->recipe->input);
    if (access(path, R_OK) != 0 || stat(path, &status) != 0)
        return may_make_files(context->recipe) || error_system(err, "cannot read %s", path);
    return S_ISREG(status.st_mode) ||
           error_refuse(err, "--input takes a plain file, which each trial reads from its start; %s is none",
                        path);
}

static bool check_lines(struct arena *arena, const struct step_context *context, struct error *err)
{
    const struct strings steps =
        context->recipe->has_command_steps ? recipe_steps(arena, context->recipe) : (struct strings){0};
    const struct named_texts values = step_values(arena, context);
    struct strings words;
    EACH (step, steps)
        if (!command_line_parse(arena, *step, &values, &words, err))
            return false;
    return true;
}

/* All that a configuration does in a trial, as one text. */
static const char *trial_text(struct arena *arena, const struct step_context *context)
{
    const struct recipe *recipe = context->recipe;
    const char *const parts[] = {recipe->before, recipe->server.start, recipe->trial, recipe->input};
    struct strings texts = {0};
    for (int i = 0; i < COUNT_OF(parts); i++)
        strings_add(arena, &texts, step_fill(arena, context, parts[i]));
    EACH (variable, recipe->environment)
        strings_add(arena, &texts, step_fill(arena, context, variable->text));
    return strings_join(arena, &texts, "\n");
}

/* All setups run before the first trial, so only the last of those that share a place would be measured. */
static bool check_setups_apart(struct arena *arena, const struct step_context *a,
                               const struct step_context *b, struct error *err)
{
    const char *trial = trial_text(arena, a);
    if (!a->recipe->has_command_steps ||
        text_equal(step_fill(arena, a, a->recipe->setup_each), step_fill(arena, b, b->recipe->setup_each)) ||
        !text_equal(trial, trial_text(arena, b)) || placeholders_include(trial, SCRATCH_PLACEHOLDER))
        return true;
    return error_refuse(err,
                        "the configurations differ only in their --setup. They take turns, so all would be "
                        "measured on what the last setup left; "
                        "keep each one's files in {scratch}, or use --prepare, which runs before each trial");
}

bool recipes_check(struct session *session, const struct workload *workload, bool runs_here,
                   struct error *err)
{
    struct arena *arena = &session->arena;
    const struct step_context first = recipes_context(workload, &session->configurations.items[0]);
    for (int arm = 0; arm < int_min(session->configurations.count, MAX_PLAN_CONFIGURATIONS); arm++) {
        const struct step_context context = recipes_context(workload, &session->configurations.items[arm]);
        const char *directory = step_directory(arena, &context);
        if (runs_here && directory && !file_exists(arena_printf(arena, "%s/.", directory)))
            return error_fail(err, "the directory of %s, %s, is missing or closed to this user",
                              workload->name, directory);
        if (!check_lines(arena, &context, err) || !check_setups_apart(arena, &first, &context, err) ||
            (runs_here && !check_input(arena, &context, err)))
            return false;
    }
    return true;
}

void recipes_add_fixed_files(struct arena *arena, const struct workload *workload,
                             const struct configurations *configurations, struct strings *files)
{
    struct strings inputs = {0};
    EACH (configuration, *configurations) {
        const struct step_context context = recipes_context(workload, configuration);
        const struct recipe *recipe = context.recipe;
        if (may_make_files(recipe))
            continue;
        if (recipe->has_command_steps)
            strings_add_once(arena, files, step_program(arena, &context, recipe->trial));
        if (recipe->input)
            strings_add_once(arena, &inputs, step_path(arena, &context, recipe->input));
    }
    EACH (input, inputs)
        strings_add(arena, files, *input);
}

const char *recipes_fingerprint(struct arena *arena, const struct workload *workload,
                                const struct strings *files)
{
    const struct recipe *recipe = workload->recipe;
    struct error reported_by_the_build;
    if (!recipe->build.step || !recipe->directory)
        return file_fingerprints(arena, files);
    return arena_printf(
        arena, "%s %s", file_fingerprints(arena, files),
        text_or(build_source_fingerprint(arena, recipe->directory, &reported_by_the_build), "unread"));
}

void recipes_add_dependencies(struct arena *arena, const struct workload *workload,
                              const struct configurations *configurations, struct dependencies *found)
{
    static const char remedy[] =
        "copy the command and its files to a folder of root's, and run it from there";
    const struct strings search = text_split(arena, text_or(getenv("PATH"), STEP_PATH), ":");
    for (int i = 0; workload->recipe->inherits_environment && i < search.count; i++)
        *VECTOR_ADD(arena, *found) =
            (struct dependency){.path = search.items[i], .remedy = "take it off the PATH"};
    EACH (configuration, *configurations) {
        const struct step_context context = recipes_context(workload, configuration);
        const char *own = named_get(&context.recipe->environment, "PATH");
        const struct strings folders =
            own ? text_split(arena, step_fill(arena, &context, own), ":") : (struct strings){0};
        EACH (folder, folders)
            *VECTOR_ADD(arena, *found) = (struct dependency){
                .path = step_path(arena, &context, text_or(*folder, ".")), .remedy = "take it off the PATH"};
    }
    if (workload->recipe->directory)
        *VECTOR_ADD(arena, *found) =
            (struct dependency){.path = workload->recipe->directory,
                                .with_contents = workload->recipe->build.step != NULL,
                                .remedy = remedy};
    EACH (configuration, *configurations) {
        const struct step_context context = recipes_context(workload, configuration);
        const struct recipe *recipe = context.recipe;
        const struct strings steps = recipe->has_command_steps || recipe->directory
                                         ? recipe_steps(arena, recipe)
                                         : (struct strings){0};
        struct strings paths = {0};
        if (recipe->input)
            strings_add(arena, &paths, step_path(arena, &context, recipe->input));
        EACH (step, steps) {
            const struct strings named = step_named_paths(arena, &context, *step);
            EACH (path, named)
                strings_add_once(arena, &paths, *path);
        }
        EACH (path, paths)
            *VECTOR_ADD(arena, *found) =
                (struct dependency){.path = *path, .if_present = true, .remedy = remedy};
    }
}

const char *recipes_why_misplaced(const struct plan *plan, const struct workload *workload)
{
    if (plan_kind_on_each_machine(plan) != SESSION_GUEST || !text_equal(workload->group, "Boot"))
        return NULL;
    return "It times a system's start-up, and a guest starts nothing but mitibench; use --via reboot.";
}

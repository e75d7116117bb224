/* Lists the files and variables that a workload's steps name, in all configurations. */
#include "recipes.h"

#include "mitibench/command_line.h"
#include "mitibench/file.h"
#include "mitibench/registry.h"

#include <string.h>

/* A relative path lies in the scratch folder, which does not exist yet. */
static void add_path(struct arena *arena, struct strings *paths, const char *path)
{
    if (*path == '/')
        strings_add_once(arena, paths, text_replace(arena, path, "/./", "/"));
}

static void add_files_beside(struct arena *arena, const struct recipe *recipe, const char *script,
                             struct strings *paths)
{
    static struct regex *slot;
    struct regex *file = regex_fixed(&slot, "\\$\\{?(?-i:FILES)\\}?\"?/(?|'([^']++)'|\"([^\"]++)\"|"
                                            "([^\\s\"'|&;<>()`]++))");
    for (enum regex_outcome outcome = regex_search(file, script, strlen(script), 0); outcome == REGEX_HIT;
         outcome = regex_next(file))
        add_path(arena, paths,
                 arena_printf(arena, "%s/%s", path_parent(arena, recipe->path), regex_group(arena, file, 1)));
}

static void add_paths_of_step(struct arena *arena, const struct step_context *context, const char *step,
                              struct strings *paths)
{
    const struct recipe *recipe = context->recipe;
    if (!recipe->has_command_steps)
        add_files_beside(arena, recipe, step, paths);
    if (!recipe->has_command_steps && !recipe->directory)
        return;
    const struct strings named = step_named_paths(arena, context, step);
    EACH (path, named)
        add_path(arena, paths, *path);
}

struct strings workload_inputs(struct arena *arena, const struct workload *workload,
                               const struct configurations *configurations)
{
    struct strings paths = {0};
    for (int arm = 0; workload->recipe && arm < configurations->count; arm++) {
        const struct step_context context = recipes_context(workload, &configurations->items[arm]);
        if (context.recipe->input)
            add_path(arena, &paths, step_path(arena, &context, context.recipe->input));
    }
    return paths;
}

struct strings workload_named_paths(struct arena *arena, const struct workload *workload,
                                    const struct configurations *configurations)
{
    struct strings paths = workload_inputs(arena, workload, configurations);
    for (int arm = 0; workload->recipe && arm < configurations->count; arm++) {
        const struct step_context context = recipes_context(workload, &configurations->items[arm]);
        const struct strings steps = recipe_steps(arena, context.recipe);
        EACH (step, steps)
            add_paths_of_step(arena, &context, *step, &paths);
    }
    return paths;
}

struct strings workload_variables(struct arena *arena, const struct workload *workload,
                                  const struct configurations *configurations)
{
    struct strings variables = {0};
    for (int arm = 0; workload->recipe && arm < configurations->count; arm++) {
        const struct step_context context = recipes_context(workload, &configurations->items[arm]);
        const struct named_texts values = step_values(arena, &context);
        EACH (variable, context.recipe->environment)
            strings_add_once(arena, &variables,
                             arena_printf(arena, "%s=%s", variable->name,
                                          placeholders_fill(arena, variable->text, &values)));
    }
    return variables;
}

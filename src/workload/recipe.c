/* What a recipe has and lacks on this machine. */
#include "mitibench/recipe.h"

#include "mitibench/command_line.h"
#include "mitibench/file.h"
#include "mitibench/regex.h"
#include "mitibench/workload.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

bool workload_is_built(const struct workload *workload)
{
    return workload->recipe && workload->recipe->build.step;
}

const struct recipe *workload_recipe_in(const struct workload *workload,
                                        const struct configuration *configuration)
{
    EACH (alternative, workload->alternatives)
        if (text_equal(alternative->value, named_get(&configuration->parameters, COMMAND_PARAMETER)))
            return alternative->recipe;
    return workload->recipe;
}

struct strings recipe_steps(struct arena *arena, const struct recipe *recipe)
{
    const char *const steps[] = {recipe->build.step,   recipe->setup,       recipe->version,
                                 recipe->setup_each,   recipe->before,      recipe->server.start,
                                 recipe->server.ready, recipe->server.warm, recipe->trial,
                                 recipe->after,        recipe->cleanup};
    struct strings present = {0};
    for (int i = 0; i < COUNT_OF(steps); i++)
        if (steps[i])
            strings_add(arena, &present, steps[i]);
    return present;
}

struct strings recipe_placeholders(struct arena *arena, const struct recipe *recipe)
{
    struct strings names = {0};
    const struct strings steps =
        recipe->has_command_steps ? recipe_steps(arena, recipe) : (struct strings){0};
    EACH (step, steps)
        placeholders_list(arena, *step, &names);
    placeholders_list(arena, recipe->server.ready_when, &names);
    placeholders_list(arena, recipe->input, &names);
    if (recipe->directory && !file_exists(recipe->directory))
        placeholders_list(arena, recipe->directory, &names);
    placeholders_list(arena, recipe->build.cc, &names);
    placeholders_list(arena, recipe->build.cflags, &names);
    EACH (variable, recipe->environment)
        placeholders_list(arena, variable->text, &names);
    return names;
}

bool recipe_sets_up_port(const struct recipe *recipe)
{
    if (recipe->has_command_steps)
        return placeholders_include(recipe->setup_each, PORT_PLACEHOLDER);
    return step_mentions(recipe->setup_each, "PORT");
}

bool recipe_has_source(const struct recipe *recipe)
{
    return recipe->source.file || recipe->fetch;
}

const char *recipe_source_folder(struct arena *arena, const struct recipe *recipe)
{
    struct error homeless;
    const char *cache = path_cache(arena, &homeless);
    return cache ? arena_printf(arena, "%s/sources/%s", cache, recipe->family) : NULL;
}

const char *recipe_source(struct arena *arena, const struct recipe *recipe)
{
    const char *folder = recipe_has_source(recipe) ? recipe_source_folder(arena, recipe) : NULL;
    const struct strings names = folder ? file_list(arena, folder) : (struct strings){0};
    const char *kept = names.count ? arena_printf(arena, "%s/%s", folder, names.items[0]) : NULL;
    return kept && file_exists(kept) ? kept : need_find(arena, &recipe->source);
}

const char *recipe_why_unavailable(struct arena *arena, const struct recipe *recipe, const char *name)
{
    struct strings missing = {0}, packages = {0};
    EACH (need, recipe->needs) {
        if (need_find(arena, need))
            continue;
        if (need->why)
            return need->why;
        strings_add(arena, &missing, text_or(need->program, need->file));
        need_add_packages(arena, need, &packages);
    }
    const bool lacks_source = recipe_has_source(recipe) && !recipe_source(arena, recipe);
    if (lacks_source) {
        strings_add(arena, &missing, "its source tarball");
        need_add_packages(arena, &recipe->source, &packages);
    }
    if (!missing.count)
        return NULL;
    const char *lack = strings_join(arena, &missing, ", ");
    if (!packages.count && !lacks_source)
        return arena_printf(arena, "It needs %s, for which no package is known here; install that yourself.",
                            lack);
    return arena_printf(
        arena, "It needs %s. " SETUP_REMEDY "%s%s", lack, name,
        packages.count ? arena_printf(arena, " (installs %s)", strings_join(arena, &packages, " ")) : "");
}

bool step_mentions(const char *step, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = step ? strchr(step, '$') : NULL; at; at = strchr(at + 1, '$')) {
        const char *start = at[1] == '{' ? at + 2 : at + 1;
        if (strncmp(start, name, length) == 0 && !isalnum((unsigned char)start[length]) &&
            start[length] != '_')
            return true;
    }
    return false;
}

const char *recipe_parameter(const struct recipe *recipe, const struct named_texts *chosen, const char *name)
{
    const char *value = named_get(chosen, name);
    return value ? value : named_get(&recipe->parameters, name);
}

/* An edited script makes other inputs. */
static void add_scripts(struct arena *arena, const struct recipe *recipe, struct strings *ingredients)
{
    static struct regex *slot;
    struct regex *script = regex_fixed(&slot, "\\$\\{?FILES\\}?\"?/([\\w./-]+)");
    const char *step = text_or(recipe->prepare, "");
    for (size_t start = 0; regex_search(script, step, strlen(step), start) == REGEX_HIT;
         start = regex_end(script)) {
        const char *path =
            arena_printf(arena, "%s/%s", path_parent(arena, recipe->path), regex_group(arena, script, 1));
        strings_add(arena, ingredients, text_or(file_fingerprint(arena, path), "unread"));
    }
}

const char *recipe_inputs(struct arena *arena, const struct recipe *recipe, const struct named_texts *chosen,
                          struct error *err)
{
    struct strings ingredients = {0};
    struct stat status;
    strings_add(arena, &ingredients, text_or(recipe->prepare, ""));
    add_scripts(arena, recipe, &ingredients);
    EACH (parameter, recipe->parameters)
        if (step_mentions(recipe->prepare, parameter->name))
            strings_add(arena, &ingredients, recipe_parameter(recipe, chosen, parameter->name));
    const char *source = recipe_source(arena, recipe), *cache = path_cache(arena, err);
    if (source && stat(source, &status) == 0)
        strings_add(arena, &ingredients,
                    arena_printf(arena, "%s %lld %lld", path_name(source), (long long)status.st_size,
                                 (long long)status.st_mtime));
    const char *key = strings_join(arena, &ingredients, "\n");
    return cache ? arena_printf(arena, "%s/inputs/%s-%08" PRIx64, cache, recipe->family,
                                fingerprint_add(FINGERPRINT_START, key, strlen(key)) >> 32)
                 : NULL;
}

bool recipe_is_prepared(const struct recipe *recipe, const struct named_texts *chosen)
{
    struct arena scratch = {0};
    struct error homeless;
    const char *folder = recipe->prepare ? recipe_inputs(&scratch, recipe, chosen, &homeless) : NULL;
    const bool prepared =
        !recipe->prepare || (folder && file_exists(arena_printf(&scratch, "%s/" INPUTS_READY, folder)));
    arena_free(&scratch);
    return prepared;
}

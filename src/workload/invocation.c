/* What a workload executes in one configuration. */
#include "mitibench/workload.h"

#include "mitibench/file.h"
#include "mitibench/toggle.h"

#include <stdlib.h>
#include <string.h>

static const char *fill_parameters(struct arena *arena, const char *word,
                                   const struct configuration *configuration)
{
    EACH (parameter, configuration->parameters)
        word = text_replace(arena, word, arena_printf(arena, "{%s}", parameter->name), parameter->text);
    return word;
}

bool workload_has_parameter(const struct workload *workload, const char *name)
{
    if (workload->recipe)
        return named_get(&workload->recipe->parameters, name) != NULL;
    EACH (word, workload->command)
        if (strstr(*word, phrase_of("{%s}", name).text))
            return true;
    return false;
}

const char *workload_program(struct arena *arena, const struct workload *workload,
                             const struct configuration *configuration)
{
    if (workload->kind == WORKLOAD_BUILT_IN) {
        const struct setting *build = configuration_setting(configuration, "user-retpoline");
        return path_find_program(
            arena,
            path_helper(arena, build && text_equal(build->requested, "on") ? MICRO_RETPOLINE : MICRO_PLAIN),
            NULL);
    }
    const char *name = fill_parameters(arena, workload->command.items[0], configuration);
    if (name[0] != '/' && strchr(name, '/') && workload->directory)
        name = arena_printf(arena, "%s/%s", workload->directory, name);
    return path_find_program(arena, name, getenv("PATH"));
}

const char *workload_why_unavailable(struct arena *arena, const struct workload *workload)
{
    if (workload->recipe)
        return recipe_why_unavailable(arena, workload->recipe, workload->recipe->family);
    if (workload->kind == WORKLOAD_BUILT_IN && !workload_program(arena, workload, &(struct configuration){0}))
        return arena_printf(arena, "%s is missing; build or install mitibench again",
                            path_helper(arena, MICRO_PLAIN));
    return workload->mistake;
}

struct strings workload_arguments(struct arena *arena, const struct workload *workload,
                                  const struct configuration *configuration, double iterations)
{
    if (workload->kind == WORKLOAD_BUILT_IN)
        return text_words(arena, phrase_of("%s %s %.0f %s", MICRO_PLAIN, workload->name, iterations,
                                           workload->figures.items[0].heading.clock)
                                     .text);
    struct strings words = {0};
    EACH (word, workload->command)
        strings_add(arena, &words, fill_parameters(arena, *word, configuration));
    return words;
}

const char *workload_fingerprint(struct arena *arena, const struct workload *workload,
                                 const struct configurations *configurations)
{
    struct strings programs = {0}, fingerprints = {0};
    if (workload->recipe) {
        strings_add(arena, &programs, workload->recipe->path);
        EACH (need, workload->recipe->needs)
            if (need->program)
                strings_add(arena, &programs, need_find(arena, need));
    } else {
        EACH (configuration, *configurations)
            strings_add_once(arena, &programs, workload_program(arena, workload, configuration));
    }
    EACH (program, programs)
        strings_add(arena, &fingerprints,
                    text_or(*program ? file_fingerprint(arena, *program) : NULL, "unread"));
    if (workload->recipe && workload->recipe->private_network) /* its stand-in runs the same programs */
        strings_add(arena, &fingerprints, "private-network");
    return strings_join(arena, &fingerprints, " ");
}

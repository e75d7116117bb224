/* What a workload needs installed, and the command that brings it. */
#include "mitibench/recipe.h"

#include "mitibench/file.h"

#include <glob.h>
#include <string.h>

const char *need_find(struct arena *arena, const struct need *need)
{
    if (need->program)
        return path_find_program(arena, need->program, STEP_PATH);
    glob_t matches;
    const char *found = NULL;
    if (!need->file || glob(need->file, GLOB_BRACE, NULL, &matches) != 0)
        return NULL;
    for (size_t i = 0; i < matches.gl_pathc; i++)
        if (!found || strverscmp(matches.gl_pathv[i], found) > 0)
            found = arena_copy(arena, matches.gl_pathv[i]);
    globfree(&matches);
    return found;
}

static const char *package_manager(struct arena *arena)
{
    if (path_find_program(arena, "apt-get", STEP_PATH))
        return "apt-get";
    return path_find_program(arena, "dnf", STEP_PATH) ? "dnf" : NULL;
}

void need_add_packages(struct arena *arena, const struct need *need, struct strings *packages)
{
    if (need_find(arena, need))
        return;
    const bool uses_dnf = text_equal(package_manager(arena), "dnf");
    const struct strings names = text_words(arena, text_or(uses_dnf ? need->dnf : need->apt, ""));
    EACH (name, names)
        strings_add_once(arena, packages, *name);
}

struct strings packages_command(struct arena *arena, const struct strings *packages)
{
    struct strings words = {0};
    const char *manager = package_manager(arena);
    if (!manager)
        return words;
    strings_add(arena, &words, "sh");
    strings_add(arena, &words, arena_printf(arena, "%s/install.sh", path_data(arena, "installer")));
    strings_add(arena, &words, manager);
    EACH (package, *packages)
        strings_add(arena, &words, *package);
    return words;
}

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

static bool has_manager(struct arena *arena, const char *name)
{
    return path_find_program(arena, name, STEP_PATH) != NULL;
}

void need_add_packages(struct arena *arena, const struct need *need, struct strings *packages)
{
    if (need_find(arena, need))
        return;
    const bool uses_dnf = !has_manager(arena, "apt-get") && has_manager(arena, "dnf");
    const struct strings names = text_words(arena, text_or(uses_dnf ? need->dnf : need->apt, ""));
    EACH (name, names)
        strings_add_once(arena, packages, *name);
}

struct strings packages_command(struct arena *arena, const struct strings *packages)
{
    struct strings words =
        text_words(arena, has_manager(arena, "apt-get")
                              ? "apt-get install -y --no-install-recommends -o DPkg::Lock::Timeout=300"
                          : has_manager(arena, "dnf") ? "dnf install -y"
                                                      : "");
    for (int i = 0; words.count && i < packages->count; i++)
        strings_add(arena, &words, packages->items[i]);
    return words;
}

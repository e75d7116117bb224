/* Checks that a variable of the environment leads root to no file of another user's. */
#include "mitibench/trust.h"

#include "mitibench/environment.h"

#include <limits.h>
#include <string.h>

#define SEPARATORS "\n:;,\"'"
#define BLANKS " \t"

/* Also in a list or an option, as in -javaagent:/a or -I/a. `slash` points into NAME=VALUE. */
static bool starts_path(const char *variable, const char *slash)
{
    if (strcspn(slash + 1, "/") > NAME_MAX) /* it is other data */
        return false;
    if (strchr("=" SEPARATORS BLANKS, slash[-1]))
        return true;
    return slash - variable >= 3 && slash[-2] == '-' && strchr("=" BLANKS, slash[-3]);
}

/* Any program may have a variable of its own for a plug-in or a script, so each absolute path counts. */
static struct strings paths_in(struct arena *arena, const char *variable)
{
    struct strings paths = {0};
    for (const char *slash = strchr(strchr(variable, '='), '/'); slash; slash = strchr(slash + 1, '/')) {
        if (!starts_path(variable, slash))
            continue;
        /* A space may end the path, or be part of it. */
        strings_add_once(arena, &paths, arena_copy_bytes(arena, slash, strcspn(slash, SEPARATORS BLANKS)));
        strings_add_once(arena, &paths, arena_copy_bytes(arena, slash, strcspn(slash, SEPARATORS)));
    }
    return paths;
}

bool trust_check_variable(const struct system *system, const char *variable, struct error *err)
{
    struct arena *arena = system->arena;
    const char *name = arena_copy_bytes(arena, variable, strcspn(variable, "="));
    const char *remedy = arena_printf(arena, "take it out of the variable %s", name);
    const struct strings code = environment_code_paths(arena, variable);
    EACH (path, code) {
        if (strchr(*path, '$'))
            return error_refuse(err, "the loader expands '%s', so nobody can tell who may change it; %s",
                                *path, remedy);
        if (!trust_check(system, *path, TRUST_TREE, remedy, err))
            return false;
    }
    const enum trust_scope scope = text_has_word("TMPDIR TMP TEMP", name) ? TRUST_SCRATCH : TRUST_PATH;
    const struct strings paths = paths_in(arena, variable);
    EACH (path, paths)
        if (!trust_check(system, *path, scope, remedy, err))
            return false;
    return true;
}

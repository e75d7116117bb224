/* Where the files that make a guest are: its kit in the cache, and the scripts that ship with mitibench. */
#include "internal.h"

#include "mitibench/file.h"

#include <unistd.h>

const char *guest_cached(struct arena *arena, const char *name)
{
    struct error homeless; /* set-up says so */
    return arena_printf(arena, "%s/guest/%s", text_or(path_cache(arena, &homeless), "/nonexistent"), name);
}

const char *guest_kit(struct arena *arena, const char *architecture, const char *name)
{
    return guest_cached(
        arena, arena_printf(arena, "%s%s%s", text_or(architecture, "x86_64"), *name ? "/" : "", name));
}

struct launch guest_host_command(struct arena *arena, const struct strings *words)
{
    struct strings all = text_words(arena, "sh");
    strings_add(arena, &all, arena_printf(arena, "%s/%s", path_data(arena, "guest"), words->items[0]));
    for (int i = 1; i < words->count; i++)
        strings_add(arena, &all, words->items[i]);
    return (struct launch){
        .path = "/bin/sh", .argv = strings_argv(arena, &all), .environment = environ, .cpu = ANY_CPU};
}

const char *guest_script_output(struct arena *arena, const char *const *words, struct error *err)
{
    struct strings all = text_words(arena, "/bin/sh");
    strings_add(arena, &all, path_join(arena, path_data(arena, "guest"), *words));
    for (words++; *words; words++)
        strings_add(arena, &all, *words);
    return program_output(arena, (const char *const *)strings_argv(arena, &all), err);
}

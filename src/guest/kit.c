/* Where the files that make a guest are: its kit in the cache, and the scripts that ship with mitibench. */
#include "internal.h"

#include "mitibench/file.h"

#include <stdlib.h>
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

/* Set-up unpacks into the kit the decompressors that this system lacks. */
static struct strings script_command(struct arena *arena, const char *script)
{
    struct strings words = text_words(arena, "/usr/bin/env");
    strings_add(arena, &words,
                arena_printf(arena, "PATH=%s:%s", text_or(getenv("PATH"), STEP_PATH),
                             guest_kit(arena, NULL, "tools")));
    strings_add(arena, &words, "/bin/sh");
    strings_add(arena, &words, path_join(arena, path_data(arena, "guest"), script));
    return words;
}

struct launch guest_host_command(struct arena *arena, const struct strings *words)
{
    struct strings all = script_command(arena, words->items[0]);
    for (int i = 1; i < words->count; i++)
        strings_add(arena, &all, words->items[i]);
    return (struct launch){
        .path = all.items[0], .argv = strings_argv(arena, &all), .environment = environ, .cpu = ANY_CPU};
}

const char *guest_script_output(struct arena *arena, const char *const *words, struct error *err)
{
    struct strings all = script_command(arena, *words);
    for (words++; *words; words++)
        strings_add(arena, &all, *words);
    return program_output(arena, (const char *const *)strings_argv(arena, &all), err);
}

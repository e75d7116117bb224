/* The kernel's command line for one boot. */
#include "mitibench/reboot.h"

#include "mitibench/toggle.h"

#include <string.h>

/* Other parameters that set what a toggle's own does. */
static const struct named_text synonyms[] = {
    {"pti", "nopti kpti"},
    {"spectre_v2", "nospectre_v2 nospectre_bhb"},
    {"spec_store_bypass_disable", "nospec_store_bypass_disable ssbd"},
};

/* As the kernel splits them: double quotes keep spaces, and are dropped. */
static struct strings present_parameters(const struct system *system)
{
    struct strings words = {0};
    const char *next = text_or(file_value(system->arena, "%s/proc/cmdline", system->root), "");
    while (*(next += strspn(next, " \t"))) {
        const char *start = next;
        for (bool quoted = false; *next && (quoted || !strchr(" \t", *next)); next++)
            quoted ^= *next == '"';
        const char *word = arena_copy_bytes(system->arena, start, (size_t)(next - start));
        strings_add(system->arena, &words, text_replace(system->arena, word, "\"", ""));
    }
    return words;
}

const char *system_boot_token(const struct system *system)
{
    const struct strings words = present_parameters(system);
    EACH (word, words)
        if (text_starts(*word, REBOOT_TOKEN))
            return *word + strlen(REBOOT_TOKEN);
    return "";
}

/* To the kernel, '-' and '_' in a name are alike. */
static const char *name_of(struct arena *arena, const char *parameter)
{
    return text_replace(arena, arena_copy_bytes(arena, parameter, strcspn(parameter, "=")), "-", "_");
}

/* The boot loader's own additions go too: it makes them anew. */
static const char *names_to_drop(struct arena *arena, const struct strings *toggle_names)
{
    struct strings names = text_words(arena, "BOOT_IMAGE initrd panic");
    strings_add(arena, &names, name_of(arena, REBOOT_TOKEN));
    for (const struct toggle *toggle = toggles; toggle < toggles + toggle_count; toggle++)
        if (toggle->kind == TOGGLE_BOOT &&
            (strings_find(toggle_names, toggle->name) >= 0 || strings_find(toggle_names, "mitigations") >= 0))
            strings_add(arena, &names, name_of(arena, toggle->setting));
    for (int i = 0; i < COUNT_OF(synonyms); i++)
        if (strings_find(&names, synonyms[i].name) >= 0)
            strings_add(arena, &names, synonyms[i].text);
    return strings_join(arena, &names, " ");
}

struct strings reboot_parameters(const struct system *system, const struct strings *toggle_names,
                                 const char *added)
{
    struct arena *arena = system->arena;
    const struct strings present = present_parameters(system);
    const struct strings own = text_words(arena, arena_printf(arena, "%s panic=10", added));
    const char *dropped = names_to_drop(arena, toggle_names);
    struct strings words = {0};
    int i = 0;
    /* Many kernels let mitigations=off win over a single mitigation's "on". */
    for (; i < present.count && !text_equal(present.items[i], "--"); i++)
        if (!text_has_word(dropped, name_of(arena, present.items[i])) &&
            !(toggle_names->count && text_equal(present.items[i], "mitigations=off")))
            strings_add(arena, &words, present.items[i]);
    EACH (word, own)
        strings_add(arena, &words, *word);
    for (; i < present.count; i++) /* these are for init */
        strings_add(arena, &words, present.items[i]);
    return words;
}

const char *reboot_command_line(struct arena *arena, const struct strings *parameters)
{
    struct strings words = {0};
    EACH (word, *parameters)
        strings_add(arena, &words, strpbrk(*word, " \t") ? arena_printf(arena, "\"%s\"", *word) : *word);
    return strings_join(arena, &words, " ");
}

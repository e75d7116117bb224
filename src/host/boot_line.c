/* Splits the kernel's command line, and knows which of its words set a toggle. */
#include "mitibench/boot_mode.h"

#include <string.h>

/* Other parameters that set what a toggle's own does. */
static const struct named_text synonyms[] = {
    {"pti", "nopti kpti"},
    {"spectre_v2", "nospectre_v2 nospectre_bhb"},
    {"spec_store_bypass_disable", "nospec_store_bypass_disable ssbd"},
};

struct strings boot_line_words(struct arena *arena, const char *line)
{
    struct strings words = {0};
    const char *next = text_or(line, "");
    for (next += strspn(next, " \t"); *next; next += strspn(next, " \t")) {
        const char *start = next;
        for (bool quoted = false; *next && (quoted || !strchr(" \t", *next)); next++)
            if (*next == '"')
                quoted = !quoted;
        const char *word = arena_copy_bytes(arena, start, (size_t)(next - start));
        strings_add(arena, &words, text_replace(arena, word, "\"", ""));
    }
    return words;
}

const char *boot_word_name(struct arena *arena, const char *word)
{
    return text_replace(arena, arena_copy_bytes(arena, word, strcspn(word, "=")), "-", "_");
}

bool boot_word_belongs_to(struct arena *arena, const char *word, const struct toggle *toggle)
{
    if (!toggle_kind_of(toggle)->needs_boot)
        return false;
    const char *name = boot_word_name(arena, word), *own = boot_word_name(arena, toggle->setting);
    for (int i = 0; i < COUNT_OF(synonyms); i++)
        if (text_equal(synonyms[i].name, own) && text_has_word(synonyms[i].text, name))
            return true;
    return text_equal(name, own);
}

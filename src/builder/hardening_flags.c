/* Turns a configuration's build toggles into the compiler's flags. */
#include "hardening_table.h"

static enum switch_state requested(const struct configuration *configuration, const struct toggle *toggle)
{
    EACH (setting, configuration->toggles)
        if (toggle_find(setting->name) == toggle)
            return switch_parse(setting->requested);
    return SWITCH_UNKNOWN;
}

static bool conflicts_with_any_arm(struct arena *arena, const struct compiler *compiler,
                                   const struct toggle *toggle, const struct configurations *all)
{
    EACH (configuration, *all)
        EACH (setting, configuration->toggles) {
            const struct toggle *other = toggle_find(setting->name);
            if (other && switch_parse(setting->requested) == SWITCH_ON &&
                hardening_conflict(arena, compiler, toggle, other))
                return true;
        }
    return false;
}

static void add_words(struct arena *arena, struct strings *list, const struct strings *words)
{
    EACH (word, *words)
        strings_add_once(arena, list, *word);
}

struct hardening_flags hardening_flags(struct arena *arena, const struct compiler *compiler,
                                       const struct configuration *configuration,
                                       const struct configurations *all)
{
    struct hardening_flags flags = {0};
    struct strings on = {0};
    for (int i = 0; i < BUILD_TOGGLE_COUNT; i++) {
        const struct toggle *toggle = toggle_find(hardenings[i].name);
        const struct spelling *spelling = hardening_spelling(&hardenings[i], compiler, compiler->family);
        enum switch_state state = requested(configuration, toggle);
        /* A compiler that lacks a mitigation may reject its flag for "off" too. */
        if (state == SWITCH_UNKNOWN && conflicts_with_any_arm(arena, compiler, toggle, all) &&
            !hardening_why_unavailable(arena, compiler, toggle))
            state = SWITCH_OFF;
        if (!spelling || state == SWITCH_UNKNOWN)
            continue;
        const struct strings words = text_words(arena, state == SWITCH_ON ? spelling->on : spelling->off);
        add_words(arena, state == SWITCH_ON ? &on : &flags.words, &words);
        if (state == SWITCH_ON && spelling->link_assembly)
            flags.link_assembly = spelling->link_assembly;
    }
    /* Last, since one toggle's "off" may undo a word that another's "on" needs. */
    add_words(arena, &flags.words, &on);
    return flags;
}

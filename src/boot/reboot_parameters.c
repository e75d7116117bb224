/* The kernel's command line for one boot. */
#include "mitibench/reboot.h"

#include "mitibench/boot_mode.h"

#include <string.h>

/* Parameters that do all that a toggle's own "on" does, also with more after a comma. Others, such as
 * pti=auto or tsa=vm, may leave the toggle off or half on. */
static const struct named_text at_least_on[] = {
    {"retpoline", "spectre_v2=retpoline"},
    {"spectre_v2", "spectre_v2=on spectre_v2=retpoline spectre_v2=eibrs spectre_v2=ibrs"},
    {"spec_store_bypass_disable", "ssbd=force-on"},
    {"l1tf", "l1tf=flush l1tf=full"},
    {"mds", "mds=full"},
    {"tsx_async_abort", "tsx_async_abort=full"},
    {"mmio_stale_data", "mmio_stale_data=full"},
    {"retbleed", "retbleed=auto retbleed=unret retbleed=ibpb retbleed=stuff retbleed=force"},
    {"spec_rstack_overflow", "spec_rstack_overflow=ibpb"},
    {"gather_data_sampling", "gather_data_sampling=force"},
    {"indirect_target_selection", "indirect_target_selection=force indirect_target_selection=stuff"},
    {"vmscape", "vmscape=force"},
};

static struct strings present_parameters(const struct system *system)
{
    return boot_line_words(system->arena, file_value(system->arena, "%s/proc/cmdline", system->root));
}

const char *system_boot_token(const struct system *system)
{
    const struct strings words = present_parameters(system);
    EACH (word, words)
        if (text_starts(*word, REBOOT_TOKEN))
            return *word + strlen(REBOOT_TOKEN);
    return "";
}

/* "=full" of "l1tf=full,force"; empty without a value. */
static const char *first_value(struct arena *arena, const char *parameter)
{
    const char *value = parameter + strcspn(parameter, "=");
    return arena_copy_bytes(arena, value, strcspn(value, ","));
}

static bool is_about_mitigations(struct arena *arena, const char *parameter)
{
    for (int i = 0; i < toggle_count; i++)
        if (boot_word_belongs_to(arena, parameter, &toggles[i]))
            return true;
    return false;
}

static bool switches_off(struct arena *arena, const char *parameter)
{
    return is_about_mitigations(arena, parameter) &&
           (text_starts(parameter, "no") ||
            text_has_word("=off =force-off =0 =n =no", first_value(arena, parameter)));
}

struct strings system_switched_off(const struct system *system)
{
    struct arena *arena = system->arena;
    const struct strings words = present_parameters(system);
    struct strings found = {0};
    EACH (word, words)
        if (switches_off(arena, *word))
            strings_add(arena, &found, *word);
    return found;
}

static bool is_at_least_on(struct arena *arena, const char *parameter, const char *toggle)
{
    const char *start =
        arena_printf(arena, "%s%s", boot_word_name(arena, parameter), first_value(arena, parameter));
    for (int i = 0; i < COUNT_OF(at_least_on); i++)
        if (text_equal(at_least_on[i].name, toggle))
            return text_has_word(at_least_on[i].text, start);
    return false;
}

/* Whether one of the machine's own parameters stays on a side. */
static bool is_kept(struct arena *arena, const char *parameter, const struct named_texts *sides)
{
    /* The boot loader makes its own additions anew. */
    if (text_has_word("BOOT_IMAGE initrd panic", boot_word_name(arena, parameter)) ||
        text_starts(parameter, REBOOT_TOKEN))
        return false;
    if (!sides->count || !is_about_mitigations(arena, parameter))
        return true;
    EACH (side, *sides)
        if (!text_equal(side->name, "mitigations") &&
            boot_word_belongs_to(arena, parameter, toggle_find(side->name)))
            return text_equal(side->text, "on") && is_at_least_on(arena, parameter, side->name);
    const char *all = named_get(sides, "mitigations");
    if (all && text_starts(parameter, "mitigations=") && !text_equal(all, "on")) /* the mode replaces it */
        return false;
    if (all)
        return !text_equal(all, "off") && !switches_off(arena, parameter);
    /* Many kernels let mitigations=off win over a single mitigation's "on". */
    return !text_starts(parameter, "mitigations=off");
}

static bool is_replaced(struct arena *arena, const char *parameter, const struct strings *boot_args)
{
    EACH (word, *boot_args) {
        if (text_equal(boot_word_name(arena, *word), boot_word_name(arena, parameter)))
            return true;
        for (const struct toggle *toggle = toggles; toggle < toggles + toggle_count; toggle++)
            if (boot_word_belongs_to(arena, *word, toggle) && boot_word_belongs_to(arena, parameter, toggle))
                return true;
    }
    return false;
}

struct strings reboot_parameters(const struct system *system, const struct named_texts *sides,
                                 const struct strings *boot_args, const char *added)
{
    struct arena *arena = system->arena;
    const struct strings present = present_parameters(system);
    const struct strings own = text_words(arena, arena_printf(arena, "%s panic=10", added));
    struct strings words = {0}, kept_names = {0};
    int i = 0;
    for (; i < present.count && !text_equal(present.items[i], "--"); i++)
        if (is_kept(arena, present.items[i], sides) && !is_replaced(arena, present.items[i], boot_args)) {
            strings_add(arena, &words, present.items[i]);
            strings_add(arena, &kept_names, boot_word_name(arena, present.items[i]));
        }
    EACH (word, own)
        if (strings_find(&kept_names, boot_word_name(arena, *word)) < 0) /* the later one would win */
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

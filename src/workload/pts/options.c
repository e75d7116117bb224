/* A profile's options, with the choices that this machine has for each. */
#include "internal.h"

#include "mitibench/file.h"
#include "mitibench/host.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CHOICES = 1000 };

const char *pts_word(struct arena *arena, const char *text, struct strings *taken)
{
    char *plain = arena_alloc(arena, strlen(text) + 1), *end = plain;
    bool has_gap = false;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at > 127 || (!isalnum(*at) && !strchr(".+", *at))) {
            has_gap = end > plain;
            continue;
        }
        if (has_gap)
            *end++ = '-';
        *end++ = (char)tolower(*at);
        has_gap = false;
    }
    const char *stem = text_or(plain, "unnamed"), *word = stem;
    for (int number = 2; strings_find(taken, word) >= 0; number++)
        word = arena_printf(arena, "%s-%d", stem, number);
    strings_add(arena, taken, word);
    return word;
}

static struct pts_choice make_choice(struct arena *arena, const struct pts_option *option, const char *name,
                                     const char *value)
{
    return (struct pts_choice){.word = name,
                               .arguments =
                                   arena_printf(arena, "%s%s%s", option->prefix, value, option->postfix),
                               .description = arena_printf(arena, "%s: %s", option->title, name)};
}

struct pts_choice pts_typed_choice(struct arena *arena, const struct pts_option *option, const char *value)
{
    return make_choice(arena, option, value, text_shell_quote(arena, value));
}

static void add_choice(struct arena *arena, struct pts_option *option, const char *name, const char *value)
{
    const struct pts_choice choice = make_choice(arena, option, name, value);
    *VECTOR_ADD(arena, option->choices) = choice;
}

static void add_thread_counts(struct arena *arena, struct pts_option *option, int most)
{
    for (int count = 1; count < 2 * most; count *= 2) {
        const char *text = arena_printf(arena, "%d", int_min(count, most));
        add_choice(arena, option, text, text);
    }
}

static void add_memory_sizes(struct arena *arena, struct pts_option *option)
{
    for (long long mib = 32; (double)mib < pts_memory_mib(); mib *= 2)
        add_choice(arena, option,
                   mib < KIB ? arena_printf(arena, "%lldMB", mib) : arena_printf(arena, "%lldGB", mib / KIB),
                   phrase_of("%lld", mib).text);
}

static bool is_offered(struct arena *arena, const char *identifier, const char *name, const char *value)
{
    static struct regex *other_system;
    if (text_equal(identifier, "auto-executable"))
        return path_find_program(arena, value, text_or(getenv("PATH"), STEP_PATH)) != NULL;
    if (text_equal(identifier, "auto-file-select") || text_equal(identifier, "auto-directory-select"))
        return file_exists(value);
    return !regex_matches(regex_fixed(&other_system, "windows|macos |d3d|direct3d"), name);
}

/* "Fast (recommended)" is "Fast" in a result. */
static const char *without_remark(struct arena *arena, const char *name)
{
    const char *remark = strstr(name, " (");
    return remark && text_ends(name, ")") ? arena_copy_bytes(arena, name, (size_t)(remark - name)) : name;
}

static void add_menu(struct arena *arena, struct pts_option *option, const json_t *section,
                     const char *identifier)
{
    const json_t *entries = json_object_get(pts_section(section, "Menu"), "Entry");
    long long usual = 0; /* from 1 */
    number_parse_integer(text_or(pts_text(arena, section, "DefaultEntry"), "0"), &usual);
    if (json_array_size(entries) > MAX_CHOICES) {
        option->lack = arena_printf(arena, "has more choices than the limit of %d", MAX_CHOICES);
        return;
    }
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *value = text_or(pts_exact_text(arena, json_array_get(entries, i), "Value"), "");
        const char *name = text_or(pts_text(arena, json_array_get(entries, i), "Name"), value);
        if (!is_offered(arena, identifier, name, value))
            continue;
        if ((long long)i + 1 == usual)
            option->usual = option->choices.count;
        add_choice(arena, option, without_remark(arena, name), value);
    }
    if (json_array_size(entries) && !option->choices.count)
        option->lack = "has no choice that suits this machine";
}

struct pts_option pts_option_read(struct arena *arena, const json_t *section)
{
    const char *identifier = text_or(pts_text(arena, section, "Identifier"), "option");
    struct pts_option option = {.title = text_or(pts_text(arena, section, "DisplayName"), identifier),
                                .prefix = text_or(pts_exact_text(arena, section, "ArgumentPrefix"), ""),
                                .postfix = text_or(pts_exact_text(arena, section, "ArgumentPostfix"), "")};
    if (text_equal(identifier, "auto-disk-mount-points"))
        add_choice(arena, &option, "Default Test Directory", "");
    else if (text_equal(identifier, "cpu-threads"))
        add_thread_counts(arena, &option, host_usable_cpus());
    else if (text_equal(identifier, "cpu-physical-threads"))
        add_thread_counts(arena, &option, pts_physical_cores(arena));
    else if (text_equal(identifier, "ram-capacity"))
        add_memory_sizes(arena, &option);
    else if (text_has_word(
                 "auto-resolution auto-resolution-wide auto-disks auto-disk-partitions auto-removable-media",
                 identifier))
        option.lack =
            arena_printf(arena, "takes its choices from %s, which mitibench does not offer", identifier);
    else
        add_menu(arena, &option, section, identifier);
    struct strings taken = {0};
    EACH (choice, option.choices)
        choice->word = pts_word(arena, choice->word, &taken);
    return option;
}

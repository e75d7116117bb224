/* Says which kernels were booted, and how their configurations differ. */
#include "mitibench/report.h"

#include <string.h>

enum { MOST_LISTED = 16 };

static void add_fact(struct arena *arena, struct strings *facts, const char *before, const char *text)
{
    if (text)
        strings_add(arena, facts, arena_printf(arena, "%s%s", before, text));
}

static const char *shortened(struct arena *arena, const char *hash)
{
    if (!hash)
        return NULL;
    const int digits = (int)strcspn(hash, "-");
    return arena_printf(arena, "%.*s%s", int_min(digits, SHOWN_HASH_DIGITS), hash, hash + digits);
}

static const char *describe(struct arena *arena, const struct booted_kernel *kernel)
{
    const struct kernel_identity *identity = kernel->identity;
    struct strings facts = {0};
    if (!text_equal(identity->release, kernel->name))
        add_fact(arena, &facts, "Linux ", identity->release);
    add_fact(arena, &facts, "", identity->build);
    add_fact(arena, &facts, "SHA-256 ", shortened(arena, identity->sha256));
    add_fact(arena, &facts, "commit ", shortened(arena, identity->commit));
    add_fact(arena, &facts, "configuration: ", text_or(identity->config_source, "not found"));
    add_fact(arena, &facts, "QEMU ", kernel->qemu);
    return arena_printf(arena, "%s: %s.", kernel->name, strings_join(arena, &facts, "; "));
}

static void add_list(struct arena *arena, struct strings *sentences, const char *start,
                     const struct strings *items)
{
    if (items->count)
        strings_add(arena, sentences,
                    arena_printf(arena, "%s: %s.", start, strings_join(arena, items, ", ")));
}

/* An option that one release lacks says nothing of whether it has that mitigation, so those stand apart. */
static void add_options(struct arena *arena, struct strings *sentences, const struct booted_kernel *first,
                        const struct booted_kernel *kernel)
{
    struct strings changed = {0}, added = {0}, removed = {0};
    EACH (option, kernel->options)
        if (!option->from)
            strings_add(arena, &added, arena_printf(arena, "%s=%s", option->what, option->to));
        else if (!option->to)
            strings_add(arena, &removed, arena_printf(arena, "%s=%s", option->what, option->from));
        else
            strings_add(arena, &changed,
                        arena_printf(arena, "%s (%s, then %s)", option->what, option->from, option->to));
    add_list(arena, sentences,
             arena_printf(arena, "From %s to %s, these mitigation options change", first->name, kernel->name),
             &changed);
    add_list(arena, sentences, arena_printf(arena, "Only %s has the options", kernel->name), &added);
    add_list(arena, sentences, arena_printf(arena, "Only %s has the options", first->name), &removed);
}

static const char *likeness(const struct kernel_identity *a, const struct kernel_identity *b)
{
    if (text_equal(a->sha256, b->sha256))
        return "are the same image";
    if (!a->config_source || !b->config_source)
        return "cannot be compared by their options, since a configuration was not found";
    if (text_equal(a->config_sha256, b->config_sha256))
        return "have the same configuration";
    return "have the same mitigation options, in configurations that differ elsewhere";
}

struct strings report_kernel_sentences(struct arena *arena, const struct comparison *comparison)
{
    const struct booted_kernel *kernels = comparison->kernels.items;
    const int count = int_min(comparison->kernels.count, MOST_LISTED);
    struct strings sentences = {0};
    for (int i = 0; i < count; i++)
        strings_add(arena, &sentences, describe(arena, &kernels[i]));
    for (int i = 1; i < count; i++)
        if (kernels[i].options.count)
            add_options(arena, &sentences, &kernels[0], &kernels[i]);
        else
            strings_add(arena, &sentences,
                        arena_printf(arena, "%s and %s %s.", kernels[0].name, kernels[i].name,
                                     likeness(kernels[0].identity, kernels[i].identity)));
    if (comparison->kernels.count > count)
        strings_add(
            arena, &sentences,
            arena_printf(arena, "--json lists these and %d more.", comparison->kernels.count - count));
    return sentences;
}

void report_kernels(struct canvas *canvas, const struct comparison *comparison)
{
    const struct strings sentences = report_kernel_sentences(canvas->arena, comparison);
    if (!sentences.count)
        return;
    if (canvas->count)
        canvas_line(canvas);
    line_printf(canvas_line(canvas), ROLE_TITLE, " Kernel%s", text_plural(comparison->kernels.count));
    EACH (sentence, sentences)
        canvas_wrap(canvas, ROLE_TEXT, " - ", *sentence);
}

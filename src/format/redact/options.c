/* Translates the options of a comparison for redacted sessions.
 * The user names labels as `show` prints them, but the comparison is built from redacted ones. */
#include "redact.h"

#include <string.h>
#include <strings.h>

/* The two have the same columns in the same order. */
struct translation {
    struct arena *arena;
    struct comparison *original, *redacted;
};

enum { COLUMN_NAMES = 5 };

static const char *column_name(const struct column *column, int which)
{
    const char *const names[COLUMN_NAMES] = {column->label, column->setting, column->group,
                                             column->configuration->label, column->session->name};
    return names[which];
}

static const char *find_name(const struct translation *translation, const char *name,
                             int (*compare)(const char *, const char *))
{
    const int count = int_min(translation->original->columns.count, translation->redacted->columns.count);
    for (int which = 0; which < COLUMN_NAMES; which++)
        for (int i = 0; i < count; i++) {
            const char *original = column_name(&translation->original->columns.items[i], which);
            if (original && compare(original, name) == 0)
                return arena_copy(translation->arena,
                                  column_name(&translation->redacted->columns.items[i], which));
        }
    return NULL;
}

static const char *translate(const struct translation *translation, const char *name)
{
    const char *exact = find_name(translation, name, strcmp);
    return exact ? exact : text_or(find_name(translation, name, strcasecmp), name);
}

static struct strings translate_all(const struct translation *translation, struct strings names)
{
    struct strings translated = {0};
    EACH (name, names)
        strings_add(translation->arena, &translated, translate(translation, *name));
    return translated;
}

static struct strings translate_prices(const struct translation *translation, struct strings prices)
{
    struct arena *arena = translation->arena;
    struct strings translated = {0};
    EACH (price, prices) {
        const char *amount = text_or(strrchr(*price, '='), *price + strlen(*price));
        const char *label = arena_copy_bytes(arena, *price, (size_t)(amount - *price));
        strings_add(arena, &translated, arena_printf(arena, "%s%s", translate(translation, label), amount));
    }
    return translated;
}

bool redact_options(struct redactor *redactor, const struct pick *picks, const struct pick *redacted,
                    int count, struct comparison_options *options, struct error *err)
{
    options->original_texts = redactor->original_by_shown;
    if (!options->baseline && !options->hide.count && !options->highlight.count && !options->order.count &&
        !options->prices.count)
        return true;
    const struct comparison_options plain = {.separate = options->separate, .without_costs = true};
    struct translation translation = {&redactor->arena, comparison_build(picks, count, &plain, err), NULL};
    if (translation.original)
        translation.redacted = comparison_build(redacted, count, &plain, err);
    const bool built = translation.redacted != NULL;
    if (built) {
        options->baseline = options->baseline ? translate(&translation, options->baseline) : NULL;
        options->hide = translate_all(&translation, options->hide);
        options->highlight = translate_all(&translation, options->highlight);
        options->order = translate_all(&translation, options->order);
        options->prices = translate_prices(&translation, options->prices);
    }
    comparison_free(translation.original);
    comparison_free(translation.redacted);
    return built;
}

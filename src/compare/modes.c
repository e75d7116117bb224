/* Notes the modes of a boot toggle that the kernel does not tell apart, or does not show at all. */
#include "steps.h"

static bool has_read_mode(const struct configuration *configuration)
{
    EACH (setting, configuration->toggles)
        if (setting_is_mode(setting) && setting->read_back)
            return true;
    return false;
}

/* Where two configurations differ in the mode of one toggle and in nothing else: that toggle's name. */
static const char *differing_mode(const struct configuration *a, const struct configuration *b)
{
    const char *name = NULL;
    if (!text_equal(a->host, b->host) || !configurations_have_same_parameters(a, b))
        return NULL;
    EACH (setting, a->toggles) {
        const struct setting *other = configuration_setting(b, setting->name);
        if (!other || !other->read_back || !setting->read_back)
            return NULL;
        if (text_equal(other->requested, setting->requested))
            continue;
        if (name || (!setting_is_mode(setting) && !setting_is_mode(other)))
            return NULL;
        name = setting->name;
    }
    return name;
}

static bool report_alike(const struct machine *a, const struct machine *b)
{
    struct arena scratch = {0};
    struct differences differences = {0};
    machine_compare(&scratch, a, b, &differences);
    arena_free(&scratch);
    return a->vulnerabilities.count && b->vulnerabilities.count && !differences.count;
}

static void note_if_alike(struct comparison *comparison, const struct column *a, const struct column *b)
{
    if (differing_mode(a->configuration, b->configuration) &&
        report_alike(a->configuration->machine, b->configuration->machine))
        comparison_note(comparison,
                        "The kernel reports the same state for %s and %s, so any difference between them is "
                        "noise, or comes from something that it does not report.",
                        a->label, b->label);
}

void comparison_note_modes(struct comparison *comparison)
{
    EACH (column, comparison->columns) {
        const struct column *end = comparison->columns.items + comparison->columns.count;
        EACH (setting, column->configuration->toggles)
            if (text_starts(text_or(setting->mechanism, ""), BOOT_LINE_ONLY))
                comparison_note(comparison,
                                "%s=%s is " BOOT_LINE_ONLY ": no file of the kernel tells it from "
                                "a similar mode.",
                                setting->name, setting->requested);
        const bool has_mode = has_read_mode(column->configuration);
        for (const struct column *other = column + 1; other < end && other->session == column->session;
             other++)
            if (has_mode || has_read_mode(other->configuration))
                note_if_alike(comparison, column, other);
    }
}

/* What holds for a whole comparison: states read back, differences, notes, the machine. */
#include "mitibench/report.h"

#include "mitibench/toggle.h"

#include <string.h>

const char *report_pair_label(struct arena *arena, const struct comparison *comparison,
                              const struct pair *pair)
{
    const struct column *a = &comparison->columns.items[pair->baseline],
                        *b = &comparison->columns.items[pair->other];
    return arena_printf(arena, "%s%s against %s", pair->emulated ? EMULATED_MARK : "", b->label,
                        b->group && text_equal(a->group, b->group) ? a->setting : a->label);
}

static const char *verified_as(const struct toggle *toggle, const char *mechanism)
{
    if (text_starts(text_or(mechanism, ""), COMMAND_LINE_ONLY))
        return "was asked for as";
    return toggle ? toggle_kind_of(toggle)->verified_as : "read back as";
}

/* Two kernels may choose differently for one mode. */
static bool is_reported_otherwise(const struct comparison *comparison, const struct setting *setting)
{
    EACH (column, comparison->columns) {
        const struct setting *same = configuration_setting(column->configuration, setting->name);
        if (same && text_equal(same->read_back, setting->read_back) &&
            !text_equal(same->mechanism, setting->mechanism))
            return true;
    }
    return false;
}

static void report_modes(struct canvas *canvas, const struct comparison *comparison)
{
    struct arena *arena = canvas->arena;
    struct strings lines = {0};
    EACH (column, comparison->columns)
        EACH (setting, column->configuration->toggles) {
            if (!setting->read_back || !setting_is_mode(setting))
                continue;
            const char *name = is_reported_otherwise(comparison, setting)
                                   ? column->label
                                   : arena_printf(arena, "%s=%s", setting->name, setting->read_back);
            strings_add(
                arena, &lines,
                arena_printf(arena, "%s: %s", name, text_or(setting->mechanism, "mechanism unknown")));
        }
    strings_drop_repeats(&lines);
    EACH (line, lines)
        canvas_wrap(canvas, ROLE_QUIET, "   ", *line);
}

void report_read_back(struct canvas *canvas, const struct comparison *comparison)
{
    struct strings seen = {0};
    EACH (column, comparison->columns)
        EACH (setting, column->configuration->toggles) {
            if (!setting->read_back || setting_is_mode(setting) || strings_find(&seen, setting->name) >= 0)
                continue;
            strings_add(canvas->arena, &seen, setting->name);
            struct strings states = {0};
            const char *mechanism = setting->mechanism;
            const struct toggle *toggle = toggle_find(setting->name);
            EACH (other, comparison->columns) {
                const struct setting *same = configuration_setting(other->configuration, setting->name);
                if (same && same->read_back && !setting_is_mode(same))
                    strings_add(canvas->arena, &states, same->read_back);
                const bool is_first_on =
                    same && text_equal(same->read_back, "on") && mechanism == setting->mechanism;
                if (is_first_on && toggle && toggle_kind_of(toggle)->needs_our_build)
                    mechanism = same->mechanism;
            }
            strings_drop_repeats(&states);
            canvas_wrap(canvas, ROLE_QUIET, "   ",
                        arena_printf(canvas->arena, "%s %s %s: %s", setting->name,
                                     verified_as(toggle, mechanism),
                                     strings_join(canvas->arena, &states, " and "),
                                     text_or(mechanism, "mechanism unknown")));
        }
    report_modes(canvas, comparison);
    const struct strings conditions = report_conditions(canvas->arena, comparison);
    EACH (sentence, conditions)
        canvas_wrap(canvas, ROLE_TEXT, "   ", *sentence);
}

void report_notes(struct canvas *canvas, const struct strings *notes)
{
    EACH (note, *notes)
        canvas_wrap(canvas, ROLE_WARNING, " ! ", *note);
}

void report_comparison_notes(struct canvas *canvas, const struct comparison *comparison)
{
    report_notes(canvas, &comparison->warnings);
    EACH (note, comparison->information)
        canvas_wrap(canvas, ROLE_QUIET, " Note: ", *note);
}

/* Two builds of a kernel may have one release. */
static bool have_same_fact(const struct configuration *a, const struct configuration *b, enum fact fact)
{
    if (fact == FACT_KERNEL && a->kernel && b->kernel && !text_equal(a->kernel->sha256, b->kernel->sha256))
        return false;
    return a->machine->facts[fact] && text_equal(a->machine->facts[fact], b->machine->facts[fact]);
}

const char *report_differences(struct arena *arena, const struct comparison *comparison,
                               const struct pair *pair)
{
    static const enum fact notable[] = {FACT_CPU, FACT_KERNEL, FACT_MICROCODE, FACT_GOVERNOR};
    const struct configuration *a = comparison->columns.items[pair->baseline].configuration;
    const struct configuration *b = comparison->columns.items[pair->other].configuration;
    struct strings differing = {0}, same = {0};
    EACH (difference, pair->differences)
        strings_add(arena, &differing,
                    arena_printf(arena, "%s %s -> %s", difference->what, difference->from, difference->to));
    for (int i = 0; i < COUNT_OF(notable); i++)
        if (have_same_fact(a, b, notable[i]))
            strings_add(arena, &same, notable[i] == FACT_CPU ? "CPU" : fact_infos[notable[i]].key);
    return arena_printf(arena, "Differs: %s%s%s",
                        differing.count ? strings_join(arena, &differing, "; ") : "nothing that is recorded",
                        same.count ? "   Same: " : "", strings_join(arena, &same, ", "));
}

static enum role class_role(enum vulnerability_class class)
{
    if (class == CLASS_VULNERABLE)
        return ROLE_COSTS;
    return class == CLASS_MITIGATED ? ROLE_SAVES : ROLE_WARNING;
}

void report_machine(struct canvas *canvas, const struct machine *machine)
{
    enum { LABEL_WIDTH = 17 };
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        if (machine->facts[fact])
            canvas_wrap(canvas, ROLE_TEXT, phrase_of("   %-*s", LABEL_WIDTH, fact_infos[fact].label).text,
                        machine->facts[fact]);
    EACH (component, machine->components)
        canvas_wrap(canvas, ROLE_TEXT, phrase_of("   %-*.40s ", LABEL_WIDTH - 1, component->name).text,
                    component->text);
    if (!machine->vulnerabilities.count)
        return;
    int width = 0;
    struct strings unaffected = {0};
    EACH (item, machine->vulnerabilities)
        if (vulnerability_classify(item->text) == CLASS_NOT_AFFECTED)
            strings_add(canvas->arena, &unaffected, item->name);
        else
            width = int_max(width, text_width(item->name));
    canvas_line(canvas);
    line_add(canvas_line(canvas), ROLE_TITLE, " Vulnerabilities, as the kernel reports them");
    EACH (item, machine->vulnerabilities) {
        const enum vulnerability_class class = vulnerability_classify(item->text);
        if (class == CLASS_NOT_AFFECTED)
            continue;
        struct line *line = canvas_line(canvas);
        line_fit(line, 3);
        line_left(line, ROLE_TEXT, item->name, width + 2);
        line_add(line, class_role(class),
                 text_replace(canvas->arena, vulnerability_class_name(class), "_", " "));
        if (vulnerability_still_costs(item->text))
            line_add(line, ROLE_TEXT, ", though its work is done and paid for");
        canvas_wrap(canvas, ROLE_QUIET, "       ", item->text);
    }
    if (unaffected.count)
        canvas_wrap(canvas, ROLE_TEXT, "   Not affected: ", strings_join(canvas->arena, &unaffected, ", "));
}

/* Reads a boot toggle's mode back from what the kernel reported of a machine. */
#include "boot_modes.h"

#include "internal.h"

#include "mitibench/configuration.h"
#include "mitibench/regex.h"

static bool matches(const char *pattern, const char *text)
{
    struct error impossible;
    struct regex *regex = regex_compile(pattern, REGEX_ANY_CASE, &impossible);
    const bool is_match = regex && regex_matches(regex, text);
    regex_free(regex);
    return is_match;
}

/* The word that counts; NULL when there is none. */
static const char *last_word_of(struct arena *arena, const struct toggle *toggle,
                                const struct machine *machine)
{
    const struct strings words = boot_line_words(arena, machine->facts[FACT_BOOT_LINE]);
    const char *last = NULL;
    for (int i = 0; i < words.count && !text_equal(words.items[i], "--"); i++)
        if (boot_word_belongs_to(arena, words.items[i], toggle))
            last = words.items[i];
    return last;
}

static bool is_on_boot_line(struct arena *arena, const struct toggle *toggle, const char *mode,
                            const struct machine *machine)
{
    const char *last = last_word_of(arena, toggle, machine);
    if (last)
        return toggle_name_is(last,
                              toggle_value_parameter(arena, toggle, mode, machine->facts[FACT_ARCHITECTURE]));
    const char *all = text_or(last_word_of(arena, toggle_find("mitigations"), machine), "");
    return machine->facts[FACT_BOOT_LINE] && text_equal(mode, "auto") && !text_starts(all, "mitigations=off");
}

static const char *state_name(const struct toggle *toggle, const struct machine *machine)
{
    return text_or(switch_name(toggle_state(toggle, machine)), "unknown");
}

/* "mitigations" has no file, and that of "pti" is silent on a CPU that is not affected. */
static const char *telling_toggles(const struct toggle *toggle)
{
    if (text_equal(toggle->name, "mitigations"))
        return "pti spectre_v1 spectre_v2";
    return text_equal(toggle->name, "pti") ? "pti" : "";
}

/* The kernel's text in quotes, then what else bears on the mode. */
static const char *describe(struct arena *arena, const struct toggle *toggle, const struct boot_mode *row,
                            const struct machine *machine)
{
    const char *text = named_get(&machine->vulnerabilities, toggle->vulnerability);
    struct strings parts = {0};
    if (toggle->vulnerability)
        strings_add(arena, &parts, text ? arena_printf(arena, "'%s'", text) : "nothing");
    const struct strings telling = text_words(arena, telling_toggles(toggle));
    EACH (name, telling)
        strings_add(arena, &parts,
                    arena_printf(arena, "%s %s", *name, state_name(toggle_find(*name), machine)));
    if (row && row->smt != SMT_UNTOUCHED)
        strings_add(arena, &parts,
                    arena_printf(arena, "SMT %s", text_or(machine->facts[FACT_SMT], "unknown")));
    return strings_join(arena, &parts, ", ");
}

static bool has_side_effects(const struct boot_mode *row, const struct machine *machine)
{
    if (row->smt == SMT_OFF && text_equal(machine->facts[FACT_SMT], "on"))
        return false;
    return !row->drops || toggle_state(toggle_find(row->drops), machine) == SWITCH_OFF;
}

struct mode_reading boot_mode_read(struct arena *arena, const struct toggle *toggle, const char *mode,
                                   const struct machine *machine)
{
    const struct boot_mode *row = boot_mode_find(toggle, mode, machine->facts[FACT_ARCHITECTURE]);
    const char *text =
        toggle->vulnerability ? named_get(&machine->vulnerabilities, toggle->vulnerability) : "";
    struct mode_reading reading = {.reported = describe(arena, toggle, row, machine)};
    if (!row || !text)
        return reading;
    const bool is_hidden = row->hidden_by && matches(row->hidden_by, text);
    const bool is_shown = is_hidden || !row->shown_as || matches(row->shown_as, text);
    const bool report_suffices =
        row->evidence == EVIDENCE_REPORT && !is_hidden && row->smt != SMT_OFF_IF_NEEDED;
    reading.is_in_force = is_shown && has_side_effects(row, machine) &&
                          (report_suffices || is_on_boot_line(arena, toggle, mode, machine));
    if (is_hidden || row->evidence == EVIDENCE_BOOT_LINE)
        reading.mechanism = arena_printf(arena, BOOT_LINE_ONLY "; the kernel reports %s", reading.reported);
    else
        reading.mechanism =
            arena_printf(arena, "the kernel %s %s", row->evidence == EVIDENCE_CHOICE ? "chose" : "reports",
                         reading.reported);
    return reading;
}

bool toggle_has_value(const struct toggle *toggle, const char *value, const struct machine *machine)
{
    if (switch_parse(value) != SWITCH_UNKNOWN)
        return toggle_state(toggle, machine) == switch_parse(value);
    struct arena scratch = {0};
    const bool is_in_force = boot_mode_read(&scratch, toggle, value, machine).is_in_force;
    arena_free(&scratch);
    return is_in_force;
}

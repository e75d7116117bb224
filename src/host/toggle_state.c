/* Reads each toggle's state from what the kernel reported of a machine. */
#include "internal.h"

#include "mitibench/configuration.h"
#include "mitibench/regex.h"

#include <string.h>

static struct reading on_if(bool on)
{
    return (struct reading){on ? SWITCH_ON : SWITCH_OFF, NULL};
}

static struct reading read_class(const char *text)
{
    if (!text)
        return (struct reading){SWITCH_UNKNOWN, "not reported"};
    switch (vulnerability_classify(text)) {
    case CLASS_NOT_AFFECTED:
        return (struct reading){SWITCH_UNKNOWN, "not affected"};
    case CLASS_MITIGATED:
    case CLASS_PARTLY_MITIGATED:
        return on_if(true);
    case CLASS_OPT_IN:
        return (struct reading){SWITCH_OFF, "per process"};
    case CLASS_VULNERABLE:
        return vulnerability_still_costs(text) ? (struct reading){SWITCH_ON, "incomplete"} : on_if(false);
    default:
        return (struct reading){0};
    }
}

/* Only the first field of spectre_v2 names the mode; "BHI: Retpoline" further on does not. */
static bool mode_has(const char *text, const char *word)
{
    const char *mode = text + (text_starts(text, "Mitigation;") ? strlen("Mitigation;") : 0);
    const char *found = strcasestr(mode, word);
    return found && found < mode + strcspn(mode, ",;");
}

static struct reading read_branch_mode(const char *text, bool retpolines_only)
{
    struct reading reading = read_class(text);
    if (reading.now != SWITCH_ON)
        return reading;
    /* On arm64. CSV2 is a property of the CPU, so beside it the kernel has only BHB to mitigate. */
    if (strstr(text, "but not BHB")) {
        if (mode_has(text, "CSV2"))
            return (struct reading){SWITCH_OFF, "CSV2 only"};
        reading.state = "incomplete";
    }
    if (mode_has(text, "retpoline"))
        return (struct reading){SWITCH_ON, "retpolines"};
    if (mode_has(text, "IBRS"))
        reading.state = mode_has(text, "Enhanced") || mode_has(text, "eIBRS") ? "enhanced IBRS" : "IBRS";
    if (retpolines_only)
        reading.now = SWITCH_OFF;
    return reading;
}

static struct reading read_user_mode(struct arena *arena, const char *text)
{
    const char *ibpb = vulnerability_field(arena, text, "IBPB"),
               *stibp = vulnerability_field(arena, text, "STIBP");
    if (text_equal(ibpb, "always-on") || text_equal(stibp, "forced"))
        return on_if(true);
    if (text_equal(ibpb, "conditional") || text_equal(stibp, "conditional"))
        return (struct reading){SWITCH_OFF, "per process"};
    return ibpb || stibp ? on_if(false) : read_class(NULL);
}

static struct reading read_history_mode(struct arena *arena, const char *text)
{
    const char *field = vulnerability_field(arena, text, "BHI");
    if (!field || text_starts(field, "Not affected"))
        return read_class(field);
    return on_if(!text_starts(field, "Vulnerable"));
}

/* The flag decides: on an unaffected CPU, meltdown says "Not affected" even with PTI in force. */
static struct reading read_pti(const struct machine *machine, const char *text)
{
    const enum switch_state flag = switch_parse(machine->facts[FACT_PTI]);
    const struct reading reading = read_class(text);
    if (flag != SWITCH_UNKNOWN)
        return (struct reading){flag, NULL};
    return reading.now == SWITCH_ON && !strstr(text, "PTI") ? (struct reading){SWITCH_UNKNOWN, "other method"}
                                                            : reading;
}

/* arm64 says "via prctl" under ssbd=force-on too. What bears the request out is that a process has lost its
 * own state, which is otherwise "off". */
static struct reading read_store_bypass(const struct machine *machine, const char *text)
{
    static struct regex *last_is_on;
    const bool asked_on = regex_matches(regex_fixed(&last_is_on, "(?:^| )ssbd=force-on(?!\\S)(?!.* ssbd=)"),
                                        text_or(machine->facts[FACT_BOOT_LINE], ""));
    if (asked_on && text_equal(machine->facts[FACT_ARCHITECTURE], ARM64) && text &&
        vulnerability_classify(text) == CLASS_OPT_IN && !text_equal(machine->facts[FACT_SSBD], "off"))
        return on_if(true);
    return read_class(text);
}

/* The boot line is only a request, so the kernel's files must bear it out. */
static struct reading read_mitigations(const struct machine *machine)
{
    bool any_on = false, any_off = false;
    EACH (item, machine->vulnerabilities) {
        const enum switch_state state = read_class(item->text).now;
        if (state == SWITCH_ON)
            any_on = true;
        if (state == SWITCH_OFF && vulnerability_classify(item->text) == CLASS_VULNERABLE)
            any_off = true;
    }
    const char *boot_line = machine->facts[FACT_BOOT_LINE];
    const enum switch_state branches =
        read_branch_mode(named_get(&machine->vulnerabilities, "spectre_v2"), false).now;
    const enum switch_state barriers = read_class(named_get(&machine->vulnerabilities, "spectre_v1")).now;
    static struct regex *last_is_off;
    const bool asked_off =
        boot_line &&
        regex_matches(regex_fixed(&last_is_off, "(?:^| )mitigations=off(?!\\S)(?!.* mitigations=)"),
                      boot_line);
    if (branches == SWITCH_OFF)
        any_off = true;
    if ((asked_off && any_off) || (branches == SWITCH_OFF && barriers == SWITCH_OFF))
        return on_if(false);
    return any_on ? on_if(true) : (struct reading){0};
}

struct reading toggle_read(struct arena *arena, const struct toggle *toggle, const struct machine *machine)
{
    static const struct {
        const char *name;
        enum fact fact;
    } from_facts[] = {{SMT_TOGGLE, FACT_SMT},
                      {"ssbd", FACT_SSBD},
                      {"indirect-branch", FACT_INDIRECT_BRANCH},
                      {"seccomp", FACT_SECCOMP}};
    const char *name = toggle->name, *text = named_get(&machine->vulnerabilities, toggle->vulnerability);
    for (int i = 0; i < COUNT_OF(from_facts); i++)
        if (text_equal(name, from_facts[i].name))
            return (struct reading){switch_parse(machine->facts[from_facts[i].fact]), NULL};
    if (text_equal(name, "pti"))
        return read_pti(machine, text);
    if (text_equal(name, "mitigations"))
        return read_mitigations(machine);
    if (text_equal(name, "retpoline") || text_equal(name, "spectre_v2"))
        return read_branch_mode(text, text_equal(name, "retpoline"));
    if (text_equal(name, "spectre_v2_user"))
        return read_user_mode(arena, text);
    if (text_equal(name, "spec_store_bypass_disable"))
        return read_store_bypass(machine, text);
    if (text_equal(name, "spectre_bhi"))
        return read_history_mode(arena, text);
    /* PTE inversion stays whatever l1tf= says; the parameter moves the text after VMX. */
    if (text_equal(name, "l1tf") && text &&
        (strstr(text, "VMX: vulnerable") || strstr(text, "VMX vulnerable")))
        return on_if(false);
    return read_class(text);
}

enum switch_state toggle_state(const struct toggle *toggle, const struct machine *machine)
{
    struct arena arena = {0};
    const enum switch_state state = toggle_read(&arena, toggle, machine).now;
    arena_free(&arena);
    return state;
}

/* Where a boot toggle's own parameter does not switch it, or does so only along with spectre_v2's. */
#include "internal.h"

#include "mitibench/regex.h"

#define FORCED_ON "forced on"
#define VARY_SPECTRE_V2 "Vary spectre_v2 instead."

static struct boot_limit limit_on_arm64(const struct toggle *toggle)
{
    if (toggle_arm64_setting(toggle))
        return (struct boot_limit){0};
    if (text_equal(toggle->name, "spectre_v1"))
        return (struct boot_limit){
            FORCED_ON,
            "On arm64, pointer sanitization is compiled in, and no parameter removes it. Measure it on x86.",
            false};
    return (struct boot_limit){"unsupported",
                               "Only x86 has this parameter. On arm64, vary pti, spectre_v2, "
                               "spec_store_bypass_disable or mitigations.",
                               false};
}

struct boot_limit toggle_boot_limit(const struct toggle *toggle, const struct machine *machine)
{
    /* Each pattern is for the toggle's vulnerability file. The first match wins. */
    static struct {
        const char *names, *pattern;
        struct boot_limit limit;
        struct regex *compiled;
    } rules[] = {
        {"tsx_async_abort srbds",
         "TSX disabled",
         {FORCED_ON,
          "TSX is disabled, which protects this CPU whatever the parameter says. Boot with tsx=on, where the "
          "microcode allows it.",
          false},
         NULL},
        {"gather_data_sampling",
         "\\(locked\\)",
         {FORCED_ON,
          "The firmware has locked the microcode's fix on. Unlock it in the firmware's settings, or use "
          "another machine.",
          false},
         NULL},
        {"l1tf",
         "^Mitigation(?!.*VMX:? (?:vulnerable|(?:conditional )?cache flushes))",
         {FORCED_ON,
          "PTE inversion always stays, and the parameter only moves a flush that KVM does not make here. "
          "Have kvm_intel loaded at boot, with EPT.",
          false},
         NULL},
        {"retbleed",
         "Enhanced IBRS",
         {FORCED_ON,
          "The enhanced IBRS of spectre_v2 covers it, whatever its own parameter says. " VARY_SPECTRE_V2,
          true},
         NULL},
        /* Its own "off" works here, but its "on" is nothing without spectre_v2. */
        {"retbleed", "^Mitigation.? (?:IBRS|Stuffing)", {NULL, NULL, true}, NULL},
        {"spectre_bhi",
         "BHI:? Retpoline",
         {FORCED_ON,
          "The retpolines of spectre_v2 cover it, whatever its own parameter says. " VARY_SPECTRE_V2, true},
         NULL},
        {"spectre_bhi spectre_v2_user",
         "with unprivileged eBPF",
         {"not reported",
          "The kernel does not report it while eBPF is open to all users, so it cannot be read back. Set the "
          "sysctl kernel.unprivileged_bpf_disabled=1 for every boot.",
          true},
         NULL},
    };
    const char *text = text_or(named_get(&machine->vulnerabilities, toggle->vulnerability), "");
    if (!toggle_kind_of(toggle)->needs_boot)
        return (struct boot_limit){0};
    if (text_equal(machine->facts[FACT_ARCHITECTURE], ARM64))
        return limit_on_arm64(toggle);
    for (int i = 0; i < COUNT_OF(rules); i++)
        if (text_has_word(rules[i].names, toggle->name) &&
            regex_matches(regex_fixed(&rules[i].compiled, rules[i].pattern), text))
            return rules[i].limit;
    return (struct boot_limit){0};
}

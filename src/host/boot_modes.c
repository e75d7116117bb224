/* The table of the modes that Linux documents for each boot toggle, and how a typed one is looked up. */
#include "boot_modes.h"

#include "internal.h"

#include "mitibench/regex.h"

#include <string.h>

/* The patterns take the wording of Linux 4.15 on, and lscpu's, which changes the punctuation. */
#define MITIGATED "^Mitigation[:;] "
/* A mode that the kernel distrusts is in force all the same, though its text starts with "Vulnerable". */
#define IN_FORCE "^(?:Mitigation[:;]|Vulnerable:) "
#define EIBRS IN_FORCE "(?:Enhanced (?:/ Automatic )?IBRS|eIBRS)"
#define CLEARS_BUFFERS IN_FORCE "Clear CPU buffers"
#define IBPB_ON_REQUEST "IBPB:? conditional|^(?!.*IBPB).*STIBP:? conditional"
#define IBPB_ALWAYS "IBPB:? always-on(?!.*STIBP:? forced)"
#define FLUSHES_SOMETIMES "VMX:? conditional cache flushes"
#define FLUSHES_ALWAYS "VMX:? cache flushes"
#define WITHOUT_KVM "PTE Inversion$"
#define NOT_ON_AMD "IBPB on non-AMD"

#define ATTACK_VECTORS "no_user_kernel|no_user_user|no_guest_host|no_guest_guest|no_cross_thread"

static const struct boot_mode modes[] = {
    {"pti", "auto", .evidence = EVIDENCE_CHOICE},
    {"pti", "auto", .evidence = EVIDENCE_CHOICE, .architecture = MODE_ARM64, .parameter = ""},

    {"mitigations", "auto", .evidence = EVIDENCE_CHOICE, .architecture = MODE_EVERYWHERE},
    {"mitigations", "auto,nosmt", .evidence = EVIDENCE_CHOICE, .architecture = MODE_EVERYWHERE,
     .smt = SMT_OFF_IF_NEEDED},
    /* A kernel before 6.17 ignores the vectors. Only the loss of this one shows on every CPU. */
    {"mitigations", "auto,no_user_kernel", .evidence = EVIDENCE_CHOICE, .drops = "spectre_v1"},
    {"mitigations", "auto,no_user_user", .evidence = EVIDENCE_BOOT_LINE},
    {"mitigations", "auto,no_guest_host", .evidence = EVIDENCE_BOOT_LINE},
    {"mitigations", "auto,no_guest_guest", .evidence = EVIDENCE_BOOT_LINE},
    {"mitigations", "auto,no_cross_thread", .evidence = EVIDENCE_BOOT_LINE},

    {"spectre_v2", "auto", .evidence = EVIDENCE_CHOICE},
    /* The kernel's own "on", which is not ours: it also forces spectre_v2_user on. */
    {"spectre_v2", "force", IN_FORCE, .evidence = EVIDENCE_CHOICE, .parameter = "spectre_v2=on"},
    {"spectre_v2", "retpoline",
     .shown_as = IN_FORCE "(?:Full |Minimal )?(?:generic |AMD )?(?:ASM )?retpoline"},
    {"spectre_v2", "retpoline,generic",
     .shown_as = IN_FORCE "(?:Full |Minimal )?(?:generic )?(?:ASM )?retpoline"},
    {"spectre_v2", "retpoline,lfence", .shown_as = IN_FORCE "(?:LFENCE|(?:Full|Minimal) AMD)"},
    {"spectre_v2", "retpoline,amd", .shown_as = IN_FORCE "(?:LFENCE|(?:Full|Minimal) AMD)"},
    {"spectre_v2", "eibrs", EIBRS "(?! ?\\+)", .cpu_flag = "ibrs_enhanced"},
    {"spectre_v2", "eibrs,retpoline", EIBRS " ?\\+ ?Retpolines", .cpu_flag = "ibrs_enhanced"},
    {"spectre_v2", "eibrs,lfence", EIBRS " ?\\+ ?LFENCE", .cpu_flag = "ibrs_enhanced"},
    {"spectre_v2", "ibrs", MITIGATED "IBRS\\b", .cpu_flag = "ibrs"},
    {"spectre_v2", "auto", .evidence = EVIDENCE_CHOICE, .architecture = MODE_ARM64, .parameter = ""},
    {"spectre_v2", "nospectre_bhb", "but not BHB", .architecture = MODE_ARM64, .parameter = "nospectre_bhb"},

    /* The file does not say whether a seccomp filter turns these on. */
    {"spectre_v2_user", "auto", .evidence = EVIDENCE_CHOICE},
    {"spectre_v2_user", "prctl", IBPB_ON_REQUEST, .evidence = EVIDENCE_BOOT_LINE},
    {"spectre_v2_user", "prctl,ibpb", IBPB_ALWAYS, .evidence = EVIDENCE_BOOT_LINE, .cpu_flag = "ibpb"},
    {"spectre_v2_user", "seccomp", IBPB_ON_REQUEST, .evidence = EVIDENCE_BOOT_LINE},
    {"spectre_v2_user", "seccomp,ibpb", IBPB_ALWAYS, .evidence = EVIDENCE_BOOT_LINE, .cpu_flag = "ibpb"},

    {"spectre_bhi", "vmexit", .shown_as = "BHI:? Vulnerable[,;] KVM:? SW loop"},

    {"spec_store_bypass_disable", "auto", .evidence = EVIDENCE_CHOICE},
    {"spec_store_bypass_disable", "prctl", .shown_as = "via prctl(?! and)"},
    {"spec_store_bypass_disable", "seccomp", .shown_as = "via prctl and seccomp"},
    {"spec_store_bypass_disable", "kernel", "via prctl", .evidence = EVIDENCE_BOOT_LINE,
     .architecture = MODE_ARM64, .parameter = "ssbd=kernel"},

    {"l1tf", "flush", FLUSHES_SOMETIMES, .hidden_by = WITHOUT_KVM},
    {"l1tf", "flush,nowarn", FLUSHES_SOMETIMES, .evidence = EVIDENCE_BOOT_LINE, .hidden_by = WITHOUT_KVM},
    {"l1tf", "flush,nosmt", FLUSHES_SOMETIMES, .smt = SMT_OFF, .hidden_by = WITHOUT_KVM},
    {"l1tf", "full", FLUSHES_ALWAYS, .smt = SMT_OFF, .hidden_by = WITHOUT_KVM},
    {"l1tf", "full,force", FLUSHES_ALWAYS, .evidence = EVIDENCE_BOOT_LINE, .smt = SMT_OFF,
     .hidden_by = WITHOUT_KVM},

    {"mds", "full", .shown_as = CLEARS_BUFFERS},
    {"mds", "full,nosmt", CLEARS_BUFFERS, .smt = SMT_OFF},
    {"tsx_async_abort", "full", .shown_as = CLEARS_BUFFERS},
    {"tsx_async_abort", "full,nosmt", CLEARS_BUFFERS, .smt = SMT_OFF},
    {"mmio_stale_data", "full", .shown_as = CLEARS_BUFFERS},
    {"mmio_stale_data", "full,nosmt", CLEARS_BUFFERS, .smt = SMT_OFF},

    {"retbleed", "auto", .evidence = EVIDENCE_CHOICE},
    {"retbleed", "auto,nosmt", .evidence = EVIDENCE_CHOICE, .smt = SMT_OFF_IF_NEEDED},
    {"retbleed", "unret", MITIGATED "untrained", .hidden_by = NOT_ON_AMD},
    {"retbleed", "unret,nosmt", MITIGATED "untrained", .smt = SMT_OFF_IF_NEEDED, .hidden_by = NOT_ON_AMD},
    {"retbleed", "ibpb", MITIGATED "IBPB", .hidden_by = NOT_ON_AMD, .cpu_flag = "ibpb"},
    {"retbleed", "ibpb,nosmt", MITIGATED "IBPB", .smt = SMT_OFF_IF_NEEDED, .hidden_by = NOT_ON_AMD,
     .cpu_flag = "ibpb"},
    {"retbleed", "stuff", .shown_as = MITIGATED "Stuffing"},
    {"retbleed", "force", MITIGATED, .evidence = EVIDENCE_CHOICE},

    {"spec_rstack_overflow", "microcode", .shown_as = IN_FORCE "microcode"},
    {"spec_rstack_overflow", "safe-ret", .shown_as = IN_FORCE "safe RET"},
    {"spec_rstack_overflow", "ibpb", MITIGATED "IBPB(?! on)", .cpu_flag = "ibpb"},
    {"spec_rstack_overflow", "ibpb-vmexit", .shown_as = MITIGATED "(?:IBPB on VMEXIT|Reduced Speculation)"},

    {"gather_data_sampling", "force", .shown_as = MITIGATED "AVX disabled"},

    /* For the two that can be forced, "auto" is the baseline on a CPU that is not affected. */
    {"indirect_target_selection", "auto", .evidence = EVIDENCE_CHOICE, .parameter = ""},
    {"indirect_target_selection", "force", MITIGATED, .evidence = EVIDENCE_CHOICE},
    {"indirect_target_selection", "vmexit", .shown_as = MITIGATED "Vulnerable, KVM"},
    {"indirect_target_selection", "stuff", .shown_as = "Stuffing RSB"},

    {"tsa", "user", .shown_as = "user/kernel boundary"},
    {"tsa", "vm", .shown_as = "buffers:? VM"},

    {"vmscape", "auto", .evidence = EVIDENCE_CHOICE, .parameter = ""},
    {"vmscape", "ibpb", MITIGATED "IBPB", .cpu_flag = "ibpb"},
    {"vmscape", "force", MITIGATED, .evidence = EVIDENCE_CHOICE},
};

/* How arm64's parameters spell the two sides. */
static const struct {
    const char *toggle, *word, *side;
} side_spellings[] = {
    {"pti", "0", "off"},
    {"pti", "1", "on"},
    {"spec_store_bypass_disable", "force-off", "off"},
    {"spec_store_bypass_disable", "force-on", "on"},
};

static bool is_of(const struct boot_mode *mode, const struct toggle *toggle, const char *architecture)
{
    if (!text_equal(mode->toggle, toggle->name))
        return false;
    if (!architecture || mode->architecture == MODE_EVERYWHERE)
        return true;
    return mode->architecture == (text_equal(architecture, ARM64) ? MODE_ARM64 : MODE_X86);
}

/* The table has each attack vector alone. This stands for any other list of them. */
static const struct boot_mode *find_vector_list(const struct toggle *toggle, const char *name,
                                                const char *architecture)
{
    static const struct boot_mode lists[] = {
        {"mitigations", "auto,nosmt,", .evidence = EVIDENCE_BOOT_LINE, .smt = SMT_OFF_IF_NEEDED,
         .drops = "spectre_v1"},
        {"mitigations", "auto,nosmt,", .evidence = EVIDENCE_BOOT_LINE, .smt = SMT_OFF_IF_NEEDED},
        {"mitigations", "auto,", .evidence = EVIDENCE_BOOT_LINE, .drops = "spectre_v1"},
        {"mitigations", "auto,", .evidence = EVIDENCE_BOOT_LINE},
    };
    static struct regex *is_list;
    if (!regex_matches(regex_fixed(&is_list, "\\Aauto(?:,nosmt)?(?:,(?:" ATTACK_VECTORS ")){1,5}\\z"), name))
        return NULL;
    for (const struct boot_mode *list = lists; list < lists + COUNT_OF(lists); list++)
        if (is_of(list, toggle, architecture) && text_starts(name, list->name) &&
            (!list->drops || strstr(name, "no_user_kernel")))
            return list;
    return NULL;
}

const struct boot_mode *boot_mode_find(const struct toggle *toggle, const char *name,
                                       const char *architecture)
{
    for (const struct boot_mode *mode = modes; mode < modes + COUNT_OF(modes); mode++)
        if (is_of(mode, toggle, architecture) && text_equal(mode->name, name))
            return mode;
    return name ? find_vector_list(toggle, name, architecture) : NULL;
}

struct strings toggle_values(struct arena *arena, const struct toggle *toggle, const char *architecture)
{
    struct strings values = text_words(arena, "off on");
    for (const struct boot_mode *mode = modes; mode < modes + COUNT_OF(modes); mode++)
        if (is_of(mode, toggle, architecture))
            strings_add_once(arena, &values, mode->name);
    return values;
}

const char *toggle_value_find(struct arena *arena, const struct toggle *toggle, const char *typed)
{
    const struct strings parts = text_split(arena, text_replace(arena, typed, "+", ","), ",");
    const char *name = text_lower(arena, strings_join(arena, &parts, ","));
    const struct strings values = toggle_values(arena, toggle, NULL);
    EACH (value, values)
        if (toggle_name_is(name, *value))
            return *value;
    for (int i = 0; i < COUNT_OF(side_spellings); i++)
        if (text_equal(side_spellings[i].toggle, toggle->name) &&
            toggle_name_is(name, side_spellings[i].word))
            return side_spellings[i].side;
    name = text_replace(arena, name, "-", "_");
    return find_vector_list(toggle, name, NULL) ? name : NULL;
}

const char *toggle_value_parameter(struct arena *arena, const struct toggle *toggle, const char *value,
                                   const char *architecture)
{
    if (switch_parse(value) != SWITCH_UNKNOWN)
        return toggle_boot_parameter(arena, toggle, switch_parse(value), architecture);
    const struct boot_mode *mode = boot_mode_find(toggle, value, architecture);
    if (!mode)
        return NULL;
    return mode->parameter ? mode->parameter : arena_printf(arena, "%s=%s", toggle->name, value);
}

struct mode_traits boot_mode_traits(const struct toggle *toggle, const char *mode, const char *architecture)
{
    const struct boot_mode *row = boot_mode_find(toggle, mode, architecture);
    if (!row)
        return (struct mode_traits){0};
    return (struct mode_traits){.may_switch_smt_off = row->smt != SMT_UNTOUCHED,
                                .suits_unaffected_cpu = row->evidence == EVIDENCE_CHOICE,
                                .is_boot_line_only = row->evidence == EVIDENCE_BOOT_LINE,
                                .cpu_flag = row->cpu_flag};
}

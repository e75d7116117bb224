/* Reads which mitigations are in force from what the kernel reports, and knows where each is paid. */
#include "mitigations.h"

#include "mitibench/regex.h"

#include <string.h>

/* What must hold beside the kernel's words. */
enum condition { ALWAYS, ON_ARM64, WITH_SSBD, WITH_INDIRECT_BRANCH };

#define ENTRY(name_, toggle)                                                                                 \
    {                                                                                                        \
        .name = (name_), .paid = PAID_ENTRY, .charge = CHARGE_ENTRIES, .toggles = (toggle)                   \
    }
#define KERNEL_CODE(name_, toggle)                                                                           \
    {                                                                                                        \
        .name = (name_), .paid = PAID_KERNEL_CODE, .charge = CHARGE_KERNEL_TIME, .toggles = (toggle)         \
    }
#define SWITCH(name_, toggle)                                                                                \
    {                                                                                                        \
        .name = (name_), .paid = PAID_SWITCH, .charge = CHARGE_PROCESS_SWITCHES, .toggles = (toggle)         \
    }
#define USER_CODE(name_, toggle)                                                                             \
    {                                                                                                        \
        .name = (name_), .paid = PAID_USER_CODE, .toggles = (toggle)                                         \
    }
#define REFILL(name_, toggle)                                                                                \
    {                                                                                                        \
        .name = (name_), .paid = PAID_USER_CODE, .toggles = (toggle), .is_refill = true                      \
    }
/* Known, and it costs a program nothing: the hardware does it, or only a hypervisor pays. */
#define FREE                                                                                                 \
    {                                                                                                        \
        .name = NULL                                                                                         \
    }

/* The first field of spectre_v2 names the kernel's own defence. lscpu drops the colons of the others. */
#define MODE "^(?:Mitigation|Vulnerable)[:;]? [^,;]*"
#define IBPB_ALWAYS "IBPB:? always-on"
#define IBPB_ASKED "IBPB:? conditional"
#define ON_ENTRY "^Mitigation[:;]? IBPB(?! on VMEXIT)"
#define CLEARING "Clear CPU buffers|Clear Register File"

/* Every rule that matches applies. Letter case does not matter. */
static struct rule {
    const char *file, *pattern;
    enum condition condition;
    struct in_force_item item;
    struct regex *compiled;
} rules[] = {
    {"meltdown", "PTI", ALWAYS, FREE, NULL}, /* its toggle's state decides */
    {"meltdown", "RFI Flush", ALWAYS, ENTRY("rfi-flush", "mitigations"), NULL},
    {"meltdown", "RFI Flush", ALWAYS, REFILL("l1d-refill", "mitigations"), NULL},
    {"l1tf", "PTE Inversion|RFI Flush", ALWAYS, FREE, NULL},
    {"itlb_multihit", "^KVM", ALWAYS, FREE, NULL},
    {"vmscape", "IBPB", ALWAYS, FREE, NULL},

    {"mds", CLEARING, ALWAYS, ENTRY("buffer-clearing", "mds"), NULL},
    {"tsx_async_abort", CLEARING, ALWAYS, ENTRY("buffer-clearing", "tsx_async_abort"), NULL},
    {"tsx_async_abort", "TSX disabled", ALWAYS, FREE, NULL},
    {"mmio_stale_data", CLEARING, ALWAYS, ENTRY("buffer-clearing", "mmio_stale_data"), NULL},
    {"reg_file_data_sampling", CLEARING, ALWAYS, ENTRY("buffer-clearing", "reg_file_data_sampling"), NULL},
    {"tsa", "Clear CPU buffers(?!:? VM)", ALWAYS, ENTRY("buffer-clearing", "tsa"), NULL},
    {"tsa", "Clear CPU buffers:? VM", ALWAYS, FREE, NULL},

    /* Only the barrier after swapgs has a boot parameter; the rest is compiled in. */
    {"spectre_v1", "^Mitigation.*swapgs", ALWAYS, KERNEL_CODE("spectre-v1-barriers", "spectre_v1"), NULL},
    {"spectre_v1", "barrier enabled", ALWAYS, KERNEL_CODE("spectre-v1-barriers", "mitigations"), NULL},
    {"spectre_v1", "pointer sanitization|Load fences", ALWAYS, KERNEL_CODE("spectre-v1-barriers", NULL),
     NULL},

    {"spectre_v2", MODE "(?:retpoline|LFENCE|execute trampolines)", ALWAYS,
     KERNEL_CODE("retpolines", "spectre_v2"), NULL},
    {"spectre_v2", MODE "(?:(?:Enhanced|Automatic) IBRS|eIBRS)", ALWAYS,
     KERNEL_CODE("enhanced-ibrs", "spectre_v2"), NULL},
    /* It is written at each entry, and restricts prediction until the exit. */
    {"spectre_v2", "^Mitigation[:;]? IBRS", ALWAYS, ENTRY("ibrs", "spectre_v2"), NULL},
    {"spectre_v2", "^Mitigation[:;]? IBRS", ALWAYS, KERNEL_CODE("ibrs-in-kernel", "spectre_v2"), NULL},
    {"spectre_v2", "BHI:? SW loop", ALWAYS, ENTRY("bhi-clearing", "spectre_bhi"), NULL},
    {"spectre_v2", "BHI_DIS_S", ALWAYS, KERNEL_CODE("bhi-dis-s", "spectre_bhi"), NULL},
    {"spectre_v2",
     "RSB filling",
     ALWAYS,
     {.name = "rsb-filling", .paid = PAID_SWITCH, .charge = CHARGE_SWITCHES, .toggles = "spectre_v2"},
     NULL},
    {"spectre_v2", IBPB_ALWAYS, ALWAYS, SWITCH("ibpb", "spectre_v2_user"), NULL},
    {"spectre_v2", IBPB_ALWAYS, ALWAYS, REFILL("predictor-refill", "spectre_v2_user"), NULL},
    {"spectre_v2", IBPB_ASKED, WITH_INDIRECT_BRANCH, SWITCH("ibpb", "indirect-branch"), NULL},
    {"spectre_v2", IBPB_ASKED, WITH_INDIRECT_BRANCH, REFILL("predictor-refill", "indirect-branch"), NULL},
    {"spectre_v2", "STIBP:? (?:forced|always-on)", ALWAYS, USER_CODE("stibp", "spectre_v2_user"), NULL},
    {"spectre_v2", "STIBP:? conditional", WITH_INDIRECT_BRANCH, USER_CODE("stibp", "indirect-branch"), NULL},
    {"spectre_v2", "CSV2", ALWAYS, FREE, NULL},
    {"spectre_v2", ", BHB", ALWAYS, ENTRY("bhb-clearing", "spectre_bhi"), NULL},
    {"spectre_v2", "Branch predictor hardening|(?:count cache|link stack) flush", ALWAYS,
     SWITCH("predictor-flush", "spectre_v2"), NULL},
    {"spectre_v2", "Branch predictor hardening|(?:count cache|link stack) flush", ALWAYS,
     REFILL("predictor-refill", "spectre_v2"), NULL},

    {"retbleed", "untrained return thunk", ALWAYS, KERNEL_CODE("return-thunks", "retbleed"), NULL},
    {"retbleed", "Stuffing", ALWAYS, KERNEL_CODE("call-depth-tracking", "retbleed"), NULL},
    {"retbleed", "IBRS", ALWAYS, FREE, NULL}, /* spectre_v2 reports it too */
    {"retbleed", ON_ENTRY, ALWAYS, ENTRY("ibpb-on-entry", "retbleed"), NULL},
    {"retbleed", ON_ENTRY, ALWAYS, REFILL("predictor-refill", "retbleed"), NULL},
    {"spec_rstack_overflow", "(?<!no )safe RET", ALWAYS, KERNEL_CODE("safe-ret", "spec_rstack_overflow"),
     NULL},
    {"spec_rstack_overflow", ON_ENTRY, ALWAYS, ENTRY("ibpb-on-entry", "spec_rstack_overflow"), NULL},
    {"spec_rstack_overflow", ON_ENTRY, ALWAYS, REFILL("predictor-refill", "spec_rstack_overflow"), NULL},
    {"spec_rstack_overflow", "microcode|VMEXIT|Reduced Speculation|SMT disabled", ALWAYS, FREE, NULL},
    {"indirect_target_selection", "Aligned branch", ALWAYS,
     KERNEL_CODE("its-thunks", "indirect_target_selection"), NULL},
    {"indirect_target_selection", "Stuffing", ALWAYS,
     KERNEL_CODE("call-depth-tracking", "indirect_target_selection"), NULL},

    {"spec_store_bypass", "Bypass disabled$", ALWAYS, USER_CODE("ssbd", "spec_store_bypass_disable"), NULL},
    {"spec_store_bypass", "via prctl", WITH_SSBD, USER_CODE("ssbd", "ssbd"), NULL},
    /* There the kernel itself always runs with it. */
    {"spec_store_bypass", "via prctl", ON_ARM64, KERNEL_CODE("ssbd-in-kernel", "spec_store_bypass_disable"),
     NULL},
    {"spec_store_bypass", "entry/exit barrier", ALWAYS, ENTRY("store-barrier", "mitigations"), NULL},
    {"gather_data_sampling", "^Mitigation[:;]? Microcode", ALWAYS,
     USER_CODE("gather-microcode", "gather_data_sampling"), NULL},
    {"gather_data_sampling", "AVX disabled", ALWAYS, USER_CODE("avx-disabled", "gather_data_sampling"), NULL},
    {"srbds", "^Mitigation[:;]? Microcode", ALWAYS, USER_CODE("srbds-microcode", "srbds"), NULL},
    {"srbds", "TSX disabled", ALWAYS, FREE, NULL},
};

static bool holds(enum condition condition, const struct in_force_subject *subject)
{
    switch (condition) {
    case ON_ARM64:
        return text_equal(subject->machine->facts[FACT_ARCHITECTURE], "aarch64");
    case WITH_SSBD:
        return subject->activity && subject->activity->under.ssbd;
    case WITH_INDIRECT_BRANCH:
        return subject->activity && subject->activity->under.indirect_branch;
    default:
        return true;
    }
}

/* Several vulnerabilities may share one mitigation, which stops only when all their toggles are off. */
static void add(struct arena *arena, struct in_force_items *list, struct in_force_item item)
{
    EACH (known, *list) {
        if (!text_equal(known->name, item.name))
            continue;
        if (item.toggles && known->toggles && !item.is_refill && !strstr(known->toggles, item.toggles))
            known->toggles = arena_printf(arena, "%s+%s", known->toggles, item.toggles);
        return;
    }
    *VECTOR_ADD(arena, *list) = item;
}

static void add_reported(struct arena *arena, const struct in_force_subject *subject,
                         const struct named_text *report, struct in_force_items *list)
{
    bool is_recognised = false;
    for (struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        if (!text_equal(rule->file, report->name) ||
            !regex_matches(regex_fixed(&rule->compiled, rule->pattern), report->text))
            continue;
        is_recognised = true;
        if (rule->item.name && holds(rule->condition, subject))
            add(arena, list, rule->item);
    }
    const enum vulnerability_class class = vulnerability_classify(report->text);
    if (!is_recognised && (class == CLASS_MITIGATED || class == CLASS_PARTLY_MITIGATED ||
                           vulnerability_still_costs(report->text)))
        add(arena, list,
            (struct in_force_item){.name = report->name,
                                   .paid = PAID_KERNEL_CODE,
                                   .toggles = "mitigations",
                                   .is_unrecognised = true});
}

/* Those that no vulnerability's file reports. */
static void add_others(struct arena *arena, const struct in_force_subject *subject,
                       struct in_force_items *list)
{
    const char *smt = subject->machine->facts[FACT_SMT_CONTROL];
    if (toggle_state(toggle_find("pti"), subject->machine) == SWITCH_ON) {
        add(arena, list, (struct in_force_item)ENTRY("pti", "pti"));
        add(arena, list, (struct in_force_item)REFILL("tlb-refill", "pti"));
    }
    if (subject->has_our_filter || (subject->activity && subject->activity->under.seccomp))
        add(arena, list,
            (struct in_force_item){.name = "seccomp",
                                   .paid = PAID_ENTRY,
                                   .charge = CHARGE_CALLS,
                                   .toggles = subject->has_our_filter ? "seccomp" : NULL});
    if (subject->flushes_l1d) {
        add(arena, list, (struct in_force_item)SWITCH("l1d-flush", "l1d-flush"));
        add(arena, list, (struct in_force_item)REFILL("l1d-refill", "l1d-flush"));
    }
    if (subject->has_core_cookie)
        add(arena, list,
            (struct in_force_item){.name = "core-sched", .paid = PAID_CAPACITY, .toggles = "core-sched"});
    if (text_equal(smt, "off") || text_equal(smt, "forceoff"))
        add(arena, list,
            (struct in_force_item){.name = "smt-off",
                                   .paid = PAID_CAPACITY,
                                   .toggles = text_equal(smt, "off") ? SMT_TOGGLE : NULL});
}

/* A calibration prices a toggle as a whole, so one of its items bears the range: that of the widest charge.
 */
static void mark_shared(struct in_force_items *list)
{
    EACH (item, *list)
        EACH (other, *list)
            if (item->toggles && text_equal(item->toggles, other->toggles) &&
                (other->charge > item->charge || (other->charge == item->charge && other < item)))
                item->is_shared = true;
}

struct in_force_items mitigations_in_force(struct arena *arena, const struct in_force_subject *subject)
{
    struct in_force_items found = {0}, sorted = {0};
    add_others(arena, subject, &found);
    EACH (report, subject->machine->vulnerabilities)
        add_reported(arena, subject, report, &found);
    for (enum paid paid = PAID_ENTRY; paid <= PAID_CAPACITY; paid++)
        EACH (item, found)
            if (item->paid == paid)
                *VECTOR_ADD(arena, sorted) = *item;
    mark_shared(&sorted);
    return sorted;
}

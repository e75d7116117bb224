/* Knows which options of a kernel's configuration concern mitigations, and compares them across releases. */
#include "mitibench/kernel_identity.h"

#include <string.h>

/* Most were renamed in Linux 6.9. */
static const struct {
    const char *old, *now;
} renamed[] = {
    {"SPECULATION_MITIGATIONS", "CPU_MITIGATIONS"},
    {"PAGE_TABLE_ISOLATION", "MITIGATION_PAGE_TABLE_ISOLATION"},
    {"RETPOLINE", "MITIGATION_RETPOLINE"},
    {"RETHUNK", "MITIGATION_RETHUNK"},
    {"CPU_UNRET_ENTRY", "MITIGATION_UNRET_ENTRY"},
    {"CPU_IBPB_ENTRY", "MITIGATION_IBPB_ENTRY"},
    {"CPU_IBRS_ENTRY", "MITIGATION_IBRS_ENTRY"},
    {"CPU_SRSO", "MITIGATION_SRSO"},
    {"CALL_DEPTH_TRACKING", "MITIGATION_CALL_DEPTH_TRACKING"},
    {"SLS", "MITIGATION_SLS"},
    {"GDS_FORCE_MITIGATION", "MITIGATION_GDS_FORCE"},
    {"CFI_CLANG", "CFI"},
};

/* Those without the prefix MITIGATION_. */
static const char OTHER_OPTIONS[] =
    "CPU_MITIGATIONS SCHED_CORE BPF_JIT_ALWAYS_ON BPF_UNPRIV_DEFAULT_OFF CFI FINEIBT X86_KERNEL_IBT "
    "X86_INTEL_TSX_MODE_OFF X86_INTEL_TSX_MODE_ON X86_INTEL_TSX_MODE_AUTO UNMAP_KERNEL_AT_EL0 "
    "MITIGATE_SPECTRE_BRANCH_HISTORY HARDEN_BRANCH_PREDICTOR ARM64_SSBD ARM64_BTI_KERNEL "
    "ARM64_PTR_AUTH_KERNEL";

static const char *present_name(const char *name)
{
    for (int i = 0; i < COUNT_OF(renamed); i++)
        if (text_equal(name, renamed[i].old))
            return renamed[i].now;
    return name;
}

static bool concerns_mitigations(const char *name)
{
    return text_starts(present_name(name), "MITIGATION_") || text_has_word(OTHER_OPTIONS, present_name(name));
}

/* "CONFIG_NAME=VALUE" or "# CONFIG_NAME is not set". The name is NULL for any other line. */
static struct named_text read_line(struct arena *arena, const char *line)
{
    const bool is_unset = text_starts(line, "# CONFIG_") && text_ends(line, " is not set");
    if (!is_unset && !(text_starts(line, "CONFIG_") && strchr(line, '=')))
        return (struct named_text){0};
    const char *name = strchr(line, '_') + 1;
    return (struct named_text){arena_copy_bytes(arena, name, strcspn(name, "= ")),
                               is_unset ? "n" : strchr(line, '=') + 1};
}

struct named_texts kernel_options_read(struct arena *arena, const char *config)
{
    struct arena scratch = {0};
    struct named_texts options = {0};
    const struct strings lines = text_split(&scratch, config, "\n");
    EACH (line, lines) {
        const struct named_text option = read_line(&scratch, *line);
        if (!text_empty(option.name) && concerns_mitigations(option.name))
            named_set(arena, &options, arena_copy(arena, option.name), arena_copy(arena, option.text));
    }
    arena_free(&scratch);
    return options;
}

static const char *value_in(const struct kernel_identity *kernel, const char *name)
{
    EACH (option, kernel->options)
        if (text_equal(present_name(option->name), name))
            return option->text;
    return NULL;
}

struct differences kernel_options_compare(struct arena *arena, const struct kernel_identity *from,
                                          const struct kernel_identity *to)
{
    struct differences differences = {0};
    struct strings names = {0};
    if (!from->config_source || !to->config_source)
        return differences;
    EACH (option, from->options)
        strings_add_once(arena, &names, present_name(option->name));
    EACH (option, to->options)
        strings_add_once(arena, &names, present_name(option->name));
    EACH (name, names) {
        const struct difference difference = {*name, value_in(from, *name), value_in(to, *name), true};
        if (!text_equal(difference.from, difference.to))
            *VECTOR_ADD(arena, differences) = difference;
    }
    return differences;
}

/* What may be told of a boot: its mitigation parameters, and a neutral name. */
#include "redactor.h"

#include "mitibench/file.h"
#include "mitibench/regex.h"
#include "mitibench/toggle.h"

#include <inttypes.h>
#include <string.h>

static bool is_mitigation(struct arena *arena, const char *parameter)
{
    /* Those that no toggle is named after. */
    static const char others[] = "nopti nosmt nospectre_v1 nospectre_v2 nospectre_bhb nospec nobp expoline "
                                 "nospec_store_bypass_disable noibrs noibpb tsx kvm.nx_huge_pages "
                                 "kvm_intel.vmentry_l1d_flush kvm.mitigate_smt_rsb no_rfi_flush "
                                 "no_entry_flush no_uaccess_flush no_stf_barrier stf_barrier";
    const char *name =
        text_replace(arena, arena_copy_bytes(arena, parameter, strcspn(parameter, "=")), "-", "_");
    return toggle_find(name) || text_has_word(others, name);
}

const char *redact_boot_line(struct arena *arena, const char *line)
{
    const struct strings parameters = text_words(arena, text_or(line, ""));
    struct strings kept = {0};
    EACH (parameter, parameters) {
        if (text_equal(*parameter, "--")) /* the rest is for init */
            break;
        if (is_mitigation(arena, *parameter))
            strings_add(arena, &kept, *parameter);
    }
    return line ? strings_join(arena, &kept, " ") : NULL;
}

/* A boot id is 122 random bits, so 48 bits of its hash do not give it away. */
const char *redact_boot_id(struct arena *arena, const char *id)
{
    static struct regex *neutral;
    if (!id || regex_matches(regex_fixed(&neutral, "\\Aboot-[0-9a-f]{12}\\z"), id))
        return id;
    return arena_printf(arena, "boot-%012" PRIx64, fingerprint_add(FINGERPRINT_START, id, strlen(id)) >> 16);
}

/* What to put on the kernel's command line for one side of a boot toggle. */
#include "internal.h"

#include <string.h>

/* On a CPU with CSV2, nospectre_v2 alone changes nothing: clearing the branch history is all the work. */
static const struct named_text arm64_settings[] = {
    {"pti", "kpti=1|0"},
    {"mitigations", "mitigations=auto|off"},
    {"spectre_v2", "nospectre_v2 nospectre_bhb"},
    {"spec_store_bypass_disable", "ssbd=force-on|force-off"},
};

const char *toggle_arm64_setting(const struct toggle *toggle)
{
    for (int i = 0; i < COUNT_OF(arm64_settings); i++)
        if (text_equal(arm64_settings[i].name, toggle->name))
            return arm64_settings[i].text;
    return NULL;
}

const char *toggle_setting(const struct toggle *toggle, const char *architecture)
{
    return text_or(text_equal(architecture, ARM64) ? toggle_arm64_setting(toggle) : NULL, toggle->setting);
}

const char *toggle_boot_parameter(struct arena *arena, const struct toggle *toggle, enum switch_state state,
                                  const char *architecture)
{
    const char *setting = toggle_setting(toggle, architecture), *bar = strchr(setting, '|');
    if (!bar) /* it can only be switched off */
        return state == SWITCH_OFF ? setting : "";
    return state == SWITCH_ON ? arena_copy_bytes(arena, setting, (size_t)(bar - setting))
                              : arena_printf(arena, "%.*s=%s", (int)strcspn(setting, "="), setting, bar + 1);
}

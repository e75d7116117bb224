/* What to put on the kernel's command line for one side of a boot toggle. */
#include "internal.h"

#include <string.h>

const char *toggle_boot_parameter(struct arena *arena, const struct toggle *toggle, enum switch_state state,
                                  const char *architecture)
{
    const bool is_arm_pti = text_equal(toggle->name, "pti") && text_equal(architecture, "aarch64");
    const char *setting = is_arm_pti ? "kpti=1|0" : toggle->setting, *bar = strchr(setting, '|');
    if (!bar) /* it can only be switched off */
        return state == SWITCH_OFF ? setting : "";
    return state == SWITCH_ON ? arena_copy_bytes(arena, setting, (size_t)(bar - setting))
                              : arena_printf(arena, "%.*s=%s", (int)strcspn(setting, "="), setting, bar + 1);
}

/* What the user is told of a campaign's reboots, and of a boot that is not the machine's own. */
#include "mitibench/campaign.h"

const char *campaign_notice(struct arena *arena, int id)
{
    return arena_printf(arena,
                        "This machine reboots in %d seconds, and goes on by itself. `mitibench stop %d` "
                        "cancels at any point; `mitibench show %d` and `journalctl -u " CAMPAIGN_UNIT
                        "` show how far it is.",
                        CAMPAIGN_NOTICE_SECONDS, id, id);
}

const char *campaign_exposure(const struct system *system)
{
    if (!*system_boot_token(system))
        return NULL;
    const struct strings off = system_switched_off(system);
    if (!off.count) /* it may still have an older kernel, or another defence than the machine's own */
        return "MAY BE UNPROTECTED: a campaign made this boot";
    return arena_printf(system->arena, "UNPROTECTED: a campaign booted with %s",
                        strings_join(system->arena, &off, " "));
}

static const char *way_back(const struct system *system)
{
    struct arena *arena = system->arena;
    struct campaign campaign;
    struct error err;
    const bool is_there = campaign_load(system, &campaign, &err);
    if (is_there && !campaign.returns)
        return arena_printf(
            arena, "The campaign returns to the default entry at its end, or after `mitibench stop %d`.",
            campaign.session);
    if (!is_there || !reboot_is_due(system, REBOOT_RETURN))
        return "No reboot is due; `systemctl reboot` returns to the default entry.";
    if (!reboot_check_inhibitors(system, &err))
        return arena_printf(arena, "The machine reboots into the default entry as soon as it can, but %s.",
                            err.message);
    return arena_printf(arena,
                        "The machine reboots into the default entry within %d seconds; `mitibench stop %d "
                        "--stay` calls that off.",
                        CAMPAIGN_RETURN_SECONDS, campaign.session);
}

const char *campaign_warning(const struct system *system)
{
    const char *exposure = campaign_exposure(system);
    return exposure ? arena_printf(system->arena, "%s. %s", exposure, way_back(system)) : NULL;
}

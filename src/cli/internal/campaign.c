/* The hidden command that a campaign's systemd unit runs in each boot. What it says goes to the system's
 * journal and console. */
#include "../output.h"
#include "../watch.h"
#include "internal.h"

#include "mitibench/campaign.h"

#include <unistd.h>

/* Returns why the campaign cannot go on, in case the runner has not seen to that. */
static const char *run_this_boot(struct invocation *invocation, const struct campaign *campaign)
{
    const struct history history = history_at(&invocation->arena, campaign->history);
    struct error err;
    struct run run;
    const int signals = watch_catch_signals(&err);
    if (signals < 0 || !run_resume(&history, campaign->session, false, &run, &err)) {
        if (signals >= 0)
            close(signals);
        output_error(&err);
        return arena_copy(&invocation->arena, err.message);
    }
    const struct session *session = run.reader.session;
    output_message("session %d: measuring in boot %d of %d", session->id, campaign->subrun + 1,
                   session->subruns.count);
    const bool watched = watch_run(invocation, &run, signals, &err);
    const char *failure = arena_copy(&invocation->arena, watched ? run.progress.failure : err.message);
    output_message("session %d is %s%s%s", session->id,
                   watched ? session_status_name(session->status) : "being stopped", *failure ? ": " : "",
                   failure);
    run_close(&run);
    close(signals);
    return text_or(failure, "its runner ended");
}

static bool measure(struct invocation *invocation, const struct system *system, struct error *err)
{
    struct campaign campaign;
    if (!campaign_arrive(system, &campaign, err))
        return false;
    if (campaign.returns)
        return true;
    const char *cause = run_this_boot(invocation, &campaign);
    return campaign_depart(system, cause, err);
}

static bool depart(const struct system *system, struct error *err)
{
    const bool departed = campaign_depart(system, "its unit was stopped or killed", err);
    const char *warning = reboot_is_due(system, REBOOT_RETURN) ? campaign_warning(system) : NULL;
    if (warning)
        output_message("%s", warning);
    return departed;
}

static bool act(struct invocation *invocation, const struct system *system, struct error *err)
{
    if (!invocation->operands.count)
        return measure(invocation, system, err);
    const char *step = invocation->operands.items[0];
    if (text_equal(step, CAMPAIGN_DEPART))
        return depart(system, err);
    if (text_equal(step, CAMPAIGN_REBOOT))
        return campaign_reboot(system, CAMPAIGN_REBOOT_SECONDS, err);
    return error_refuse(err, "a campaign has no step '%s'", step);
}

enum exit_status command_campaign(struct invocation *invocation)
{
    const struct system system = {&invocation->arena, ""};
    struct error err;
    return reboot_check_system(&system, &err) && act(invocation, &system, &err) ? EXIT_DONE
                                                                                : output_error(&err);
}

/* `stop`. */
#include "../output.h"
#include "commands.h"

#include "mitibench/campaign.h"
#include "mitibench/run.h"

static bool reboots_other_hosts(const struct history *history, int id)
{
    struct error unreadable; /* stopping then says so */
    struct session *session = history_load(history, id, &unreadable);
    const bool reboots = session && session->status == STATUS_RUNNING &&
                         session_kind_of(session)->is_remote && plan_reboots(&session->plan);
    session_free(session);
    return reboots;
}

static bool stop(struct invocation *invocation, const struct system *system, int id, struct error *err)
{
    const struct history *history = &invocation->history;
    const bool stays = invocation->options.stay, is_fleet = reboots_other_hosts(history, id);
    if (stays && is_fleet)
        return error_refuse(err, "--stay does not reach other hosts; stop without it, and then run "
                                 "`mitibench stop last --stay` on each host that is to stay");
    if (!run_stop_detached(history, id, err) || (stays && !campaign_stay(system, history, id, err)))
        return false;
    if (is_fleet)
        output_message(
            "A host that was stopped in a campaign's boot reboots into its default entry within %d "
            "seconds; `mitibench stop last --stay` on it calls that off.",
            CAMPAIGN_RETURN_SECONDS);
    return true;
}

enum exit_status command_stop(struct invocation *invocation)
{
    const struct system system = {&invocation->arena, ""};
    struct error err;
    const int id = history_resolve(&invocation->history, invocation->operands.items[0], &err);
    const bool stopped = id && stop(invocation, &system, id, &err);
    const char *warning = campaign_warning(&system);
    if (warning)
        output_message("%s", warning);
    return stopped ? output_sessions_changed(invocation, "stopped", &id, 1) : output_error(&err);
}

/* `stop`. */
#include "invocation.h"

#include "mitibench/campaign.h"
#include "mitibench/run.h"

enum exit_status command_stop(struct invocation *invocation)
{
    struct error err;
    const int id = history_resolve(&invocation->history, invocation->operands.items[0], &err);
    if (!id || !run_stop_detached(&invocation->history, id, &err))
        return output_error(&err);
    const char *warning = campaign_warning(&(struct system){&invocation->arena, ""});
    if (warning)
        output_message("%s", warning);
    return output_sessions_changed(invocation, "stopped", &id, 1);
}

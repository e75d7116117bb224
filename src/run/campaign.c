#include "mitibench/campaign.h"
#include "runner.h"
bool campaign_describe(struct arena *arena, const struct history *history, const struct session *draft,
                       struct strings *steps, struct error *err)
{
    (void)arena, (void)history, (void)draft, (void)steps;
    return error_refuse(err, "this build cannot reboot");
}
void campaign_run(struct runner *runner)
{
    runner_give_up(runner, "this build cannot reboot");
}

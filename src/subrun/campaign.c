/* A runner's share of a campaign: it begins one, or runs this boot's subrun; then it arms the next boot, or
 * ends the campaign. */
#include "mitibench/campaign.h"

#include "mitibench/boots.h"
#include "mitibench/subrun.h"
#include "mitibench/subrun_state.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *journal_path(struct arena *arena)
{
    char path[PATH_MAX];
    return arena_copy(arena, realpath(phrase_of("/proc/self/fd/%d", RUNNER_JOURNAL_FD).text, path));
}

static int subruns_open(const struct session *session)
{
    return session->subruns.count - subruns_count(session, SUBRUN_DONE) -
           subruns_count(session, SUBRUN_FAILED);
}

static bool begin(const struct system *system, const struct session *session, struct campaign *campaign,
                  struct error *err)
{
    struct arena *arena = system->arena;
    const char *journal = journal_path(arena);
    if (!journal)
        return error_system(err, "cannot find the session's journal");
    const struct history history = history_at(arena, path_parent(arena, path_parent(arena, journal)));
    /* The user may have taken a while to agree. */
    if (!campaign_describe(system, &history, session, &(struct strings){0}, err))
        return false;
    const struct reboot_method *method = reboot_method_find(system, session->plan.boot_method, err);
    *campaign = (struct campaign){.history = history.folder,
                                  .session = session->id,
                                  .method = method ? method->name : NULL,
                                  .boots_left = subruns_open(session)};
    const struct strings environment = campaign_environment(arena, session);
    return method && campaign_install(system, campaign, journal, &environment, err);
}

static int next_subrun(struct runner *runner)
{
    for (int i = 0; i < runner->session->subruns.count && boot_has_workloads(runner->session); i++)
        if (runner->session->subruns.items[i].state < SUBRUN_DONE && !boot_is_hopeless(runner, i))
            return i;
    return -1;
}

/* Unlike runner_give_up(), it leaves the journal open for the cause. The first cause is the one to tell. */
static void fail(struct runner *runner, const struct error *err)
{
    runner->stopping = true;
    if (runner->progress.failure_kind != FAILURE_NONE)
        return;
    runner->progress.failure_kind = FAILURE_ERROR;
    snprintf(runner->progress.failure, sizeof runner->progress.failure, "%s", err->message);
}

/* Takes the commands and signals that have come in meanwhile. */
static bool is_stopping(struct runner *runner)
{
    runner->supervisor.watcher.on_input(runner->supervisor.watcher.context);
    return runner->stopping;
}

/* Returns false when no reboot is on its way. */
static bool go_on(const struct system *system, struct runner *runner, struct campaign *campaign, int delay)
{
    struct error err;
    struct one_shot shot;
    if (is_stopping(runner))
        return false;
    campaign->subrun = next_subrun(runner);
    if (campaign->subrun < 0)
        return false;
    /* No two boots have the same id, so no two get the same token. */
    const char *token = arena_printf(system->arena, "%.8s-%d", system_boot_id(system), campaign->subrun + 1);
    runner->progress.subrun = campaign->subrun;
    snprintf(runner->progress.doing, sizeof runner->progress.doing, "preparing to reboot");
    runner_report(runner);
    const bool armed =
        boot_check_kernel(system->arena, runner->session, &runner->session->subruns.items[campaign->subrun],
                          NULL, &err) &&
        campaign_prepare_boot(system, runner->session, &runner->session->subruns.items[campaign->subrun],
                              token, &shot, &err) &&
        campaign_arm(system, campaign, &shot, token, &err);
    if (armed && is_stopping(runner))
        return false;
    if (armed &&
        reboot_schedule_onward(system, CAMPAIGN_PROGRAM, CAMPAIGN_COMMAND, CAMPAIGN_REBOOT, delay, &err))
        return true;
    fail(runner, &err);
    return false;
}

/* Only the return after the last boot was announced; any other comes with time to call it off. */
static void end(const struct system *system, struct runner *runner, struct campaign *campaign)
{
    struct error err;
    if (!campaign_end(system, campaign, runner->stopping ? CAMPAIGN_RETURN_SECONDS : 2, &err))
        fail(runner, &err);
}

void campaign_run(struct runner *runner)
{
    const struct system system = {&runner->arena, ""};
    /* The unit's copy of the program never begins a campaign, so a cancelled one stays cancelled. */
    const bool rebooted = campaign_is_own_copy(&runner->arena);
    struct campaign campaign = {0};
    struct error err;
    if (!rebooted &&
        (runner->stopping || !subruns_open(runner->session) || !boot_has_workloads(runner->session)))
        return;
    const mode_t mask = umask(S_IWGRP | S_IWOTH);
    const bool has_campaign =
        rebooted ? campaign_load(&system, &campaign, &err) : begin(&system, runner->session, &campaign, &err);
    if (!has_campaign) {
        fail(runner, &err);
    } else if (!campaign.returns) { /* otherwise it was cancelled as this runner started */
        if (rebooted && !runner->stopping && campaign.subrun >= 0 &&
            campaign.subrun < runner->session->subruns.count)
            boot_run(runner, campaign.subrun);
        if (!go_on(&system, runner, &campaign, rebooted ? 1 : CAMPAIGN_NOTICE_SECONDS))
            end(&system, runner, &campaign);
    }
    umask(mask);
    if (runner->progress.failure[0]) /* no front end may be there to show it */
        runner_emit(runner, event_note(arena_printf(system.arena, "The campaign ended early: %s",
                                                    runner->progress.failure)));
    if (runner->progress.failure[0] && runner->progress.failure_kind != FAILURE_REFUSED)
        runner_give_up(runner, arena_copy(&runner->arena, runner->progress.failure));
}

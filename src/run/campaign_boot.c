/* A campaign outside its runners: as a boot begins, when a runner has failed, and on a cancel. */
#include "mitibench/campaign.h"

#include "mitibench/clock.h"
#include "mitibench/host.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define START_UP_SECONDS "600"
enum { CALM_WINDOW_SECONDS = 3, CALM_LIMIT_SECONDS = 120 };
static const double CALM_CPUS = 0.2;

/* By the folder's name alone, because /var/lib may be a link. */
bool campaign_is_own_copy(struct arena *arena)
{
    return text_starts(path_name(path_parent(arena, path_self(arena))), path_name(CAMPAIGN_FOLDER));
}

bool campaign_is_under_way(const struct session *session)
{
    return text_equal(session->plan.via, "reboot") && !session->plan.hosts &&
           session->status == STATUS_RUNNING;
}

const char *campaign_notice(struct arena *arena, int id)
{
    return arena_printf(arena,
                        "This machine reboots in %d seconds, and goes on by itself. `mitibench stop %d` "
                        "cancels at any point; `mitibench show %d` and `journalctl -u " CAMPAIGN_UNIT
                        "` show how far it is.",
                        CAMPAIGN_NOTICE_SECONDS, id, id);
}

const char *campaign_warning(const struct system *system)
{
    return *system_boot_token(system)
               ? "This boot still has a campaign's parameters, and may be unprotected; "
                 "`systemctl reboot` returns to the default entry."
               : NULL;
}

static bool is_still_there(const struct system *system)
{
    return file_exists(system_path(system, CAMPAIGN_FOLDER));
}

/* Returns false at the limit. */
static bool wait_for_calm(const struct system *system)
{
    for (const double start = clock_now(); clock_now() - start < CALM_LIMIT_SECONDS;) {
        const double before = host_busy_seconds(system->root);
        if (isnan(before) || !is_still_there(system))
            return true;
        sleep(CALM_WINDOW_SECONDS);
        if (host_busy_seconds(system->root) - before < CALM_CPUS * CALM_WINDOW_SECONDS)
            return true;
    }
    return false;
}

/* Returns the locked journal, or -1. */
static int lock_journal(const struct system *system, const struct campaign *campaign, struct error *err)
{
    const struct history history = history_at(system->arena, system_path(system, campaign->history));
    return history_reopen(&history, campaign->session, err);
}

static void note_and_unlock(int journal, const char *note)
{
    struct error only_a_note;
    if (journal < 0)
        return;
    if (note)
        journal_append(journal, event_note(note), &only_a_note);
    fdatasync(journal);
    close(journal);
}

/* Also when the journal is gone: the machine matters more. */
static bool abandon(const struct system *system, struct campaign *campaign, const char *note,
                    struct error *err)
{
    const int journal = lock_journal(system, campaign, err);
    const bool removed = campaign_remove(system, campaign, err);
    note_and_unlock(journal, note);
    return removed;
}

static bool take_over(const struct system *system, struct campaign *campaign, struct error *err)
{
    const int journal = lock_journal(system, campaign, err);
    const bool disarmed = journal >= 0 && is_still_there(system) && campaign_disarm(system, campaign, err);
    note_and_unlock(journal, NULL);
    if (disarmed && !wait_for_calm(system))
        note_and_unlock(lock_journal(system, campaign, err),
                        "Other programs were still busy two minutes after a boot, so its trials ran beside "
                        "them. Disable the services that work at start-up.");
    if (!is_still_there(system))
        return error_fail(err, "the campaign was cancelled");
    return disarmed;
}

bool campaign_arrive(const struct system *system, struct campaign *campaign, struct error *err)
{
    static const char broken[] =
        "The machine came up in another boot than the campaign had chosen, as after a power cut, a panic or "
        "a reboot by hand, so the campaign ended there.";
    struct error degraded; /* a failed unit is no reason not to measure */
    system_run(system, &degraded, "timeout", START_UP_SECONDS, "systemctl", "is-system-running", "--wait",
               NULL);
    if (!campaign_load(system, campaign, err))
        return false;
    const enum arrival arrival = campaign_arrival(system, campaign);
    if (arrival == ARRIVAL_NOT_YET)
        return error_refuse(err, "the campaign goes on only in its next boot");
    if (arrival == ARRIVAL_OTHER)
        return abandon(system, campaign, broken, err) &&
               error_fail(err, "%s `mitibench resume %d` goes on", broken, campaign->session);
    if (!take_over(system, campaign, err)) {
        campaign_depart(system, arena_copy(system->arena, err->message), err);
        return false;
    }
    EACH (variable, campaign->environment) {
        const struct strings halves = text_split(system->arena, *variable, "=");
        setenv(halves.items[0], text_or(strchr(*variable, '='), "=") + 1, 1);
    }
    return true;
}

bool campaign_depart(const struct system *system, const char *cause, struct error *err)
{
    struct campaign campaign;
    struct error ended;
    if (!campaign_load(system, &campaign, &ended) ||
        (campaign.token && campaign_arrival(system, &campaign) == ARRIVAL_NOT_YET))
        return true;
    return abandon(system, &campaign, arena_printf(system->arena, "The campaign ended early: %s", cause),
                   err) &&
           reboot_schedule(system, "reboot", 1, err);
}

static bool is_same_folder(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool campaign_cancel(const struct system *system, const struct history *history, int id, struct error *err)
{
    struct campaign campaign;
    struct error none;
    if (!campaign_load(system, &campaign, &none) || campaign.session != id ||
        !is_same_folder(system_path(system, campaign.history), history->folder))
        return true;
    const int journal = lock_journal(system, &campaign, err);
    if (journal < 0)
        return false;
    reboot_call_off(system);
    /* Again, now that nobody else can change it. */
    const bool removed = !campaign_load(system, &campaign, &none) || campaign_remove(system, &campaign, err);
    close(journal);
    return removed;
}

/* A campaign outside its runners: as a boot begins and ends, when a runner has failed, and on a cancel. */
#include "mitibench/campaign.h"

#include "mitibench/clock.h"
#include "mitibench/host.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#define START_UP_SECONDS "600"
enum { CALM_WINDOW_SECONDS = 3, CALM_LIMIT_SECONDS = 120, RETRY_SECONDS = 5 };
/* Where every boot gets the campaign's parameters, more would be a loop of reboots. */
enum { MOST_RETURNS = 2 };
static const double CALM_CPUS = 0.2;

/* By the folder's name alone, because /var/lib may be a link. */
bool campaign_is_own_copy(struct arena *arena)
{
    return text_starts(path_name(path_parent(arena, path_self(arena))), path_name(CAMPAIGN_FOLDER));
}

bool campaign_is_under_way(const struct session *session)
{
    return session->kind == SESSION_REBOOT && session->status == STATUS_RUNNING;
}

static bool is_going_on(const struct system *system)
{
    struct campaign campaign;
    struct error none;
    return campaign_load(system, &campaign, &none) && !campaign.returns;
}

/* Returns false at the limit. */
static bool wait_for_calm(const struct system *system)
{
    for (const double start = clock_now(); clock_now() - start < CALM_LIMIT_SECONDS;) {
        const double before = host_busy_seconds(system->root);
        if (isnan(before) || !is_going_on(system))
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

bool campaign_end(const struct system *system, struct campaign *campaign, int seconds, struct error *err)
{
    if (!*system_boot_token(system))
        return campaign_remove(system, campaign, err);
    /* A boot configuration that cannot be put back is no reason to stay unprotected. */
    const bool disarmed = campaign_disarm(system, campaign, err);
    if (!reboot_schedule_return(system, seconds, err))
        return error_prefix(err, "this boot may be unprotected, and needs `systemctl reboot`");
    return campaign_retire(system, campaign, err) && disarmed;
}

/* Also when the journal is gone: the machine matters more. */
static bool abandon(const struct system *system, struct campaign *campaign, const char *note,
                    struct error *err)
{
    const int journal = lock_journal(system, campaign, err);
    const bool ended = campaign_end(system, campaign, CAMPAIGN_RETURN_SECONDS, err);
    note_and_unlock(journal, note);
    return ended;
}

static bool abandon_because(const struct system *system, struct campaign *campaign, const char *cause,
                            struct error *err)
{
    return abandon(system, campaign, arena_printf(system->arena, "The campaign ended early: %s", cause), err);
}

static bool take_over(const struct system *system, struct campaign *campaign, struct error *err)
{
    const int journal = lock_journal(system, campaign, err);
    const bool disarmed = journal >= 0 && is_going_on(system) && campaign_disarm(system, campaign, err);
    note_and_unlock(journal, NULL);
    if (disarmed && !wait_for_calm(system))
        note_and_unlock(lock_journal(system, campaign, err),
                        "Other programs were still busy two minutes after a boot, so its trials ran beside "
                        "them. Disable the services that work at start-up.");
    if (!is_going_on(system))
        return error_fail(err, "the campaign was cancelled");
    return disarmed;
}

/* A boot has begun after the campaign's end. */
static bool arrive_after_end(const struct system *system, struct campaign *campaign, struct error *err)
{
    if (*system_boot_token(system) && campaign->returns >= MOST_RETURNS)
        return error_fail(err,
                          "the campaign is over, but reboots keep its parameters; look at the boot loader's "
                          "default entry, and at whatever reboots by kexec");
    return campaign_end(system, campaign, CAMPAIGN_RETURN_SECONDS, err);
}

bool campaign_arrive(const struct system *system, struct campaign *campaign, struct error *err)
{
    static const char broken[] =
        "The machine came up in another boot than the campaign had chosen, as after a power cut, a panic or "
        "a reboot by hand, so the campaign ended there.";
    struct error degraded; /* a failed unit is no reason not to measure */
    if (is_going_on(system))
        system_run(system, &degraded, "timeout", START_UP_SECONDS, "systemctl", "is-system-running", "--wait",
                   NULL);
    if (!campaign_load(system, campaign, err))
        return false;
    const enum arrival arrival = campaign_arrival(system, campaign);
    if (arrival == ARRIVAL_NOT_YET)
        return error_refuse(err, "the campaign has nothing more to do in this boot");
    if (campaign->returns)
        return arrive_after_end(system, campaign, err);
    if (arrival == ARRIVAL_OTHER)
        return abandon(system, campaign, broken, err) &&
               error_fail(err, "%s `mitibench resume %d` goes on", broken, campaign->session);
    if (!take_over(system, campaign, err) || !campaign_restore_environment(system, err)) {
        campaign_depart(system, arena_copy(system->arena, err->message), err);
        return false;
    }
    return true;
}

static bool is_armed(const struct system *system, const struct campaign *campaign)
{
    return campaign->token && campaign_arrival(system, campaign) == ARRIVAL_NOT_YET;
}

bool campaign_depart(const struct system *system, const char *cause, struct error *err)
{
    struct campaign campaign;
    struct error none;
    if (!campaign_load(system, &campaign, &none) || campaign.returns)
        return true;
    /* In this order, because the shutdown ends the timer. */
    if (is_armed(system, &campaign) && (reboot_is_due(system, REBOOT_ONWARD) || reboot_has_begun(system)))
        return true;
    return abandon_because(system, &campaign, cause, err);
}

/* The shutdown ends this process, so to outlive the patience is to have failed, whatever systemctl said. */
bool campaign_reboot(const struct system *system, int patience, struct error *err)
{
    struct campaign campaign;
    struct error refusal = {.message = "systemd took the request, but the machine stayed up"};
    if (!campaign_load(system, &campaign, err))
        return false;
    const struct reboot_method *method = reboot_method_find(system, campaign.method, err);
    if (!method)
        return false;
    if (!is_armed(system, &campaign))
        return error_refuse(err, "no boot is armed");
    const double deadline = clock_now() + patience;
    system_run(system, &refusal, "systemctl", method->verb, NULL);
    while (clock_now() < deadline) {
        sleep(RETRY_SECONDS);
        system_run(system, &refusal, "systemctl", method->verb, NULL);
    }
    if (reboot_has_begun(system))
        return true;
    reboot_check_inhibitors(system, &refusal); /* it names the program, which systemctl does not */
    error_prefix(&refusal, "the reboot did not happen");
    return abandon_because(system, &campaign, refusal.message, err) && error_fail(err, "%s", refusal.message);
}

static bool is_same_folder(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool load_own(const struct system *system, const struct history *history, int id,
                     struct campaign *campaign)
{
    struct error none;
    return campaign_load(system, campaign, &none) && campaign->session == id &&
           is_same_folder(system_path(system, campaign->history), history->folder);
}

bool campaign_cancel(const struct system *system, const struct history *history, int id, struct error *err)
{
    struct campaign campaign;
    if (!load_own(system, history, id, &campaign))
        return true;
    const int journal = lock_journal(system, &campaign, err);
    if (journal < 0)
        return false;
    bool ended = reboot_call_off(system, REBOOT_ONWARD, err);
    if (ended && load_own(system, history, id, &campaign)) { /* again, now that nobody else can change it */
        campaign.returns = 0; /* the limit is for attempts that nobody asked for */
        ended = campaign_end(system, &campaign, CAMPAIGN_RETURN_SECONDS, err);
    }
    close(journal);
    return ended;
}

bool campaign_stay(const struct system *system, const struct history *history, int id, struct error *err)
{
    struct campaign campaign;
    if (!load_own(system, history, id, &campaign))
        return true;
    return reboot_call_off(system, REBOOT_RETURN, err) &&
           (!reboot_has_begun(system) ||
            error_fail(err, "it is too late to stay: the machine is shutting down"));
}

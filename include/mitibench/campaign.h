/* A plan whose subruns are boots of this very machine. Each boot has a runner of its own, which runs one
 * subrun and arms the next boot. */
#ifndef MITIBENCH_CAMPAIGN_H
#define MITIBENCH_CAMPAIGN_H

#include "mitibench/campaign_state.h"
#include "mitibench/history.h"

/* The time that is left for reading the notice, and for cancelling. */
enum { CAMPAIGN_NOTICE_SECONDS = 10 };
/* The time for calling off the return to the default entry, when a campaign ends early. */
enum { CAMPAIGN_RETURN_SECONDS = 60 };
/* How long a reboot into the next boot is tried. */
enum { CAMPAIGN_REBOOT_SECONDS = 60 };

/* Refuses where a campaign would not be safe. Otherwise appends what it will do to this machine, a step a
 * line. */
bool campaign_describe(const struct system *system, const struct history *history,
                       const struct session *session, struct strings *steps, struct error *err);
bool campaign_prepare_boot(const struct system *system, const struct session *session,
                           const struct subrun *subrun, const char *token, struct one_shot *shot,
                           struct error *err);
/* NAME=VALUE for all that the session's boots get: with a command, the user's environment. */
struct strings campaign_environment(struct arena *arena, const struct session *session);
/* Whether this process is the copy of the program that the unit runs. */
bool campaign_is_own_copy(struct arena *arena);
bool campaign_is_under_way(const struct session *session);
/* What to tell the user when the first reboot is near. */
const char *campaign_notice(struct arena *arena, int id);
/* One line that says how this boot is unprotected; NULL unless a campaign made it. */
const char *campaign_exposure(const struct system *system);
/* That, and how the machine gets back to its default entry; NULL likewise. */
const char *campaign_warning(const struct system *system);

/* For the unit. Waits until the system has settled, and takes on the campaign's environment. Returns true
 * when the session is to be resumed or, with `campaign->returns`, when it was over already and has been seen
 * to. Otherwise err says what became of the campaign. */
bool campaign_arrive(const struct system *system, struct campaign *campaign, struct error *err);
/* For the unit, when it ends. Unless the campaign is over or its next boot is on its way, this ends it
 * because of `cause`. */
bool campaign_depart(const struct system *system, const char *cause, struct error *err);
/* Reboots into the armed boot. If the machine is still up after `patience` seconds, it ends the campaign, and
 * err says why. */
bool campaign_reboot(const struct system *system, int patience, struct error *err);

/* In the machine's own boot, removes the campaign. In one of the campaign's, has the machine return to the
 * default entry after `seconds`; the unit then removes the campaign there. */
bool campaign_end(const struct system *system, struct campaign *campaign, int seconds, struct error *err);
/* Ends the campaign if it is that session's. Its runner must have ended. */
bool campaign_cancel(const struct system *system, const struct history *history, int id, struct error *err);
/* Calls off the return to the default entry, if the campaign is that session's. */
bool campaign_stay(const struct system *system, const struct history *history, int id, struct error *err);

#endif

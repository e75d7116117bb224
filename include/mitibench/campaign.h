/* A plan whose parts are boots of this very machine. Each boot has a runner of its own, which runs one part
 * and arms the next boot. */
#ifndef MITIBENCH_CAMPAIGN_H
#define MITIBENCH_CAMPAIGN_H

#include "mitibench/campaign_state.h"
#include "mitibench/history.h"

/* The time that is left for reading the notice, and for cancelling. */
enum { CAMPAIGN_NOTICE_SECONDS = 10 };

/* Refuses where a campaign would not be safe. Otherwise appends what it will do to this machine, a step a
 * line. */
bool campaign_describe(const struct system *system, const struct history *history,
                       const struct session *draft, struct strings *steps, struct error *err);
bool campaign_prepare_boot(const struct system *system, const struct session *session,
                           const struct part *part, const char *token, struct one_shot *shot,
                           struct error *err);
/* Whether this process is the copy of the program that the unit runs. */
bool campaign_is_own_copy(struct arena *arena);
bool campaign_is_under_way(const struct session *session);
/* What to tell the user when the first reboot is near. */
const char *campaign_notice(struct arena *arena, int id);
/* What to tell after a cancel in one of a campaign's boots; NULL in any other boot. */
const char *campaign_warning(const struct system *system);

/* For the unit. Waits until the system has settled, and takes on the campaign's environment. Returns true
 * when the session is to be resumed; otherwise err says what became of the campaign. */
bool campaign_arrive(const struct system *system, struct campaign *campaign, struct error *err);
/* For the unit, when the runner has ended or could not start. If that has neither armed a boot nor ended the
 * campaign, it ends it because of `cause`, and reboots into the default entry. */
bool campaign_depart(const struct system *system, const char *cause, struct error *err);
/* Ends the campaign if it is that session's. Its runner must have ended. */
bool campaign_cancel(const struct system *system, const struct history *history, int id, struct error *err);

#endif

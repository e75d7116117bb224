/* What a campaign keeps on the machine between its boots: a folder that only root can change, with a copy of
 * the program, and a systemd unit. Whoever holds the lock of the session's journal may change them. */
#ifndef MITIBENCH_CAMPAIGN_STATE_H
#define MITIBENCH_CAMPAIGN_STATE_H

#include "mitibench/reboot.h"

#define CAMPAIGN_FOLDER "/var/lib/mitibench-campaign"
#define CAMPAIGN_UNIT "mitibench-campaign.service"
/* The hidden subcommand that the unit runs. */
#define CAMPAIGN_COMMAND "internal-campaign"
#define CAMPAIGN_PROGRAM CAMPAIGN_FOLDER "/mitibench"
#define CAMPAIGN_DATA CAMPAIGN_FOLDER "/mitibench-data/"
/* Its arguments: when the unit has ended, in whatever way; and when the reboot into an armed boot is due. */
#define CAMPAIGN_DEPART "depart"
#define CAMPAIGN_REBOOT "reboot"

struct campaign {
    const char *history;  /* the folder */
    int session;          /* its number there */
    const char *method;   /* the name of a struct reboot_method */
    int boots_left;       /* of those that were announced to the user */
    int returns;          /* attempts to get back to the default entry; with any, the campaign is over */
    int subrun;           /* the index of the one that runs in the awaited boot, or else in this one */
    const char *boot_id;  /* in which this was written */
    const char *token;    /* of the awaited boot; NULL when nothing is armed */
    struct strings saved; /* the files that arming has changed */
};

enum arrival {
    ARRIVAL_NOT_YET, /* this is still the boot that wrote the state */
    ARRIVAL_AWAITED,
    ARRIVAL_OTHER, /* after a power cut, a panic, or somebody's reboot */
};

/* Fails when there is none, or it is damaged. */
bool campaign_load(const struct system *system, struct campaign *campaign, struct error *err);
/* Refuses when there is one. */
bool campaign_check_none(const struct system *system, struct error *err);
/* `environment` has NAME=VALUE for each variable. It may hold secrets, so only root can read its file. */
bool campaign_install(const struct system *system, const struct campaign *campaign, const char *journal,
                      const struct strings *environment, struct error *err);
/* Replaces this process's whole environment with that one. */
bool campaign_restore_environment(const struct system *system, struct error *err);
/* Counts the boot, and saves the files that it changes, before it arms it. All is on the disk afterwards. */
bool campaign_arm(const struct system *system, struct campaign *campaign, const struct one_shot *shot,
                  const char *token, struct error *err);
enum arrival campaign_arrival(const struct system *system, const struct campaign *campaign);
/* Puts the boot configuration back as it was. The token is then spent. */
bool campaign_disarm(const struct system *system, struct campaign *campaign, struct error *err);
/* Counts an attempt to return, and lets go of the session. The unit and the folder stay. */
bool campaign_retire(const struct system *system, struct campaign *campaign, struct error *err);
/* Disarms, and removes the unit and the folder. They stay if disarming fails. */
bool campaign_remove(const struct system *system, struct campaign *campaign, struct error *err);

/* Between boots no process holds the journal's lock; a link to it stands in for that. */
bool campaign_holds(const char *root, int journal);

#endif

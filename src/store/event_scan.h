/* Nearly all of a journal is trials and ends of rounds. This reads them without building JSON values. */
#ifndef MITIBENCH_EVENT_SCAN_H
#define MITIBENCH_EVENT_SCAN_H

#include "events.h"

struct scanned {
    int path[DEEPEST_SUBRUN], depth;
    bool ends_round;
    int workload_run;
    struct trial trial; /* for the end of a round, only its number */
    int figures;
    double seconds; /* NAN for a trial */
};

/* Takes only what event_trial() and event_round() print, in that spelling and order, perhaps behind a subrun.
 * The line must end in '\n'. Whatever it declines is for the JSON parser. */
bool event_scan(const char *line, size_t length, struct scanned *scanned);
/* Whether all that it names exists. If not, event_apply() has the words for that. */
bool event_scanned_fits(const struct session *session, const struct scanned *scanned);
/* For one that fits: the same as event_apply() of its line. */
bool event_apply_scanned(struct session *session, const struct scanned *scanned, struct error *err);

#endif

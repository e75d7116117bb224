/* Nearly all of a journal is trials and ends of rounds. This reads them without building JSON values. */
#ifndef MITIBENCH_EVENT_SCAN_H
#define MITIBENCH_EVENT_SCAN_H

#include "event_parts.h"

struct scanned {
    int path[DEEPEST_PART], depth;
    bool ends_round;
    int job;
    struct trial trial; /* for the end of a round, only its number */
    int figures;
    double seconds; /* NAN for a trial */
};

/* Takes only what event_trial() and event_round() print, in that spelling and order, perhaps behind a part.
 * The line must end in '\n'. Whatever it declines is for the JSON parser. */
bool event_scan(const char *line, size_t length, struct scanned *scanned);
/* Whether all that it names exists. If not, event_fold() has the words for that. */
bool event_scanned_fits(const struct session *session, const struct scanned *scanned);
/* For one that fits: the same as event_fold() of its line. */
bool event_fold_scanned(struct session *session, const struct scanned *scanned, struct error *err);

#endif

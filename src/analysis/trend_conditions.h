/* Decides which costs belong on one line of a trend. */
#ifndef MITIBENCH_TREND_CONDITIONS_H
#define MITIBENCH_TREND_CONDITIONS_H

#include "mitibench/trend.h"

/* Where one cost was measured. */
struct cost_origin {
    const struct session *session;
    const struct workload_run *run;
    const struct configuration *baseline, *other;
};

/* The line that it belongs on, without points. Its texts may point into the session. */
struct trend_line trend_line_of(struct arena *arena, const struct cost_origin *origin);
/* A text that is equal for two lines exactly when their costs can be compared. */
const char *trend_line_key(struct arena *arena, const struct trend_line *line);
/* Fills each line's distinctions. */
void trend_distinguish(struct arena *arena, struct trend *trend);

#endif

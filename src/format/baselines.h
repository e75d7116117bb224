/* Carries each configuration's baseline through an export, so that its import has the same pairs. */
#ifndef MITIBENCH_BASELINES_H
#define MITIBENCH_BASELINES_H

#include "mitibench/comparison.h"

enum { NO_BASELINE = -1 };

/* An index for each of `count` configurations, all NO_BASELINE. */
int *baselines_new(struct arena *arena, int count);
/* One for each column. Of two, it is the later pair's, which is the one within the column's own session. */
int *baselines_of_columns(struct arena *arena, const struct comparison *comparison);
/* Gives an import its pairs, from an index for each of its configurations. */
void baselines_pair(struct session *session, const int *baselines);

#endif

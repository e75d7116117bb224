/* A plan whose parts are boots of this very machine. */
#ifndef MITIBENCH_CAMPAIGN_H
#define MITIBENCH_CAMPAIGN_H

#include "mitibench/history.h"

/* Refuses where a campaign would not be safe. Otherwise appends what it will do to this machine, a step a
 * line. */
bool campaign_describe(struct arena *arena, const struct history *history, const struct session *draft,
                       struct strings *steps, struct error *err);

#endif

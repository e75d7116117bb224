/* The forecasts of an explanation. */
#ifndef MITIBENCH_FORECAST_H
#define MITIBENCH_FORECAST_H

#include "mitibench/explanation.h"

/* Fills explanation->calibrations from the history's sessions on this machine. */
void forecast_calibrate(struct arena *arena, const struct history *history, const struct machine *machine,
                        struct explanation *explanation);
/* `counted_in` is the configuration in which the breakdown's activity was counted. */
struct forecast forecast_make(struct arena *arena, const struct calibration *calibration,
                              const struct breakdown *breakdown, const struct configuration *counted_in);

#endif

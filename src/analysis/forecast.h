/* The forecasts of an explanation. */
#ifndef MITIBENCH_FORECAST_H
#define MITIBENCH_FORECAST_H

#include "mitibench/explanation.h"

/* `counted_in` is the configuration in which the breakdown's activity was counted. */
void forecasts_add(struct arena *arena, const struct calibrations *calibrations,
                   const struct configuration *counted_in, struct breakdown *breakdown);

#endif

/* The Compare screen's view of the costs over time. */
#ifndef MITIBENCH_COMPARE_TREND_H
#define MITIBENCH_COMPARE_TREND_H

#include "compare_state.h"

/* Draws the trend of each compared workload that passes the screen's filter. It reads the history. */
void compare_trend_draw(struct canvas *canvas, const struct app *app);

#endif

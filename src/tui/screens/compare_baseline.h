/* The Compare screen's list of baselines. */
#ifndef MITIBENCH_TUI_COMPARE_BASELINE_H
#define MITIBENCH_TUI_COMPARE_BASELINE_H

#include "../app.h"

void compare_choose_baseline(struct app *app);

#endif

/* The file picker. */
#ifndef MITIBENCH_TUI_PICKER_H
#define MITIBENCH_TUI_PICKER_H

#include "app.h"

void picker_open(struct app *app);

#endif

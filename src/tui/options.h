/* The Options menu. */
#ifndef MITIBENCH_TUI_OPTIONS_H
#define MITIBENCH_TUI_OPTIONS_H

#include "app.h"

void options_fill(const struct app *app, struct menu *menu);

#endif

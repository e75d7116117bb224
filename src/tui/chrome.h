/* Draws the whole frame. */
#ifndef MITIBENCH_TUI_CHROME_H
#define MITIBENCH_TUI_CHROME_H

#include "app.h"

void chrome_draw(struct app *app);

#endif

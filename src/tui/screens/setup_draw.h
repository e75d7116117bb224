/* Draws the Setup screen. */
#ifndef MITIBENCH_SETUP_DRAW_H
#define MITIBENCH_SETUP_DRAW_H

#include "../app.h"

void setup_draw(struct app *app);

#endif

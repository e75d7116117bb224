/* The help page. */
#ifndef MITIBENCH_TUI_HELP_H
#define MITIBENCH_TUI_HELP_H

#include "app.h"

/* `common` and `moving` hold the keys that work on every screen. */
void help_draw(const struct app *app, struct canvas *canvas, const struct keymap *common,
               const struct keymap *moving);

#endif

/* The answer with which the Run screen ends, and its export as a page. */
#ifndef MITIBENCH_TUI_RUN_ANSWER_H
#define MITIBENCH_TUI_RUN_ANSWER_H

#include "../app.h"

/* The conclusion, every cost at a glance, the failures and the notes. */
void run_answer_draw(const struct app *app, struct canvas *canvas);
/* The same, with the means, the kernels and the states that were read back. */
void run_answer_draw_all(const struct app *app, struct canvas *canvas);
/* Writes the page at once, and asks for a file only where the usual name is taken or cannot be written. */
void run_answer_export(struct app *app);

#endif

/* Describes the selected row of the Setup screen. */
#ifndef MITIBENCH_SETUP_TEXT_H
#define MITIBENCH_SETUP_TEXT_H

#include "../app.h"

/* A rule with its name, then the text. */
void setup_describe_selected(const struct app *app, struct canvas *canvas);
/* That, the whole plan, and this machine. */
void setup_details(const struct app *app, struct canvas *canvas);

#endif

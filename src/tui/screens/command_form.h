/* Where the user's own command is typed: one line on Setup, or a form with all its options. */
#ifndef MITIBENCH_TUI_COMMAND_FORM_H
#define MITIBENCH_TUI_COMMAND_FORM_H

#include "../app.h"

/* Asks for the first command's line. */
void command_ask(struct app *app);
void command_form_open(struct app *app);
/* Adds the item of the Options menu that leads to the form. */
void command_form_add_option(const struct app *app, struct menu *menu);

#endif

/* Sends input to a dialog, to the present screen, or to the actions that every screen has. */
#ifndef MITIBENCH_TUI_DISPATCH_H
#define MITIBENCH_TUI_DISPATCH_H

#include "app.h"

extern const struct screen_ops *const screen_table[SCREEN_COUNT];
/* Help is its first binding, and Quit its last. */
extern const struct keymap common_keymap;

void dispatch_input(struct app *app, struct input input);
/* Ctrl-C: closes a prompt, and stops the run or quits. */
void dispatch_interrupt(struct app *app);

#endif

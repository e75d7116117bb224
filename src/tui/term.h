/* The terminal. term.c is the only file that calls curses. */
#ifndef MITIBENCH_TERM_H
#define MITIBENCH_TERM_H

#include "input.h"
#include "mitibench/console.h"
#include "mitibench/theme.h"

/* From here on, the terminal is restored on a crash too. */
bool term_open(const struct console_options *options, struct error *err);
void term_close(void);
void term_use_theme(const struct theme *theme);
/* Asks the terminal for its size anew. */
void term_measure(int *width, int *height);
/* `caret_x` is where the cursor shows on line `caret_y`, or -1. */
void term_paint(const struct canvas *screen, int caret_x, int caret_y);
/* The next paint sends every cell again. */
void term_forget(void);
/* Returns false when no input is waiting. */
bool term_read(struct input *input);
/* Restores the terminal, stops the process, and takes the terminal back when it is continued. */
void term_suspend(void);

#endif

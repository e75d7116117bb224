/* The five screens. Only the table in dispatch.c names them. */
#ifndef MITIBENCH_TUI_SCREENS_H
#define MITIBENCH_TUI_SCREENS_H

#include "../app.h"

extern const struct screen_ops setup_screen, run_screen, history_screen, compare_screen, top_screen;

#endif

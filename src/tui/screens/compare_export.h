/* The Compare screen's Export menu. */
#ifndef MITIBENCH_TUI_COMPARE_EXPORT_H
#define MITIBENCH_TUI_COMPARE_EXPORT_H

#include "../app.h"

void compare_export(struct app *app);

#endif

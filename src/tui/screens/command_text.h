/* What Setup says about a command, typed or saved. */
#ifndef MITIBENCH_TUI_COMMAND_TEXT_H
#define MITIBENCH_TUI_COMMAND_TEXT_H

#include "../app.h"

/* One line, for a list. */
const char *command_summary(struct arena *arena, const struct plan *command);
void command_describe_typed(const struct app *app, struct canvas *canvas);
void command_describe_saved(const struct app *app, struct canvas *canvas, const struct workload *workload);
/* Appends a line that text_shell_join() made, broken so that a shell reads the pasted lines as that one. */
void command_wrap_for_shell(struct canvas *canvas, const char *text);

#endif

/* Adds a file of results to the history, with the options of `import` where it needs them. */
#ifndef MITIBENCH_TUI_FILE_OPTIONS_H
#define MITIBENCH_TUI_FILE_OPTIONS_H

#include "app.h"

/* Shows the file in Compare. Where its contents cannot be read as they stand, it opens the menu of options
 * with the reason. Fails where there is no such plain file. */
bool file_options_try(struct app *app, const char *path, struct error *err);
/* Opens that menu at once. */
void file_options_open(struct app *app, const char *path);

#endif

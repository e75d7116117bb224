/* Saving the user's own command from the console. */
#ifndef MITIBENCH_TUI_COMMAND_SAVE_H
#define MITIBENCH_TUI_COMMAND_SAVE_H

#include "../app.h"

/* Asks for a name, writes the workload file, and ticks it on Setup. */
void command_save_ask(struct app *app);

#endif

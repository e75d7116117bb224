/* The rows of the command's form, and what a change to one makes of the command. */
#ifndef MITIBENCH_TUI_COMMAND_ROWS_H
#define MITIBENCH_TUI_COMMAND_ROWS_H

#include "mitibench/plan.h"

/* One value of an option. Its texts belong to the arena that it was listed in. */
struct command_row {
    const struct field *field;
    int item;            /* of a list; one past the last for the row that adds one */
    const char *heading; /* of the group that it opens, or NULL */
    const char *label, *help;
    const char *value; /* NULL when it is not set */
    const char *blank; /* what to show then */
};

struct command_rows {
    struct command_row *items;
    int count, capacity;
};

struct command_rows command_rows_list(struct arena *arena, const struct plan *command);
/* Sets one value. An empty text removes it, and a command takes its label and its own steps with it. Copies
 * of the plan stay as they were. */
bool command_set_value(struct arena *arena, struct plan *command, const struct field *field, int item,
                       const char *text, struct error *err);

#endif

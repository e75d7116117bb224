/* The Compare screen's table of costs. */
#ifndef MITIBENCH_TUI_COMPARE_TABLE_H
#define MITIBENCH_TUI_COMPARE_TABLE_H

#include "compare_state.h"

/* Draws the title, the legend and the headings, and returns the list of lines that goes below them. */
struct list compare_table_begin(struct app *app, const char *order);
/* The cell under the cursor, as an item of its pair. */
struct compare_item compare_table_selected(const struct compare_state *state);
/* Once the list is drawn: makes each cell of its lines a target for clicks. */
void compare_table_split_targets(struct app *app);

#endif

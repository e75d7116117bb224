/* Draws the Compare screen, and knows what is selected in its present view. */
#ifndef MITIBENCH_COMPARE_DRAW_H
#define MITIBENCH_COMPARE_DRAW_H

#include "compare_state.h"

/* In a view without items, it is the mean of the first pair. */
struct compare_item compare_selected(const struct app *app);
/* NULL for a mean. */
const struct row *compare_selected_row(const struct app *app);
/* The selected item's pair, else the first; NULL without any. */
const struct pair *compare_selected_pair(const struct app *app);
void compare_draw(struct app *app);
void compare_details(const struct app *app, struct canvas *canvas);

#endif

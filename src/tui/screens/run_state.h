/* The rows of the Run screen, and a cursor that follows the run. */
#ifndef MITIBENCH_TUI_RUN_STATE_H
#define MITIBENCH_TUI_RUN_STATE_H

#include "../app.h"

enum { SUMMARY_ITEM = -1 };

struct run_state {
    struct cursor cursor;
    int followed;      /* the item that the run last put the cursor on */
    VECTOR(int) items; /* rows of app->live, then SUMMARY_ITEM */
};

void run_state_open(struct app *app);
/* Call for a new run. */
void run_state_reset(struct app *app);
/* Lists the items anew. The cursor follows the run until the user moves it away. */
void run_state_follow(struct app *app);
/* The workload run that gave the row, or NULL. */
const struct workload_run *run_state_workload_run(const struct app *app, const struct row *row);
/* Whether the runner is at work on it. */
bool run_state_is_current(const struct app *app, const struct workload_run *workload_run);

#endif

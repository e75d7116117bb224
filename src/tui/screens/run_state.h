/* The rows of the Run screen, and a cursor that follows the run. */
#ifndef MITIBENCH_TUI_RUN_STATE_H
#define MITIBENCH_TUI_RUN_STATE_H

#include "../app.h"

struct run_state {
    struct cursor cursor;
    int followed;      /* the item that the run last put the cursor on */
    VECTOR(int) items; /* rows of app->live */
    /* Once the run has ended, these lines come before the items. They are drawn anew for another width. */
    struct canvas answer;
    struct arena answer_arena;
};

void run_state_open(struct app *app);
void run_state_close(struct app *app);
/* Call for a new run. */
void run_state_reset(struct app *app);
/* Lists the items anew. The cursor follows the run until the user moves it away, and goes to the answer at
 * the end. */
void run_state_follow(struct app *app);
/* The workload run that gave the row, or NULL. */
const struct workload_run *run_state_workload_run(const struct app *app, const struct row *row);
/* Whether the runner is at work on it. */
bool run_state_is_current(const struct app *app, const struct workload_run *workload_run);

#endif

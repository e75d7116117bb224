/* The Top screen's state: its monitor, and the rows that it last gave. */
#ifndef MITIBENCH_TUI_TOP_STATE_H
#define MITIBENCH_TUI_TOP_STATE_H

#include "../app.h"

struct top_state {
    struct top_request request;
    struct monitor *monitor; /* owned; NULL whenever nothing is being watched */
    int turn;                /* descriptor by which to see another program's run; -1 until it is needed */
    int timed_session;       /* of that run, or 0 */
    double start_at;         /* by clock_now(), when to look again whether that run has ended */
    bool is_paused, is_reversed;

    struct arena calibration_arena;
    struct calibrations calibrations;

    struct arena arena; /* of the subjects and rows, which outlast the monitor */
    bool has_figures;
    struct subjects subjects[GROUPINGS]; /* only the grouping in use is filled, until it is paused */
    struct subject_rows all, rows;       /* the latter are filtered and sorted */
    struct subject_layout layout;        /* as last drawn */
    struct cursor cursor;
};

void top_open(struct app *app);
void top_close(struct app *app);
/* When top_tick() has work, by clock_now(); INFINITY while nothing is to be watched. */
double top_due(const struct app *app);
/* Call it after every event. It starts, steps or ends the watching, and returns whether the screen changed.
 */
bool top_tick(struct app *app);
/* Closes the monitor, which the next tick opens again. */
void top_rest(struct app *app);
void top_pause(struct app *app);
/* Lists the rows anew, after a change of the grouping, order or filter. */
void top_list(struct app *app);
/* NULL when there are no rows. */
const struct subject *top_selected(const struct app *app);

#endif

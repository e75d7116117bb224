/* The console's one run. */
#ifndef MITIBENCH_TUI_LAUNCH_H
#define MITIBENCH_TUI_LAUNCH_H

#include "app.h"

void launch_start(struct app *app, const struct plan *plan);
void launch_resume(struct app *app, int id);
/* Asks for how long, and continues the session. */
void launch_more(struct app *app, int id);
/* Continues it without that question. */
void launch_more_seconds(struct app *app, int id, int seconds);
/* Takes over a run, and shows it. */
void launch_adopt_run(struct app *app, struct run run);
/* Compares the run's session anew. */
void launch_refresh_live(struct app *app);
/* Call when the run's link has input. */
void launch_receive(struct app *app);

#endif

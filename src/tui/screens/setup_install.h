/* Sets workloads or the guest up from the console, by running `mitibench setup` in a panel. */
#ifndef MITIBENCH_SETUP_INSTALL_H
#define MITIBENCH_SETUP_INSTALL_H

#include "../app.h"

/* NULL while something that is ticked or selected, or the plan's guest, can be set up. */
const char *setup_install_why_not(const struct app *app);
/* Says what it will do, and asks first. */
void setup_install_ask(struct app *app);
bool setup_install_is_running(const struct app *app);
/* While it runs: the descriptor to wait on, and when to call setup_install_receive() even without input.
 * Otherwise -1 and INFINITY. */
int setup_install_descriptor(const struct app *app);
double setup_install_due(const struct app *app);
void setup_install_receive(struct app *app);
void setup_install_cancel(struct app *app);
void setup_install_close(struct app *app);

#endif

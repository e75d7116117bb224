/* Divides a plan with --via into boots, and says what each is to do. */
#ifndef MITIBENCH_BOOTS_H
#define MITIBENCH_BOOTS_H

#include "mitibench/draft.h"

/* An arm is the configurations that one boot can run. Adds a part for each boot of each arm. */
bool boots_plan(struct session *draft, struct error *err);
/* Draws the order of the arms anew for each turn, from the plan's seed. */
void boots_shuffle(struct session *draft);
/* What to add to the kernel's command line; it may be empty. */
const char *boot_parameters(struct arena *arena, const struct session *session, const struct part *part);
/* The kernel's file, or NULL for the usual one. */
const char *boot_kernel(const struct session *session, const struct part *part);
/* The time that one boot may spend on trials. */
double boot_budget(const struct session *session);

/* Seconds of silence after which a boot counts as hung. */
double boot_patience(const struct plan *plan);

/* The hidden subcommand by which a host takes an order. */
#define HOST_COMMAND "internal-host"
/* Its order's "deed". Watching differs from running in that it does not resume a stopped run. */
#define HOST_RUN "run"
#define HOST_WATCH "watch"
#define HOST_STOP "stop"
/* The lines that it prints among the events: at first, each second while its run goes on, and once when it
 * does not. */
#define HOST_ALIVE "mitibench is running"
#define HOST_HALTED "mitibench has halted"

/* An order is all that mitibench needs in order to run a part elsewhere. Returns a new reference. */
json_t *order_make(const struct session *session, const struct part *part);
/* Returns a draft to release with session_free(), or NULL with the reason why it cannot run here. */
struct session *order_draft(struct arena *arena, const json_t *order, struct site *site, struct error *err);

#endif

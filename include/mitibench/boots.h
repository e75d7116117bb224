/* Divides a plan with --via into boots, and says what each is to do. */
#ifndef MITIBENCH_BOOTS_H
#define MITIBENCH_BOOTS_H

#include "mitibench/planner.h"

/* A side is the arms that one boot can run. Adds a subrun for each boot of each side. */
bool boots_plan(struct session *planned_session, struct error *err);
/* Draws the order of the sides anew for each turn, from the plan's seed. */
void boots_shuffle(struct session *planned_session);
/* How many more turns the session can hold. */
int boots_room(const struct session *session);
/* The parts of that many more turns, shuffled likewise, as a new reference. */
json_t *boots_more(const struct session *session, int turns);
/* What to add to the kernel's command line; it may be empty. */
const char *boot_parameters(struct arena *arena, const struct session *session, const struct subrun *subrun);
/* The words of --boot-args for one configuration, with its parameters filled in. */
struct strings boot_args_of(struct arena *arena, const struct plan *plan,
                            const struct configuration *configuration);
/* Whether --boot-args has {parameter}, whose values then need boots of their own. */
bool boot_args_take(const struct plan *plan, const char *parameter);
/* The kernel's file, or NULL for the usual one. */
const char *boot_kernel(const struct session *session, const struct subrun *subrun);
/* Refuses a kernel or a QEMU that is not the one which the session recorded. Unless `copy` is NULL, the image
 * is copied there first and that copy is checked, so that nothing can replace it before it boots. */
bool boot_check_kernel(struct arena *arena, const struct session *session, const struct subrun *subrun,
                       const char *copy, struct error *err);
/* The time that one boot may spend on trials. An added boot gets as much as a planned one. */
double boot_budget(const struct session *session);

/* Seconds of silence after which a boot counts as hung. */
double boot_patience(const struct plan *plan);

/* The hidden subcommand by which a host takes a request. */
#define HOST_COMMAND "internal-host"
/* Its request's "deed". Watching differs from running in that it does not resume a stopped run. */
#define HOST_RUN "run"
#define HOST_WATCH "watch"
#define HOST_STOP "stop"
/* The lines that it prints among the events: at first, each second while its run goes on, and once when it
 * does not. */
#define HOST_ALIVE "mitibench is running"
#define HOST_HALTED "mitibench has halted"

/* A request is all that mitibench needs to run a subrun elsewhere. Returns a new reference. */
json_t *subrun_request_make(const struct session *session, const struct subrun *subrun);
/* Returns a planned session to release with session_free(), or NULL with the reason why it cannot run here.
 */
struct session *subrun_request_plan(struct arena *arena, const json_t *request, struct survey *survey,
                                    struct error *err);

#endif

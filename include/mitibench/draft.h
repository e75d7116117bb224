/* Turns a plan into a session that is ready to run, or says why this machine cannot run it. */
#ifndef MITIBENCH_DRAFT_H
#define MITIBENCH_DRAFT_H

#include "mitibench/toggle.h"
#include "mitibench/workload.h"

enum { DEFAULT_BUDGET_SECONDS = 30 };

/* What this machine is and offers. */
struct site {
    struct machine machine;
    struct probe probe;
    struct registry registry;
    struct strings warnings; /* what would make timings noisy now */
    bool is_part;            /* this boot was made for one part of a plan */
};

struct site site_survey(struct arena *arena, const struct plan *plan, struct registry registry);

/* Returns a session without trials, to release with session_free(), or NULL. It keeps no pointer into its
 * inputs. */
struct session *draft_session(const struct site *site, const struct plan *plan, struct error *err);
/* The same with the configurations given as JSON, not taken from the plan's options; NULL takes them from
 * there. */
struct session *draft_configured(const struct site *site, const struct plan *plan,
                                 const json_t *configurations, struct error *err);
/* Whether its runner will switch this machine's SMT. */
bool draft_switches_smt(const struct session *draft);
/* Adds what belongs to the moment of starting: the time, a seed, the programs' fingerprints, and noise
 * warnings. */
void draft_seal(const struct site *site, struct session *draft);
/* "5 workloads x 2 configurations, in shuffled rounds until each is clear" */
const char *draft_describe(struct arena *arena, const struct session *draft);
/* The rounds that a workload runs even when its time is up. */
int draft_least_rounds(const struct session *draft);
/* "at most 30 s", "about 12 min" */
struct phrase draft_duration(const struct session *draft);
/* Refuses a session that is finished, or whose programs or mitigation state have changed. */
bool draft_check_resume(const struct site *site, const struct session *session, struct error *err);

#endif

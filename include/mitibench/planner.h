/* Turns a plan into a session that is ready to run, or says why this machine cannot run it. */
#ifndef MITIBENCH_PLANNER_H
#define MITIBENCH_PLANNER_H

#include "mitibench/registry.h"
#include "mitibench/toggle.h"

/* What this machine is and offers. */
struct survey {
    struct machine machine;
    struct probe probe;
    struct registry registry;
    struct strings warnings; /* what would make timings noisy now */
    bool is_subrun;          /* this boot was made for one subrun of a plan */
};

struct survey survey_machine(struct arena *arena, const struct plan *plan, struct registry registry);
/* The toggles of a process that can be switched here and are CPU mitigations, which seccomp is not. */
struct strings survey_switchable(struct arena *arena, const struct survey *survey);

/* What a refused toggle leaves open. */
#define WITHOUT_SWITCHING                                                                                    \
    "Without switching anything, `mitibench top` and `mitibench explain` say what the mitigations in force " \
    "can cost"

/* Returns a session without trials, to release with session_free(), or NULL. It keeps no pointer into its
 * inputs. */
struct session *planner_plan(const struct survey *survey, const struct plan *plan, struct error *err);
/* The same with the configurations given as JSON, not taken from the plan's options; NULL takes them from
 * there. */
struct session *planner_plan_configured(const struct survey *survey, const struct plan *plan,
                                        const json_t *configurations, struct error *err);
/* Whether its runner will switch this machine's SMT. */
bool planner_switches_smt(const struct session *session);
/* Adds what belongs to the moment of starting: the time, a seed, the programs' fingerprints, and noise
 * warnings. */
void planner_seal(const struct survey *survey, struct session *session);
/* Also at the start: records which kernel each arm boots, and in which QEMU. */
bool planner_identify_kernels(struct session *session, struct error *err);
/* "5 workloads x 2 configurations, in shuffled rounds until each is clear" */
const char *planner_describe(struct arena *arena, const struct session *session);
/* "at most 30 s", "about 12 min" */
struct phrase planner_duration(const struct session *session);
/* Refuses a session that is finished, or whose programs or mitigation state have changed. */
bool planner_check_resume(const struct survey *survey, const struct session *session, struct error *err);

/* Why the workload cannot run in slices, as far as the plan shows; else NULL. */
const char *planner_why_not_sliced(struct arena *arena, const struct session *session,
                                   const struct workload *workload);

#endif

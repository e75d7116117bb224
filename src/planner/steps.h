/* The steps of planning that have files of their own. */
#ifndef MITIBENCH_PLANNER_STEPS_H
#define MITIBENCH_PLANNER_STEPS_H

#include "mitibench/planner.h"

/* The two identical configurations of --vary none. */
#define TWIN_NAME "same"
#define FIRST_TWIN_LABEL TWIN_NAME "=A"
#define SECOND_TWIN_LABEL TWIN_NAME "=B"

/* What the planner does differently for each kind of session. Any function may be NULL. */
struct kind_planner {
    /* Adds to the plan, before its workloads are selected. */
    void (*complete)(const struct survey *survey, struct session *session);
    /* Refuses what this kind cannot run. */
    bool (*check)(struct session *session, struct error *err);
    /* Refuses workloads that its machine has no room for, and notes what that machine lacks. */
    bool (*check_hardware)(struct session *session, const struct workloads *workloads, struct error *err);
    /* Adds the subruns. */
    bool (*divide)(struct session *session, struct error *err);
    /* Once the seed is known. */
    void (*seal)(struct session *session);
    /* NULL: as this machine is. */
    bool (*is_emulated)(void);
    /* The end of planner_describe(), and planner_duration() given the workloads' least seconds. */
    const char *(*describe)(struct arena *arena, const struct session *session);
    struct phrase (*duration)(const struct session *session, double least);
    /* Changes the plan that one subrun is given, and adds to its request. */
    void (*narrow)(const struct session *session, const struct subrun *subrun, struct plan *plan);
    void (*request)(const struct session *session, const struct subrun *subrun, json_t *request);
};

/* kinds.c, and the entries of its table. */
const struct kind_planner *kind_planner_of(enum session_kind kind);
extern const struct kind_planner local_planner, guest_planner, reboot_planner, hosts_planner;

/* arms.c: adds the configurations of session->plan, the baseline first. It checks the spelling, not the
 * machine. A toggle's setting keeps the name as typed, so that an alias can be checked for what it promises.
 */
bool arms_expand(struct session *session, const struct workloads *workloads, struct error *err);
/* How many there are on each machine. */
int arms_on_a_machine(const struct session *session);

/* reactions.c: in a virtual machine, finds the controls that its hypervisor ignores. That takes some 20 ms,
 * once in each boot, and only for a plan that may switch one. */
void reactions_probe(struct survey *survey, const struct plan *plan);

/* checks.c: whether its toggles, parameters and workloads can run. Also gives each setting its mechanism. */
bool checks_pass(const struct survey *survey, struct session *session, const struct workloads *workloads,
                 struct error *err);

/* mode_checks.c */
bool modes_check(const struct survey *survey, struct session *session, struct error *err);
/* boot_args.c: before the boots it checks the text, and notes what it adds; in a boot, the boot line. */
bool boot_args_check(const struct survey *survey, struct session *session, struct error *err);

/* explain_plan.c: gives a plan with --explain its --each, unless it has one. */
bool explain_plan_complete(const struct survey *survey, struct session *session,
                           const struct workloads *workloads, struct error *err);

/* boot_plan.c: labels a figure that measures a guest's disk as a stand-in, on the host and in the guest
 * alike. */
void boot_plan_mark_disk(struct arena *arena, const struct plan *plan, const struct workload *workload,
                         struct heading *heading);

/* local_plan.c, for a fleet too. */
struct phrase local_duration(const struct session *session, double least);

/* kernels.c */
/* Makes the files' paths absolute, and refuses a malformed LABEL=FILE. */
bool kernels_anchor(struct arena *arena, const char *here, struct strings *kernels, struct error *err);
bool kernels_check_present(const struct plan *plan, struct error *err);
/* For a campaign: replaces each package by its installed image, under the same name. */
bool kernels_use_installed(struct session *session, struct error *err);
/* Whether each kernel, and QEMU, is still the one that the session recorded. */
bool kernels_check_same(struct arena *arena, const struct session *session, struct error *err);

/* builds.c */
/* Why that workload cannot have a build toggle, as sentences with the remedy; NULL when it can. */
const char *builds_why_unavailable(struct arena *arena, const struct survey *survey,
                                   const struct workload *workload, const struct configuration *configuration,
                                   const struct toggle *toggle);
/* Switches off, in the arm of `explain` that has all on, each toggle that conflicts with an earlier one. */
void builds_narrow_all_on(struct session *session, const struct workloads *workloads);
bool builds_check(struct session *session, const struct workloads *workloads, struct error *err);

/* slicing.c: refuses what --schedule sliced cannot measure, and labels the rest as CPU time. */
bool slicing_plan(struct session *session, const struct workloads *workloads, struct error *err);

#endif

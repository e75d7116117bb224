/* How the results of an imported file can be measured again on this machine. */
#ifndef MITIBENCH_STUDY_H
#define MITIBENCH_STUDY_H

#include "mitibench/planner.h"

/* Its texts belong to the arena that it was read in; it keeps no pointer into the session or the survey. */
struct study {
    const char *name;
    struct strings workloads;   /* ours that give its results, and can run now */
    struct strings unready;     /* those that cannot */
    struct named_texts reasons; /* why not, with the remedy, by family */
    struct strings lacking;     /* its tests that no workload gives */
    struct strings toggles;     /* that its labels and settings name */
    struct strings switchable;  /* the CPU mitigations that this machine can switch in their place */
    bool are_together;          /* every pair switches all of them */
};

/* `filter`, unless NULL, chooses among its tests as it does in a comparison. */
struct study study_read(struct arena *arena, const struct survey *survey, const struct session *session,
                        struct regex *filter);
/* Whether it has no test that mitibench knows, as a log of `time` does not say what was timed. */
bool study_needs_workloads(const struct study *study);

/* In the order in which they are offered. */
enum study_way { STUDY_HERE, STUDY_IN_GUEST, STUDY_BY_REBOOT, STUDY_OTHER_TOGGLES, STUDY_WAY_COUNT };

/* Whether that way makes sense for its toggles; the planner may still refuse it. The last always does. */
bool study_has_way(const struct study *study, enum study_way way);
enum study_way study_first_way(const struct study *study);
/* Fills in the name, workloads, toggles and way, each unless the plan has its own. Fails without a workload
 * that can run, or a toggle. */
bool study_complete_plan(struct arena *arena, const struct study *study, enum study_way way,
                         struct plan *plan, struct error *err);
/* A sentence on what that way switches. */
const char *study_describe_way(struct arena *arena, const struct study *study, enum study_way way);
/* Sentences on the tests that a run leaves out. */
struct strings study_omissions(struct arena *arena, const struct study *study);

#endif

/* All that differs between kinds of workload. Each kind is one file in src/registry/kinds, and one line in
 * src/registry/kinds.h. */
#ifndef MITIBENCH_WORKLOAD_KIND_H
#define MITIBENCH_WORKLOAD_KIND_H

#include "mitibench/executor.h"

/* A file or folder that a workload runs or reads, for a run that root repeats unattended. */
struct dependency {
    const char *path;
    bool with_contents; /* a folder, all of which counts */
    bool if_present;    /* a word that may name no file at all */
    const char *remedy; /* where another user could change it; NULL for one that lies in the user's cache */
};

struct dependencies {
    struct dependency *items;
    int count, capacity;
};

/* Any function but `launch` may be NULL. */
struct workload_kind {
    const char *name;           /* in the journal */
    bool is_built_by_us;        /* so a build toggle reaches it, and a 32-bit guest can run it */
    bool is_slow_to_list;       /* it is listed only for a plan that may name one */
    const char *prefix;         /* of all its names, where `select` finds them; or NULL */
    const char *why_not_sliced; /* NULL where that depends on the workload */

    /* Appends the workloads that a name can select. `taken` holds the names that already mean something else.
     */
    void (*list)(struct arena *arena, const struct strings *taken, struct workloads *workloads);
    /* Appends those that a name with its prefix selects, which may be more than it lists. */
    bool (*select)(struct arena *arena, const char *name, struct workloads *workloads, struct error *err);
    /* Appends the workloads that the plan itself describes. */
    bool (*list_own)(struct arena *arena, const struct plan *plan, struct workloads *workloads,
                     struct error *err);
    /* Changes a copy of a listed workload as the plan's options ask. */
    bool (*shape)(struct arena *arena, const struct plan *plan, struct workload *workload, struct error *err);

    /* Why it cannot run here, with the remedy; NULL when it can. */
    const char *(*why_unavailable)(struct arena *arena, const struct workload *workload);
    /* Refuses a session that cannot hold it. `runs_here` adds what only this machine can show. */
    bool (*check)(struct session *session, const struct workload *workload, bool runs_here,
                  struct error *err);
    /* The values that its parameters have where a configuration gives none. */
    struct named_texts (*defaults)(const struct workload *workload);
    /* The expected time before its first trial. */
    double (*setup_seconds)(const struct workload *workload, const struct named_texts *parameters);
    /* Changes when the programs that the configurations execute do. */
    const char *(*fingerprint)(struct arena *arena, const struct workload *workload,
                               const struct configurations *configurations);
    bool (*dependencies)(struct arena *arena, const struct workload *workload,
                         const struct configurations *configurations, struct dependencies *found,
                         struct error *err);

    /* For `setup`: the packages that it lacks, what it downloads, and the inputs that it keeps in the cache.
     */
    void (*add_packages)(struct arena *arena, const struct workload *workload, struct strings *packages);
    enum outcome (*fetch)(struct supervisor *supervisor, const struct workload *workload, struct error *err);
    enum outcome (*make_inputs)(struct supervisor *supervisor, const struct workload *workload,
                                const struct named_texts *parameters, struct error *err);

    /* Once, before the trials. It may add to each arm's launch. */
    enum outcome (*prepare)(struct executor *executor, struct error *err);
    /* Does all that comes before a trial's timed process, and describes that process. */
    enum outcome (*launch)(struct executor *executor, struct timed_process *process, struct error *err);
    /* Takes the figures of a timed process that succeeded, where they are not in its output. */
    bool (*read_figures)(struct executor *executor, struct trial *trial, struct error *err);
    /* Does all that comes after it. It is called whatever the outcome so far, and returns the trial's. */
    enum outcome (*finish)(struct executor *executor, const struct timed_process *process,
                           enum outcome outcome, struct error *err);
    /* Once, after the trials, which all fail if this does. */
    bool (*conclude)(struct executor *executor, struct error *err);
    /* Releases what `prepare` took, if that has run. */
    void (*close)(struct executor *executor);
};

#endif

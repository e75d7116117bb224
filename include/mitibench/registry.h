/* The workloads and suites that can be named, and a plan's choice among them. */
#ifndef MITIBENCH_REGISTRY_H
#define MITIBENCH_REGISTRY_H

#include "mitibench/workload_kind.h"

/* Names that no workload file may have. */
#define RESERVED_NAMES "command guest"

struct suite {
    const char *name, *summary;
    struct strings members; /* workloads */
};

struct registry {
    struct workloads workloads;
    VECTOR(struct suite) suites;
};

struct registry registry_load(struct arena *arena);
/* Without the workload files, which take some milliseconds to read, if the plan can need none. */
struct registry registry_load_for(struct arena *arena, const struct plan *plan);
const struct workload *registry_find(const struct registry *registry, const char *name);
const struct suite *registry_find_suite(const struct registry *registry, const char *name);
/* The plan's workloads in its order, each once, as its options shape them. Without any, the `quick` suite.
 * With `left_out`, a suite's members that cannot run here go there, by family and with the reason. */
bool registry_select(struct arena *arena, const struct registry *registry, const struct plan *plan,
                     struct workloads *selected, struct named_texts *left_out, struct error *err);

/* The workloads of a planned session, in its order, from what it recorded of them. */
bool registry_recreate(struct arena *arena, const struct registry *registry, const struct session *session,
                       struct workloads *workloads, struct error *err);

/* Ends the fingerprint of a workload that runs in a private network. */
#define PRIVATE_NETWORK_MARK " private-network"

/* revisions.c: a shipped file may have been revised since a run began. The first drops the figures that it
 * has gained. The second makes a run that was planned just now look as it would have then, but for what else
 * has changed. */
void workload_keep_recorded_figures(struct workload *workload, const struct workload_run *recorded);
void registry_undo_revision(struct arena *arena, const struct registry *registry,
                            const struct workload_run *recorded, struct workload_run *planned);

/* Why the workload cannot run here, with the remedy; NULL when it can. */
const char *workload_why_unavailable(struct arena *arena, const struct workload *workload);
/* See struct workload_kind; NULL for a kind that has none. */
const char *workload_fingerprint(struct arena *arena, const struct workload *workload,
                                 const struct configurations *configurations);

/* named_files.c. Each covers all the configurations, and holds nothing twice. */
/* The files that its trials read as their standard input. */
struct strings workload_inputs(struct arena *arena, const struct workload *workload,
                               const struct configurations *configurations);
/* Those, and every absolute path that a word of a step may mean, whether or not it exists. */
struct strings workload_named_paths(struct arena *arena, const struct workload *workload,
                                    const struct configurations *configurations);
/* Those that it sets, as NAME=VALUE. */
struct strings workload_variables(struct arena *arena, const struct workload *workload,
                                  const struct configurations *configurations);

#endif

/* What the kinds of workload that have recipes share before a run. */
#ifndef MITIBENCH_REGISTRY_RECIPES_H
#define MITIBENCH_REGISTRY_RECIPES_H

#include "mitibench/workload_kind.h"

/* Without the folder and the port, which only a run has. */
struct step_context recipes_context(const struct workload *workload,
                                    const struct configuration *configuration);
/* Checks its folder, its input and its command lines in every configuration. */
bool recipes_check(struct session *session, const struct workload *workload, bool runs_here,
                   struct error *err);
/* Adds the programs of its command lines, NULL for one that is missing, and its input, where no step of it
 * can have made them. */
void recipes_add_fixed_files(struct arena *arena, const struct workload *workload,
                             const struct configurations *configurations, struct strings *files);
/* The fingerprint of those files, and of the sources that it builds. */
const char *recipes_fingerprint(struct arena *arena, const struct workload *workload,
                                const struct strings *files);
/* Adds its folder, input and PATH, and every file that a word of its command lines may name, since one of
 * them may be a script. */
void recipes_add_dependencies(struct arena *arena, const struct workload *workload,
                              const struct configurations *configurations, struct dependencies *found);
/* Why it cannot run where the plan runs it, whatever is installed here; NULL when it can. */
const char *recipes_why_misplaced(const struct plan *plan, const struct workload *workload);

#endif

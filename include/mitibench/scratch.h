/* Private folders for the files of a run. A folder is locked while its owner lives, so that what a killed
 * run left behind can be told from what is in use. */
#ifndef MITIBENCH_SCRATCH_H
#define MITIBENCH_SCRATCH_H

#include "mitibench/plan.h"

struct scratch {
    const char *path; /* NULL until it is made */
    int lock;
};

/* The folder in which the plan's scratch folders go. */
const char *scratch_parent(const struct plan *plan);
bool scratch_make(struct arena *arena, const char *parent, struct scratch *scratch, struct error *err);
void scratch_remove(struct scratch *scratch);
/* Removes this user's scratch folders whose owners are gone. */
void scratch_sweep(const char *parent);

#endif

/* The runner's parent, which cleans up after a runner that was killed. */
#ifndef MITIBENCH_REAPER_H
#define MITIBENCH_REAPER_H

#include "mitibench/plan.h"

/* Forks, and returns only in the child, which is the runner. The parent cleans up if that is killed. */
bool reaper_start(struct error *err);
/* Ends the processes, and removes the scratch folder, that a killed runner left to this process. */
void reaper_clean_up(const struct plan *plan);

#endif

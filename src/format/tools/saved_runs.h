/* What the output of a shipped workload's program says about its runs. */
#ifndef MITIBENCH_SAVED_RUNS_H
#define MITIBENCH_SAVED_RUNS_H

#include "mitibench/workload.h"

/* Whether each match of its main pattern is a run. Otherwise only the last is, as in a trial. */
bool saved_runs_repeat(const struct workload *workload);
/* What the program says that it ran, such as "GET", in output that ends with a run's figure; or NULL. */
const char *saved_run_test(struct arena *arena, const struct workload *workload, const char *output,
                           size_t length);
/* Whether the variant runs that test. Any may run one that is NULL. */
bool saved_test_fits(const struct workload *workload, const char *test);

#endif

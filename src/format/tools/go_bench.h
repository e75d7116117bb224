/* What the readers of Go's benchmarks and of benchstat share. */
#ifndef MITIBENCH_GO_BENCH_H
#define MITIBENCH_GO_BENCH_H

#include "tool_log.h"

enum direction go_unit_direction(const char *unit);
/* Go ends each name with its count of processors. Where a whole configuration has one count, it becomes a
 * parameter, so that a benchmark keeps its name when SMT is switched off. */
void go_take_processors(struct tool_log *log);

#endif

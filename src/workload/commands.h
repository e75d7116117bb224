/* A plan's commands, in the words of a workload file. */
#ifndef MITIBENCH_WORKLOAD_COMMANDS_H
#define MITIBENCH_WORKLOAD_COMMANDS_H

#include "mitibench/plan.h"

/* Returns a new reference, or NULL. */
json_t *command_describe(const struct plan *plan, int command, struct error *err);

#endif

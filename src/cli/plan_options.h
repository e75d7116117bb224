/* The plan that a command line asks for. */
#ifndef MITIBENCH_CLI_PLAN_OPTIONS_H
#define MITIBENCH_CLI_PLAN_OPTIONS_H

#include "invocation.h"

bool plan_options_read(struct invocation *invocation, struct plan *plan, struct error *err);
/* The same over a plan that is there. */
bool plan_options_apply(struct invocation *invocation, struct plan *plan, struct error *err);

#endif

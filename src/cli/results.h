/* Prints the report of sessions. */
#ifndef MITIBENCH_CLI_RESULTS_H
#define MITIBENCH_CLI_RESULTS_H

#include "invocation.h"

/* Prints sessions as text or JSON, under the options of GROUP_COMPARE, and applies --fail-above. */
enum exit_status results_print(struct invocation *invocation, const struct pick *picks, int count);

#endif

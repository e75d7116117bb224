/* Opens the sessions and files that a command line names. */
#ifndef MITIBENCH_CLI_OPERANDS_H
#define MITIBENCH_CLI_OPERANDS_H

#include "invocation.h"

/* Each returns a session that the invocation owns, or NULL. A reference is a number, a name, "last" or a
 * path. */
struct session *operands_read_file(struct invocation *invocation, const char *path, struct error *err);
const struct session *operands_open(struct invocation *invocation, const char *reference, struct error *err);
/* Checks the options, and opens every operand. Returns a pick for each, or NULL. */
const struct pick *operands_pick(struct invocation *invocation, struct error *err);
/* Names each damaged session on standard error, and tells whether there was one. */
bool operands_report_damage(const struct pick *picks, int count);
/* Checks the options of a comparison before any work is done, and completes `view` and `gate`. */
bool operands_check_options(struct invocation *invocation, struct error *err);

#endif

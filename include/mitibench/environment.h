/* The user's environment, as far as it can change what a command does. */
#ifndef MITIBENCH_ENVIRONMENT_H
#define MITIBENCH_ENVIRONMENT_H

#include "mitibench/machine.h"

/* "NAME=VALUE" for each variable, sorted, but for those that only describe a terminal or a login. */
struct strings environment_lasting(struct arena *arena);
/* The files and folders from which a variable such as LD_PRELOAD or PYTHONPATH has programs load code. It is
 * given as NAME=VALUE; any other variable has none. */
struct strings environment_code_paths(struct arena *arena, const char *variable);
/* What lets a session tell whether that has changed, without holding any value. */
struct environment_marks environment_mark(struct arena *arena);

#endif

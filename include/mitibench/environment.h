/* The user's environment, as far as it can change what a command does. */
#ifndef MITIBENCH_ENVIRONMENT_H
#define MITIBENCH_ENVIRONMENT_H

#include "mitibench/machine.h"

/* "NAME=VALUE" for each variable, sorted, but for those that only describe a terminal or a login. */
struct strings environment_lasting(struct arena *arena);
/* What lets a session tell whether that has changed, without holding any value. */
struct environment_marks environment_mark(struct arena *arena);

#endif

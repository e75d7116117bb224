/* The fuzz target for a test profile of Phoronix Test Suite. */
#ifndef MITIBENCH_FUZZ_PTS_PROFILE_H
#define MITIBENCH_FUZZ_PTS_PROFILE_H

#include "mitibench/memory.h"

/* The text holds a test's definition, the definition of its results, and a log, with a form feed between
 * them. */
void pts_profile_exercise(struct arena *arena, const char *text);

#endif

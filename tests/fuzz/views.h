/* What the front ends do with a session once it is read, which is where odd values do their harm. */
#ifndef MITIBENCH_FUZZ_VIEWS_H
#define MITIBENCH_FUZZ_VIEWS_H

#include "mitibench/session.h"

#include <stdint.h>

/* Compares, draws and exports it. The bits of `choices` pick the options, width and format. */
void views_exercise(const struct session *session, uint64_t choices);

#endif

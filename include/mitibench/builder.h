/* The builds of a program that build toggles choose between, and their read-back. */
#ifndef MITIBENCH_BUILDER_H
#define MITIBENCH_BUILDER_H

#include "mitibench/session.h"
#include "mitibench/toggle.h"

/* The build of the built-in loops that has the configuration's build toggles; NULL when it is missing. */
const char *builder_loops_program(struct arena *arena, const struct configuration *configuration);
/* Whether the program's own code has retpolines; unknown when it cannot be read. */
enum switch_state builder_read_back(const char *program);
/* Adds what the builds of the loops hold to the findings of toggle_probe(). */
void builder_probe(struct probe *probe);

#endif

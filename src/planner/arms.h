/* Expands --vary, --each and --set into configurations. */
#ifndef MITIBENCH_ARMS_H
#define MITIBENCH_ARMS_H

#include "mitibench/session.h"

/* Adds the configurations of session->plan, the baseline first. It checks the spelling, not the machine.
 * A toggle's setting keeps the name as typed, so that an alias can be checked for what it promises. */
bool arms_expand(struct session *session, struct error *err);

#endif

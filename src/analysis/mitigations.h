/* The list of the mitigations in force. */
#ifndef MITIBENCH_MITIGATIONS_H
#define MITIBENCH_MITIGATIONS_H

#include "mitibench/in_force.h"

/* In the order of enum paid, and without their figures. */
struct in_force_items mitigations_in_force(struct arena *arena, const struct in_force_subject *subject);

#endif

/* Whether a draft can run: its toggles, parameters and workloads. */
#ifndef MITIBENCH_CHECKS_H
#define MITIBENCH_CHECKS_H

#include "mitibench/draft.h"

/* Also gives each setting its mechanism. */
bool checks_pass(const struct site *site, struct session *session, const struct workloads *workloads,
                 struct error *err);

#endif

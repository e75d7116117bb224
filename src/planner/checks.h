/* The steps of drafting that have files of their own. */
#ifndef MITIBENCH_CHECKS_H
#define MITIBENCH_CHECKS_H

#include "mitibench/planner.h"

/* checks.c: whether its toggles, parameters and workloads can run. Also gives each setting its mechanism. */
bool checks_pass(const struct survey *survey, struct session *session, const struct workloads *workloads,
                 struct error *err);

/* explain_plan.c: gives a plan with --explain its --each, unless it has one. */
bool explain_plan_complete(const struct survey *survey, struct session *session,
                           const struct workloads *workloads, struct error *err);
/* hosts_plan.c: repeats the configurations for each host, and makes that host a subrun. */
bool hosts_plan(struct session *session, struct error *err);

#endif

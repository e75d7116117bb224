/* Runs a session in other boots or on other hosts. */
#ifndef MITIBENCH_SUBRUN_H
#define MITIBENCH_SUBRUN_H

#include "mitibench/runner.h"

/* hosts_run.c: runs each subrun that is not over on its host, and records its state. */
void hosts_run(struct runner *runner);

/* boot_run.c */
/* Makes the workloads' inputs now, so that no boot spends its time on that, and a guest can read them. */
void boot_prepare_inputs(struct runner *runner, const struct workloads *workloads);
/* Runs one subrun to its end, in a guest or else in this very boot, and records its state. */
void boot_run(struct runner *runner, int index);
/* False once every workload is skipped. */
bool boot_has_workloads(const struct session *session);
/* Fails the subrun untried, if the same arm has failed to boot and never succeeded. */
bool boot_is_hopeless(struct runner *runner, int subrun);
/* Runs each subrun that is not over in a guest, one after the other. */
void boot_run_guests(struct runner *runner);

/* campaign.c: does what this boot has to do, and arranges the next. Subruns that it leaves open stay for
 * later.
 */
void campaign_run(struct runner *runner);

#endif

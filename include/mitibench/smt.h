/* Switching SMT while the machine runs, and putting it back whatever happens. It takes root. */
#ifndef MITIBENCH_SMT_H
#define MITIBENCH_SMT_H

#include "mitibench/toggle.h"

/* Notes the present state, and starts a process that is no descendant of ours and restores that state once
 * every copy of the returned descriptor is closed. Returns -1 when another run holds SMT. */
int smt_guard(struct error *err);
/* Puts back the state of a run whose guard was killed too. */
void smt_recover(void);
/* Refuses where switching SMT off would take CPUs from cpusets for good. `root` is "" but in tests. */
bool smt_check_cpusets(const char *root, struct error *err);
/* Switches, reads back, and gives this process the CPUs that it then may use. */
bool smt_set(enum switch_state state, struct error *err);
/* The thread of this CPU's core that stays online with SMT off. */
int smt_lasting_cpu(int cpu);

#endif

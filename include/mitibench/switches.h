/* Puts a configuration's toggles in force for a trial, and reads them back, each as its kind needs. */
#ifndef MITIBENCH_SWITCHES_H
#define MITIBENCH_SWITCHES_H

#include "mitibench/process.h"

/* What a timed process ran as, and under. */
struct trial_state {
    const char *program;      /* the file that was executed, where mitibench built it; the executor's */
    struct controls controls; /* as the process read them back just before exec */
    const struct named_texts *findings; /* of a workload that was built: its verified toggles; else NULL */
};

/* Once for each arm: adds what its processes are to set and expect. */
void switches_request(const struct configuration *configuration, struct launch *launch);
/* Before each trial: switches what lies outside its processes. */
bool switches_apply(const struct configuration *configuration, struct error *err);
/* After a trial: the state that was found, which is the requested one; or NULL, with the difference in err.
 */
const char *switches_verify(const struct setting *setting, const struct trial_state *trial,
                            struct error *err);
/* `cpu`, or else the thread of its core that stays online under the configuration's switching. */
int switches_lasting_cpu(const struct configuration *configuration, int cpu);

#endif

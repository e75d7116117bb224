/* The kernel's log of a boot: a guest's console, or this machine's ring buffer. */
#ifndef MITIBENCH_BOOT_LOG_H
#define MITIBENCH_BOOT_LOG_H

#include "mitibench/runner.h"

/* Call when the boot's trials are over. Journals the log, and a note for each warning in it. Returns what was
 * kept, or NULL when there is no log. `folder` is the boot's. */
const char *boot_log_keep(struct arena *arena, struct runner *runner, int subrun, const char *folder);

#endif

/* This machine's state. Every reader takes `root`, the folder that holds proc/ and sys/:
 * "" for the real machine, or a tree that a test has made. */
#ifndef MITIBENCH_HOST_H
#define MITIBENCH_HOST_H

#include "mitibench/machine.h"

/* Fills every fact that can be read. The file system is that of `scratch_folder`; the compiler is the one
 * that built the built-in loops. Starts no process and takes about a millisecond. */
struct machine host_snapshot(struct arena *arena, const char *root, const char *scratch_folder);

/* Whether the CPU has AMD's form of enhanced IBRS, as from Zen 4. */
bool host_has_automatic_ibrs(struct arena *arena, const char *root);

/* Reads saved output of `lscpu` or of `grep . /sys/devices/system/cpu/vulnerabilities/...`. */
bool host_read_dump(struct arena *arena, const char *path, struct machine *machine, struct error *err);

/* Appends a sentence, with its remedy, for each thing that would make timings noisy now:
 * other running work, and a power-saving governor. */
void host_noise_warnings(struct arena *arena, const char *root, const struct machine *machine,
                         struct strings *warnings);

/* The value of the first "KEY : value" line of a /proc file; NULL when it, or the text, is missing. */
const char *proc_field(struct arena *arena, const char *text, const char *key);

/* CPU seconds that the whole machine has been busy since boot, or NAN. */
double host_busy_seconds(const char *root);

/* How many CPUs this process may run on. */
int host_usable_cpus(void);
bool host_cpu_is_usable(int cpu);
/* The CPU for pinned trials: the same on every run, and clear of CPU 0's interrupts where there is a choice.
 */
int host_quiet_cpu(void);

#endif

/* Watches processes that are already running, for `top`. It only reads and counts: it never stops, signals,
 * adopts or changes them. It has no thread or timer; whoever opens it calls monitor_step() when that is due.
 */
#ifndef MITIBENCH_MONITOR_H
#define MITIBENCH_MONITOR_H

#include "mitibench/machine.h"
#include "mitibench/subject.h"

enum { MAX_CHOICES = 64 };

/* One of --pid, --service and --cgroup. */
struct top_choice {
    int pid;            /* 0 for a cgroup */
    const char *cgroup; /* NULL for a process */
};

struct top_choices {
    struct top_choice *items;
    int count, capacity;
};

/* Turns typed values into choices, each once. Refuses one that names nothing that runs. */
bool choices_resolve(struct arena *arena, const struct strings *pids, const struct strings *services,
                     const struct strings *cgroups, struct top_choices *choices, struct error *err);

enum grouping { GROUP_BY_CHOICE, GROUP_BY_PROCESS, GROUP_BY_CGROUP, GROUPINGS };

struct monitor;

/* Without choices it watches every process but the kernel's threads. Its figures cover `seconds`, or the
 * latest moments if that is INFINITY. The machine and the choices must outlive it. */
struct monitor *monitor_open(const struct machine *machine, struct top_choices choices, double seconds)
    __attribute__((returns_nonnull));
/* Takes NULL. */
void monitor_close(struct monitor *monitor);
/* When the next step is due, by clock_now(); INFINITY once its time is up, or all that was chosen has ended.
 */
double monitor_due(const struct monitor *monitor);
/* Does what is due, which may take some tens of milliseconds. Returns whether there are new figures. */
bool monitor_step(struct monitor *monitor);
/* Ends the watching now, with the present interval in the figures. */
void monitor_finish(struct monitor *monitor);
/* Has one more process sampled, beside the busiest; 0 for none. */
void monitor_focus(struct monitor *monitor, int pid);
/* The time that its figures cover; 0 before the first. */
double monitor_seconds(const struct monitor *monitor);
/* The busiest first, or in the order of the choices. They are wholly in `arena`. */
struct subjects monitor_subjects(struct arena *arena, const struct monitor *monitor, enum grouping grouping);

/* From the text of /proc/PID/status. */
struct speculation speculation_parse(const char *status, const struct machine *machine);

#endif

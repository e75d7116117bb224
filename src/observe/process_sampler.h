/* Samples running processes for their kernel share. A user who may sample by CPU sees them all, at no cost to
 * a context switch. Any other samples the threads of their own, each on each CPU, for an interval at a time.
 */
#ifndef MITIBENCH_PROCESS_SAMPLER_H
#define MITIBENCH_PROCESS_SAMPLER_H

#include "process_table.h"

struct process_sampler {
    struct arena arena;
    enum share_basis basis; /* SHARE_SAMPLED, or why nothing can be */
    bool is_by_cpu;
    uint64_t period_ns;
    VECTOR(struct cpu_ring) rings;
    VECTOR(int) timers; /* descriptors, of sampling by CPU */
    VECTOR(struct thread_event) events;
    double opened, closed; /* those events, by clock_now() */
    double pause_at;       /* when to close those of processes that switch often; else INFINITY */
};

void process_sampler_open(struct process_sampler *sampler);
void process_sampler_close(struct process_sampler *sampler);
/* Begins an interval of about `seconds`. The processes' recent use, over `last_seconds`, says how often they
 * switch. */
void process_sampler_start(struct process_sampler *sampler, const struct processes *followed, double seconds,
                           double last_seconds);
/* Call it at `pause_at`. */
void process_sampler_pause(struct process_sampler *sampler);
/* Call it before the table is scanned. */
void process_sampler_stop(struct process_sampler *sampler);
/* After the scan and the reading of threads: adds the interval's samples to each process's evidence. */
void process_sampler_collect(struct process_sampler *sampler, struct process_table *table, double seconds);
/* Adds `weight` times one piece of evidence to another. */
void sampled_work_add(struct sampled_work *sum, const struct sampled_work *work, double weight);

#endif

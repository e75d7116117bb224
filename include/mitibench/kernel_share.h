/* The share of CPU time that processes spend in the kernel.
 *
 * The kernel's own split comes from timer ticks. No tick lands while interrupts are off, which is where the
 * entry mitigations run, so it charges their time to the user. Here a timer samples user mode alone, the
 * samples that the kernel held back are left out, and whatever CPU time the others do not account for is the
 * kernel's. */
#ifndef MITIBENCH_KERNEL_SHARE_H
#define MITIBENCH_KERNEL_SHARE_H

#include "mitibench/perf.h"
#include "mitibench/usage.h"

/* sampler.c */

enum { SAMPLE_BYTES = 56 }; /* the most that a sample takes in a ring */

/* Starts as all zeros. */
struct sample_tally {
    double samples;     /* all of them were taken in user mode */
    double held_back;   /* of those, the ones that fell due in a system call, and arrived on its return */
    double compat;      /* of those, the ones in 32-bit programs, whose registers do not tell */
    bool is_incomplete; /* a ring was full, or the kernel throttled the timer */
};

/* The shortest period that this kernel will not throttle, and at least `wanted_ns`. */
uint64_t sampler_period(uint64_t wanted_ns);
/* The caller adds `inherit`, `disabled` and the like. An ordinary user may open it on a process of their own.
 */
struct perf_event_attr sampler_attributes(uint64_t period_ns);
/* Takes any record of a sampler's ring. */
void sample_tally_add(struct sample_tally *tally, const struct perf_record *record);
/* Adds all that the ring holds, and empties it. */
void sample_tally_drain(struct sample_tally *tally, struct perf_ring *ring);
/* Why there is no share, when opening or mapping a sampler failed with this errno. */
enum share_basis share_basis_of_errno(int error);

/* kernel_prices.c */

/* CPU time in nanoseconds, under this process's own controls. What could not be measured is NAN. */
struct kernel_prices {
    double call_ns;   /* a null system call */
    double switch_ns; /* a switch between processes, with the write and the read that cause it */
    /* SHARE_SAMPLED where held-back samples are recognised, SHARE_PRICED where they are not, or else why
     * nothing can be sampled here. The rest is known only with those two. */
    enum share_basis basis;
    uint64_t least_period_ns; /* a shorter one would leave little time for the work, or be throttled */
    double blind_call_ns;     /* the part of a null call whose samples arrive in user mode */
    double blind_fault_ns;    /* likewise, of a page fault */
    /* The part of blind_call_ns that is held back. The rest is the way into the call, and the mispredicted
     * return from it. */
    double held_call_ns;
    /* What a sampler costs the work. In a nested guest, each is over 10 microseconds. */
    double sample_ns;         /* in each period */
    double sampler_switch_ns; /* at each switch, which stops and starts its timer */
};

/* The first call measures them, in a child process that it waits for, and takes about 90 ms of CPU time. */
const struct kernel_prices *kernel_prices(void);

/* kernel_share.c */

/* What some processes did while they were sampled. */
struct sampled_work {
    struct sample_tally tally;
    uint64_t period_ns;
    double cpu_seconds;             /* exact, as from a CPU clock or resource usage, and not in ticks */
    double undisturbed_cpu_seconds; /* of the same work without a sampler, or NAN */
    double calls, switches, faults; /* each may be NAN */
};

struct kernel_share {
    double share; /* from 0 to 1, or NAN */
    enum share_basis basis;
};

/* With less CPU time than this many periods there is no share. With this many, its standard error is at
 * most 3.5 points. */
enum { LEAST_SAMPLE_PERIODS = 200 };

struct kernel_share kernel_share_of(const struct sampled_work *work, const struct kernel_prices *prices);

#endif

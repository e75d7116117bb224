/* Counts what this process's descendants do during one trial. What cannot be counted stays NAN. */
#ifndef MITIBENCH_METER_H
#define MITIBENCH_METER_H

#include "mitibench/kernel_share.h"
#include "mitibench/proc.h"
#include "mitibench/session.h"

/* An ordinary user may lock this much for each CPU. It holds some ten thousand switches or samples. */
enum { METER_RING_BYTES = 512 * 1024 };

enum { METER_CALLS, METER_SWITCHES, METER_COUNTERS };

enum meter_mode {
    METER_PLAIN,   /* disturbs nothing */
    METER_SAMPLES, /* adds the sampler of kernel_share.h */
    METER_TRACES,  /* adds the counters, which slow the trial down */
};

struct meter {
    enum meter_mode mode;
    struct arena arena;
    /* Descriptors of perf events, which the meter owns; -1 where there is none. */
    int anchor; /* counts nothing, but keeps the others working after a child's exec */
    int counters[METER_COUNTERS];
    VECTOR(struct perf_ring) rings; /* one for each CPU: of samples, or of our tasks' forks and switches */
    int ring_error;                 /* the errno of a ring that could not be opened, or 0 */
    /* Between meter_start() and meter_stop(). */
    double counts[METER_COUNTERS];
    double interrupts;                 /* on the whole machine */
    struct sample_tally tally;         /* of all the trials so far */
    double process_share;              /* of the switches, those from one of our processes to another */
    double server_share, client_share; /* of those, the ones in which that side takes part */
    struct pids server_pids;           /* with those that the server forked meanwhile */
    struct usage servers;              /* the processes that were there before the trial; faults only */
    bool has_servers;
};

/* Open it before any of the processes starts. Only METER_SAMPLES uses `period_ns`. */
void meter_open(struct meter *meter, enum meter_mode mode, uint64_t period_ns);
/* `servers` are the living processes, beside the trial's own, whose work counts too. */
void meter_start(struct meter *meter, const struct pids *servers);
/* Makes room for more samples. */
void meter_drain(struct meter *meter);
void meter_stop(struct meter *meter, const struct pids *servers);
void meter_close(struct meter *meter);

#endif

/* Counts what this process's descendants do during one trial. What cannot be counted stays NAN. */
#ifndef MITIBENCH_METER_H
#define MITIBENCH_METER_H

#include "mitibench/proc.h"
#include "mitibench/session.h"

enum { METER_CALLS, METER_SWITCHES, METER_COUNTERS };

struct meter {
    struct arena arena;
    /* Descriptors of perf events, which the meter owns; -1 where there is none. */
    int anchor; /* counts nothing, but keeps the others working after a child's exec */
    int counters[METER_COUNTERS];
    VECTOR(struct switch_log) logs; /* one for each CPU */
    /* Between meter_start() and meter_stop(). */
    double counts[METER_COUNTERS];
    double process_share;              /* of the switches, those from one of our processes to another */
    double server_share, client_share; /* of those, the ones in which that side takes part */
    struct pids server_pids;           /* with those that the server forked meanwhile */
    struct usage servers; /* the processes that were there before the trial; times and faults only */
    bool has_servers;
};

/* Open it before any of the processes starts. `traces` adds the counters, which slow the trial down. */
void meter_open(struct meter *meter, bool traces);
/* `servers` are the living processes, beside the trial's own, whose work counts too. */
void meter_start(struct meter *meter, const struct pids *servers);
void meter_stop(struct meter *meter, const struct pids *servers);
void meter_close(struct meter *meter);

#endif

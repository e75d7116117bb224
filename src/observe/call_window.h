/* Counts system calls in short windows. While any event is open on their tracepoint, every process on the
 * machine takes a slower path into the kernel, so none stays open between windows. */
#ifndef MITIBENCH_CALL_WINDOW_H
#define MITIBENCH_CALL_WINDOW_H

#include "process_table.h"

struct call_tracer {
    int tracepoint;        /* -1 when this user may not count calls */
    double traced_seconds; /* what tracing adds to one call; NAN before the first window */
};

struct call_tracer call_tracer_new(void);
/* Sleeps for the window, and adds to each process's evidence. */
void call_tracer_take_window(struct call_tracer *tracer, const struct processes *processes, double seconds);

#endif

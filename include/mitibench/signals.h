/* Signals as input to a poll loop. */
#ifndef MITIBENCH_SIGNALS_H
#define MITIBENCH_SIGNALS_H

#include "mitibench/error.h"

#include <poll.h>

/* Blocks the signals, and returns a descriptor that delivers them. On failure it returns -1, and blocks none.
 */
int signals_catch(const int *numbers, int count, struct error *err);
/* Sleeps until one of `fds` has an event. A failure may last, so it must end the caller's loop. */
bool signals_poll(struct pollfd *fds, nfds_t count, struct error *err);
/* The same, but no longer than until `deadline`, by clock_now(); that may be INFINITY. */
bool signals_poll_until(struct pollfd *fds, nfds_t count, double deadline, struct error *err);
/* The next signal, or 0 when none is waiting. */
int signals_next(int fd);
/* The same, with the value that sigqueue() sent; -1 for a signal that came another way. */
int signals_next_with_value(int fd, int *value);
/* Stops as Ctrl-Z would have, until continued. Without a shell that could continue it, it does not stop. */
void signals_suspend_self(void);

#endif

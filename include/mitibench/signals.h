/* Signals as input to a poll loop. */
#ifndef MITIBENCH_SIGNALS_H
#define MITIBENCH_SIGNALS_H

/* Blocks the signals, and returns a descriptor that delivers them, or -1. */
int signals_catch(const int *numbers, int count);
/* The next signal, or 0 when none is waiting. */
int signals_next(int fd);
/* Stops as Ctrl-Z would have, until continued. Without a shell that could continue it, it does not stop. */
void signals_suspend_self(void);

#endif

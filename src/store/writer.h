/* Changes to a history take turns, under the lock of its folder of sessions. Only a holder of that lock takes
 * a journal's lock, so whoever holds it and finds a journal locked has found a runner. */
#ifndef MITIBENCH_STORE_WRITER_H
#define MITIBENCH_STORE_WRITER_H

#include "mitibench/history.h"

/* Makes the folder if need be, and waits for its lock. Returns the folder, to close afterwards, or -1. */
int writer_lock(const struct history *history, struct error *err);
/* history_create() and history_reopen(), for a holder of the lock. */
int writer_create(const struct history *history, json_t *events, int *id, struct error *err);
int writer_reopen(const struct history *history, int id, struct error *err);

#endif

/* Changes to a history take turns, under the lock of its folder of sessions. Only a holder of that lock takes
 * a journal's lock, so whoever holds it and finds a journal locked has found a runner. */
#ifndef MITIBENCH_STORE_WRITER_H
#define MITIBENCH_STORE_WRITER_H

#include "mitibench/history.h"

/* What a history's folder holds, beside `sessions`. */
#define COUNTER_FILE "last-number"
#define CACHE_FILE "summaries.cache"
#define TRASH_FOLDER "trash"
#define TURN_FILE_PREFIX "turn-"

/* Makes the folder if need be, and waits for its lock. Returns the folder, to close afterwards, or -1. */
int writer_lock(const struct history *history, struct error *err);
/* history_create() and history_reopen(), for a holder of the lock. */
int writer_create(const struct history *history, json_t *events, int *id, struct error *err);
int writer_reopen(const struct history *history, int id, struct error *err);
/* Returns a number that was never in use, or 0. */
int writer_take_id(struct arena *arena, const struct history *history, struct error *err);
/* Counts every present number as used, that of a journal that was copied in too. */
bool writer_retire_ids(struct arena *arena, const struct history *history, struct error *err);

/* `flags` are those of open(). Returns the descriptor, or -1. */
int history_open_journal(const struct history *history, int id, int flags, struct error *err);
/* Each returns false. */
bool history_refuse_unknown(const struct history *history, int id, struct error *err);
bool writer_refuse_running(int id, struct error *err);

#endif

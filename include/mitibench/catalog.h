/* Reads and checks workload files. */
#ifndef MITIBENCH_CATALOG_H
#define MITIBENCH_CATALOG_H

#include "mitibench/workload.h"

enum { CATALOG_FORMAT = 1 };

/* Appends a file's variants at one size, or nothing. Errors name the file, key and cause. */
bool catalog_read(struct arena *arena, const char *path, const char *size, struct workloads *workloads,
                  struct error *err);
/* The same at the plan's size. Its guests or hosts are taken to allow a private network, whatever this
 * machine does. */
bool catalog_read_for(struct arena *arena, const char *path, const struct plan *plan,
                      struct workloads *workloads, struct error *err);
/* Its variants without its `otherwise`, and with that if it has one, whatever this machine has installed. */
bool catalog_read_both(struct arena *arena, const char *path, struct workloads *own,
                       struct workloads *otherwise, struct error *err);
/* The family that a file's name gives. */
const char *catalog_family(struct arena *arena, const char *path);

/* commands.c: appends a workload for each of the plan's commands, or one for all where they are the
 * configurations. */
bool catalog_read_commands(struct arena *arena, const struct plan *plan, struct workloads *workloads,
                           struct error *err);

/* commands_save.c: the workload file of --save-as. Its parameters get the values that the first configuration
 * has. */
/* Fails if it could not be read back, or would replace another file. */
bool catalog_check_save(const struct session *session, struct error *err);
bool catalog_save(const struct session *session, struct error *err);
/* The same in place of the file at `path`, for a user who has agreed to that. */
bool catalog_save_over(const struct session *session, const char *path, struct error *err);

/* catalog_schema.c: checks every key of a file, and gives keys their usual spelling and steps as one text.
 * Returns a new reference, or NULL. Patterns are compiled only when `thorough`. */
json_t *catalog_check(const json_t *file, bool thorough, struct error *err);

#endif

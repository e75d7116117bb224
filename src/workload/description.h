/* One workload's description: a checked JSON object with every overlay laid. */
#ifndef MITIBENCH_DESCRIPTION_H
#define MITIBENCH_DESCRIPTION_H

#include "mitibench/workload.h"

/* Where a description comes from. */
struct origin {
    const char *path; /* NULL for a command */
    const char *family;
    const char *variant; /* NULL without variants */
    const char *size;
};

struct needs description_needs(struct arena *arena, const json_t *object);
/* Appends the workload, even when it fails. */
bool description_read(struct arena *arena, const json_t *object, struct origin origin,
                      struct workloads *workloads, struct error *err);

#endif

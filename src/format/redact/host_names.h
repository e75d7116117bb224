/* Neutral names for hosts. They are drawn at random, since a hash of a host's name could be guessed back, and
 * are kept in the history, so that a host has the same one in the next export. */
#ifndef MITIBENCH_HOST_NAMES_H
#define MITIBENCH_HOST_NAMES_H

#include "mitibench/json.h"

struct host_names {
    struct arena *arena;
    const char *path; /* NULL without a history */
    json_t *by_host;  /* the neutral names */
};

/* Where the file cannot be read or written, the names last for one export. */
struct host_names host_names_open(struct arena *arena, const char *history_folder);
void host_names_close(struct host_names *names);
/* The text lasts as long as `names`. A name that is neutral already stays, and so does NULL. */
const char *host_names_neutral(struct host_names *names, const char *host);

#endif

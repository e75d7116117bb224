/* Whether root can rely on a path after a reboot, with nobody watching. */
#ifndef MITIBENCH_TRUST_H
#define MITIBENCH_TRUST_H

#include "mitibench/reboot.h"

enum trust_scope {
    TRUST_PATH,    /* the path, every folder above it, and wherever its links lead */
    TRUST_TREE,    /* and all below it */
    TRUST_SCRATCH, /* as a path, but a sticky folder will do: only private folders are made in it */
};

/* Refuses what another user could alter, or create. `remedy` is the alternative to chown and chmod. */
bool trust_check(const struct system *system, const char *path, enum trust_scope scope, const char *remedy,
                 struct error *err);
/* Does so for the paths in a variable, which is NAME=VALUE. */
bool trust_check_variable(const struct system *system, const char *variable, struct error *err);

#endif

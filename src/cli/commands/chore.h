/* Shows the slow steps of `setup` as they run. */
#ifndef MITIBENCH_CLI_CHORE_H
#define MITIBENCH_CLI_CHORE_H

#include "../invocation.h"
#include "mitibench/process.h"

/* A series of slow steps, each with a line of progress and a line of outcome. */
struct chore {
    struct invocation *invocation;
    struct supervisor supervisor;
    const char *subject;     /* what is being made ready */
    double began;            /* clock_now() when that began */
    int signals;             /* descriptor; owned */
    json_t *outcomes;        /* for --json; owned */
    enum exit_status status; /* so far */
};

bool chore_open(struct chore *chore, struct invocation *invocation, struct error *err);
/* Ends the present subject. */
void chore_report(struct chore *chore, enum outcome outcome, const struct error *err);
enum exit_status chore_close(struct chore *chore);

#endif

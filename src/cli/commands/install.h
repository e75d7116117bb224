/* What set-up does on a terminal: asking, installing packages, and showing slow steps. */
#ifndef MITIBENCH_INSTALL_H
#define MITIBENCH_INSTALL_H

#include "../invocation.h"
#include "mitibench/process.h"

/* True with --yes, or when the user agrees. `deed` completes "would ...". */
bool install_confirm(const struct invocation *invocation, const char *deed, struct error *err);
bool install_packages(struct invocation *invocation, const struct strings *packages, struct error *err);

/* A series of slow workload runs, each with a line of progress and a line of outcome. */
struct chore {
    struct invocation *invocation;
    struct supervisor supervisor;
    const char *subject;
    double began;
    int signals;
    json_t *outcomes;
    enum exit_status status;
};

bool chore_open(struct chore *chore, struct invocation *invocation, struct error *err);
/* Ends the present subject. */
void chore_report(struct chore *chore, enum outcome outcome, const struct error *err);
enum exit_status chore_close(struct chore *chore);

enum exit_status setup_guest(struct invocation *invocation);

#endif

/* A recipe's server, which lasts one trial. After a failure, the supervisor holds the end of its log. */
#ifndef MITIBENCH_SERVER_H
#define MITIBENCH_SERVER_H

#include "mitibench/steps.h"

enum { SERVER_READY_SECONDS = 120 };

/* A zeroed one is not running. */
struct server {
    struct process_tree tree;
    struct tree_ending ending; /* of its leader, once that has ended */
};

bool server_choose_port(int *port, struct error *err);
/* Starts it with the user, CPU and controls of `base`, and returns when it is ready and warm. Stop it
 * whatever the outcome. */
enum outcome server_start(const struct step_context *context, const struct launch *base, double ready_seconds,
                          struct server *server, struct error *err);
/* After a trial: it must still run, own its port, and be under its toggles in every thread. */
bool server_verify(const struct step_context *context, struct server *server, struct error *err);
/* After a failed trial: where the server has ended, puts that before the error and returns true. */
bool server_explain(const struct step_context *context, struct server *server, struct error *err);
void server_stop(const struct step_context *context, struct server *server);

#endif

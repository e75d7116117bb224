/* The shell steps of a workload file, as child processes with a clean environment. */
#ifndef MITIBENCH_STEPS_H
#define MITIBENCH_STEPS_H

#include "mitibench/process.h"
#include "mitibench/recipe.h"

/* Where and with what a recipe's steps run. */
struct step_context {
    struct supervisor *supervisor;
    const struct recipe *recipe;
    const struct named_texts *parameters; /* the plan's */
    const char *folder;
    struct launch base; /* its user, CPU and controls */
    int port;
    bool downloads; /* the user's proxy settings are passed on */
};

struct launch step_launch(struct arena *arena, const struct step_context *context, const char *script);
/* Runs an untimed step, if there is one, and shows `doing` meanwhile. The caller ends what it left behind. */
enum outcome step_run(const struct step_context *context, const char *doing, const char *script,
                      double timeout, struct error *err);
/* A generous limit for a step that is expected to take `seconds`. */
double step_timeout(double seconds);
/* Fails when `folder`, or the nearest folder above it, lacks the room. */
bool step_check_space(const char *folder, double needed_mib, const char *remedy, struct error *err);

/* inputs.c. Each does nothing when its work is already in the cache. */
enum outcome inputs_fetch(struct supervisor *supervisor, const struct recipe *recipe, struct error *err);
enum outcome inputs_prepare(struct supervisor *supervisor, const struct recipe *recipe,
                            const struct named_texts *parameters, struct error *err);
/* Makes the user's tarball the family's source. */
bool inputs_name_source(const struct recipe *recipe, const char *tarball, struct error *err);

/* server.c: a server that lasts one trial. Stop it whatever the outcome. */
/* Chooses the step context's port, and returns when the server is ready and warm. */
enum outcome server_start(struct step_context *context, struct process_tree *server, struct error *err);
/* Reads the toggles back from every thread of the server's processes. */
bool server_verify(const struct step_context *context, const struct process_tree *server, struct error *err);
void server_stop(const struct step_context *context, struct process_tree *server);

#endif

/* A recipe's steps, as child processes. */
#ifndef MITIBENCH_STEPS_H
#define MITIBENCH_STEPS_H

#include "mitibench/build.h"
#include "mitibench/recipe.h"

/* Where and with what a recipe's steps run. */
struct step_context {
    struct supervisor *supervisor;
    const struct recipe *recipe;
    const struct named_texts *parameters; /* the plan's */
    const char *folder;                   /* private; NULL where no step needs one */
    const struct build *build;            /* in whose copy the steps start, or NULL */
    struct launch base;                   /* its user, CPU and controls */
    int port;                             /* 0 until one is chosen */
    const struct process_tree *server;    /* a step fails as soon as this ends; or NULL */
    bool fills_folder;                    /* the step starts there, whatever directory the recipe has */
    bool downloads;                       /* the user's proxy settings are passed on */
};

/* What the placeholders stand for. */
struct named_texts step_values(struct arena *arena, const struct step_context *context);
/* A text with those values filled in; NULL counts as empty. */
const char *step_fill(struct arena *arena, const struct step_context *context, const char *text);
/* Where the steps start. A recipe's directory that does not exist as it is written takes the plan's
 * parameters, by which `bisect` gives each commit its tree. */
const char *step_directory(struct arena *arena, const struct step_context *context);
/* Fills in a path, and takes a relative one from the steps' directory. */
const char *step_path(struct arena *arena, const struct step_context *context, const char *path);
/* The file that a step executes, or NULL when it cannot be found. */
const char *step_program(struct arena *arena, const struct step_context *context, const char *step);
/* The paths that the words of a command line would mean, whether or not they exist, with its program's. */
struct strings step_named_paths(struct arena *arena, const struct step_context *context, const char *step);
/* Its words, and its environment as NAME=VALUE. */
bool step_describe(struct arena *arena, const struct step_context *context, const char *step,
                   struct strings *words, struct strings *variables, struct error *err);
bool step_launch(struct arena *arena, const struct step_context *context, const char *step,
                 struct launch *launch, struct error *err);
/* Runs an untimed step, if there is one, and shows `doing` meanwhile. The caller ends what it left behind. */
enum outcome step_run(const struct step_context *context, const char *doing, const char *step, double timeout,
                      struct error *err);
/* The same for the recipe's cleanup, which an interrupt does not prevent. */
enum outcome step_clean_up(const struct step_context *context, struct error *err);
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

#endif

/* How to run a real program: one variant of a workload file, at one size. See docs/workload-files.md.
 * Steps are shell scripts, and NULL where the file has none. Values reach them only as variables. */
#ifndef MITIBENCH_RECIPE_H
#define MITIBENCH_RECIPE_H

#include "mitibench/machine.h"

/* A program on the PATH or a file pattern, and what brings it. */
struct need {
    const char *program, *file;
    const char *apt, *dnf; /* packages, separated by spaces */
    const char *why;       /* what to say when no package can help */
};

struct needs {
    struct need *items;
    int count, capacity;
};

/* Output that must, or must not, be there. */
struct check {
    const char *pattern, *cause;
    bool rejects; /* a match fails the trial; otherwise the lack of one does */
};

enum { MAX_CHECKS = 16 };

/* What a trial's output is searched for, beside its figures. */
struct output_rules {
    VECTOR(struct check) checks;
    const char *progress_pattern; /* or NULL */
    const char *progress_total;   /* a number, or a parameter's name */
};

/* Its texts belong to the arena that its file was read in. */
struct recipe {
    const char *path; /* of the workload file */
    const char *family;
    const char *variant; /* NULL when the file has none */
    struct needs needs;
    struct need source;            /* a tarball: where a package puts it */
    const char *fetch;             /* or the step that downloads it */
    struct named_texts parameters; /* with their default values */
    struct strings suites;

    const char *version, *prepare, *setup, *before, *trial, *after;
    struct {
        const char *start, *ready, *warm;
        int stop_signal;
    } server;
    struct output_rules output;

    bool unprivileged, private_network, once_per_boot;
    /* Estimates. */
    double seconds; /* of one trial */
    double setup_seconds, prepare_seconds;
    double space_mib; /* in the scratch folder */
    double cache_mib; /* of the prepared inputs */
};

/* needs.c */
#define STEP_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
/* The program or the last file that meets the need, or NULL. */
const char *need_find(struct arena *arena, const struct need *need);
/* Adds the need's packages for this system, if it is not met. */
void need_add_packages(struct arena *arena, const struct need *need, struct strings *packages);
/* The words of the command that installs them as root, with their services off; none without apt or dnf. */
struct strings packages_command(struct arena *arena, const struct strings *packages);

/* recipe.c */
bool recipe_has_source(const struct recipe *recipe);
/* Where a named or downloaded tarball is kept; NULL for a user without a home. */
const char *recipe_source_folder(struct arena *arena, const struct recipe *recipe);
const char *recipe_source(struct arena *arena, const struct recipe *recipe);
/* Why it cannot run here, with the remedy; NULL when it can. */
const char *recipe_why_unavailable(struct arena *arena, const struct recipe *recipe, const char *name);
/* Whether a step reads the variable. */
bool step_mentions(const char *step, const char *name);
/* The plan's value, else the file's. */
const char *recipe_parameter(const struct recipe *recipe, const struct named_texts *chosen, const char *name);
/* The cache folder of the prepared inputs, named after all that they depend on. */
const char *recipe_inputs(struct arena *arena, const struct recipe *recipe, const struct named_texts *chosen,
                          struct error *err);
#define INPUTS_READY ".ready"
bool recipe_is_prepared(const struct recipe *recipe, const struct named_texts *chosen);

#endif

/* How to run a real program: one variant of a workload file, at one size. See docs/workload-files.md.
 * The user's own command has one too. A step is NULL where there is none. */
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

/* Who runs under the toggles of a process, where there is a server. */
enum toggled_side { TOGGLED_SERVER, TOGGLED_CLIENT, TOGGLED_BOTH };

enum { EXIT_STATUSES = 256 };

/* Its texts belong to the arena that its file was read in. */
struct recipe {
    const char *path; /* of the workload file; NULL for a command */
    const char *family;
    const char *variant; /* NULL when the file has none */
    struct needs needs;
    struct need source;            /* a tarball: where a package puts it */
    const char *fetch;             /* or the step that downloads it */
    struct named_texts parameters; /* with their default values */
    struct strings suites;

    /* Its steps are command lines, which take values as {name}. Otherwise they are scripts, which get
     * variables. */
    bool has_command_steps;
    const char *version, *prepare, *setup, *setup_each, *before, *trial, *after, *cleanup;
    struct {
        const char *start, *ready, *warm;
        const char *ready_when; /* in place of the step `ready`; see server_condition_parse() */
        int stop_signal;
    } server;
    enum toggled_side toggled;
    struct {
        const char *step;   /* NULL where the program is not built here */
        const char *cc;     /* NULL for the usual compiler */
        const char *cflags; /* or NULL */
    } build;

    const char *directory;          /* where the steps start; NULL for the scratch folder */
    const char *input;              /* the trial's standard input, or NULL */
    bool inherits_environment;      /* the user's */
    struct named_texts environment; /* laid over that, or over the clean one */
    const bool *ok_statuses;        /* of the trial, indexed by exit status; NULL for 0 alone */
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

/* What shows that a server is up. */
enum condition_kind { CONDITION_PORT, CONDITION_SOCKET, CONDITION_OUTPUT };

struct server_condition {
    enum condition_kind kind;
    const char *text; /* the port, path or pattern; it points into what was parsed */
};

/* recipe_values.c */
/* Reads "port:N", "socket:PATH" or "output:REGEX". Placeholders may still stand in it. */
bool server_condition_parse(const char *when, struct server_condition *condition, struct error *err);
/* Reads a list such as "1,2" into a new array of EXIT_STATUSES flags, in which 0 is always set. */
const bool *exit_statuses_parse(struct arena *arena, const char *list, struct error *err);
const char *toggled_side_name(enum toggled_side side);
/* The server's for NULL. */
enum toggled_side toggled_side_from_name(const char *name);

/* Opens the remedy for all that `setup` brings; its operands follow. The console offers a key in its place.
 */
#define SETUP_REMEDY "Run: mitibench setup "

/* recipe.c */
/* The steps that it has for a run, from `build` on. */
struct strings recipe_steps(struct arena *arena, const struct recipe *recipe);
/* The names that stand in braces wherever they are filled in. */
struct strings recipe_placeholders(struct arena *arena, const struct recipe *recipe);
/* Its setup for each configuration takes the port, which must then stay the same. */
bool recipe_sets_up_port(const struct recipe *recipe);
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

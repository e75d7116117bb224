/* What can be measured: the built-in loops, workload files and the user's command, behind one description. */
#ifndef MITIBENCH_WORKLOAD_H
#define MITIBENCH_WORKLOAD_H

#include "mitibench/recipe.h"
#include "mitibench/regex.h"
#include "mitibench/session.h"

enum workload_kind { WORKLOAD_BUILT_IN, WORKLOAD_COMMAND, WORKLOAD_CATALOG, WORKLOAD_BROKEN };

enum figure_source { FIGURE_ELAPSED, FIGURE_CPU, FIGURE_USER, FIGURE_SYSTEM, FIGURE_PATTERN };

struct figure {
    struct heading heading;
    enum figure_source source;
    const char *pattern; /* its first group, in its last match */
    double scale;
};

struct workload {
    const char *name;
    const char *group; /* the heading that it is listed under */
    const char *summary;
    enum workload_kind kind;
    VECTOR(struct figure) figures; /* the first decides when to stop */
    struct strings command;        /* of a command; {NAME} stands for a parameter */
    const char *directory;
    const struct recipe *recipe; /* of a workload file */
    const char *mistake;         /* of a broken one, which has no figures */
};

struct workloads {
    struct workload *items;
    int count, capacity;
};

struct suite {
    const char *name, *summary;
    struct strings members; /* workloads */
};

struct registry {
    struct workloads workloads;
    VECTOR(struct suite) suites;
};

struct registry registry_load(struct arena *arena);
/* Without the workload files, which take some milliseconds to read, if the plan can need none. */
struct registry registry_load_for(struct arena *arena, const struct plan *plan);
const struct workload *registry_find(const struct registry *registry, const char *name);
const struct suite *registry_find_suite(const struct registry *registry, const char *name);
/* The plan's workloads in its order, each once, as its options shape them. Without any, the `quick` suite.
 * With `skipped`, a suite's members that cannot run here are left out, and a sentence on each goes there. */
bool registry_select(struct arena *arena, const struct registry *registry, const struct plan *plan,
                     struct workloads *selected, struct strings *skipped, struct error *err);

/* Why the workload cannot run here, with the remedy; NULL when it can. */
const char *workload_why_unavailable(struct arena *arena, const struct workload *workload);
bool workload_has_parameter(const struct workload *workload, const char *name);
/* The file that a trial executes, or NULL when it cannot be found. */
const char *workload_program(struct arena *arena, const struct workload *workload,
                             const struct configuration *configuration);
/* The words of a trial's command. `iterations` is for a built-in loop. */
struct strings workload_arguments(struct arena *arena, const struct workload *workload,
                                  const struct configuration *configuration, double iterations);
/* Changes when the programs that the configurations execute do. */
const char *workload_fingerprint(struct arena *arena, const struct workload *workload,
                                 const struct configurations *configurations);

/* A workload's patterns, compiled once for all its trials. */
struct extractor {
    const struct workload *workload;
    struct regex *patterns[MAX_FIGURES], *checks[MAX_CHECKS], *progress;
};

bool extractor_open(struct extractor *extractor, const struct workload *workload, struct error *err);
/* Takes the figures of a trial that exited with 0. `output` is followed by a NUL. */
bool extractor_read(const struct extractor *extractor, const char *output, size_t length,
                    const struct usage *usage, double values[MAX_FIGURES], struct error *err);
/* Puts the cause before a failed trial's error, where its output shows one that the workload knows. */
void extractor_explain(const struct extractor *extractor, const char *output, size_t length,
                       struct error *err);
/* The last number that the progress pattern took or, if it has no group, how often it matches. */
double extractor_progress(const struct extractor *extractor, const char *output, size_t length);
void extractor_close(struct extractor *extractor);

#endif

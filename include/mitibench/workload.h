/* What can be measured: the built-in loops and the user's command, behind one description. */
#ifndef MITIBENCH_WORKLOAD_H
#define MITIBENCH_WORKLOAD_H

#include "mitibench/regex.h"
#include "mitibench/session.h"

enum workload_kind { WORKLOAD_BUILT_IN, WORKLOAD_COMMAND };

enum figure_source { FIGURE_ELAPSED, FIGURE_CPU, FIGURE_PATTERN };

struct figure {
    struct heading heading;
    enum figure_source source;
    const char *pattern; /* its first group, in its last match */
};

struct workload {
    const char *name;
    const char *group; /* the heading that it is listed under */
    const char *summary;
    enum workload_kind kind;
    VECTOR(struct figure) figures; /* the first decides when to stop */
    struct strings command;        /* of a command; {NAME} stands for a parameter */
    const char *directory;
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
const struct workload *registry_find(const struct registry *registry, const char *name);
/* The plan's workloads in its order, each once, as its options shape them. Without any, the `quick` suite. */
bool registry_select(struct arena *arena, const struct registry *registry, const struct plan *plan,
                     struct workloads *selected, struct error *err);

/* Why the workload cannot run here, with the remedy; NULL when it can. */
const char *workload_obstacle(struct arena *arena, const struct workload *workload);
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
    struct regex *patterns[MAX_FIGURES];
};

bool extractor_open(struct extractor *extractor, const struct workload *workload, struct error *err);
/* Takes the figures of a trial that exited with 0. `output` is followed by a NUL. */
bool extractor_read(const struct extractor *extractor, const char *output, size_t length,
                    const struct usage *usage, double values[MAX_FIGURES], struct error *err);
void extractor_close(struct extractor *extractor);

#endif

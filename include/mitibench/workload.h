/* What can be measured, behind one description; and how a figure is taken from a trial. */
#ifndef MITIBENCH_WORKLOAD_H
#define MITIBENCH_WORKLOAD_H

#include "mitibench/recipe.h"
#include "mitibench/regex.h"
#include "mitibench/session.h"

enum figure_source { FIGURE_ELAPSED, FIGURE_CPU, FIGURE_USER, FIGURE_SYSTEM, FIGURE_PATTERN };

/* One number that a trial gives. */
struct figure {
    struct heading heading;
    enum figure_source source;
    const char *pattern; /* its first group, in its last match */
    double scale;        /* a factor */
};

/* Its texts belong to the arena that it was listed or selected in. */
struct workload {
    const struct workload_kind *kind; /* see workload_kind.h */
    const char *name;
    const char *family; /* the name that selects it with its variants, or NULL */
    const char *group;  /* the heading that it is listed under */
    const char *summary;
    struct strings suites;         /* that it joins */
    struct strings parameters;     /* the names that --set and --vary may give it */
    VECTOR(struct figure) figures; /* the first decides when to stop */
    struct output_rules output;
    double trial_seconds; /* expected; 0 when only a warm-up can tell */
    bool skips_warm_up;   /* that would only double the wait for a long trial */
    bool once_per_boot;   /* its figure cannot change until the next boot */
    const char *mistake;  /* why its description could not be read; it then has no figures */

    struct strings command;      /* of a command; {NAME} stands for a parameter */
    const char *directory;       /* of a command */
    const struct recipe *recipe; /* of a workload file */
};

struct workloads {
    struct workload *items;
    int count, capacity;
};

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

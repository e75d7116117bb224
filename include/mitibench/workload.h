/* What can be measured, behind one description; and how a figure is taken from a trial. */
#ifndef MITIBENCH_WORKLOAD_H
#define MITIBENCH_WORKLOAD_H

#include "mitibench/recipe.h"
#include "mitibench/regex.h"
#include "mitibench/session.h"
#include "mitibench/unit.h"

enum figure_source {
    FIGURE_ELAPSED,
    FIGURE_CPU,
    FIGURE_USER,
    FIGURE_SYSTEM,
    FIGURE_SERVER_CPU,
    FIGURE_MEMORY,
    FIGURE_PATTERN
};

/* One number that a trial gives. */
struct figure {
    struct heading heading;
    enum figure_source source;
    const char *pattern; /* its first group, in its last match; NULL where the kind reads the figure */
    const char *per;     /* the pattern of a count that it is divided by, or NULL */
    double scale;        /* a factor */
};

struct alternative {
    const char *value, *label;
    const struct recipe *recipe;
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

    /* It runs as the user would run it, and nobody has seen to it that each trial does the work. */
    bool is_users_own;

    struct strings command;      /* the words that identify a command */
    const struct recipe *recipe; /* NULL for a built-in loop */
    const struct pts_test *pts;  /* of a test of Phoronix Test Suite, else NULL; see pts_test.h */
    /* Where commands are the configurations: each one's recipe, and its value of COMMAND_PARAMETER. */
    VECTOR(struct alternative) alternatives;
};

struct workloads {
    struct workload *items;
    int count, capacity;
};

/* Whether it has a build step. */
bool workload_is_built(const struct workload *workload);
/* The recipe that a configuration runs. */
const struct recipe *workload_recipe_in(const struct workload *workload,
                                        const struct configuration *configuration);

/* The name of the group by which a pattern captures its figure's unit. */
#define UNIT_GROUP "unit"

/* pattern.c: the unit that a pattern spells out after its number, as "ops/s" in `(\S+) ops/s`; empty without
 * one. */
const char *pattern_unit(struct arena *arena, const char *pattern);
/* Whether it has a group that captures the unit. Fails on a pattern that does not compile. */
bool pattern_captures_unit(const char *pattern, bool *captures, struct error *err);
/* The whole number at the group that `regex` has just matched in `text`, though the pattern may have taken
 * only some of it. */
bool pattern_read_number(const struct regex *regex, int group, const char *pattern, const char *text,
                         size_t length, double *value, struct error *err);
/* The word directly after that number, on its line; it may be empty. */
void pattern_read_word(const struct regex *regex, int group, const char *pattern, const char *text,
                       size_t length, char word[static UNIT_NAME_BYTES]);

/* A figure's last match so far. */
struct figure_match {
    bool is_found;
    double value;               /* NAN when it could not be read */
    struct error *cause;        /* why the trial has no such figure, or NULL; owned */
    bool is_mistake;            /* that cause would spoil the other trials' figures too */
    char unit[UNIT_NAME_BYTES]; /* as captured, or else the word after the number */
};

/* A workload's patterns, compiled once for all its trials, and what they have found in the present one. */
struct extractor {
    const struct workload *workload;
    struct regex *patterns[MAX_FIGURES], *checks[MAX_CHECKS], *progress;
    struct figure_match matches[MAX_FIGURES];
    struct regex *count_patterns[MAX_FIGURES]; /* each figure's `per` */
    struct figure_match counts[MAX_FIGURES];
    bool check_has_matched[MAX_CHECKS];
    bool has_output;
    struct figure_unit {
        bool is_known;                /* from the first trial that gave the figure */
        char first[UNIT_NAME_BYTES];  /* as that trial had it */
        char common[UNIT_NAME_BYTES]; /* that captured ones are turned into */
        bool has_unclear_step;        /* sizes came with different prefixes, which were taken as decimal */
    } units[MAX_FIGURES];
};

bool extractor_open(struct extractor *extractor, const struct workload *workload, struct error *err);
/* Goes on in the unit that an earlier run of the workload recorded in this result. */
void extractor_recall_unit(struct extractor *extractor, int index, const struct result *result);
bool extractor_captures_unit(const struct extractor *extractor, int index);
/* False where no pattern looks past the start of the output. */
bool extractor_needs_all_output(const struct extractor *extractor);
/* Before each trial. */
void extractor_reset(struct extractor *extractor);
/* Searches a stretch of the trial's output. Stretches come in order, and may overlap. */
void extractor_sift(struct extractor *extractor, const char *output, size_t length);
/* What a trial's server used. */
struct server_usage {
    double user, system;    /* seconds, while the timed process ran; 0 without a server */
    double peak_memory_kib; /* of its largest process; NAN without a server */
};

/* Searches the last stretch, and takes the figures of a trial that exited with 0. One that is missing is NAN,
 * with the cause in its match. */
bool extractor_read(struct extractor *extractor, const char *output, size_t length, const struct usage *usage,
                    const struct server_usage *server, double values[MAX_FIGURES], struct error *err);
/* Records why the present trial lacks a figure that its kind of workload reads. */
void extractor_lose_figure(struct extractor *extractor, int index, const struct error *cause);
/* Puts the cause before a failed trial's error, where its output shows one that the workload knows. */
void extractor_explain(const struct extractor *extractor, const char *output, size_t length,
                       struct error *err);
/* The last number that the progress pattern took or, if it has no group, how often it matches. */
double extractor_progress(const struct extractor *extractor, const char *output, size_t length);
void extractor_close(struct extractor *extractor);

#endif

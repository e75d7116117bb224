/* The tests that Phoronix Test Suite has installed, as their profiles describe them. See docs/pts.md.
 * Every text is outside text, belongs to the arena that it was read in, and is NULL where there is none. */
#ifndef MITIBENCH_PTS_TEST_H
#define MITIBENCH_PTS_TEST_H

#include "mitibench/workload.h"

#include <sys/types.h>

#define PTS_PREFIX "pts:"
/* The variables that give Phoronix Test Suite another folder of its own, and another for its tests. */
#define PTS_HOME_VARIABLE "PTS_USER_PATH_OVERRIDE"
#define PTS_INSTALLED_VARIABLE "PTS_TEST_INSTALL_ROOT_PATH"
/* In the installed folder. A script of the stage "pre-" writes "pre-test-exit-status". */
#define PTS_STATUS_FILE "test-exit-status"

/* Where one test is. */
struct pts_place {
    const char *repository, *name, *version; /* as in system/fio-1.9.5 */
    const char *home;                        /* Phoronix Test Suite's own folder */
    const char *profile, *installed;         /* folders */
    const char *family;                      /* the shortest name that selects it */
};

struct pts_places {
    struct pts_place *items;
    int count, capacity;
};

/* installed.c */
/* The folders in which this user's tests are looked for. */
struct strings pts_homes(struct arena *arena);
/* By name; among equal names, the preferred one first. */
struct pts_places pts_installed(struct arena *arena);
/* The test that a workload's name starts with, or NULL. `rest` gets what follows it. */
const struct pts_place *pts_place_named(struct arena *arena, const struct pts_places *places,
                                        const char *name, const char **rest);
/* The folder that holds all installed tests. */
const char *pts_installed_root(struct arena *arena, const struct pts_place *place);
const char *pts_identifier(struct arena *arena, const struct pts_place *place);

struct pts_choice {
    const char *word;        /* in a workload's name */
    const char *arguments;   /* shell syntax */
    const char *description; /* "Block Size: 4KB" */
};

struct pts_option {
    const char *title, *prefix, *postfix;
    VECTOR(struct pts_choice) choices; /* none where its value is typed */
    int usual;                         /* the index of the default choice */
    const char *lack;                  /* why its choices cannot be made here */
};

enum pts_mean { PTS_LAST_MATCH, PTS_ARITHMETIC_MEAN, PTS_GEOMETRIC_MEAN, PTS_HARMONIC_MEAN };

/* A ResultsParser: where one figure stands in a log. */
struct pts_template {
    const char *text;
    const char *marker;        /* NULL until the arguments are known, where they make it */
    const char *for_arguments; /* it applies only to arguments that hold this */
    const char *line_hint, *line_before, *line_after;
    const char *delete_before, *delete_after;
    const char *word_before, *word_after; /* that the figure follows, and precedes */
    const char *to_space, *strip, *strip_postfix;
    bool is_csv;
    double divisor, dividend, factor; /* each NAN without one */
    enum pts_mean mean;

    const char *unit, *description, *description_tail;
    enum direction direction;
    bool is_secondary;
    const char *lack; /* what it uses and we cannot read */
};

struct pts_templates {
    struct pts_template *items;
    int count, capacity;
};

struct pts_profile {
    struct pts_place place;
    const char *parent_installed; /* the folder of the test that it extends */
    const char *title, *subtitle, *program_version, *unit;
    enum direction direction;
    const char *executable;                 /* its path, whether or not it exists */
    const char *pre, *interim, *post;       /* the paths of those scripts */
    struct strings definitions;             /* the XML files that were read */
    const char *arguments, *post_arguments; /* around those of the options */
    VECTOR(struct pts_option) options;
    struct pts_templates templates;
    bool is_timed;     /* its figure is the elapsed time */
    bool is_pass_fail; /* its log says only whether it passed */
    bool needs_root, needs_display;
    struct strings system_needs; /* programs and files; each may be several, with " OR " between */
};

/* profile.c. Refuses a profile that gives no figure which we can take. */
bool pts_profile_read(struct arena *arena, const struct pts_place *place, struct pts_profile *profile,
                      struct error *err);

/* What a workload of this kind runs: a profile, with one choice for each option. */
struct pts_test {
    const struct pts_profile *profile;
    const char *arguments;
    struct pts_templates templates[MAX_FIGURES]; /* for each figure; the first that reads one counts */
    const char *result_words[MAX_FIGURES];       /* that select each figure, after an @ */
    struct strings left_out;                     /* the words of the results that found no room */
    uid_t owner;                                 /* the user that root runs it as, or 0 */
};

/* members.c */
/* Appends every member of a small family; of a large one, enough to show each choice. */
void pts_list_members(struct arena *arena, const struct pts_place *place, struct workloads *workloads);
/* Appends the members that a name with PTS_PREFIX selects. */
bool pts_select_members(struct arena *arena, const char *name, struct workloads *workloads,
                        struct error *err);

/* needs.c */
/* Why it cannot run here, with the remedy; NULL when it can. */
const char *pts_why_unavailable(struct arena *arena, const struct pts_test *test);
/* Its definitions, scripts and executable, and the system's programs that it names. */
struct strings pts_files(struct arena *arena, const struct pts_profile *profile);

/* variables.c: those that its scripts expect, for the CPUs that are online now. */
struct named_texts pts_variables(struct arena *arena, const struct pts_profile *profile, bool is_pinned);

/* log.c */
/* Whether its text says where the figure stands. One that does not reads nothing. */
bool pts_template_has_marker(const struct pts_template *template);
/* NAN when the log has no such figure. */
double pts_log_figure(const struct pts_template *template, const char *text);
/* "PASS", "FAIL", a list of those with commas, or NULL. */
const char *pts_log_passes(struct arena *arena, const struct pts_template *template, const char *log);

#endif

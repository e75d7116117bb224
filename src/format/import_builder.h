/* Fills the session of an import with configurations, results and entries, which may arrive in any order.
 * Every text that it keeps is copied into the session, so a reader may release its own at any time. */
#ifndef MITIBENCH_IMPORT_BUILDER_H
#define MITIBENCH_IMPORT_BUILDER_H

#include "format.h"

struct import_builder {
    struct session *session; /* the caller's */
    struct arena scratch;    /* for the reader; lasts until import_builder_close() */
    struct arena per_figure; /* for the reader; lasts until the next import_check_figure() */
    int figures;             /* calls of import_entry() */
    bool any_case;           /* names were typed by hand, so "Build" is "build" */
    json_t *configurations;  /* indexes in the session, by label */
    json_t *results;         /* indexes in the session, by heading */
    json_t *entries;         /* indexes in their result, by result and configuration */
};

struct import_builder import_builder_open(struct session *session);
/* Leaves the session as it is. */
void import_builder_close(struct import_builder *builder);

/* A pointer to a configuration, result or entry lasts until the next one is added. */

bool import_knows_label(struct import_builder *builder, const char *label);
/* Finds or adds one. */
struct configuration *import_configuration(struct import_builder *builder, const char *label);
void import_add_parameter(struct import_builder *builder, struct configuration *configuration,
                          const char *name, const char *text);
/* Gives the configuration an empty machine of its own. */
struct machine *import_add_machine(struct import_builder *builder, struct configuration *configuration);
/* The same with some facts, of which any may be NULL. */
void import_describe_machine(struct import_builder *builder, struct configuration *configuration,
                             const char *host, const char *cpu, const char *kernel);

/* Always adds one, for a format that lists each result once. */
struct result *import_add_result(struct import_builder *builder, struct heading heading);
/* Finds or adds the result and its entry, for a format that repeats the heading with each figure. */
struct entry *import_entry(struct import_builder *builder, struct heading heading, int configuration);
/* Checks the limits after import_entry(), and names the file's line in its error. */
bool import_check_figure(struct import_builder *builder, int line, struct error *err);
/* For a format that states a round limit for each entry, of which `entry` is the latest. The result keeps
 * what they all share. */
void import_round_limit(struct result *result, struct entry *entry, int limit);

/* "setting: machine", or the setting alone, in a form that a comparison splits at the right place. It lasts
 * as long as `per_figure`. */
const char *import_label(struct import_builder *builder, const char *setting, const char *machine);

enum clock_figure { CLOCK_ELAPSED, CLOCK_USER, CLOCK_SYSTEM, CLOCK_FIGURES };

/* The same in every format, so that one tool's timings stand beside another's. */
struct heading import_clock_heading(enum clock_figure figure, const char *description);

#endif

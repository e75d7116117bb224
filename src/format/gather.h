/* Collects figures that arrive in any order into a session's configurations, results and entries. */
#ifndef MITIBENCH_GATHER_H
#define MITIBENCH_GATHER_H

#include "formats.h"

struct gather {
    struct session *session;
    struct arena scratch;
    struct arena passing;                       /* lasts until the next gather_within_limits() */
    int figures;                                /* calls of gather_entry() */
    bool any_case;                              /* names were typed by hand, so "Build" is "build" */
    json_t *configurations, *results, *entries; /* indexes, by name */
};

enum clock_figure { CLOCK_ELAPSED, CLOCK_USER, CLOCK_SYSTEM, CLOCK_FIGURES };

/* A copy of pasted text with LF line ends and plain spaces, and without colour codes. */
char *gather_plain_text(struct arena *arena, const char *text);

struct gather gather_start(struct session *session);
void gather_end(struct gather *gather);
/* Each finds or adds, and copies the texts. The pointer lasts until the next one is added. */
struct configuration *gather_configuration(struct gather *gather, const char *label, bool *is_new);
struct entry *gather_entry(struct gather *gather, struct heading heading, int configuration);
/* import_check_limits(), with the line in its message. */
bool gather_within_limits(struct gather *gather, int line, struct error *err);
/* Gives the configuration a machine of its own. Either fact may be NULL. */
void gather_machine(struct gather *gather, struct configuration *configuration, const char *host,
                    const char *cpu, const char *kernel);
/* "setting: machine", or the setting alone, in a form that a comparison splits at the right place. */
const char *gather_label(struct gather *gather, const char *setting, const char *machine);
/* The same in every format, so that one tool's timings stand beside another's. */
struct heading gather_clock_heading(enum clock_figure figure, const char *description);

#endif

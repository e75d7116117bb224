/* What the readers and writers of Phoronix Test Suite (PTS) files share. */
#ifndef MITIBENCH_PTS_H
#define MITIBENCH_PTS_H

#include "../import_builder.h"

#include "mitibench/number.h"

/* The key, in PTS's JSON elements, of what PTS has no place for. */
#define PTS_OWN_KEY "mitibench"
/* Starts the identifier of a result that had none, since PTS leaves those out of its statistics. */
#define PTS_UNNAMED "imported/"
/* The component that holds a mitigation string too old to name the vulnerabilities. */
#define PTS_SECURITY "Security"

/* What has been read so far of one configuration. */
struct pts_tally {
    int result;            /* the latest result that it is in */
    int entries;           /* how often it is in that result */
    const char *run_title; /* of the run that was counted last; the session's */
    double run_seconds;    /* of that run */
};

/* A PTS file that is being read. */
struct pts_import {
    struct import_builder builder;
    enum decimal_mark decimal;
    VECTOR(struct pts_tally) tallies; /* one for each configuration, in the scratch arena */
    int result;                       /* the open one; copies of it follow it, for repeated entries */
    int samples;                      /* met so far, readings of series included */
    /* Counted for the notes. */
    int repeats, bad_samples, passed_lines;
};

struct pts_import pts_begin(const struct source *source, struct session *session);
/* Ends the import. If all was `read`, marks derived results, adds the notes and fails without results. */
bool pts_finish(struct pts_import *pts, bool read, struct error *err);
/* Finds or adds one. Returns NULL past the limit. */
struct configuration *pts_configuration(struct pts_import *pts, const char *label, struct error *err);
bool pts_open_result(struct pts_import *pts, struct heading heading, struct error *err);
/* Adds to the open result. Returns NULL past a limit. */
struct entry *pts_add_entry(struct pts_import *pts, const char *label, struct error *err);
/* Takes a number, a series or a word. Fails only where a comma can be read two ways. */
bool pts_set_value(struct pts_import *pts, struct entry *entry, const char *text, struct error *err);
void pts_add_sample(struct pts_import *pts, struct entry *entry, const char *text);
/* Colon-separated; cuts the text up. */
void pts_add_samples(struct pts_import *pts, struct entry *entry, char *text);
/* Adds colon-separated seconds to the duration of the entry's configuration; cuts the text up. */
void pts_add_run_times(struct pts_import *pts, const struct entry *entry, char *times);
enum direction pts_direction(const char *proportion);
enum shape pts_shape(const char *display_format);

void pts_add_component(struct arena *arena, struct machine *machine, const char *name, const char *text);
/* Reads "Key: value, Key: value". Text before any key is filed under `kind`. */
void pts_add_components(struct arena *arena, struct machine *machine, const char *kind, const char *text);
/* Reads a system's JSON: mitigations, microcode and governor. */
void pts_add_details(struct arena *arena, struct machine *machine, const json_t *details);
/* PTS's mitigation string, or NULL. */
const char *pts_security(struct arena *arena, const struct machine *machine);

/* What both writers put before the results. Every text is one line, safe for a terminal. */
struct pts_preamble {
    const char *title, *description;
    struct strings notes;
    struct pts_system {
        const char *identifier; /* unique */
        const char *hardware, *software;
    } * systems; /* one for each column */
};

struct pts_preamble pts_preamble(struct arena *arena, const struct comparison *comparison);
/* As it is written in a `Value`, which PTS shows with every digit: six of them, and all before the point. */
double pts_rounded(double value);
/* The file's own spelling of the value, if that still applies and is a plain decimal; else NULL. */
const char *pts_spelling(const struct reading *reading);

#endif

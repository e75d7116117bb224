/* What the readers and writers of Phoronix Test Suite (PTS) files share. */
#ifndef MITIBENCH_PTS_H
#define MITIBENCH_PTS_H

#include "../formats.h"

#include "mitibench/number.h"

/* The key, in PTS's JSON elements, of what PTS has no place for. */
#define PTS_OWN_KEY "mitibench"
/* Starts the identifier of a result that had none, since PTS leaves those out of its statistics. */
#define PTS_UNNAMED "imported/"
/* The component that holds a mitigation string too old to name the vulnerabilities. */
#define PTS_SECURITY "Security"

struct pts_tally {
    int result, entries; /* the latest result that the configuration is in, and how often */
    /* The run that was counted last. */
    const char *run_title;
    double run_seconds;
};

/* Fills a session. Its functions copy the texts that they keep. */
struct pts_builder {
    struct session *session;
    enum decimal_mark decimal;
    json_t *labels;                   /* label to configuration */
    VECTOR(struct pts_tally) tallies; /* one for each configuration */
    int result;                       /* the open one; copies of it follow it, for repeated entries */
    int repeats, bad_samples, samples, passed_lines;
};

struct pts_builder pts_begin(const struct source *source, struct session *session);
/* Releases the builder. If all was `read`, marks derived results, adds the notes and fails without results.
 */
bool pts_finish(struct pts_builder *builder, bool read, struct error *err);
bool pts_knows_label(const struct pts_builder *builder, const char *label);
/* Finds or adds one. Returns NULL past the limit. */
struct configuration *pts_configuration(struct pts_builder *builder, const char *label, struct error *err);
bool pts_open_result(struct pts_builder *builder, struct heading heading, struct error *err);
/* Adds to the open result. Returns NULL past a limit. */
struct entry *pts_add_entry(struct pts_builder *builder, const char *label, struct error *err);
/* Takes a number, a series or a word. Fails only where a comma can be read two ways. */
bool pts_set_value(struct pts_builder *builder, struct entry *entry, const char *text, struct error *err);
void pts_add_sample(struct pts_builder *builder, struct entry *entry, const char *text);
/* Colon-separated; cuts the text up. */
void pts_add_samples(struct pts_builder *builder, struct entry *entry, char *text);
/* Adds colon-separated seconds to the duration of the entry's configuration; cuts the text up. */
void pts_add_run_times(struct pts_builder *builder, const struct entry *entry, char *times);
enum direction pts_direction(const char *proportion);
enum shape pts_shape(const char *display_format);

/* Gives the configuration an empty machine of its own. */
struct machine *pts_new_machine(struct session *session, struct configuration *configuration);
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
/* The file's own spelling of the value, if that still applies and is a plain decimal; else NULL. */
const char *pts_spelling(const struct reading *reading);

#endif

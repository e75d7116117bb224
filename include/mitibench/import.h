/* Other tools' result files as sessions. The format is known from the content, and nothing in a file is
 * executed. */
#ifndef MITIBENCH_IMPORT_H
#define MITIBENCH_IMPORT_H

#include "mitibench/decimal.h"
#include "mitibench/session.h"

enum {
    IMPORT_MAX_MIB = 128,
    IMPORT_MAX_SAMPLES = 4000000, /* readings in series included */
    IMPORT_MAX_LINES = 2000000,   /* except in XML and JSON */
    IMPORT_MAX_CELLS = 20000000,
    IMPORT_MAX_FIGURES = 1000000, /* in a table */
    IMPORT_MAX_TEXT_BYTES = 8192, /* of a text that views repeat, such as a label or a title */
    IMPORT_MAX_JSON_CONTAINERS = 2000000,
    IMPORT_MAX_JSON_VALUES = 10000000,
};

/* The columns of a table that the user named, each text a header, a number from 1, or a list of those. */
struct column_choice {
    struct strings configurations, results, values;
};

static inline bool column_choice_is_given(const struct column_choice *choice)
{
    return choice->configurations.count || choice->results.count || choice->values.count;
}

struct import_options {
    enum decimal_mark decimal; /* for numbers that the file leaves ambiguous */
    const char *workload;      /* whose patterns read the file as its saved output; NULL for none */
    const char *format;        /* the only one to try, from import_format_names(); NULL tries them all */
    struct column_choice columns;
};

struct strings import_format_names(struct arena *arena);

/* Returns a session to release with session_free(), or NULL with the file, line and cause in err. */
struct session *import_file(const char *path, const struct import_options *options, struct error *err);
/* The same from memory. A NUL must follow the bytes. `name` names the session when the file has no title. */
struct session *import_bytes(const char *name, const char *bytes, size_t length,
                             const struct import_options *options, struct error *err);
/* Whether the file still holds the bytes that the session was imported from. */
bool import_is_source(const char *path, const struct session *session);

#endif

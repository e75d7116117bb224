/* Other tools' result files as sessions. The format is known from the content, and nothing in a file is
 * executed. */
#ifndef MITIBENCH_IMPORT_H
#define MITIBENCH_IMPORT_H

#include "mitibench/decimal.h"
#include "mitibench/session.h"

enum { IMPORT_MAX_MIB = 128 };

struct import_options {
    enum decimal_mark decimal; /* for numbers that the file leaves ambiguous */
};

/* Returns a session to release with session_free(), or NULL with the file, line and cause in err. */
struct session *import_file(const char *path, const struct import_options *options, struct error *err);
/* The same from memory. A NUL must follow the bytes. `name` names the session when the file has no title. */
struct session *import_bytes(const char *name, const char *bytes, size_t length,
                             const struct import_options *options, struct error *err);

#endif

/* The checks that keep an imported file within the limits of import.h and session.h. */
#ifndef MITIBENCH_IMPORT_LIMITS_H
#define MITIBENCH_IMPORT_LIMITS_H

#include "mitibench/import.h"

/* Fails once the session is past a limit of session.h. A reader calls it as it grows, so that the refusal is
 * quick. */
bool import_check_limits(const struct session *session, struct error *err);
/* `what` is a plural. */
bool import_check_count(int count, int limit, const char *what, struct error *err);
/* Before parsing, since a parsed value takes up to a hundred times its text. Counts brackets and commas. */
bool import_check_json(const char *text, struct error *err);
/* Likewise for any other text. Counts line ends, and the bars between cells. */
bool import_check_lines(const char *text, struct error *err);
/* Takes NULL too. */
bool import_check_text(const char *text, struct error *err);
bool import_check_heading(const struct heading *heading, struct error *err);
/* Every limit, once a reader has finished. */
bool import_check_whole(const struct session *session, struct error *err);

#endif

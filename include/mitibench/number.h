/* Numbers and durations, to and from text. Unknown is NAN. */
#ifndef MITIBENCH_NUMBER_H
#define MITIBENCH_NUMBER_H

#include "mitibench/memory.h"

#include <stdbool.h>

/* A short text returned by value, for use within one expression or a local variable. */
struct phrase {
    char text[120];
};

struct phrase phrase_of(const char *format, ...) PRINTF_LIKE(1, 2);

/* Each takes the whole text or nothing. */
bool number_parse(const char *text, double *value);
bool number_parse_integer(const char *text, long long *value);
/* "30", "500ms", "1m 3.38s", "2h", "2:58.25", "1:02:03"; a bare number is seconds. */
bool number_parse_duration(const char *text, double *seconds);

/* At least four significant digits, and no exponent at everyday sizes; "?" when unknown. */
struct phrase number_figure(double value);
/* number_figure() if that fits in `width` columns, else a form that does: "32.2G", "1.2e-6". Every value
 * from 1e-9 to 1e21 fits in 7 columns. */
struct phrase number_within(double value, int width);
/* The shortest text that reads back as the same double. */
struct phrase number_exact(double value);
/* "850 ms", "28 s", "5 min 20 s", "5 h 32 min". */
struct phrase number_duration(double seconds);
/* "1:02", "1:02:03". */
struct phrase number_stopwatch(double seconds);

#endif

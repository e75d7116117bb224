/* A comparison as a file for other programs and people. */
#ifndef MITIBENCH_EXPORT_H
#define MITIBENCH_EXPORT_H

#include "mitibench/comparison.h"
#include "mitibench/history.h"

#include <stdio.h>

enum { REPORT_FORMAT = 1 };

struct explanation;

#define EXPORT_FORMAT_NAMES "pts-text|pts-xml|json|csv|markdown|html"

struct export_format {
    const char *name, *extension, *summary;
    bool shows_all_sections; /* it wants the means, categories and wins, whatever the options say */
    /* `width` is in columns, for text. The caller checks the stream for errors. */
    bool (*write)(const struct comparison *comparison, int width, FILE *stream, struct error *err);
};

extern const struct export_format export_formats[];
extern const int export_format_count;

/* By name, or by a file name's extension; NULL when there is none. */
const struct export_format *export_format_find(const char *name);
const struct export_format *export_format_for_path(const char *path);
/* Compares the picks and writes them: to `path`, whole or not at all, or to standard output when that is
 * NULL. */
bool export_write(const struct export_format *format, const struct pick *picks, int count,
                  struct comparison_options options, int width, const char *path, struct error *err);

/* The JSON report of docs/json.md, and the `session` object within it. Each returns a new reference. */
json_t *export_report(const struct comparison *comparison);
json_t *export_explanation(const struct explanation *explanation);
json_t *export_summary(const struct summary *summary);

#endif

/* A comparison as a file for other programs and people. */
#ifndef MITIBENCH_EXPORT_H
#define MITIBENCH_EXPORT_H

#include "mitibench/comparison.h"
#include "mitibench/history.h"

#include <stdio.h>

enum { REPORT_FORMAT = 1 };

struct explanation;
struct in_force;
struct trend;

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

struct export_request {
    const struct export_format *format;
    int width;                  /* in columns, for text */
    const char *path;           /* NULL for standard output */
    struct strings inputs;      /* the files that the sessions were read from */
    const char *history_folder; /* keeps the hosts' neutral names; may be NULL */
    bool force;                 /* replaces the file in spite of export_why_unavailable() */
    bool identify;              /* keeps host names, boot lines and ids, paths, secrets and trials' output */
};

/* Compares the picks and writes them; a file is written whole or not at all. */
bool export_write(const struct export_request *request, const struct pick *picks, int count,
                  struct comparison_options options, struct error *err);
/* Why writing to `path` would lose something, in words that follow its name: "is read-only". NULL for a new
 * or empty file, a pipe, a device, or an earlier export that is not among the inputs. */
const char *export_why_unavailable(const char *path, const struct strings *inputs);

/* The JSON report of docs/json.md, and the `session` object within it. Each returns a new reference. */
json_t *export_report(const struct comparison *comparison);
json_t *export_explanation(const struct explanation *explanation);
json_t *export_in_force(const struct in_force *in_force);
/* NULL when none of the sessions is of `top`. */
json_t *export_subjects(const struct comparison *comparison);
json_t *export_trend(const struct trend *trend);
json_t *export_summary(const struct summary *summary);

#endif

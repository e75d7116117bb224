/* A comparison as a file for other programs and people. */
#ifndef MITIBENCH_EXPORT_H
#define MITIBENCH_EXPORT_H

#include "mitibench/comparison.h"
#include "mitibench/history.h"

enum { REPORT_FORMAT = 1 };

/* The JSON report of docs/json.md, and the `session` object within it. Each returns a new reference. */
json_t *export_report(const struct comparison *comparison);
json_t *export_summary(const struct summary *summary);

#endif

/* Which machine a column is on, for the formats that state it beside the label. */
#ifndef MITIBENCH_COLUMN_HOST_H
#define MITIBENCH_COLUMN_HOST_H

#include "mitibench/comparison.h"

/* A fleet's host, or the machine in an imported label `setting: machine`; else NULL. The text is the
 * session's. */
const char *column_host(const struct column *column);

#endif

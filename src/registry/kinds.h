/* The table of the kinds of workload, in the order in which they are listed. */
#ifndef MITIBENCH_KINDS_H
#define MITIBENCH_KINDS_H

#include "mitibench/workload_kind.h"

/* clang-format off */
#define WORKLOAD_KINDS(X) \
    X(loop_workloads) \
    X(file_workloads) \
    X(pts_workloads) \
    X(command_workloads)
/* clang-format on */

#define DECLARE_KIND(kind) extern const struct workload_kind kind;
WORKLOAD_KINDS(DECLARE_KIND)

extern const struct workload_kind *const workload_kinds[];
extern const int workload_kind_count;

#endif

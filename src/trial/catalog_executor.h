/* The parts of a executor that only a workload file has. */
#ifndef MITIBENCH_CATALOG_EXECUTOR_H
#define MITIBENCH_CATALOG_EXECUTOR_H

#include "mitibench/executor.h"

/* Prepares, sets up, and finds the version. */
enum outcome catalog_executor_open(struct executor *executor, struct error *err);
/* The trial, with its server and the untimed steps around it. */
enum outcome catalog_executor_trial(struct executor *executor, struct trial *trial, struct error *err);

#endif

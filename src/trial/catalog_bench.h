/* The parts of a bench that only a workload file has. */
#ifndef MITIBENCH_CATALOG_BENCH_H
#define MITIBENCH_CATALOG_BENCH_H

#include "mitibench/local.h"

/* Prepares, sets up, and finds the version. */
enum outcome catalog_bench_open(struct bench *bench, struct error *err);
/* The trial, with its server and the untimed steps around it. */
enum outcome catalog_bench_trial(struct bench *bench, struct trial *trial, struct error *err);

#endif

/* Trials as child processes of this machine. */
#ifndef MITIBENCH_LOCAL_H
#define MITIBENCH_LOCAL_H

#include "mitibench/meter.h"
#include "mitibench/process.h"
#include "mitibench/scratch.h"
#include "mitibench/workload.h"

/* One workload, made ready to run in each configuration of a plan. */
struct bench {
    struct arena arena;
    struct supervisor *supervisor;
    const struct plan *plan;
    const struct workload *workload;
    const struct configurations *configurations;
    struct launch *launches; /* one for each configuration */
    struct extractor extractor;
    struct meter *meter; /* NULL, except in an untimed trial that counts */
    struct scratch scratch;
    const char *folder;  /* in which a workload file's steps run */
    const char *version; /* of its program, or NULL */
    double iterations;   /* of a built-in loop */
    bool floods;         /* its output must be read as it comes */
    int leftovers;       /* processes that outlived their trial, and were ended */
};

/* The fields up to `configurations`, and `iterations`, are set by the caller. With NAN there, a built-in loop
 * is sized in the first configuration, to last `trial_ms`. Close the bench whatever the outcome. */
enum outcome bench_open(struct bench *bench, int trial_ms, struct error *err);
/* Runs the trial of trial->configuration, and fills in its figures. Round 0 is a warm-up. */
enum outcome bench_trial(struct bench *bench, struct trial *trial, struct error *err);
/* The last lines that the latest trial printed. */
const char *bench_last_output(struct bench *bench);
void bench_close(struct bench *bench);

#endif

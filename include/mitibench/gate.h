/* Judges a comparison against the limit of --fail-above. */
#ifndef MITIBENCH_GATE_H
#define MITIBENCH_GATE_H

#include "mitibench/comparison.h"

enum gate_outcome {
    GATE_PASSED,      /* everything was measured, and every cost is under the limit */
    GATE_EXCEEDED,    /* a cost is confirmed above the limit */
    GATE_FAILED,      /* a workload, boot or host failed */
    GATE_CANNOT_TELL, /* something is unfinished, missing or unclear */
};

struct gate_report {
    enum gate_outcome outcome;
    struct strings findings; /* why it did not pass, and what would settle it: a sentence each */
};

/* The findings are in `arena`. Options that hide results by their figures do not hide them from the gate. */
bool gate_judge(struct arena *arena, const struct pick *picks, int count, struct comparison_options options,
                double limit_pct, struct gate_report *report, struct error *err);

#endif

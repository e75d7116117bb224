/* The steps of comparison_build(), in their order. */
#ifndef MITIBENCH_COMPARISON_STEPS_H
#define MITIBENCH_COMPARISON_STEPS_H

#include "mitibench/comparison.h"

bool comparison_merge(struct comparison *comparison, const struct pick *picks, int count, struct error *err);
bool comparison_choose_pairs(struct comparison *comparison, struct error *err);
void comparison_estimate(struct comparison *comparison);
void comparison_annotate(struct comparison *comparison);

void comparison_note(struct comparison *comparison, const char *format, ...) PRINTF_LIKE(2, 3);

#endif

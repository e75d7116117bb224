/* Sessions as a default export may show them. They are redacted before they are compared, so that no writer
 * ever sees what is private. */
#ifndef MITIBENCH_REDACT_H
#define MITIBENCH_REDACT_H

#include "redactor.h"

#include "mitibench/comparison.h"

/* Picks of redacted copies, which last as long as both the redactor and the originals. */
const struct pick *redact_picks(struct redactor *redactor, const struct pick *picks, int count);
/* Makes options that name the labels and titles of `picks` choose the same among `redacted`. */
bool redact_options(struct redactor *redactor, const struct pick *picks, const struct pick *redacted,
                    int count, struct comparison_options *options, struct error *err);

/* subjects.c */
const char *redact_subject_name(struct redactor *redactor, const char *name);
struct subject redact_subject(struct redactor *redactor, const struct subject *from);

#endif

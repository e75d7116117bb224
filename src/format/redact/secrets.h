/* Finds passwords, tokens and keys in a command line, or in a sentence that quotes one. */
#ifndef MITIBENCH_SECRETS_H
#define MITIBENCH_SECRETS_H

#include "mitibench/text.h"

#define SECRET_MASK "***"

bool secret_is_name(const char *name);
/* Sets hidden[i] for each byte of the text that belongs to a secret or to a disk's identifier. `more_names`
 * are secret however they are spelt. */
void secrets_mark(const char *text, const struct strings *more_names, bool *hidden);

#endif

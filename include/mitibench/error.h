/* Errors travel up as values; only the command line and the console show them. */
#ifndef MITIBENCH_ERROR_H
#define MITIBENCH_ERROR_H

#include "mitibench/memory.h"

#include <stdbool.h>

enum error_kind {
    ERROR_FAILED, /* a workload, file or system call failed */
    ERROR_REFUSED /* wrong usage, or something that this machine cannot do */
};

struct error {
    enum error_kind kind;
    char message[2048]; /* the cause, then the remedy; may hold outside text */
};

/* These all return false, so that `return error_fail(...)` ends a failing function. */
bool error_fail(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
bool error_refuse(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
/* Appends the text of errno and, for the usual file errors, a remedy. */
bool error_system(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
/* Puts "CONTEXT: " before the message and keeps the kind. */
bool error_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

#endif

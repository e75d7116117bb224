/* Composes the messages of errors. */
#include "mitibench/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void PRINTF_LIKE(3, 0)
    compose(struct error *err, enum error_kind kind, const char *format, va_list arguments)
{
    /* Through a copy, because an argument may be the old message. */
    struct error fresh = {.kind = kind};
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    *err = fresh;
}

bool error_fail(struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(err, ERROR_FAILED, format, arguments);
    va_end(arguments);
    return false;
}

bool error_refuse(struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(err, ERROR_REFUSED, format, arguments);
    va_end(arguments);
    return false;
}

static const char *remedy_for(int number)
{
    switch (number) {
    case ENOSPC:
    case EDQUOT:
        return "; free some space there";
    case EACCES:
        return "; check its owner and mode";
    case EROFS:
        return "; choose a writable place";
    case EFBIG:
        return "; raise the file size limit (ulimit -f)";
    case EMFILE:
        return "; raise the open file limit (ulimit -n)";
    default:
        return "";
    }
}

bool error_system(struct error *err, const char *format, ...)
{
    const int number = errno;
    va_list arguments;
    va_start(arguments, format);
    compose(err, ERROR_FAILED, format, arguments);
    va_end(arguments);
    error_fail(err, "%s: %s%s", err->message, strerror(number), remedy_for(number));
    errno = number;
    return false;
}

bool error_prefix(struct error *err, const char *format, ...)
{
    const struct error cause = *err;
    va_list arguments;
    va_start(arguments, format);
    compose(err, cause.kind, format, arguments);
    va_end(arguments);
    error_fail(err, "%s: %s", err->message, cause.message);
    err->kind = cause.kind;
    return false;
}

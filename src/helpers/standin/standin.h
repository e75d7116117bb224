/* Shared by the stand-in programs. They do not link the library, so that every build times the same code. */
#ifndef MITIBENCH_STANDIN_H
#define MITIBENCH_STANDIN_H

#include <err.h>
#include <stdlib.h>
#include <time.h>

enum { STANDIN_MISUSED = 2, STANDIN_MOST_SECONDS = 86400 };

static inline double standin_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Ends the program unless the text is a number within the limits. */
static inline double standin_amount(const char *name, const char *text, double least, double most)
{
    char *end;
    const double value = strtod(text, &end);
    if (*end || !(value >= least && value <= most))
        errx(STANDIN_MISUSED, "%s must be a number from %g to %g, not '%s'", name, least, most, text);
    return value;
}

static inline double standin_seconds(const char *text)
{
    return standin_amount("the duration in seconds", text, 0.01, STANDIN_MOST_SECONDS);
}

#endif

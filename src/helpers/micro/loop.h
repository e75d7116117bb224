/* What the files of the loop program share. */
#ifndef MITIBENCH_MICRO_LOOP_H
#define MITIBENCH_MICRO_LOOP_H

#include "mitibench/micro.h"

#include <stdbool.h>
#include <stdint.h>

struct loop {
    void (*set_up)(void); /* untimed; may be NULL */
    /* Timed. Any change to its code, even to `while (passes--)`, can move the figure of a loop of a few
     * cycles. */
    void (*run)(uint64_t passes);
    unsigned iterations_per_pass; /* a round trip is two switches */
};

#define DECLARE_LOOP(identifier, ...) extern const struct loop loop_##identifier;
MICRO_LOOPS(DECLARE_LOOP)

/* The argument with which this program exits at once, for fork-exec. */
#define EXIT_ARGUMENT "--exit"

/* Prints the cause, with errno's text unless it is 0, and exits with 1. */
_Noreturn void fail(const char *cause);

static inline void require(bool condition, const char *cause)
{
    if (!condition)
        fail(cause);
}

/* heavy.c: many branches and pages, as a real program has between two events. */
void heavy_set_up(void);
void heavy_work(void);

/* Runs `serve`, which never returns, in a second process. If either process dies, so does the other. */
void partner_start(void (*serve)(void));
/* The CPU time that the partner has used; 0 when there is none. */
double partner_cpu_nanoseconds(void);
void partner_stop(void);

#endif

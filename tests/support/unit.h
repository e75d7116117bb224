/* What the cmocka programs have in common. */
#ifndef MITIBENCH_TESTS_UNIT_H
#define MITIBENCH_TESTS_UNIT_H

#include "mitibench/text.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* cmocka does not declare that a failure never returns, which the analyzer needs to know. */
#define require(condition)                                                                                   \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            fail_msg("%s", #condition);                                                                      \
            abort();                                                                                         \
        }                                                                                                    \
    } while (0)

#define assert_contains(text, part)                                                                          \
    do {                                                                                                     \
        if (!strstr(text, part))                                                                             \
            fail_msg("\"%s\" lacks \"%s\"", text, part);                                                     \
    } while (0)

/* cmocka's own comparison rounds to float. NAN is near only to NAN. */
static inline bool is_near(double actual, double expected, double tolerance)
{
    return isnan(expected) ? isnan(actual) : fabs(actual - expected) <= tolerance;
}

/* qemu-user has none, and does not let a child report to its parent before exec either. */
static inline void need_subreapers(void)
{
    if (prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0) {
        print_message("SKIP: this emulator or sandbox has no subreapers\n");
        skip();
    }
}

static inline const char *fixture_path(struct arena *arena, const char *name)
{
    return arena_printf(arena, "%s/tests/fixtures/%s", text_or(getenv("MITIBENCH_SRCDIR"), "."), name);
}

#endif

/* The rule that decides a step of a bisection. */
#include "mitibench/bisection.h"

/* A commit is nearer the faster end when the slower one is further above it than the faster one is below:
 * when the two costs add up to more than zero. Wherever both intervals hold, their sum holds that sum. */
enum nearer_end nearer_end(const struct estimate *of_good, const struct estimate *of_bad)
{
    const bool good_is_faster = of_good->cost < of_bad->cost;
    const bool good_is_slower = of_good->cost > of_bad->cost;
    if (!good_is_faster && !good_is_slower)
        return NEARER_UNCLEAR;
    if (of_good->low + of_bad->low > 0)
        return good_is_faster ? NEARER_GOOD : NEARER_BAD;
    if (of_good->high + of_bad->high < 0)
        return good_is_faster ? NEARER_BAD : NEARER_GOOD;
    return NEARER_UNCLEAR;
}

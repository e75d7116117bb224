/* Chooses the placement of the code that a trial runs. */
#include "schedule.h"

/* The arms go through their layouts in step, so that the rounds of one layout share no code with any others.
 * Only finished rounds count, so an interruption passes over none. */
int measurement_layout(const struct measurement *measurement, int arm)
{
    const struct executor *executor = &measurement->executor;
    if (!executor->layouts)
        return 0;
    int count = executor->layouts[arm];
    if (count <= 1)
        return count;
    for (int other = 0; other < executor->configurations->count; other++)
        if (executor->layouts[other] > 1)
            count = int_min(count, executor->layouts[other]);
    return 1 + measurement->scheduler.run->rounds % count;
}

/* Tells an emulated guest the rate of its time stamp counter, which is this machine's.
 *
 * On a busy host the guest's own calibration can fail, or its watchdog can distrust the counter. CPU time
 * then moves only with the timer's ticks, which are as long as a short trial. */
#include "internal.h"

#include "mitibench/clock.h"

#include <math.h>
#include <unistd.h>

#if defined(__x86_64__)

enum { READINGS = 8, INTERVAL_MICROSECONDS = 20000 };

struct counter_reading {
    double cycles, seconds;
};

/* Of several readings, the one that was disturbed least. */
static struct counter_reading read_counter(void)
{
    struct counter_reading best = {0};
    double shortest = INFINITY;
    for (int i = 0; i < READINGS; i++) {
        const double before = clock_now();
        const double cycles = (double)__builtin_ia32_rdtsc();
        const double taken = clock_now() - before;
        if (taken < shortest) {
            shortest = taken;
            best = (struct counter_reading){cycles, before + taken / 2};
        }
    }
    return best;
}

const char *guest_counter_parameters(struct arena *arena)
{
    const struct counter_reading first = read_counter();
    usleep(INTERVAL_MICROSECONDS);
    const struct counter_reading second = read_counter();
    const double megahertz = (second.cycles - first.cycles) / (second.seconds - first.seconds) / 1e6;
    return arena_printf(arena, "tsc=reliable tsc_early_khz=%.0f000", megahertz);
}

#else

const char *guest_counter_parameters(struct arena *arena)
{
    (void)arena;
    return ""; /* guests need an x86-64 machine */
}

#endif

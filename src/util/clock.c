/* Reads the monotonic clock and the calendar. */
#include "mitibench/clock.h"

#include <math.h>
#include <time.h>

#define STAMP_FORMAT "%Y-%m-%dT%H:%M:%SZ"

double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

struct phrase clock_stamp(void)
{
    struct phrase stamp;
    struct tm calendar;
    const time_t now = time(NULL);
    strftime(stamp.text, sizeof stamp.text, STAMP_FORMAT, gmtime_r(&now, &calendar));
    return stamp;
}

struct phrase clock_local(const char *stamp)
{
    struct tm calendar = {0};
    if (!stamp || !strptime(stamp, STAMP_FORMAT, &calendar))
        return phrase_of("%.16s", stamp ? stamp : "?");
    struct phrase local;
    const time_t moment = timegm(&calendar);
    strftime(local.text, sizeof local.text, "%Y-%m-%d %H:%M", localtime_r(&moment, &calendar));
    return local;
}

int clock_ms_until(double deadline)
{
    if (isinf(deadline))
        return -1;
    return (int)fmin(fmax(ceil((deadline - clock_now()) * 1e3), 0), 1e9);
}

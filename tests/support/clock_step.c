/* Preloaded: the time of day steps back a day at every reading, from the start of 2001. */
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static time_t stepped(void)
{
    static time_t now = 978307200;
    return now -= 86400;
}

time_t time(time_t *timer)
{
    return timer ? *timer = stepped() : stepped();
}

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    const int failed = (int)syscall(SYS_clock_gettime, clock_id, tp);
    if (clock_id == CLOCK_REALTIME || clock_id == CLOCK_REALTIME_COARSE)
        tp->tv_sec = stepped();
    return failed;
}

/* Turns signals into input for poll(), and suspends the process as Ctrl-Z does. */
#include "mitibench/signals.h"

#include "mitibench/clock.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

int signals_catch(const int *numbers, int count, struct error *err)
{
    sigset_t set;
    sigemptyset(&set);
    for (int i = 0; i < count; i++)
        sigaddset(&set, numbers[i]);
    const int fd = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
    if (fd < 0)
        error_system(err, "cannot watch for signals such as Ctrl-C");
    else
        sigprocmask(SIG_BLOCK, &set, NULL);
    return fd;
}

bool signals_poll(struct pollfd *fds, nfds_t count, struct error *err)
{
    return signals_poll_until(fds, count, INFINITY, err);
}

bool signals_poll_until(struct pollfd *fds, nfds_t count, double deadline, struct error *err)
{
    return TEMP_FAILURE_RETRY(poll(fds, count, clock_ms_until(deadline))) >= 0 ||
           error_system(err, "cannot wait for input");
}

int signals_next_with_value(int fd, int *value)
{
    struct signalfd_siginfo info;
    if (read(fd, &info, sizeof info) != sizeof info)
        return 0;
    *value = info.ssi_code == SI_QUEUE ? info.ssi_int : -1;
    return (int)info.ssi_signo;
}

int signals_next(int fd)
{
    int unused;
    return signals_next_with_value(fd, &unused);
}

void signals_suspend_self(void)
{
    struct sigaction earlier;
    sigset_t stop, mask;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &earlier);
    raise(SIGTSTP);
    sigprocmask(SIG_UNBLOCK, &stop, &mask);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    sigaction(SIGTSTP, &earlier, NULL);
}

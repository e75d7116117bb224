/* Preloaded, it makes signalfd() or poll() fail every time, as FAILING_CALL says. Programs that the process
 * starts are spared. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((constructor)) static void spare_children(void)
{
    unsetenv("LD_PRELOAD");
}

static bool is_failing(const char *call)
{
    const char *chosen = getenv("FAILING_CALL");
    return chosen && strcmp(chosen, call) == 0;
}

int signalfd(int fd, const sigset_t *mask, int flags)
{
    if (!is_failing("signalfd"))
        return (int)syscall(SYS_signalfd4, fd, mask, _NSIG / 8, flags);
    errno = ENOMEM;
    return -1;
}

int poll(struct pollfd *fds, nfds_t nfds, int timeout)
{
    const struct timespec limit = {timeout / 1000, timeout % 1000 * 1000000L};
    if (!is_failing("poll"))
        return ppoll(fds, nfds, timeout < 0 ? NULL : &limit, NULL);
    errno = ENOMEM;
    return -1;
}

/* Makes a private network for servers. A short-lived child makes the namespaces, since a process cannot leave
 * a user namespace again. */
#include "mitibench/network.h"

#include "mitibench/file.h"
#include "mitibench/number.h"

#include <errno.h>
#include <fcntl.h>
#include <net/if.h>
#include <sched.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool write_setting(const char *path, const char *text)
{
    const int fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd >= 0 && file_write_all(fd, text, strlen(text)) && close(fd) == 0;
}

/* The user keeps their own ids there, so the programs that they start have no privilege. */
static bool unshare_user(void)
{
    const uid_t user = geteuid();
    const gid_t group = getegid();
    return unshare(CLONE_NEWUSER) == 0 && write_setting("/proc/self/setgroups", "deny") &&
           write_setting("/proc/self/uid_map", phrase_of("%u %u 1", user, user).text) &&
           write_setting("/proc/self/gid_map", phrase_of("%u %u 1", group, group).text);
}

static bool raise_loopback(void)
{
    struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP};
    const int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    return fd >= 0 && ioctl(fd, SIOCSIFFLAGS, &request) == 0;
}

/* Sends an errno, or 0, and stays until the parent hangs up. */
static _Noreturn void become_maker(int parent)
{
    const bool made = (geteuid() == 0 || unshare_user()) && unshare(CLONE_NEWNET) == 0 && raise_loopback();
    int failure = made ? 0 : errno;
    if (file_write_all(parent, &failure, sizeof failure))
        (void)!read(parent, &failure, sizeof failure);
    _exit(0);
}

/* This and the next return an errno, or 0. */
static int open_namespace(pid_t pid, const char *kind, int *fd)
{
    *fd = open(phrase_of("/proc/%d/ns/%s", pid, kind).text, O_RDONLY | O_CLOEXEC);
    return *fd < 0 ? errno : 0;
}

static int make_network(struct network *network)
{
    int ends[2], failure = EPERM; /* a sandbox may kill the child instead of refusing */
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    const pid_t maker = fork();
    if (maker == 0) {
        close(ends[0]);
        become_maker(ends[1]);
    }
    if (maker < 0)
        failure = errno;
    close(ends[1]);
    (void)!TEMP_FAILURE_RETRY(read(ends[0], &failure, sizeof failure));
    if (!failure && geteuid() != 0)
        failure = open_namespace(maker, "user", &network->user_namespace);
    if (!failure)
        failure = open_namespace(maker, "net", &network->net_namespace);
    close(ends[0]);
    if (maker > 0)
        TEMP_FAILURE_RETRY(waitpid(maker, NULL, 0));
    return failure;
}

const struct network *network_private(struct error *err)
{
    static struct network network = {-1, -1};
    static bool tried;
    static int failure;
    if (!tried)
        failure = make_network(&network);
    tried = true;
    if (!failure)
        return &network;
    error_fail(err,
               "it needs a private network namespace, which this system refuses (%s); allow user namespaces, "
               "or run it as root outside a container",
               strerror(failure));
    return NULL;
}

bool network_enter(const struct network *network)
{
    return (network->user_namespace < 0 || setns(network->user_namespace, CLONE_NEWUSER) == 0) &&
           setns(network->net_namespace, CLONE_NEWNET) == 0;
}

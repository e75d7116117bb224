/* Starts a program from a process that has next to no memory; see spawn.h. */
#include "mitibench/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

enum { DESCRIPTOR = 1, PATH, WORDS, STACK_BYTES = 64 * 1024 };

static int report_fd;

static void report(struct spawn_report news)
{
    if (write(report_fd, &news, sizeof news) != sizeof news)
        _exit(EXIT_FAILURE);
}

static int become_program(void *argument)
{
    char **argv = argument;
    struct timespec now;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0);
    clock_gettime(CLOCK_MONOTONIC, &now);
    report((struct spawn_report){.pid = getpid(), .started = (double)now.tv_sec + (double)now.tv_nsec / 1e9});
    execv(argv[PATH], argv + WORDS);
    report((struct spawn_report){.pid = getpid(), .error = errno});
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    static alignas(64) char stack[STACK_BYTES];
    if (argc <= WORDS)
        return EXIT_FAILURE;
    report_fd = (int)strtol(argv[DESCRIPTOR], NULL, 10);
    fcntl(report_fd, F_SETFD, FD_CLOEXEC);
    if (clone(become_program, stack + sizeof stack, CLONE_PARENT | CLONE_VFORK | SIGCHLD, argv) < 0)
        report((struct spawn_report){.error = errno});
    return EXIT_SUCCESS;
}

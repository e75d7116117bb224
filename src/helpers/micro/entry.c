/* Loops that enter the kernel and return without waiting. */
#include "loop.h"

#include <signal.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

static void run_syscall(uint64_t passes)
{
    while (passes--)
        syscall(SYS_getppid);
}

const struct loop loop_syscall = {NULL, run_syscall, 1};

static volatile sig_atomic_t caught;

static void on_signal(int signal_number)
{
    caught = signal_number;
}

static void set_up_signal(void)
{
    const struct sigaction action = {.sa_handler = on_signal};
    require(sigaction(SIGUSR1, &action, NULL) == 0, "cannot catch SIGUSR1");
}

static void run_signal(uint64_t passes)
{
    const pid_t self = getpid();
    while (passes--) {
        caught = 0;
        require(kill(self, SIGUSR1) == 0 && caught, "the signal did not arrive");
    }
}

const struct loop loop_signal = {set_up_signal, run_signal, 1};

enum { READY_DESCRIPTORS = 16 };
static int poller;

static void set_up_epoll(void)
{
    poller = epoll_create1(0);
    require(poller >= 0, "cannot create an epoll instance");
    for (int i = 0; i < READY_DESCRIPTORS; i++) {
        struct epoll_event event = {.events = EPOLLIN};
        const int ready = eventfd(1, 0);
        require(ready >= 0 && epoll_ctl(poller, EPOLL_CTL_ADD, ready, &event) == 0,
                "cannot watch an eventfd");
    }
}

static void run_epoll(uint64_t passes)
{
    struct epoll_event events[READY_DESCRIPTORS];
    while (passes--)
        require(epoll_wait(poller, events, READY_DESCRIPTORS, 0) == READY_DESCRIPTORS, "epoll_wait failed");
}

const struct loop loop_epoll = {set_up_epoll, run_epoll, 1};

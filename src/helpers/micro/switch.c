/* Loops in which two tasks take turns. On one CPU, every turn is a context switch. */
#include "loop.h"

#include <errno.h>
#include <linux/futex.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Each side keeps all four descriptors open, so a death shows as a signal and never as an end of file. */
static struct {
    int in, out;
} near, far;

static void run_ping_pong(uint64_t passes)
{
    char byte = 0;
    while (passes--)
        require(write(near.out, &byte, 1) == 1 && read(near.in, &byte, 1) == 1, "the partner did not answer");
}

static void echo(void)
{
    for (char byte;;)
        require(read(far.in, &byte, 1) == 1 && write(far.out, &byte, 1) == 1, "the partner cannot answer");
}

static void open_pipes(void)
{
    int there[2], back[2];
    require(pipe(there) == 0 && pipe(back) == 0, "cannot create a pipe");
    near.out = there[1];
    far.in = there[0];
    far.out = back[1];
    near.in = back[0];
}

static void set_up_processes(void)
{
    open_pipes();
    partner_start(echo);
}

const struct loop loop_ctx_switch = {set_up_processes, run_ping_pong, 2};

static void run_heavy_ping_pong(uint64_t passes)
{
    while (passes--) {
        heavy_work();
        run_ping_pong(1);
    }
}

static void echo_heavily(void)
{
    for (char byte;;) {
        require(read(far.in, &byte, 1) == 1, "the partner cannot listen");
        heavy_work();
        require(write(far.out, &byte, 1) == 1, "the partner cannot answer");
    }
}

static void set_up_heavy_processes(void)
{
    heavy_set_up();
    open_pipes();
    partner_start(echo_heavily);
}

const struct loop loop_ctx_switch_heavy = {set_up_heavy_processes, run_heavy_ping_pong, 2};

/* The thread ends with the process. */
static void start_thread(void *(*serve)(void *))
{
    pthread_t thread;
    errno = pthread_create(&thread, NULL, serve, NULL);
    require(errno == 0, "cannot start a thread");
}

static void *echo_in_thread(void *unused)
{
    echo();
    return unused;
}

static void set_up_threads(void)
{
    open_pipes();
    start_thread(echo_in_thread);
}

const struct loop loop_thread_switch = {set_up_threads, run_ping_pong, 2};

#ifndef SYS_futex /* 32-bit architectures that never had a 32-bit time_t */
#define SYS_futex SYS_futex_time64
#endif

enum { TURN_MAIN, TURN_PARTNER };
static atomic_int turn;

static void give_turn(int to)
{
    atomic_store(&turn, to);
    require(syscall(SYS_futex, &turn, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0) >= 0, "cannot wake a futex");
}

static void wait_out_turn(int of)
{
    while (atomic_load(&turn) == of)
        require(syscall(SYS_futex, &turn, FUTEX_WAIT_PRIVATE, of, NULL, NULL, 0) == 0 || errno == EAGAIN ||
                    errno == EINTR,
                "cannot wait on a futex");
}

static void *return_turns(void *unused)
{
    for (;;) {
        wait_out_turn(TURN_MAIN);
        give_turn(TURN_MAIN);
    }
    return unused;
}

static void set_up_futex(void)
{
    start_thread(return_turns);
}

static void run_futex(uint64_t passes)
{
    while (passes--) {
        give_turn(TURN_PARTNER);
        wait_out_turn(TURN_PARTNER);
    }
}

const struct loop loop_futex = {set_up_futex, run_futex, 2};

static void tune_socket(int fd)
{
    const int yes = 1;
    const struct linger reset = {.l_onoff = 1}; /* leaves no TIME_WAIT entry */
    require(setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes) == 0 &&
                setsockopt(fd, SOL_SOCKET, SO_LINGER, &reset, sizeof reset) == 0,
            "cannot set a socket's options");
}

static void set_up_socket(void)
{
    struct sockaddr_in server = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr_in client = {0}, peer = {0};
    socklen_t length = sizeof server;
    const int listener = socket(AF_INET, SOCK_STREAM, 0), connection = socket(AF_INET, SOCK_STREAM, 0);
    require(listener >= 0 && connection >= 0, "cannot create a TCP socket");
    require(bind(listener, (struct sockaddr *)&server, length) == 0 && listen(listener, 1) == 0 &&
                getsockname(listener, (struct sockaddr *)&server, &length) == 0 &&
                connect(connection, (struct sockaddr *)&server, length) == 0 &&
                getsockname(connection, (struct sockaddr *)&client, &length) == 0,
            "cannot connect on 127.0.0.1 (the loopback interface must be up)");
    near.in = near.out = connection;
    far.in = far.out = accept(listener, (struct sockaddr *)&peer, &length);
    require(far.in >= 0, "cannot accept the loopback connection");
    require(peer.sin_port == client.sin_port, "another program connected to the loop's port; run it again");
    close(listener);
    tune_socket(near.in);
    tune_socket(far.in);
    partner_start(echo);
}

const struct loop loop_socket = {set_up_socket, run_ping_pong, 1};

/* System V messages between two processes. A queue outlives its users, so it needs an owner that does not:
 * a private IPC namespace or, where those are forbidden, a process that removes it. */
#include "loop.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/msg.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REQUEST = 1, REPLY, MESSAGE_BYTES = 64 };

struct message {
    long type;
    char bytes[MESSAGE_BYTES];
};

static int queue;

static void send_message(long type)
{
    const struct message message = {.type = type};
    while (msgsnd(queue, &message, MESSAGE_BYTES, 0) != 0)
        require(errno == EINTR, "cannot send a System V message");
}

static void receive_message(long type)
{
    struct message message;
    while (msgrcv(queue, &message, MESSAGE_BYTES, type, 0) < 0)
        require(errno == EINTR, "cannot receive a System V message");
}

static void answer(void)
{
    for (;;) {
        receive_message(REQUEST);
        send_message(REPLY);
    }
}

static int create_queue(void)
{
    const int id = msgget(IPC_PRIVATE, 0600);
    require(id >= 0, "cannot create a System V queue (see ipcs -q and kernel.msgmni)");
    return id;
}

/* Creates the queue, sends its id, and removes it once the loop's processes have closed `lifeline`.
 * In a session of its own, it survives a signal to their process group. */
static _Noreturn void keep_queue(int reply, int lifeline)
{
    sigset_t all;
    char byte;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    setsid();
    const int id = create_queue();
    if (write(reply, &id, sizeof id) == (ssize_t)sizeof id)
        (void)!read(lifeline, &byte, 1);
    _exit(msgctl(id, IPC_RMID, NULL) != 0);
}

static pid_t keeper;
static int keeper_lifeline;

/* Runs at a normal exit, so that the queue is gone before the caller sees this program end. */
static void release_queue(void)
{
    close(keeper_lifeline);
    waitpid(keeper, NULL, 0);
}

static int create_kept_queue(void)
{
    int reply[2], lifeline[2], id;
    require(pipe(reply) == 0 && pipe(lifeline) == 0, "cannot create a pipe");
    keeper = fork();
    require(keeper >= 0, "cannot start the queue's keeper");
    if (keeper == 0) {
        close(lifeline[1]);
        keep_queue(reply[1], lifeline[0]);
    }
    close(reply[1]);
    keeper_lifeline = lifeline[1];
    errno = 0;
    require(read(reply[0], &id, sizeof id) == (ssize_t)sizeof id, "there is no System V queue to use");
    atexit(release_queue);
    return id;
}

static void set_up_queue(void)
{
    const bool is_private = unshare(CLONE_NEWIPC) == 0 || unshare(CLONE_NEWUSER | CLONE_NEWIPC) == 0;
    queue = is_private ? create_queue() : create_kept_queue();
    partner_start(answer);
}

static void run_queue(uint64_t passes)
{
    while (passes--) {
        send_message(REQUEST);
        receive_message(REPLY);
    }
}

const struct loop loop_sysv_message = {set_up_queue, run_queue, 1};

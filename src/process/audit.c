/* Listens to a child's system calls, and looks at its threads. */
#include "mitibench/audit.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <math.h>
#include <poll.h>
#include <stdalign.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

/* A message that carries one descriptor. */
struct parcel {
    char byte;
    struct iovec data;
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

__attribute__((no_sanitize("address"))) static struct msghdr message_of(struct parcel *parcel)
{
    parcel->data = (struct iovec){&parcel->byte, 1};
    return (struct msghdr){.msg_iov = &parcel->data,
                           .msg_iovlen = 1,
                           .msg_control = parcel->control,
                           .msg_controllen = sizeof parcel->control};
}

bool audit_open(struct audit *audit, struct error *err)
{
    *audit = (struct audit){.listener = -1};
    if (socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, audit->channel) != 0)
        return error_system(err, "cannot make a pair of sockets");
    audit->files = json_object();
    return true;
}

bool audit_enter(const struct audit *audit)
{
    const int listener = audit_install_filter();
    if (listener < 0)
        return false;
    struct parcel parcel = {0};
    const struct msghdr message = message_of(&parcel);
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof listener), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &listener, sizeof listener);
    return sendmsg(audit->channel[1], &message, 0) == 1;
}

void audit_expect_child(struct audit *audit)
{
    audit->roster = roster_open();
    audit->roster.ancestor = getpid();
}

void audit_take_child(struct audit *audit)
{
    struct parcel parcel = {0};
    struct msghdr message = message_of(&parcel);
    if (recvmsg(audit->channel[0], &message, MSG_CMSG_CLOEXEC) == 1 && CMSG_FIRSTHDR(&message))
        memcpy(&audit->listener, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof audit->listener);
}

void audit_release_child(struct audit *audit)
{
    if (audit->listener >= 0)
        close(audit->listener);
    audit->listener = -1;
    roster_close(&audit->roster);
}

void audit_answer(struct audit *audit)
{
    struct seccomp_notif call = {0};
    if (ioctl(audit->listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) /* a signal has interrupted it */
        return;
    audit_note_call(audit, &call);
    struct seccomp_notif_resp answer = {.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    if (ioctl(audit->listener, SECCOMP_IOCTL_NOTIF_SEND, &answer) == 0 || errno != EINVAL)
        return;
    audit->obstacle = "cannot be watched for the files that it writes, which takes Linux 5.5";
    close(audit->listener);
    audit->listener = -1;
}

void audit_look(struct audit *audit)
{
    enum { MOST_COUNTED = 64 };
    const int running = roster_count_running(&audit->roster, MOST_COUNTED);
    struct pollfd listener = {audit->listener, POLLIN, 0};
    if (poll(&listener, 1, 0) > 0) /* it waits for us, or has ended */
        return;
    audit->cpu_seconds = fmax(audit->cpu_seconds, roster_cpu_seconds(&audit->roster));
    audit->looks++;
    if (running)
        audit->extra_threads += running - 1;
    else
        audit->idle_looks++;
}

void audit_close(struct audit *audit)
{
    if (!audit->files)
        return;
    close(audit->channel[0]);
    close(audit->channel[1]);
    json_decref(audit->files);
    audit->files = NULL;
}

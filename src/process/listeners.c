/* Finds listening sockets, and the processes that hold them. */
#include "mitibench/listeners.h"

#include "mitibench/file.h"
#include "mitibench/number.h"

#include <fcntl.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

struct listening_socket {
    int port;
    const char *link; /* what a descriptor of it points to */
};

struct listening_sockets {
    struct listening_socket *items;
    int count, capacity;
};

static void read_table(struct arena *arena, const char *path, struct listening_sockets *sockets)
{
    enum { LOCAL_ADDRESS = 1, STATE = 3, INODE = 9 };
    FILE *table = fopen(path, "re");
    char line[512];
    while (table && fgets(line, sizeof line, table)) {
        const struct strings fields = text_words(arena, line);
        const char *port = fields.count > INODE ? strchr(fields.items[LOCAL_ADDRESS], ':') : NULL;
        if (!port) /* the heading */
            continue;
        /* The kernel lists the listeners first, and a load generator leaves thousands of connections. */
        if (strtol(fields.items[STATE], NULL, 16) != TCP_LISTEN)
            break;
        *VECTOR_ADD(arena, *sockets) = (struct listening_socket){
            (int)strtol(port + 1, NULL, 16), arena_printf(arena, "socket:[%s]", fields.items[INODE])};
    }
    if (table)
        fclose(table);
}

static struct listening_sockets list_sockets(struct arena *arena, pid_t viewer)
{
    struct listening_sockets sockets = {0};
    read_table(arena, phrase_of("/proc/%d/net/tcp", viewer).text, &sockets);
    read_table(arena, phrase_of("/proc/%d/net/tcp6", viewer).text, &sockets);
    return sockets;
}

/* A process that has changed its user hides its descriptors, and is then taken to hold the socket. */
static bool is_held(struct arena *arena, const struct listening_socket *socket, const struct pids *holders)
{
    EACH (pid, *holders) {
        const char *folder = arena_printf(arena, "/proc/%d/fd", *pid);
        if (file_exists(folder) && access(folder, R_OK) != 0)
            return true;
        const struct strings descriptors = file_list(arena, folder);
        EACH (descriptor, descriptors) {
            char link[64] = "";
            if (readlink(phrase_of("%s/%s", folder, *descriptor).text, link, sizeof link - 1) > 0 &&
                text_equal(link, socket->link))
                return true;
        }
    }
    return false;
}

enum listener listener_of_port(pid_t viewer, int port, const struct pids *ours)
{
    struct arena scratch = {0};
    const struct listening_sockets sockets = list_sockets(&scratch, viewer);
    enum listener found = LISTENER_NONE;
    EACH (socket, sockets)
        if (socket->port == port && found != LISTENER_OTHER)
            found = is_held(&scratch, socket, ours) ? LISTENER_OURS : LISTENER_OTHER;
    arena_free(&scratch);
    return found;
}

struct strings listeners_ports(struct arena *arena, pid_t viewer, const struct pids *ours)
{
    const struct listening_sockets sockets = list_sockets(arena, viewer);
    struct strings ports = {0};
    EACH (socket, sockets)
        if (is_held(arena, socket, ours))
            strings_add_once(arena, &ports, arena_printf(arena, "%d", socket->port));
    return ports;
}

enum listener listener_of_socket(const char *path, const struct pids *ours)
{
    /* Through a descriptor, since an address holds only 107 bytes of a path. */
    const int file = open(path, O_PATH | O_CLOEXEC);
    if (file < 0)
        return LISTENER_NONE;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d", file);
    const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    struct ucred peer;
    socklen_t length = sizeof peer;
    enum listener found = LISTENER_NONE;
    if (fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
        getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0)
        found = pids_contain(ours, peer.pid) ? LISTENER_OURS : LISTENER_OTHER;
    if (fd >= 0)
        close(fd);
    close(file);
    return found;
}

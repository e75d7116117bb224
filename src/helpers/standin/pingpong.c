/* Stands in for netperf's request/response tests: two processes pass one byte to and fro on loopback. */
#include "standin.h"

#include <netinet/in.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BATCH = 100 }; /* exchanges between two looks at the clock */
enum request { REQUEST_ECHO = 'e', REQUEST_LAST = 'l' };

struct ends {
    int client, server;
};

static int bind_loopback(int type)
{
    const struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const int fd = socket(AF_INET, type, 0);
    if (fd < 0 || bind(fd, (const struct sockaddr *)&address, sizeof address) != 0)
        err(EXIT_FAILURE, "cannot open a socket on the loopback interface");
    return fd;
}

static void connect_to(int from, int to)
{
    struct sockaddr_in address;
    socklen_t length = sizeof address;
    if (getsockname(to, (struct sockaddr *)&address, &length) != 0 ||
        connect(from, (struct sockaddr *)&address, length) != 0)
        err(EXIT_FAILURE, "cannot connect on the loopback interface");
}

static struct ends connect_ends(int type)
{
    const int client = bind_loopback(type), bound = bind_loopback(type);
    if (type == SOCK_STREAM && listen(bound, 1) != 0)
        err(EXIT_FAILURE, "cannot listen");
    connect_to(client, bound);
    if (type == SOCK_DGRAM) {
        connect_to(bound, client);
        return (struct ends){client, bound};
    }
    const int server = accept(bound, NULL, NULL);
    if (server < 0)
        err(EXIT_FAILURE, "cannot accept the connection");
    close(bound);
    return (struct ends){client, server};
}

static bool echo(int fd)
{
    char byte = REQUEST_ECHO;
    while (byte != REQUEST_LAST)
        if (recv(fd, &byte, 1, 0) != 1 || send(fd, &byte, 1, MSG_NOSIGNAL) != 1)
            return false;
    return true;
}

static void exchange(int fd, enum request request, int times)
{
    for (char byte = (char)request; times > 0; times--)
        if (send(fd, &byte, 1, MSG_NOSIGNAL) != 1 || recv(fd, &byte, 1, 0) != 1)
            errx(EXIT_FAILURE, "the other end stopped answering");
}

int main(int argc, char **argv)
{
    if (argc != 3 || (strcmp(argv[1], "tcp") != 0 && strcmp(argv[1], "udp") != 0))
        errx(STANDIN_MISUSED, "expected tcp or udp, and SECONDS");
    const double seconds = standin_seconds(argv[2]);
    const struct ends ends = connect_ends(strcmp(argv[1], "tcp") == 0 ? SOCK_STREAM : SOCK_DGRAM);
    const pid_t server = fork();
    if (server < 0)
        err(EXIT_FAILURE, "cannot start the other end");
    close(server ? ends.server : ends.client);
    if (!server) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* UDP does not tell it that the client is gone */
        return echo(ends.server) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    exchange(ends.client, REQUEST_ECHO, BATCH);
    const double start = standin_now();
    double elapsed = 0;
    long long transactions = 0;
    while (elapsed < seconds) {
        exchange(ends.client, REQUEST_ECHO, BATCH);
        transactions += BATCH;
        elapsed = standin_now() - start;
    }
    exchange(ends.client, REQUEST_LAST, 1);
    waitpid(server, NULL, 0);
    printf("%.1f transactions/s\n", (double)transactions / elapsed);
    return EXIT_SUCCESS;
}

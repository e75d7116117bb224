/* Who listens on a port or a socket. */
#ifndef MITIBENCH_LISTENERS_H
#define MITIBENCH_LISTENERS_H

#include "mitibench/proc.h"
#include "mitibench/text.h"

enum listener { LISTENER_NONE, LISTENER_OURS, LISTENER_OTHER };

/* For a TCP port, in the network of the process `viewer`. It is another's if any of its sockets is held by
 * none of `ours`. */
enum listener listener_of_port(pid_t viewer, int port, const struct pids *ours);
/* The TCP ports that those processes listen on. */
struct strings listeners_ports(struct arena *arena, pid_t viewer, const struct pids *ours);
/* Connects to the Unix socket, and hangs up. */
enum listener listener_of_socket(const char *path, const struct pids *ours);

#endif

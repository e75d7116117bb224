/* A network namespace with only a loopback interface, where no other user can reach a server. */
#ifndef MITIBENCH_NETWORK_H
#define MITIBENCH_NETWORK_H

#include "mitibench/error.h"

/* Descriptors of namespaces. Root needs no user namespace, and has -1 for it. */
struct network {
    int user_namespace, net_namespace;
};

/* Made at the first call, and kept until this process ends. NULL where the system refuses one. */
const struct network *network_private(struct error *err);
/* Moves the calling process there, with system calls alone. Sets errno on failure. */
bool network_enter(const struct network *network);

#endif

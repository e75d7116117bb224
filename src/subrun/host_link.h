/* What one host says over one connection. None of it is trusted, and a fault fails only that host. */
#ifndef MITIBENCH_HOST_LINK_H
#define MITIBENCH_HOST_LINK_H

#include "mitibench/subrun.h"

struct host_link {
    struct runner *runner;
    int subrun;        /* its index in the session */
    double heard;      /* the clock's reading at its last sign of life, on any connection */
    bool has_answered; /* on any connection */
    struct {
        double opened;    /* a clock reading */
        int events;       /* a host sends them all again on each connection */
        double bytes;     /* sent so far */
        double allowance; /* the bytes that it may send, as last worked out */
        bool has_greeted; /* mitibench has started there, and so may its run */
        bool is_over;     /* ssh has ended */
        bool is_halted;   /* the host says that its run is not going on */
        bool is_unwanted; /* we gave up on it, and it may still be sending */
        char said[300];   /* its last line that was no event: ssh's or a shell's complaint */
    } connection;
};

struct subrun *host_link_subrun(const struct host_link *link);
bool host_link_is_open(const struct host_link *link);
void host_link_set_state(const struct host_link *link, enum subrun_state state, const char *cause);
/* Call at the start of each connection. */
void host_link_reset(struct host_link *link);
void host_link_take(struct host_link *link, const char *line);
bool host_link_is_silent(const struct host_link *link);
/* For a connection that has ended or fallen silent. The link stays open only if its host may be rebooting.
 * `fallback` stands in where the host said nothing. */
void host_link_settle(struct host_link *link, const char *fallback);

#endif

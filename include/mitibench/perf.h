/* The kernel's perf events: opening one, and reading its ring buffer. */
#ifndef MITIBENCH_PERF_H
#define MITIBENCH_PERF_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Returns a descriptor that closes on exec, or -1 with errno. `pid` and `cpu` are as in perf_event_open(2).
 */
int perf_open(struct perf_event_attr attributes, pid_t pid, int cpu);
/* NAN when `fd` is -1 or cannot be read. */
double perf_read_count(int fd);
/* The `config` of the tracepoint at the entry of every system call; -1 when this user may not see it. */
int perf_call_tracepoint(void);

struct perf_ring {
    int fd;
    struct perf_event_mmap_page *page; /* the header, which the records follow */
    size_t bytes;                      /* of records */
};

/* A record's header and its first words; any further ones are left out. */
struct perf_record {
    struct perf_event_header header;
    union {
        uint64_t words[7];
        pid_t ids[2]; /* with which a sample, a switch (process, thread) and a fork (child, parent) begin */
    };
};

/* The ring takes over `fd`, and closes it on failure, which keeps errno. `fd` may be the -1 of a failed
 * perf_open(). `bytes` is a power of two, and is raised to a page. */
bool perf_ring_open(struct perf_ring *ring, int fd, size_t bytes);
void perf_ring_close(struct perf_ring *ring);
/* The position of the oldest record that has not been released. */
uint64_t perf_ring_start(const struct perf_ring *ring);
/* Reads the record at `position`, and advances that. Returns false after the last. */
bool perf_ring_next(const struct perf_ring *ring, uint64_t *position, struct perf_record *record);
/* Lets the kernel overwrite the records before `position`. */
void perf_ring_release(struct perf_ring *ring, uint64_t position);
/* Releases every record. */
void perf_ring_clear(struct perf_ring *ring);

#endif

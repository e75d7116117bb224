/* Opens perf events, and reads their ring buffers. */
#include "mitibench/perf.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/mount.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CALL_TRACEPOINT "events/raw_syscalls/sys_enter/id"

int perf_open(struct perf_event_attr attributes, pid_t pid, int cpu)
{
    attributes.size = sizeof attributes;
    return (int)syscall(SYS_perf_event_open, &attributes, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

double perf_read_count(int fd)
{
    uint64_t count;
    return fd >= 0 && read(fd, &count, sizeof count) == sizeof count ? (double)count : NAN;
}

/* Root needs no mounted tracefs: a mount that is attached nowhere changes nothing for anyone else. */
int perf_call_tracepoint(void)
{
    int id = open("/sys/kernel/tracing/" CALL_TRACEPOINT, O_RDONLY | O_CLOEXEC);
    const int context = id < 0 ? (int)syscall(SYS_fsopen, "tracefs", FSOPEN_CLOEXEC) : -1;
    if (context >= 0) {
        syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0);
        const int mount = (int)syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, 0);
        id = mount < 0 ? -1 : openat(mount, CALL_TRACEPOINT, O_RDONLY | O_CLOEXEC);
        if (mount >= 0)
            close(mount);
        close(context);
    }
    char text[24] = "";
    const bool known = id >= 0 && read(id, text, sizeof text - 1) > 0;
    if (id >= 0)
        close(id);
    return known ? (int)strtol(text, NULL, 10) : -1;
}

static size_t page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

bool perf_ring_open(struct perf_ring *ring, int fd, size_t bytes)
{
    if (fd < 0)
        return false;
    if (bytes < page_bytes())
        bytes = page_bytes();
    void *page = mmap(NULL, page_bytes() + bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (page == MAP_FAILED) {
        /* Past the limit on locked memory the kernel says EPERM, which would read as a refusal of the event.
         */
        const int error = errno == EPERM ? ENOMEM : errno;
        close(fd);
        errno = error;
        return false;
    }
    *ring = (struct perf_ring){fd, page, bytes};
    return true;
}

void perf_ring_close(struct perf_ring *ring)
{
    munmap(ring->page, page_bytes() + ring->bytes);
    close(ring->fd);
}

uint64_t perf_ring_start(const struct perf_ring *ring)
{
    return ring->page->data_tail;
}

static uint64_t ring_end(const struct perf_ring *ring)
{
    return __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
}

/* Records are multiples of 8 bytes, so none of these words wraps around the buffer's end. */
static void read_word(const struct perf_ring *ring, uint64_t position, void *word)
{
    memcpy(word, (const char *)ring->page + ring->page->data_offset + position % ring->bytes,
           sizeof(uint64_t));
}

bool perf_ring_next(const struct perf_ring *ring, uint64_t *position, struct perf_record *record)
{
    if (*position >= ring_end(ring))
        return false;
    *record = (struct perf_record){0};
    read_word(ring, *position, &record->header);
    for (size_t at = sizeof record->header; at < record->header.size && at < sizeof *record;
         at += sizeof(uint64_t))
        read_word(ring, *position + at, (char *)record + at);
    *position += record->header.size;
    return record->header.size > 0;
}

void perf_ring_release(struct perf_ring *ring, uint64_t position)
{
    __atomic_store_n(&ring->page->data_tail, position, __ATOMIC_RELEASE);
}

void perf_ring_clear(struct perf_ring *ring)
{
    perf_ring_release(ring, ring_end(ring));
}

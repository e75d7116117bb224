/* Counts system calls and context switches through perf events. */
#include "mitibench/meter.h"

#include "mitibench/file.h"

#include <fcntl.h>
#include <linux/mount.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CALL_TRACEPOINT "events/raw_syscalls/sys_enter/id"

/* An ordinary user may lock this much for each CPU. It holds some ten thousand switches, which is a sample.
 */
enum { LOG_BYTES = 512 * KIB };

/* One CPU's record of our tasks being forked, and switched in and out. */
struct switch_log {
    int fd;
    struct perf_event_mmap_page *page; /* the ring buffer's header; LOG_BYTES of records follow it */
};

/* Off in this process, and on in each descendant from its exec. */
static int open_event(struct perf_event_attr attributes, int cpu)
{
    attributes.size = sizeof attributes;
    attributes.disabled = attributes.inherit = attributes.enable_on_exec = 1;
    return (int)syscall(SYS_perf_event_open, &attributes, 0, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

/* While a child's events are an exact copy of ours, the kernel swaps the two sets at a context switch. That
 * child's exec then uses up our enable_on_exec, and later children go uncounted. An event that is not
 * inherited keeps the sets different. */
static int open_anchor(void)
{
    struct perf_event_attr attributes = {.type = PERF_TYPE_SOFTWARE,
                                         .size = sizeof attributes,
                                         .config = PERF_COUNT_SW_DUMMY,
                                         .exclude_kernel = 1};
    return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

/* Root needs no mounted tracefs: a mount that is attached nowhere changes nothing for anyone else. */
static int open_call_tracepoint(void)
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
    if (!known)
        return -1;
    return open_event(
        (struct perf_event_attr){.type = PERF_TYPE_TRACEPOINT, .config = strtoull(text, NULL, 10)}, -1);
}

static size_t mapped_bytes(void)
{
    return LOG_BYTES + (size_t)sysconf(_SC_PAGESIZE);
}

static void open_logs(struct meter *meter)
{
    const struct perf_event_attr switches = {.type = PERF_TYPE_SOFTWARE,
                                             .config = PERF_COUNT_SW_DUMMY,
                                             .sample_type = PERF_SAMPLE_TID,
                                             .exclude_kernel = 1,
                                             .task = 1,
                                             .sample_id_all = 1,
                                             .context_switch = 1};
    for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++) {
        const int fd = open_event(switches, cpu);
        void *page =
            fd < 0 ? MAP_FAILED : mmap(NULL, mapped_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        if (page != MAP_FAILED)
            *VECTOR_ADD(&meter->arena, meter->logs) = (struct switch_log){fd, page};
        else if (fd >= 0)
            close(fd);
    }
}

void meter_open(struct meter *meter, bool traces)
{
    *meter = (struct meter){.anchor = -1,
                            .counters = {-1, -1},
                            .counts = {NAN, NAN},
                            .process_share = NAN,
                            .server_share = NAN,
                            .client_share = NAN};
    if (!traces)
        return;
    meter->anchor = open_anchor();
    meter->counters[METER_CALLS] = open_call_tracepoint();
    meter->counters[METER_SWITCHES] = open_event(
        (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_CONTEXT_SWITCHES}, -1);
    open_logs(meter);
}

static double read_counter(int fd)
{
    uint64_t count;
    return fd >= 0 && read(fd, &count, sizeof count) == sizeof count ? (double)count : NAN;
}

/* Adds what the servers, and the children that they have reaped, have used so far; a `sign` of -1 subtracts
 * it. */
static void add_servers(struct meter *meter, const struct pids *servers, double sign)
{
    EACH (pid, *servers) {
        struct proc_status status;
        if (!proc_read_status(*pid, &status))
            continue;
        meter->servers.minor_faults += sign * status.minor_faults;
        meter->servers.major_faults += sign * status.major_faults;
        meter->servers.user += sign * status.user_seconds;
        meter->servers.system += sign * status.system_seconds;
        meter->has_servers = true;
        *VECTOR_ADD(&meter->arena, meter->server_pids) = *pid;
    }
}

void meter_start(struct meter *meter, const struct pids *servers)
{
    meter->servers = (struct usage){0};
    meter->server_pids.count = 0;
    add_servers(meter, servers, -1);
    EACH (log, meter->logs)
        __atomic_store_n(&log->page->data_tail, __atomic_load_n(&log->page->data_head, __ATOMIC_ACQUIRE),
                         __ATOMIC_RELEASE);
    for (int i = 0; i < METER_COUNTERS; i++)
        meter->counts[i] = -read_counter(meter->counters[i]);
}

/* Records are multiples of 8 bytes, so none of these words wraps around the buffer's end. */
static void read_word(const struct switch_log *log, uint64_t position, void *word)
{
    memcpy(word, (const char *)log->page + log->page->data_offset + position % LOG_BYTES, sizeof(uint64_t));
}

/* Adds the children of the server's known processes. Returns whether there was one. */
static bool add_forked_servers(struct meter *meter)
{
    const int known = meter->server_pids.count;
    EACH (log, meter->logs) {
        const uint64_t head = __atomic_load_n(&log->page->data_head, __ATOMIC_ACQUIRE);
        struct perf_event_header header = {.size = 1};
        struct {
            pid_t child, parent;
        } forked;
        for (uint64_t at = log->page->data_tail; at < head && header.size; at += header.size) {
            read_word(log, at, &header);
            if (header.type != PERF_RECORD_FORK)
                continue;
            read_word(log, at + sizeof header, &forked);
            if (pids_contain(&meter->server_pids, forked.parent) &&
                !pids_contain(&meter->server_pids, forked.child))
                *VECTOR_ADD(&meter->arena, meter->server_pids) = forked.child;
        }
    }
    return meter->server_pids.count > known;
}

/* A CPU that goes idle and returns to the same process, or changes between its threads, changes no address
 * space. */
static void find_shares(struct meter *meter)
{
    double arrivals = 0, changes = 0, with_server = 0, with_client = 0;
    if (!meter->logs.count)
        return;
    for (bool grew = meter->has_servers; grew;)
        grew = add_forked_servers(meter);
    EACH (log, meter->logs) {
        const uint64_t head = __atomic_load_n(&log->page->data_head, __ATOMIC_ACQUIRE);
        struct perf_event_header header = {.size = 1};
        pid_t ids[2]; /* of the process, and of the thread */
        pid_t previous = 0;
        bool was_server = false;
        for (uint64_t at = log->page->data_tail; at < head && header.size; at += header.size) {
            read_word(log, at, &header);
            if (header.type != PERF_RECORD_SWITCH || (header.misc & PERF_RECORD_MISC_SWITCH_OUT))
                continue;
            read_word(log, at + sizeof header, ids);
            arrivals++;
            if (ids[0] == previous)
                continue;
            const bool is_server = pids_contain(&meter->server_pids, ids[0]);
            changes++;
            if (is_server || was_server)
                with_server++;
            if (!is_server || !was_server)
                with_client++;
            previous = ids[0];
            was_server = is_server;
        }
    }
    meter->process_share = changes / fmax(arrivals, 1);
    meter->server_share = with_server / fmax(changes, 1);
    meter->client_share = with_client / fmax(changes, 1);
}

void meter_stop(struct meter *meter, const struct pids *servers)
{
    for (int i = 0; i < METER_COUNTERS; i++)
        meter->counts[i] += read_counter(meter->counters[i]);
    add_servers(meter, servers, 1);
    find_shares(meter);
}

void meter_close(struct meter *meter)
{
    if (meter->anchor >= 0)
        close(meter->anchor);
    for (int i = 0; i < METER_COUNTERS; i++)
        if (meter->counters[i] >= 0)
            close(meter->counters[i]);
    EACH (log, meter->logs) {
        munmap(log->page, mapped_bytes());
        close(log->fd);
    }
    arena_free(&meter->arena);
}

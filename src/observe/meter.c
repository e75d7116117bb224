/* Counts system calls and context switches, and takes samples, through perf events that descendants inherit.
 */
#include "mitibench/meter.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

/* Off in this process, and on in each descendant from its exec. */
static int open_event(struct perf_event_attr attributes, int cpu)
{
    attributes.disabled = attributes.inherit = attributes.enable_on_exec = 1;
    return perf_open(attributes, 0, cpu);
}

/* While a child's events are an exact copy of ours, the kernel swaps the two sets at a context switch. That
 * child's exec then uses up our enable_on_exec, and later children go uncounted. An event that is not
 * inherited keeps the sets different. */
static int open_anchor(void)
{
    return perf_open((struct perf_event_attr){.type = PERF_TYPE_SOFTWARE,
                                              .config = PERF_COUNT_SW_DUMMY,
                                              .exclude_kernel = 1},
                     0, -1);
}

/* The kernel maps an inherited event's ring only if the event is bound to one CPU. */
static void open_rings(struct meter *meter, struct perf_event_attr attributes)
{
    for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++) {
        struct perf_ring ring;
        if (perf_ring_open(&ring, open_event(attributes, cpu), METER_RING_BYTES))
            *VECTOR_ADD(&meter->arena, meter->rings) = ring;
        else if (errno != ENODEV) /* an offline CPU runs nothing */
            meter->ring_error = errno;
    }
}

static void open_counters(struct meter *meter)
{
    const int tracepoint = perf_call_tracepoint();
    if (tracepoint >= 0)
        meter->counters[METER_CALLS] = open_event(
            (struct perf_event_attr){.type = PERF_TYPE_TRACEPOINT, .config = (unsigned)tracepoint}, -1);
    meter->counters[METER_SWITCHES] = open_event(
        (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_CONTEXT_SWITCHES}, -1);
    open_rings(meter, (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE,
                                               .config = PERF_COUNT_SW_DUMMY,
                                               .sample_type = PERF_SAMPLE_TID,
                                               .exclude_kernel = 1,
                                               .task = 1,
                                               .sample_id_all = 1,
                                               .context_switch = 1});
}

void meter_open(struct meter *meter, enum meter_mode mode, uint64_t period_ns)
{
    *meter = (struct meter){.mode = mode,
                            .anchor = mode == METER_PLAIN ? -1 : open_anchor(),
                            .counters = {-1, -1},
                            .counts = {NAN, NAN},
                            .process_share = NAN,
                            .server_share = NAN,
                            .client_share = NAN};
    if (mode == METER_SAMPLES)
        open_rings(meter, sampler_attributes(period_ns));
    if (mode == METER_TRACES)
        open_counters(meter);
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
        meter->has_servers = true;
        *VECTOR_ADD(&meter->arena, meter->server_pids) = *pid;
    }
}

void meter_start(struct meter *meter, const struct pids *servers)
{
    meter->servers = (struct usage){0};
    meter->server_pids.count = 0;
    add_servers(meter, servers, -1);
    meter->interrupts = -proc_interrupts();
    EACH (ring, meter->rings)
        perf_ring_clear(ring);
    for (int i = 0; i < METER_COUNTERS; i++)
        meter->counts[i] = -perf_read_count(meter->counters[i]);
}

void meter_drain(struct meter *meter)
{
    if (meter->mode == METER_SAMPLES)
        EACH (ring, meter->rings)
            sample_tally_drain(&meter->tally, ring);
}

/* Adds the children of the server's known processes. Returns whether there was one. */
static bool add_forked_servers(struct meter *meter)
{
    const int known = meter->server_pids.count;
    EACH (ring, meter->rings) {
        struct perf_record record;
        for (uint64_t at = perf_ring_start(ring); perf_ring_next(ring, &at, &record);) {
            const pid_t child = record.ids[0], parent = record.ids[1];
            if (record.header.type == PERF_RECORD_FORK && pids_contain(&meter->server_pids, parent) &&
                !pids_contain(&meter->server_pids, child))
                *VECTOR_ADD(&meter->arena, meter->server_pids) = child;
        }
    }
    return meter->server_pids.count > known;
}

/* A CPU that goes idle and returns to the same process, or changes between its threads, changes no address
 * space. */
static void find_shares(struct meter *meter)
{
    double arrivals = 0, changes = 0, with_server = 0, with_client = 0;
    if (meter->mode != METER_TRACES || !meter->rings.count)
        return;
    for (bool grew = meter->has_servers; grew;)
        grew = add_forked_servers(meter);
    EACH (ring, meter->rings) {
        struct perf_record record;
        pid_t previous = 0;
        bool was_server = false;
        for (uint64_t at = perf_ring_start(ring); perf_ring_next(ring, &at, &record);) {
            if (record.header.type != PERF_RECORD_SWITCH ||
                (record.header.misc & PERF_RECORD_MISC_SWITCH_OUT))
                continue;
            const pid_t process = record.ids[0];
            arrivals++;
            if (process == previous)
                continue;
            const bool is_server = pids_contain(&meter->server_pids, process);
            changes++;
            if (is_server || was_server)
                with_server++;
            if (!is_server || !was_server)
                with_client++;
            previous = process;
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
        meter->counts[i] += perf_read_count(meter->counters[i]);
    meter_drain(meter);
    meter->interrupts += proc_interrupts();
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
    EACH (ring, meter->rings)
        perf_ring_close(ring);
    arena_free(&meter->arena);
}

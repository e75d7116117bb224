/* The names of what a workload does, the reasons for a share of kernel time, and their form in JSON. */
#include "mitibench/text.h"
#include "mitibench/usage.h"

#include <math.h>

const struct activity_name activity_kinds[ACTIVITY_KINDS] = {
    [ACTIVITY_CALLS] = {"system_calls", "system calls"},
    [ACTIVITY_SWITCHES] = {"context_switches", "context switches"},
    [ACTIVITY_PROCESS_SWITCHES] = {"process_switches", "switches between processes"},
    [ACTIVITY_FAULTS] = {"page_faults", "page faults"},
};

static const struct {
    const char *key, *reason;
} share_bases[SHARE_BASES] = {
    [SHARE_SAMPLED] = {"sampled", NULL},
    [SHARE_PRICED] = {"priced", NULL},
    [SHARE_REFUSED] = {"refused", "perf_event_open is refused; run as root, set kernel.perf_event_paranoid "
                                  "to 2, or allow the call in the container"},
    [SHARE_UNSUPPORTED] = {"unsupported", "perf events are not available; use a kernel with "
                                          "CONFIG_PERF_EVENTS, outside a sandbox that hides them"},
    [SHARE_COARSE_TIMER] = {"coarse-timer", "this machine's timer delivers too few samples; use a kernel "
                                            "with high-resolution timers, or a less busy host"},
    [SHARE_OVER_LIMIT] = {"over-limit", "the sampler met a limit on locked memory, open files or processes; "
                                        "raise it with ulimit, or run as root"},
    [SHARE_NEEDS_CALLS] =
        {"needs-calls", "on this CPU, or in a 32-bit program, it takes a count of system calls; run as root"},
    [SHARE_TOO_SHORT] = {"too-short", "there was too little CPU time to sample; give it more work"},
    [SHARE_SAMPLES_LOST] = {"samples-lost",
                            "the kernel dropped samples; try again when the machine is less busy"},
    [SHARE_NOT_SAMPLED] = {"not-sampled", "it was not sampled; measure it again"},
};

bool share_is_known(enum share_basis basis)
{
    return basis == SHARE_SAMPLED || basis == SHARE_PRICED;
}

const char *share_reason(enum share_basis basis)
{
    return share_bases[basis].reason;
}

json_t *activity_to_json(const struct activity *activity)
{
    json_t *object = json_object();
    for (enum activity_kind kind = 0; kind < ACTIVITY_KINDS; kind++)
        json_put_number(object, activity_kinds[kind].key, activity->counts[kind]);
    json_put_number(object, "interrupts", activity->interrupts);
    json_put_number(object, "elapsed", activity->seconds);
    json_put_number(object, "cpu_seconds", activity->cpu_seconds);
    json_put_number(object, "kernel_share", activity->kernel_share);
    json_put_text(object, "kernel_share_basis", share_bases[activity->share_basis].key);
    json_put_text(object, "kernel_share_reason", share_reason(activity->share_basis));
    json_put_number(object, "toggled_share", activity->toggled_share);
    json_put_number(object, "call_ns", activity->call_ns);
    json_put_number(object, "switch_ns", activity->switch_ns);
    json_put(object, "ssbd", json_boolean(activity->under.ssbd));
    json_put(object, "indirect_branch", json_boolean(activity->under.indirect_branch));
    json_put(object, "seccomp", json_boolean(activity->under.seccomp));
    return object;
}

/* A share that is stored without a basis came from the kernel's ticks, and is not the kernel's share. */
static void read_share(const json_t *object, struct activity *activity)
{
    const double share = json_number(object, "kernel_share");
    const bool is_share = share >= 0 && share <= 1;
    activity->share_basis = SHARE_NOT_SAMPLED;
    for (enum share_basis basis = 0; basis < SHARE_BASES; basis++)
        if (text_equal(json_text(object, "kernel_share_basis"), share_bases[basis].key) &&
            (is_share || !share_is_known(basis)))
            activity->share_basis = basis;
    activity->kernel_share = share_is_known(activity->share_basis) ? share : NAN;
}

struct activity activity_from_json(const json_t *object)
{
    struct activity activity = {.interrupts = json_number(object, "interrupts"),
                                .seconds = json_number(object, "elapsed"),
                                .cpu_seconds = json_number(object, "cpu_seconds"),
                                .toggled_share = json_number(object, "toggled_share"),
                                .call_ns = json_number(object, "call_ns"),
                                .switch_ns = json_number(object, "switch_ns"),
                                .under = {.ssbd = json_flag(object, "ssbd"),
                                          .indirect_branch = json_flag(object, "indirect_branch"),
                                          .seccomp = json_flag(object, "seccomp")}};
    for (enum activity_kind kind = 0; kind < ACTIVITY_KINDS; kind++)
        activity.counts[kind] = json_number(object, activity_kinds[kind].key);
    read_share(object, &activity);
    return activity;
}

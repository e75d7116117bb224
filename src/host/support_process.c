/* Decides whether a process toggle has two different sides here, and says why not. */
#include "support.h"

#include "internal.h"

#include <errno.h>
#include <string.h>

#define OTHER_SHELL "Start mitibench from a login shell outside that sandbox or service."

static bool reached(struct attempt attempt, enum switch_state side)
{
    return !attempt.error && attempt.read_back == side;
}

static bool both_sides_reached(const struct probe *probe, enum control control)
{
    return reached(probe->off[control], SWITCH_OFF) && reached(probe->on[control], SWITCH_ON);
}

static bool lacks_smt(const struct machine *machine)
{
    const char *control = text_or(machine->facts[FACT_SMT_CONTROL], "");
    return text_starts(control, "not") || text_equal(control, "on"); /* allowed, yet not active */
}

/* For whatever no rule explains. */
static struct refusal failed_attempt(struct arena *arena, const struct probe *probe, enum control control)
{
    const int error = probe->on[control].error ? probe->on[control].error : probe->off[control].error;
    if (!error)
        return (struct refusal){"no effect", "The kernel accepts the request, but both arms read back alike. "
                                             "Boot with the default mitigation parameters."};
    if (probe->inherited.state[CONTROL_SECCOMP] == SWITCH_ON)
        return (struct refusal){"blocked",
                                arena_printf(arena,
                                             "The call fails (%s) under a container's or sandbox's "
                                             "system call filter. Run mitibench outside it.",
                                             strerror(error))};
    return (struct refusal){"unavailable", arena_printf(arena,
                                                        "The call fails (%s). Check process limits and "
                                                        "security policy, or use another kernel.",
                                                        strerror(error))};
}

/* What PR_GET_SPECULATION_CTRL's answer says about ssbd or indirect-branch. `parameter` sets the boot mode.
 */
static struct refusal speculation_why_unavailable(struct arena *arena, const struct probe *probe,
                                                  enum control control, const char *parameter,
                                                  const char *since)
{
    const int answer = probe->speculation[control];
    if (answer == -EINVAL || answer == -ENODEV)
        return (struct refusal){
            "unsupported",
            arena_printf(arena, "This kernel has no such control. Use Linux %s or later.", since)};
    if (answer == 0)
        return (struct refusal){"not affected", "This CPU is not affected, so there is nothing to switch. "
                                                "Measure it on an affected CPU."};
    if (both_sides_reached(probe, control))
        return (struct refusal){0};
    if (answer < 0)
        return failed_attempt(arena, probe, control);
    if (answer & SPECULATION_FORCE_DISABLE)
        return (struct refusal){"forced on", "A parent process or its seccomp filter forced it on, which no "
                                             "descendant can undo. " OTHER_SHELL};
    if (answer & SPECULATION_SWITCHABLE)
        return failed_attempt(arena, probe, control);
    if (answer & SPECULATION_DISABLE)
        return (struct refusal){
            "forced on",
            arena_printf(arena, "The kernel keeps it on for every process. Boot with %s.", parameter)};
    return (struct refusal){
        "forced off", arena_printf(arena,
                                   "It is off for the whole machine, by a boot parameter or for lack "
                                   "of CPU support. Boot with %s and without mitigations=off, with current "
                                   "microcode; in a guest, have the host pass the feature on.",
                                   parameter)};
}

static struct refusal ssbd_why_unavailable(struct arena *arena, const struct machine *machine,
                                           const struct probe *probe)
{
    const char *text = named_get(&machine->vulnerabilities, "spec_store_bypass");
    const char *parameter = processor_is_x86(machine) ? "spec_store_bypass_disable=prctl" : "ssbd=kernel";
    /* arm64 answers "not affected" under ssbd=force-on. */
    if (probe->speculation[CONTROL_SSBD] == 0 && text && text_starts(text, "Mitigation"))
        return (struct refusal){
            "forced on",
            arena_printf(arena, "The kernel keeps it on for every process. Boot with %s.", parameter)};
    return speculation_why_unavailable(arena, probe, CONTROL_SSBD, parameter, "4.17");
}

/* What the indirect-branch control moves, from the kernel's spectre_v2 text. */
struct branch_defences {
    bool reported;    /* the kernel has that text, and no warning stands in place of its fields */
    bool ibpb, stibp; /* whether the control switches it */
    const char *why_no_ibpb, *why_no_stibp, *stibp_remedy;
};

static struct branch_defences read_branch_defences(struct arena *arena, const struct machine *machine)
{
    const char *text = named_get(&machine->vulnerabilities, "spectre_v2");
    const char *ibpb = vulnerability_field(arena, text, "IBPB"),
               *stibp = vulnerability_field(arena, text, "STIBP");
    const bool is_only_a_warning = text && vulnerability_still_costs(text) && !ibpb && !stibp;
    struct branch_defences defences = {
        .reported = text && !is_only_a_warning,
        .ibpb = text_equal(ibpb, "conditional"),
        .stibp = text_equal(stibp, "conditional"),
        .why_no_ibpb =
            text_equal(ibpb, "always-on") ? "IBPB is on in both arms" : "the kernel does not use IBPB",
        .why_no_stibp = "the kernel does not use STIBP",
        .stibp_remedy = "Boot with spectre_v2_user=prctl, with current microcode",
    };
    if (text_equal(stibp, "always-on") || text_equal(stibp, "forced")) {
        defences.why_no_stibp = "STIBP is on in both arms";
        defences.stibp_remedy = "Use a machine whose spectre_v2 says \"STIBP: conditional\"";
    } else if (text && !stibp && strstr(text, "Enhanced")) {
        defences.why_no_stibp = "enhanced IBRS replaces STIBP";
        defences.stibp_remedy = "Use a CPU without enhanced IBRS";
    } else if (text_equal(machine->facts[FACT_SMT], "off")) {
        defences.why_no_stibp = lacks_smt(machine) ? "this CPU has no SMT" : "SMT is off";
        defences.stibp_remedy = lacks_smt(machine) ? "Use a machine with SMT" : "Turn SMT on";
    }
    return defences;
}

static const char *branch_mechanism(struct arena *arena, struct branch_defences defences)
{
    if (defences.ibpb)
        return defences.stibp ? "IBPB and STIBP"
                              : arena_printf(arena, "IBPB only: %s", defences.why_no_stibp);
    if (defences.stibp)
        return arena_printf(arena, "STIBP only: %s", defences.why_no_ibpb);
    return defences.reported ? "neither IBPB nor STIBP" : "IBPB or STIBP: the kernel does not say which";
}

static struct refusal branch_why_unavailable(struct arena *arena, const struct machine *machine,
                                             const struct probe *probe, bool wants_stibp)
{
    if (probe->speculation[CONTROL_INDIRECT_BRANCH] < 0 && !processor_is_x86(machine))
        return (struct refusal){"unsupported",
                                "Only x86 has this control. Use an x86 machine, or vary ssbd."};
    const struct refusal refusal =
        speculation_why_unavailable(arena, probe, CONTROL_INDIRECT_BRANCH, "spectre_v2_user=prctl", "4.20");
    const struct branch_defences defences = read_branch_defences(arena, machine);
    if (refusal.reason)
        return refusal;
    if (defences.reported && !defences.ibpb && !defences.stibp)
        return (struct refusal){
            "no effect",
            arena_printf(arena, "The arms would not differ: %s, and %s. Boot with spectre_v2_user=prctl.",
                         defences.why_no_ibpb, defences.why_no_stibp)};
    if (wants_stibp && !defences.reported)
        return (struct refusal){"unavailable",
                                "The kernel does not say whether it would apply STIBP, as when a warning of "
                                "unprivileged eBPF fills its spectre_v2. Set the sysctl "
                                "kernel.unprivileged_bpf_disabled=1, or vary indirect-branch."};
    if (wants_stibp && !defences.stibp)
        return (struct refusal){
            "unavailable", arena_printf(arena,
                                        "STIBP would not be applied, as %s. %s, or vary indirect-branch to "
                                        "measure IBPB alone.",
                                        defences.why_no_stibp, defences.stibp_remedy)};
    return refusal;
}

static struct refusal flush_why_unavailable(struct arena *arena, const struct machine *machine,
                                            const struct probe *probe)
{
    const int answer = probe->speculation[CONTROL_L1D_FLUSH];
    const bool smt_active = text_equal(machine->facts[FACT_SMT], "on");
    if (answer == -EINVAL || answer == -ENODEV)
        return (struct refusal){"unsupported",
                                "This kernel has no L1D flush control. Use Linux 5.15 or later on x86."};
    if (answer == SPECULATION_FORCE_DISABLE &&
        !text_has_word(text_or(machine->facts[FACT_CPU_FLAGS], ""), "flush_l1d"))
        return (struct refusal){
            "unavailable",
            "This CPU has no flush_l1d feature. Use an Intel CPU that has it, booted with l1d_flush=on."};
    if (answer == SPECULATION_FORCE_DISABLE)
        return (struct refusal){
            "unavailable",
            smt_active
                ? "The kernel has not enabled the flush, and SMT is active. Boot with l1d_flush=on nosmt."
                : "The kernel has not enabled the flush. Boot with l1d_flush=on."};
    if (smt_active)
        return (struct refusal){
            "unavailable",
            "SMT is active, where the kernel kills a flushing task with SIGBUS. Turn SMT off first."};
    return both_sides_reached(probe, CONTROL_L1D_FLUSH) ? (struct refusal){0}
                                                        : failed_attempt(arena, probe, CONTROL_L1D_FLUSH);
}

static struct refusal core_why_unavailable(struct arena *arena, const struct machine *machine,
                                           const struct probe *probe)
{
    const int error = probe->on[CONTROL_CORE_SCHED].error;
    if (error == ENODEV || text_equal(machine->facts[FACT_SMT], "off"))
        return (struct refusal){
            "no SMT",
            "SMT is not active, so no tasks share a core. Turn SMT on, or use a machine that has it."};
    if (error == EINVAL)
        return (struct refusal){
            "unsupported",
            "This kernel has no core scheduling. Use Linux 5.14 or later with CONFIG_SCHED_CORE."};
    if (probe->inherited.state[CONTROL_CORE_SCHED] == SWITCH_ON)
        return (struct refusal){"forced on",
                                "A parent process passed its core scheduling cookie on. " OTHER_SHELL};
    return both_sides_reached(probe, CONTROL_CORE_SCHED) ? (struct refusal){0}
                                                         : failed_attempt(arena, probe, CONTROL_CORE_SCHED);
}

static struct refusal seccomp_why_unavailable(struct arena *arena, const struct probe *probe)
{
    const int error = probe->on[CONTROL_SECCOMP].error;
    if (probe->inherited.state[CONTROL_SECCOMP] == SWITCH_ON)
        return (struct refusal){
            "forced on", "A container or sandbox already filters system calls, so there is no off arm. "
                         "Run outside it, or start the container with --security-opt seccomp=unconfined."};
    if (error == EINVAL || error == ENOSYS)
        return (struct refusal){"unsupported",
                                "This kernel cannot add a filter that leaves speculation alone. "
                                "Use Linux 4.17 or later with CONFIG_SECCOMP_FILTER."};
    return both_sides_reached(probe, CONTROL_SECCOMP) ? (struct refusal){0}
                                                      : failed_attempt(arena, probe, CONTROL_SECCOMP);
}

static struct refusal why_unavailable(struct arena *arena, const struct support_query *query)
{
    const struct machine *machine = query->machine;
    const struct probe *probe = query->probe;
    switch (query->toggle->control) {
    case CONTROL_SSBD:
        return ssbd_why_unavailable(arena, machine, probe);
    case CONTROL_INDIRECT_BRANCH:
        return branch_why_unavailable(arena, machine, probe,
                                      toggle_name_is(query->name, query->toggle->alias));
    case CONTROL_L1D_FLUSH:
        return flush_why_unavailable(arena, machine, probe);
    case CONTROL_CORE_SCHED:
        return core_why_unavailable(arena, machine, probe);
    case CONTROL_SECCOMP:
    default:
        return seccomp_why_unavailable(arena, probe);
    }
}

static const char *mechanism(struct arena *arena, enum control control, const struct machine *machine)
{
    static const char *const fixed[CONTROL_COUNT] = {
        [CONTROL_SSBD] = "SSBD",
        [CONTROL_L1D_FLUSH] = "L1D flush at each switch away",
        [CONTROL_CORE_SCHED] = "a core scheduling cookie of its own",
        [CONTROL_SECCOMP] = "a filter of 64 argument tests; not a CPU mitigation",
    };
    if (control == CONTROL_INDIRECT_BRANCH)
        return branch_mechanism(arena, read_branch_defences(arena, machine));
    return fixed[control];
}

struct toggle_support support_process(struct arena *arena, const struct support_query *query)
{
    const enum control control = query->toggle->control;
    struct toggle_support support = {.mechanism = mechanism(arena, control, query->machine)};
    if (!query->probe) {
        support.now = toggle_state(query->toggle, query->machine);
        return support;
    }
    struct refusal refusal = why_unavailable(arena, query);
    if (!refusal.reason && query->probe->is_ignored[control])
        refusal = (struct refusal){
            "no effect",
            arena_printf(
                arena,
                "The kernel accepts it, but %s, which is known to react, runs the same either way: the "
                "hypervisor "
                "ignores it or keeps it on. Measure on bare metal, or on another kind of virtual machine.",
                query->toggle->canary)};
    support.now = query->probe->inherited.state[control];
    support.state = refusal.state;
    support.reason = refusal.reason;
    return support;
}

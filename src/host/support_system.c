/* Decides whether SMT can be switched here, and says how a boot toggle can be. */
#include "support.h"

#include "internal.h"

struct toggle_support support_machine(struct arena *arena, const struct support_query *query)
{
    (void)arena;
    const char *control = text_or(query->machine->facts[FACT_SMT_CONTROL], "");
    struct toggle_support support = {.now = toggle_state(query->toggle, query->machine),
                                     .mechanism = "sibling threads share each core"};
    if (support.now != SWITCH_ON && text_starts(control, "not")) {
        support.state = "not supported";
        support.reason = "This CPU has no SMT, or firmware or a hypervisor hides it. Use a machine with SMT.";
    } else if (text_equal(control, "forceoff")) {
        support.state = "forced off";
        support.reason = "SMT is forced off until the next boot. Reboot without nosmt=force.";
    } else if (text_empty(control) || text_starts(control, "not")) {
        support.reason = "This kernel cannot switch SMT while it runs. Reboot with and without nosmt, and "
                         "compare the two sessions.";
    } else if (!query->probe || !query->probe->is_root) {
        support.reason = "Switching SMT affects the whole machine, and takes root. Run mitibench with sudo.";
    }
    return support;
}

struct toggle_support support_boot(struct arena *arena, const struct support_query *query)
{
    const struct toggle *toggle = query->toggle;
    const struct reading reading = toggle_read(arena, toggle, query->machine);
    struct toggle_support support = {.now = reading.now, .state = reading.state, .mechanism = toggle->title};
    const struct boot_limit limit = toggle_boot_limit(toggle, query->machine);
    /* PTI can be forced on where the CPU does not need it. */
    if (text_equal(reading.state, "not affected") && !text_equal(toggle->name, "pti")) {
        support.reason = "This CPU is not affected. An emulated one may be: try --via guest.";
    } else if (limit.reason) {
        support.state = limit.state;
        support.reason = limit.reason;
    } else {
        support.reason = arena_printf(
            arena,
            "It is set at boot, by %s. Add --via guest to boot guests, which needs no root, or "
            "--via reboot to reboot this machine.",
            toggle_boot_parameter(arena, toggle, SWITCH_OFF, query->machine->facts[FACT_ARCHITECTURE]));
    }
    return support;
}

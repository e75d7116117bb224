/* Says whether a toggle can be switched here, by asking its kind. */
#include "support.h"

#include "mitibench/text.h"

typedef struct toggle_support (*support_finder)(struct arena *arena, const struct support_query *query);

static const support_finder finders[TOGGLE_KIND_COUNT] = {
    [TOGGLE_PROCESS] = support_process,
    [TOGGLE_BUILD] = support_build,
    [TOGGLE_MACHINE] = support_machine,
    [TOGGLE_BOOT] = support_boot,
};

struct toggle_support toggle_support_of(struct arena *arena, const char *name, const struct machine *machine,
                                        const struct probe *probe)
{
    const struct toggle *toggle = toggle_find(name);
    if (!toggle)
        return (struct toggle_support){.state = "unknown",
                                       .mechanism = "",
                                       .reason = "There is no such toggle. mitibench status lists them."};
    const struct support_query query = {toggle, name, machine, probe};
    struct toggle_support support = finders[toggle->kind](arena, &query);
    support.toggle = toggle;
    support.setting = toggle_setting(toggle, machine->facts[FACT_ARCHITECTURE]);
    if (!probe)
        support.reason =
            "This is a saved dump, not a running machine. Run mitibench on that machine to switch it.";
    if (!support.state)
        support.state = text_or(switch_name(support.now), "unknown");
    support.available = !support.reason;
    return support;
}

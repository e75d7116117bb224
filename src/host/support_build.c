/* Decides whether the two builds of the built-in loops differ in their retpolines, and says why not. */
#include "support.h"

#include "internal.h"

static struct refusal why_unavailable(const struct machine *machine, const struct probe *probe)
{
    if (probe->plain_thunks < 0)
        return (struct refusal){"not built",
                                "The program " MICRO_PLAIN " is missing. Build or install mitibench again."};
    if (probe->retpoline_thunks < 0 && !processor_is_x86(machine))
        return (struct refusal){"unsupported", "Retpolines exist only on x86. Use an x86 machine."};
    if (probe->retpoline_thunks < 0)
        return (struct refusal){"not built", "The program " MICRO_RETPOLINE
                                             " is missing. Build mitibench with gcc 8, clang 6 or later."};
    if (probe->plain_thunks > 0)
        return (struct refusal){
            "forced on", "The plain build has retpolines too. Build mitibench without them in CFLAGS."};
    if (probe->retpoline_thunks == 0)
        return (struct refusal){"no effect",
                                "The code of " MICRO_RETPOLINE
                                " has no retpolines. Build mitibench again with the default CFLAGS."};
    return (struct refusal){0};
}

struct toggle_support support_build(struct arena *arena, const struct support_query *query)
{
    (void)arena;
    const struct probe *probe = query->probe;
    struct toggle_support support = {.mechanism =
                                         "retpolines in the built-in loops, not in the kernel or libraries"};
    if (!probe)
        return support;
    const struct refusal refusal = why_unavailable(query->machine, probe);
    if (probe->plain_thunks >= 0)
        support.now = probe->plain_thunks ? SWITCH_ON : SWITCH_OFF;
    support.state = refusal.state;
    support.reason = refusal.reason;
    return support;
}

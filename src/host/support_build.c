/* Says whether a build toggle can be switched, in the built-in loops or by the compiler, and why not. */
#include "support.h"

#include "internal.h"

static struct refusal why_not_in_loops(const struct machine *machine, const struct probe *probe)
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

static struct toggle_support support_in_loops(const struct support_query *query)
{
    const struct probe *probe = query->probe;
    struct toggle_support support = {.mechanism = "retpolines in the program, not in the kernel or libc"};
    if (!probe)
        return support;
    const struct refusal refusal = why_not_in_loops(query->machine, probe);
    if (probe->plain_thunks >= 0)
        support.now = probe->plain_thunks ? SWITCH_ON : SWITCH_OFF;
    support.state = refusal.state;
    support.reason = refusal.reason;
    return support;
}

/* NULL when no compiler was asked. */
static const struct compiled_toggle *compilers_answer(const struct support_query *query)
{
    for (int i = 0; query->probe && i < BUILD_TOGGLE_COUNT; i++)
        if (query->probe->compiled[i].toggle == query->toggle)
            return &query->probe->compiled[i];
    return NULL;
}

struct toggle_support support_build(struct arena *arena, const struct support_query *query)
{
    const struct compiled_toggle *answer = compilers_answer(query);
    if (query->toggle->is_in_loops) {
        struct toggle_support support = support_in_loops(query);
        if (answer && answer->reason)
            support.mechanism = "retpolines in the built-in loops only, since the compiler cannot make them";
        return support;
    }
    struct toggle_support support = {.state = "per build", .mechanism = query->toggle->title};
    if (answer && answer->reason) {
        support.state = query->probe->compiler ? "unsupported" : "no compiler";
        support.reason = answer->reason;
    } else if (answer) {
        support.mechanism =
            arena_printf(arena, "%s, with --build and %s", query->toggle->title, query->probe->compiler);
    }
    return support;
}

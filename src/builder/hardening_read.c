/* Decides from the counts of a build's code whether a mitigation is on, and says how complete it is. */
#include "hardening_table.h"

/* How often a trace was found, and in how many places it could have been. */
struct evidence {
    int found, places;
    bool occurs_by_chance; /* in assembly code, or in libraries that were compiled elsewhere */
};

static int all_returns(const struct code_counts *counts)
{
    return counts->raw_returns + counts->thunked_returns;
}

static struct evidence evidence_of(enum trace trace, const struct code_counts *counts)
{
    switch (trace) {
    case TRACE_THUNKED_BRANCHES:
        /* slh makes retpolines too, and is never on together with user-retpoline. */
        return (struct evidence){counts->stack_masks ? 0 : counts->thunked_branches,
                                 counts->thunked_branches + counts->raw_branches, false};
    case TRACE_THUNKED_RETURNS:
        return (struct evidence){counts->thunked_returns, all_returns(counts), false};
    case TRACE_BARRED_EXITS:
        return (struct evidence){counts->barred_exits, counts->barred_exits + counts->open_exits, true};
    case TRACE_STACK_MASKS:
        return (struct evidence){counts->stack_masks, all_returns(counts), false};
    case TRACE_FENCED_RETURNS:
        return (struct evidence){counts->fenced_returns, all_returns(counts), false};
    case TRACE_CLEARED_RETURNS:
        return (struct evidence){counts->cleared_returns, all_returns(counts), true};
    case TRACE_LANDING_PADS:
        return (struct evidence){counts->landing_pads, all_returns(counts), true};
    }
    return (struct evidence){0};
}

static const char *describe_barriers(struct arena *arena, const struct code_counts *counts,
                                     enum switch_state state)
{
    const int guarded = counts->barred_exits + counts->padded_exits;
    const int exits = guarded + counts->open_exits;
    const char *text = arena_printf(arena, "%d of %d returns and indirect jumps are followed by a %s",
                                    state == SWITCH_ON ? guarded : counts->barred_exits, exits,
                                    counts->architecture == CODE_X86 ? "trap" : "barrier");
    if (state == SWITCH_ON || !counts->padded_exits)
        return text;
    return arena_printf(arena, "%s, and %d by what may be padding", text, counts->padded_exits);
}

static const char *describe(struct arena *arena, enum trace trace, const struct code_counts *counts,
                            enum switch_state state)
{
    const struct evidence evidence = evidence_of(trace, counts);
    switch (trace) {
    case TRACE_THUNKED_BRANCHES:
        return arena_printf(arena, "%d of %d indirect branches go through a thunk%s",
                            counts->thunked_branches, evidence.places,
                            counts->stack_masks ? ", as part of slh" : "");
    case TRACE_THUNKED_RETURNS:
        return arena_printf(arena, "%d of %d returns go through a thunk", evidence.found, evidence.places);
    case TRACE_BARRED_EXITS:
        return describe_barriers(arena, counts, state);
    case TRACE_STACK_MASKS:
        return arena_printf(arena, "the stack pointer is masked in %d place%s", evidence.found,
                            text_plural(evidence.found));
    case TRACE_FENCED_RETURNS:
        if (evidence.found && counts->thunked_returns)
            return arena_printf(arena, "the code has %d fences, and the return thunk is fenced",
                                counts->fences);
        return arena_printf(arena, "the code has %d fence%s, and %d of %d returns are fenced", counts->fences,
                            text_plural(counts->fences), evidence.found, evidence.places);
    case TRACE_CLEARED_RETURNS:
        return arena_printf(arena, "%d of %d returns first clear scratch registers", evidence.found,
                            evidence.places);
    case TRACE_LANDING_PADS:
        return arena_printf(arena,
                            "the code has %d landing pad%s (%s), which the CPU and kernel may not enforce",
                            evidence.found, text_plural(evidence.found),
                            counts->architecture == CODE_X86 ? "endbr" : "bti or paciasp");
    }
    return "";
}

static struct hardening_reading reading_of(struct arena *arena, enum trace trace,
                                           const struct code_counts *counts, enum switch_state state)
{
    const char *sentence = describe(arena, trace, counts, state);
    if (counts->undecoded_bytes)
        sentence = arena_printf(arena, "%s; %d byte%s could not be decoded", sentence,
                                counts->undecoded_bytes, text_plural(counts->undecoded_bytes));
    if (state == SWITCH_ON)
        sentence = arena_printf(arena, "%s; libc is not covered", sentence);
    return (struct hardening_reading){.state = state, .sentence = sentence};
}

struct hardening_reading hardening_read(struct arena *arena, const struct compiler *compiler,
                                        const struct toggle *toggle, const struct code_counts *counts)
{
    enum { CHANCE_ONE_IN = 20 };
    (void)compiler;
    if (counts->architecture == CODE_OTHER)
        return (struct hardening_reading){
            .is_command_line_only = true,
            .sentence =
                "only the compiler's command line was checked, since the code is neither x86 nor arm64"};
    const enum trace trace = hardening_of(toggle)->trace;
    const struct evidence evidence = evidence_of(trace, counts);
    if (trace == TRACE_THUNKED_BRANCHES && evidence.places <= counts->start_up_branches && !evidence.found)
        return (struct hardening_reading){
            .sentence = "the code has no indirect branch of its own, so retpolines have nothing to replace"};
    const bool is_chance = evidence.occurs_by_chance && evidence.found <= evidence.places / CHANCE_ONE_IN;
    return reading_of(arena, trace, counts, evidence.found && !is_chance ? SWITCH_ON : SWITCH_OFF);
}

struct hardening_reading hardening_read_against(struct arena *arena, const struct compiler *compiler,
                                                const struct toggle *toggle, const struct code_counts *counts,
                                                const struct code_counts *opposite)
{
    const struct hardening_reading alone = hardening_read(arena, compiler, toggle, counts);
    const enum trace trace = hardening_of(toggle)->trace;
    const struct evidence here = evidence_of(trace, counts), there = evidence_of(trace, opposite);
    if (alone.is_command_line_only || alone.state == SWITCH_UNKNOWN)
        return alone;
    /* Code that no flag reaches is the same in both, so any difference is the compiler's work. */
    if (here.found != there.found && (here.occurs_by_chance || !here.found || !there.found))
        return reading_of(arena, trace, counts, here.found > there.found ? SWITCH_ON : SWITCH_OFF);
    return (struct hardening_reading){.sentence = arena_printf(arena, "both sides read alike: %s",
                                                               describe(arena, trace, counts, alone.state))};
}

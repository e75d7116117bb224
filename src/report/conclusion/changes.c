/* The sentences of a conclusion on how a cost differs between kernels, or among machines. */
#include "parts.h"

#include <math.h>

enum { MOST_NAMED = 4 };

/* "syscall (from +197.1% to +286.3%)" */
static const char *name_with_costs(const struct conclusion *conclusion, const struct row *row,
                                   const struct cost_change *change)
{
    return arena_printf(conclusion->arena, "%s (from %s to %s)", conclusion_name(conclusion, row),
                        estimate_cost_text(row_estimate(row, change->from_pair)).text,
                        estimate_cost_text(row_estimate(row, change->to_pair)).text);
}

static void add_change(struct conclusion *conclusion, const struct cost_change *change)
{
    enum { DEARER, CHEAPER, UNCHANGED, OPEN, KINDS };
    static const char *const words[KINDS] = {"rose", "fell", "stayed the same", "shows no clear change"};
    struct arena *arena = conclusion->arena;
    struct strings names[KINDS] = {0}, clauses = {0};
    EACH (row, conclusion->comparison->rows) {
        const struct estimate *estimate =
            &row->changes[INDEX_OF(change, conclusion->comparison->cost_changes)];
        if (row->heading.secondary || isnan(estimate->cost))
            continue;
        const enum verdict verdict = estimate_verdict(estimate);
        int kind = verdict == VERDICT_NO_DIFFERENCE ? UNCHANGED : OPEN;
        if (verdict == VERDICT_COSTS || verdict == VERDICT_SAVES)
            kind = verdict == VERDICT_COSTS ? DEARER : CHEAPER;
        strings_add(arena, &names[kind],
                    kind == DEARER || kind == CHEAPER ? name_with_costs(conclusion, row, change)
                                                      : conclusion_name(conclusion, row));
    }
    for (int kind = 0; kind < KINDS; kind++)
        if (names[kind].count)
            strings_add(arena, &clauses,
                        arena_printf(arena, "%s for %s", words[kind],
                                     conclusion_list(arena, names[kind], MOST_NAMED)));
    if (clauses.count)
        conclusion_say(conclusion, "From %s to %s, the cost of %s %s.", change->from_kernel,
                       change->to_kernel, change->name, strings_join(arena, &clauses, "; it "));
}

void conclusion_add_changes(struct conclusion *conclusion)
{
    const struct comparison *comparison = conclusion->comparison;
    for (int i = 0; i < int_min(comparison->cost_changes.count, MOST_NAMED); i++)
        add_change(conclusion, &comparison->cost_changes.items[i]);
    struct strings odd = {0};
    EACH (pair, comparison->pairs)
        if (pair->is_odd && comparison->columns.items[pair->other].group)
            strings_add_once(conclusion->arena, &odd, comparison->columns.items[pair->other].group);
    if (odd.count)
        conclusion_say(conclusion, "The costs on %s stand out among machines of the same kind.",
                       conclusion_list(conclusion->arena, odd, MOST_NAMED));
}

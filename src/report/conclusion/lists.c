/* The sentences of a conclusion that list what costs nothing, and what is still unclear. */
#include "parts.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_NAMED = 3, MOST_CLAUSES = 3 };
static const double MOST_USEFUL_BOUND_PCT = 1000;

/* The workloads that have one outcome with some changes. */
struct clause {
    const char *workloads;
    struct strings changes;
    int findings;
    double bound;   /* on the typical cost of them all; INFINITY where one has none */
    bool may_stall; /* so that the bound need not hold for the total time */
};

struct clauses {
    struct clause *items;
    int count, capacity;
};

static int by_change(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    if (a->words->change_number != b->words->change_number)
        return a->words->change_number - b->words->change_number;
    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    return (int)(a->words - b->words);
}

static double bound_of(const struct estimate *estimate)
{
    const bool is_bounded = *estimate_bound_text(estimate).text &&
                            estimate->stalls.state < STALLS_SUSPECTED &&
                            cost_percent(estimate->high) < MOST_USEFUL_BOUND_PCT;
    return is_bounded ? estimate->high : INFINITY;
}

static void add_bound(struct clause *clause, const struct estimate *estimate)
{
    clause->bound = fmax(clause->bound, bound_of(estimate));
    clause->may_stall = clause->may_stall || estimate->stalls.state > STALLS_RULED_OUT;
}

/* "redis-get", or "redis-get on web1" where other places have another outcome. */
static const char *name_workload(const struct conclusion *conclusion, const struct row *row,
                                 const struct strings *places, int all_places)
{
    struct arena *arena = conclusion->arena;
    const char *name = conclusion_name(conclusion, row);
    if (text_equal(name, UNNAMED_TIME))
        name = "the elapsed time";
    if (places->count == all_places && (all_places > 1 || !*places->items[0]))
        return name;
    if (places->count > 2)
        return arena_printf(arena, "%s in %d of %d cases", name, places->count, all_places);
    return arena_printf(arena, "%s %s", name, conclusion_list(arena, *places, 2));
}

/* Of the findings of one change, in the order of their rows. */
static struct clause clause_of(const struct conclusion *conclusion, const struct finding *first,
                               const struct finding *end, enum outcome outcome)
{
    struct arena *arena = conclusion->arena;
    struct clause clause = {0};
    struct strings names = {0};
    bool is_everywhere = true;
    for (const struct finding *at = first; at < end;) {
        const struct finding *start = at;
        struct strings places = {0};
        for (; at < end && at->row == start->row; at++)
            if (at->outcome == outcome) {
                strings_add(arena, &places, at->words->place);
                add_bound(&clause, at->estimate);
            }
        if (!places.count)
            continue;
        clause.findings += places.count;
        is_everywhere = is_everywhere && places.count == at - start;
        strings_add(arena, &names, name_workload(conclusion, start->row, &places, (int)(at - start)));
    }
    if (names.count > 2 && names.count == conclusion->workloads && is_everywhere)
        clause.workloads = arena_printf(arena, "all %d workloads", names.count);
    else if (names.count > MOST_NAMED)
        clause.workloads = arena_printf(arena, "%d of the %d workloads%s", names.count, conclusion->workloads,
                                        is_everywhere ? "" : " in some cases");
    else
        clause.workloads = conclusion_list(arena, names, MOST_NAMED);
    strings_add(arena, &clause.changes, first->words->change);
    return clause;
}

/* Changes with the same workloads share a clause. */
static void add_clause(struct arena *arena, struct clauses *clauses, const struct clause *added)
{
    EACH (clause, *clauses)
        if (text_equal(clause->workloads, added->workloads)) {
            strings_add(arena, &clause->changes, added->changes.items[0]);
            clause->findings += added->findings;
            clause->bound = fmax(clause->bound, added->bound);
            clause->may_stall = clause->may_stall || added->may_stall;
            return;
        }
    *VECTOR_ADD(arena, *clauses) = *added;
}

static struct clauses clauses_of(const struct conclusion *conclusion, enum outcome outcome)
{
    struct findings sorted = {0};
    struct clauses clauses = {0};
    EACH (finding, conclusion->findings)
        *VECTOR_ADD(conclusion->arena, sorted) = *finding;
    if (sorted.count)
        qsort(sorted.items, (size_t)sorted.count, sizeof *sorted.items, by_change);
    for (int first = 0, end = 0; first < sorted.count; first = end) {
        while (end < sorted.count &&
               sorted.items[end].words->change_number == sorted.items[first].words->change_number)
            end++;
        const struct clause clause = clause_of(conclusion, sorted.items + first, sorted.items + end, outcome);
        if (clause.findings)
            add_clause(conclusion->arena, &clauses, &clause);
    }
    return clauses;
}

/* Rounded up, as befits a bound. */
static struct phrase bound_text(const struct clause *clause)
{
    if (isinf(clause->bound))
        return (struct phrase){""};
    const double percent = cost_percent(clause->bound), steps = percent < 100 ? 10 : 1;
    return phrase_of(" (%sat most %s%s)", clause->findings > 1 ? "each " : "",
                     conclusion_percent(ceil(percent * steps) / steps).text,
                     clause->may_stall ? " in a typical trial" : "");
}

/* "for alu and syscall with ssbd; for all 5 workloads with seccomp" */
static const char *list_of(struct arena *arena, struct clauses clauses, enum outcome outcome)
{
    struct strings texts = {0};
    int omitted = 0;
    EACH (clause, clauses) {
        if (texts.count == MOST_CLAUSES) {
            omitted += clause->findings;
            continue;
        }
        const int changes = clause->changes.count;
        const char *with = changes > MOST_NAMED
                               ? arena_printf(arena, "%s, and %d more", clause->changes.items[0], changes - 1)
                               : strings_join(arena, &clause->changes, ", or with ");
        strings_add(arena, &texts,
                    arena_printf(arena, "for %s with %s%s", clause->workloads, with,
                                 outcome == OUTCOME_UNCLEAR ? bound_text(clause).text : ""));
    }
    if (omitted)
        strings_add(arena, &texts,
                    arena_printf(arena, "and in %d more case%s", omitted, text_plural(omitted)));
    return strings_join(arena, &texts, "; ");
}

void conclusion_add_same(struct conclusion *conclusion)
{
    double margin = NAN;
    EACH (finding, conclusion->findings)
        if (finding->outcome == OUTCOME_SAME)
            margin = fmax(margin, finding->estimate->margin);
    if (!isnan(margin))
        conclusion_say(conclusion, "There is no difference beyond %g%% %s.", cost_percent(margin),
                       list_of(conclusion->arena, clauses_of(conclusion, OUTCOME_SAME), OUTCOME_SAME));
}

/* For too many cases to list: their number, and each workload's bound, the programs first. */
static const char *summary_of_unclear(const struct conclusion *conclusion)
{
    struct arena *arena = conclusion->arena;
    struct strings programs = {0}, loops = {0};
    int cases = 0;
    for (int at = 0; at < conclusion->findings.count;) {
        const struct row *row = conclusion->findings.items[at].row;
        struct clause clause = {0};
        for (; at < conclusion->findings.count && conclusion->findings.items[at].row == row; at++)
            if (conclusion->findings.items[at].outcome == OUTCOME_UNCLEAR) {
                clause.findings++;
                add_bound(&clause, conclusion->findings.items[at].estimate);
            }
        cases += clause.findings;
        if (clause.findings)
            strings_add(
                arena, heading_is_built_in_loop(&row->heading) ? &loops : &programs,
                arena_printf(arena, "%s%s", conclusion_name(conclusion, row), bound_text(&clause).text));
    }
    EACH (loop, loops)
        strings_add(arena, &programs, *loop);
    return arena_printf(arena, "in %d of %d cases, for %s", cases, conclusion->findings.count,
                        conclusion_list(arena, programs, MOST_NAMED));
}

void conclusion_add_unclear(struct conclusion *conclusion)
{
    const struct clauses clauses = clauses_of(conclusion, OUTCOME_UNCLEAR);
    if (clauses.count)
        conclusion_say(conclusion, "It is still unclear whether there is a cost %s.",
                       clauses.count < MOST_CLAUSES ? list_of(conclusion->arena, clauses, OUTCOME_UNCLEAR)
                                                    : summary_of_unclear(conclusion));
}

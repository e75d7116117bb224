/* The sentences of a conclusion that give figures: costs, savings, stalls, and what only seems so. */
#include "parts.h"

#include "mitibench/unit.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PROGRAMS = 4, MOST_LOOPS = 2, MOST_OTHER_COSTS = 3, MOST_NAMED = 4, LEAST_FOR_MEAN = 5 };

/* Programs come before loops, and then the larger difference first. */
static int by_weight(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    const bool a_is_loop = heading_is_built_in_loop(&a->row->heading);
    if (a_is_loop != heading_is_built_in_loop(&b->row->heading))
        return a_is_loop ? 1 : -1;
    if (fabs(a->estimate->cost) != fabs(b->estimate->cost))
        return fabs(a->estimate->cost) > fabs(b->estimate->cost) ? -1 : 1;
    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    return (int)(a->words - b->words);
}

static struct findings findings_of(const struct conclusion *conclusion, enum outcome outcome)
{
    struct findings found = {0};
    EACH (finding, conclusion->findings)
        if (finding->outcome == outcome)
            *VECTOR_ADD(conclusion->arena, found) = *finding;
    if (found.count)
        qsort(found.items, (size_t)found.count, sizeof *found.items, by_weight);
    return found;
}

/* The first finding of each row. */
static struct findings leaders_of(const struct conclusion *conclusion, const struct findings *findings)
{
    bool *is_seen = ARENA_ARRAY(conclusion->arena, bool, conclusion->comparison->rows.count);
    struct findings leaders = {0};
    EACH (finding, *findings) {
        const int row = INDEX_OF(finding->row, conclusion->comparison->rows);
        if (!is_seen[row])
            *VECTOR_ADD(conclusion->arena, leaders) = *finding;
        is_seen[row] = true;
    }
    return leaders;
}

static struct phrase percent_of(double cost)
{
    return conclusion_percent(cost_percent(cost));
}

static bool is_rate(const struct row *row)
{
    return !row->is_rescaled && unit_is_rate(row->heading.unit);
}

/* "7.3% more time". A score or a size is no time, though its cost is reckoned like one. */
static struct phrase amount_of(const struct row *row, double cost)
{
    if (!is_rate(row) && !unit_is_time(row->heading.unit))
        return phrase_of("%s %s", percent_of(cost).text, cost > 0 ? "worse" : "better");
    return phrase_of(
        "%s %s %stime", percent_of(cost).text, cost > 0 ? "more" : "less",
        text_equal(row->heading.clock, "cpu") && !heading_is_built_in_loop(&row->heading) ? "CPU " : "");
}

/* "redis-get takes 7.3% more time" */
static const char *claim_of(const struct conclusion *conclusion, const struct finding *finding)
{
    const struct row *row = finding->row;
    const char *name = conclusion_name(conclusion, row);
    const double cost = finding->estimate->cost;
    const bool is_sure = finding->outcome != OUTCOME_UNCONFIRMED;
    if (text_equal(name, "Elapsed time")) /* of an imported log, which does not say what was timed */
        return arena_printf(conclusion->arena, "The elapsed time %s %s %s", is_sure ? "is" : "seems",
                            percent_of(cost).text, cost > 0 ? "longer" : "shorter");
    const char *verb = is_sure ? "does" : "seems to do";
    if (is_rate(row) || unit_is_time(row->heading.unit))
        verb = is_sure ? "takes" : "seems to take";
    return arena_printf(conclusion->arena, "%s %s %s", name, verb, amount_of(row, cost).text);
}

/* With its interval, and for a rate what becomes of that. */
static const char *full_statement_of(const struct conclusion *conclusion, const struct finding *finding)
{
    struct arena *arena = conclusion->arena;
    const struct estimate *estimate = finding->estimate;
    const bool costs = estimate->cost > 0;
    const struct phrase rate =
        phrase_of(", which is %s %s throughput", percent_of(-estimate->cost).text, costs ? "less" : "more");
    return arena_printf(
        arena, "%s %s (between %s and %s)%s", claim_of(conclusion, finding),
        conclusion_with(arena, finding->words), percent_of(costs ? estimate->low : estimate->high).text,
        percent_of(costs ? estimate->high : estimate->low).text, is_rate(finding->row) ? rate.text : "");
}

/* The lead's least cost in another place, and the largest of each other change. */
static struct strings other_costs(const struct conclusion *conclusion, const struct findings *costs,
                                  const struct finding *lead)
{
    struct arena *arena = conclusion->arena;
    bool *is_named = ARENA_ARRAY(arena, bool, conclusion->comparison->pairs.count);
    const struct finding *least = lead;
    int places = 0;
    struct strings texts = {0};
    EACH (cost, *costs)
        if (cost->row == lead->row && cost->words->change_number == lead->words->change_number) {
            least = cost;
            places++;
        }
    if (places > 1)
        strings_add(arena, &texts,
                    arena_printf(arena, "%s%s %s", places > 2 ? "as little as " : "",
                                 percent_of(least->estimate->cost).text, least->words->place));
    is_named[lead->words->change_number] = true;
    EACH (cost, *costs) {
        if (cost->row != lead->row || is_named[cost->words->change_number])
            continue;
        is_named[cost->words->change_number] = true;
        strings_add(arena, &texts,
                    arena_printf(arena, "%s %s", percent_of(cost->estimate->cost).text,
                                 conclusion_with(arena, cost->words)));
    }
    return texts;
}

static bool is_largest_of_several(const struct findings *costs, const struct finding *lead)
{
    EACH (cost, *costs)
        if (cost->estimate->cost > lead->estimate->cost)
            return false;
    return costs->count > 1 && costs->items[0].estimate == lead->estimate;
}

static void add_workload(struct conclusion *conclusion, const struct findings *costs,
                         const struct finding *lead)
{
    struct arena *arena = conclusion->arena;
    const struct strings others = other_costs(conclusion, costs, lead);
    const char *more = arena_printf(arena, " It pays %s.", conclusion_list(arena, others, MOST_OTHER_COSTS));
    conclusion_say(conclusion, "%s%s.%s", is_largest_of_several(costs, lead) ? "The largest cost: " : "",
                   full_statement_of(conclusion, lead), others.count ? more : "");
}

static void add_confirmed(struct conclusion *conclusion)
{
    struct arena *arena = conclusion->arena;
    const struct findings costs = findings_of(conclusion, OUTCOME_COSTS),
                          leaders = leaders_of(conclusion, &costs);
    struct strings rest = {0};
    EACH (lead, leaders) {
        const int most = heading_is_built_in_loop(&lead->row->heading) ? MOST_LOOPS : MOST_PROGRAMS;
        if (INDEX_OF(lead, leaders) < most)
            add_workload(conclusion, &costs, lead);
        else
            strings_add(arena, &rest,
                        arena_printf(arena, "%s (%s %s)", conclusion_name(conclusion, lead->row),
                                     percent_of(lead->estimate->cost).text,
                                     conclusion_with(arena, lead->words)));
    }
    if (rest.count)
        conclusion_say(conclusion, "There is also a cost for %s.",
                       conclusion_list(arena, rest, MOST_OTHER_COSTS));
}

static void add_savings(struct conclusion *conclusion)
{
    const struct findings savings = findings_of(conclusion, OUTCOME_SAVES);
    if (!savings.count)
        return;
    const int more = savings.count - 1;
    conclusion_say(conclusion, "%s%s.", full_statement_of(conclusion, &savings.items[0]),
                   more ? phrase_of("; %d more result%s a saving", more, more == 1 ? " shows" : "s show").text
                        : "");
}

static void add_stalls(struct conclusion *conclusion)
{
    struct arena *arena = conclusion->arena;
    const struct findings stalled = findings_of(conclusion, OUTCOME_STALLS);
    if (!stalled.count)
        return;
    const struct finding *first = &stalled.items[0];
    const int more = stalled.count - 1;
    conclusion_say(
        conclusion,
        "%s stalls now and then on one side: in total it took %s %s, while for the typical trial the "
        "verdict is \"%s\"%s.",
        conclusion_name(conclusion, first->row), amount_of(first->row, first->estimate->stalls.mean).text,
        conclusion_with(arena, first->words),
        text_split(arena, estimate_wording(first->estimate).text, ";").items[0],
        more ? phrase_of("; %d more result%s stalls", more, more == 1 ? " has" : "s have").text : "");
}

/* A tail latency can suffer where the main figure does not. */
static void add_further_figure(struct conclusion *conclusion)
{
    const struct row *main_row = NULL;
    struct finding worst = {0};
    EACH (row, conclusion->comparison->rows) {
        if (!row->heading.secondary)
            main_row = row;
        if (!row->heading.secondary || !main_row)
            continue;
        EACH (cost, row->costs) {
            const struct estimate *estimate = &cost->estimate;
            if (estimate_verdict(estimate) == VERDICT_COSTS &&
                estimate->low > fmax(estimate->margin, row_estimate(main_row, cost->pair)->high) &&
                (!worst.row || estimate->cost > worst.estimate->cost))
                worst = (struct finding){row, &conclusion->words[cost->pair], estimate, OUTCOME_COSTS};
        }
    }
    if (worst.row)
        conclusion_say(conclusion, "A further figure suffers more than its main one: %s is %s worse %s.",
                       conclusion_name(conclusion, worst.row), percent_of(worst.estimate->cost).text,
                       conclusion_with(conclusion->arena, worst.words));
}

void conclusion_add_costs(struct conclusion *conclusion)
{
    add_confirmed(conclusion);
    add_stalls(conclusion);
    add_further_figure(conclusion);
    add_savings(conclusion);
}

static const char *why_unconfirmed(const struct estimate *estimate)
{
    if (estimate->never_varies)
        return "the samples never vary, so their noise is unknown";
    if (!estimate_has_interval(estimate))
        return "too few repeats are on record to tell it from noise";
    if (estimate->design == DESIGN_RUNS)
        return "each side ran at another time, and the noise between boots is unknown";
    return "the placement of the code could explain it";
}

/* Only of many programs in one pair: of loops, a mean says nothing about a machine. */
static void add_mean(struct conclusion *conclusion)
{
    const struct pair *pair = conclusion->comparison->pairs.items;
    if (conclusion->comparison->pairs.count != 1 || pair->loops || pair->results < LEAST_FOR_MEAN)
        return;
    const enum cost_mark mark = mark_of_verdict(estimate_verdict(&pair->overall));
    const bool is_sure = mark == MARK_NONE || mark == MARK_SAME;
    conclusion_say(conclusion, "The geometric mean of the %d costs is %s%s.", pair->results,
                   estimate_cost_text(&pair->overall).text,
                   is_sure ? "" : phrase_of(", which is %s", mark_meaning(mark)).text);
}

void conclusion_add_unconfirmed(struct conclusion *conclusion)
{
    enum { MOST_STATED = 2 };
    struct arena *arena = conclusion->arena;
    const struct findings all = findings_of(conclusion, OUTCOME_UNCONFIRMED),
                          leaders = leaders_of(conclusion, &all);
    struct strings statements = {0}, reasons = {0};
    const int stated = int_min(leaders.count, MOST_STATED);
    for (int i = 0; i < stated; i++) {
        const struct finding *lead = &leaders.items[i];
        const bool shares_words = i + 1 < stated && lead[1].words == lead->words;
        strings_add(arena, &statements,
                    arena_printf(arena, "%s%s%s", claim_of(conclusion, lead), shares_words ? "" : " ",
                                 shares_words ? "" : conclusion_with(arena, lead->words)));
        strings_add_once(arena, &reasons, why_unconfirmed(leaders.items[i].estimate));
    }
    const int more = all.count - statements.count;
    if (all.count)
        conclusion_say(
            conclusion, "%s. That is unconfirmed, because %s%s.", strings_join(arena, &statements, " and "),
            strings_join(arena, &reasons, ", or "),
            more ? phrase_of("; %d more result%s unconfirmed too", more, more == 1 ? " is" : "s are").text
                 : "");
    add_mean(conclusion);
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
        strings_add(arena, &names[kind], conclusion_name(conclusion, row));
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

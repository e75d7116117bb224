/* The sentences of a conclusion that give figures: costs, savings, stalls, and what only seems so. */
#include "parts.h"

#include "mitibench/unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_NAMED = 4,
    MOST_PROGRAMS = 4,
    MOST_LOOPS = 2,
    MOST_OTHER_COSTS = 3,
    MOST_STALLED = 2,
    LEAST_FOR_MEAN = 5
};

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
    return !row->is_rescaled && unit_is_rate(row->heading.unit) && row->heading.direction == DIRECTION_HIGHER;
}

/* Whether its cost is extra time for the same work. */
static bool costs_time(const struct row *row)
{
    return is_rate(row) || (unit_is_time(row->heading.unit) && row->heading.direction != DIRECTION_HIGHER);
}

/* "7.3% more time". A score or a size is no time, though its cost is reckoned like one. */
static struct phrase amount_of(const struct row *row, double cost)
{
    if (!costs_time(row))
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
    if (text_equal(name, UNNAMED_TIME))
        return arena_printf(conclusion->arena, "The elapsed time %s %s %s", is_sure ? "is" : "seems",
                            percent_of(cost).text, cost > 0 ? "longer" : "shorter");
    const char *verb = is_sure ? "does" : "seems to do";
    if (costs_time(row))
        verb = is_sure ? "takes" : "seems to take";
    return arena_printf(conclusion->arena, "%s %s %s", name, verb, amount_of(row, cost).text);
}

/* Where higher is better, the figure itself moves by another share than the cost. Else empty. */
static struct phrase own_change_of(const struct row *row, double cost)
{
    if (is_rate(row))
        return phrase_of(", which is %s %s throughput", percent_of(-cost).text, cost > 0 ? "less" : "more");
    if (row->is_rescaled || row->heading.direction != DIRECTION_HIGHER)
        return (struct phrase){""};
    return phrase_of(": its figure is %s %s", percent_of(-cost).text, cost > 0 ? "lower" : "higher");
}

/* With its interval. */
static const char *full_statement_of(const struct conclusion *conclusion, const struct finding *finding)
{
    struct arena *arena = conclusion->arena;
    const struct estimate *estimate = finding->estimate;
    const bool costs = estimate->cost > 0;
    return arena_printf(arena, "%s %s (between %s and %s)%s", claim_of(conclusion, finding),
                        conclusion_with(arena, finding->words),
                        percent_of(costs ? estimate->low : estimate->high).text,
                        percent_of(costs ? estimate->high : estimate->low).text,
                        own_change_of(finding->row, estimate->cost).text);
}

static bool is_elsewhere_of(const struct finding *finding, const struct finding *lead)
{
    return finding->row == lead->row && finding->words->change_number == lead->words->change_number;
}

/* A sentence on the lead's change in its other places, or an empty text. */
static const char *other_places(const struct conclusion *conclusion, const struct findings *costs,
                                const struct finding *lead)
{
    struct arena *arena = conclusion->arena;
    const struct finding *least = lead;
    int paying = 0, places = 0;
    EACH (finding, conclusion->findings)
        if (is_elsewhere_of(finding, lead))
            places++;
    EACH (cost, *costs)
        if (is_elsewhere_of(cost, lead)) {
            least = cost;
            paying++;
        }
    if (paying < 2)
        return "";
    const struct phrase percent = percent_of(least->estimate->cost);
    if (paying == 2)
        return arena_printf(arena, " It pays %s %s.", percent.text, least->words->place);
    const struct phrase cases =
        paying == places ? phrase_of("all %d", places) : phrase_of("%d of %d", paying, places);
    if (text_equal(percent.text, percent_of(lead->estimate->cost).text))
        return arena_printf(arena, " It pays as much in %s cases.", cases.text);
    return arena_printf(arena, " A cost is confirmed in %s cases, and the least of those is %s %s.",
                        cases.text, percent.text, least->words->place);
}

/* A sentence on the largest cost of each other change, or an empty text. */
static const char *other_changes(const struct conclusion *conclusion, const struct findings *costs,
                                 const struct finding *lead)
{
    struct arena *arena = conclusion->arena;
    bool *is_named = ARENA_ARRAY(arena, bool, conclusion->comparison->pairs.count);
    struct strings texts = {0};
    is_named[lead->words->change_number] = true;
    EACH (cost, *costs) {
        if (cost->row != lead->row || is_named[cost->words->change_number])
            continue;
        is_named[cost->words->change_number] = true;
        struct pair_words words = *cost->words;
        if (words.replacement && text_equal(words.replaced, lead->words->replaced))
            words.change = words.replacement;
        strings_add(arena, &texts,
                    arena_printf(arena, "%s %s", percent_of(cost->estimate->cost).text,
                                 conclusion_with(arena, &words)));
    }
    return texts.count ? arena_printf(arena, " It pays %s.", conclusion_list(arena, texts, MOST_OTHER_COSTS))
                       : "";
}

/* Empty unless the lead is the largest of several confirmed costs. */
static const char *rank_of(const struct conclusion *conclusion, const struct findings *costs,
                           const struct finding *lead)
{
    if (costs->count < 2 || costs->items[0].estimate != lead->estimate)
        return "";
    const char *rank = "The largest cost: ";
    EACH (finding, conclusion->findings) {
        const struct estimate *estimate = finding->estimate;
        const bool stalls = finding->outcome == OUTCOME_STALLS;
        if (estimate->cost <= lead->estimate->cost &&
            !(stalls && estimate->stalls.mean > lead->estimate->cost))
            continue;
        if (stalls || finding->outcome == OUTCOME_COSTS)
            return "";
        rank = "The largest confirmed cost: ";
    }
    return rank;
}

static void add_workload(struct conclusion *conclusion, const struct findings *costs,
                         const struct finding *lead)
{
    conclusion_say(conclusion, "%s%s.%s%s", rank_of(conclusion, costs, lead),
                   full_statement_of(conclusion, lead), other_places(conclusion, costs, lead),
                   other_changes(conclusion, costs, lead));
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

/* The workloads of the findings after the first `stated`, each once. */
static const char *names_of_rest(const struct conclusion *conclusion, const struct findings *findings,
                                 int stated)
{
    const struct findings rest = {.items = findings->items + stated, .count = findings->count - stated},
                          leaders = leaders_of(conclusion, &rest);
    struct strings names = {0};
    EACH (lead, leaders)
        strings_add(conclusion->arena, &names, conclusion_name(conclusion, lead->row));
    return conclusion_list(conclusion->arena, names, MOST_NAMED);
}

static void add_savings(struct conclusion *conclusion)
{
    const struct findings savings = findings_of(conclusion, OUTCOME_SAVES);
    if (!savings.count)
        return;
    const int more = savings.count - 1;
    const char *rest = arena_printf(conclusion->arena, " There is a saving in %d more case%s, for %s.", more,
                                    text_plural(more), names_of_rest(conclusion, &savings, 1));
    conclusion_say(conclusion, "%s.%s", full_statement_of(conclusion, &savings.items[0]), more ? rest : "");
}

static void add_stalls(struct conclusion *conclusion)
{
    struct arena *arena = conclusion->arena;
    const struct findings stalled = findings_of(conclusion, OUTCOME_STALLS);
    const int stated = int_min(stalled.count, MOST_STALLED), more = stalled.count - stated;
    for (int i = 0; i < stated; i++) {
        const struct finding *at = &stalled.items[i];
        conclusion_say(conclusion,
                       "%s stalls now and then, more on one side: over all trials it %s %s %s, while for the "
                       "typical trial the verdict is \"%s\".",
                       conclusion_name(conclusion, at->row), costs_time(at->row) ? "took" : "did",
                       amount_of(at->row, at->estimate->stalls.mean).text, conclusion_with(arena, at->words),
                       text_split(arena, estimate_wording(at->estimate).text, ";").items[0]);
    }
    if (more)
        conclusion_say(conclusion, "There are stalls in %d more case%s, for %s.", more, text_plural(more),
                       names_of_rest(conclusion, &stalled, stated));
}

/* A tail latency can suffer where the main figure does not, and a server's CPU time can be clear where its
 * throughput is not yet. */
static void add_further_figure(struct conclusion *conclusion)
{
    const struct row *main_row = NULL;
    struct finding worst = {0};
    bool exceeds_main = false;
    EACH (row, conclusion->comparison->rows) {
        if (!row->heading.secondary)
            main_row = row;
        if (!row->heading.secondary || !main_row)
            continue;
        EACH (cost, row->costs) {
            const struct estimate *estimate = &cost->estimate,
                                  *main_cost = row_estimate(main_row, cost->pair);
            const bool exceeds = estimate->low > main_cost->high;
            if (estimate_verdict(estimate) != VERDICT_COSTS || estimate->low <= estimate->margin ||
                (!exceeds && estimate_verdict(main_cost) != VERDICT_INCONCLUSIVE) ||
                (worst.row && estimate->cost <= worst.estimate->cost))
                continue;
            worst = (struct finding){row, &conclusion->words[cost->pair], estimate, OUTCOME_COSTS};
            exceeds_main = exceeds;
        }
    }
    if (worst.row)
        conclusion_say(conclusion, "A further figure %s: %s is %s worse %s.",
                       exceeds_main ? "suffers more than its main one" : "already shows a cost",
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
    conclusion_say(conclusion, "The geometric mean of the %d costs is %s%s%s.", pair->results,
                   pair->emulated ? EMULATED_MARK : "", estimate_cost_text(&pair->overall).text,
                   is_sure ? "" : phrase_of(", which is %s", mark_meaning(mark)).text);
}

static bool differs_most(const struct conclusion *conclusion, const struct finding *lead)
{
    EACH (finding, conclusion->findings)
        if (fabs(finding->estimate->cost) > fabs(lead->estimate->cost))
            return false;
    return true;
}

void conclusion_add_unconfirmed(struct conclusion *conclusion)
{
    enum { MOST_STATED = 2 };
    struct arena *arena = conclusion->arena;
    const struct findings all = findings_of(conclusion, OUTCOME_UNCONFIRMED),
                          leaders = leaders_of(conclusion, &all);
    struct strings statements = {0}, reasons = {0};
    const int stated = int_min(leaders.count, MOST_STATED);
    for (int i = 0; leaders.items && i < stated; i++) {
        const struct finding *lead = &leaders.items[i];
        const bool shares_words = i + 1 < stated && lead[1].words == lead->words;
        strings_add(arena, &statements,
                    arena_printf(arena, "%s%s%s", claim_of(conclusion, lead), shares_words ? "" : " ",
                                 shares_words ? "" : conclusion_with(arena, lead->words)));
        strings_add_once(arena, &reasons, why_unconfirmed(leaders.items[i].estimate));
    }
    const int more = all.count - statements.count;
    const bool is_extreme = all.items && more && differs_most(conclusion, all.items);
    if (is_extreme && statements.items &&
        text_equal(conclusion_name(conclusion, all.items[0].row), UNNAMED_TIME))
        statements.items[0] = arena_printf(arena, "the%s", statements.items[0] + strlen("The"));
    if (all.count)
        conclusion_say(
            conclusion, "%s%s. That is unconfirmed, because %s%s.", is_extreme ? "At the extreme, " : "",
            strings_join(arena, &statements, " and "), strings_join(arena, &reasons, ", or "),
            more ? phrase_of("; %d more result%s unconfirmed too", more, more == 1 ? " is" : "s are").text
                 : "");
    add_mean(conclusion);
}

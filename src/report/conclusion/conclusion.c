/* Says in a few plain sentences what a comparison found. */
#include "parts.h"

#include <math.h>

static enum outcome outcome_of(const struct estimate *estimate)
{
    if (estimate->stalls.state == STALLS_FOUND)
        return OUTCOME_STALLS;
    const bool is_slight = -estimate->margin < estimate->low && estimate->high < estimate->margin &&
                           estimate->stalls.state < STALLS_SUSPECTED;
    switch (estimate_verdict(estimate)) {
    case VERDICT_COSTS:
        return is_slight ? OUTCOME_SAME : OUTCOME_COSTS;
    case VERDICT_SAVES:
        return is_slight ? OUTCOME_SAME : OUTCOME_SAVES;
    case VERDICT_NO_DIFFERENCE:
        return OUTCOME_SAME;
    case VERDICT_INCONCLUSIVE:
        return OUTCOME_UNCLEAR;
    case VERDICT_NO_INTERVAL:
    case VERDICT_UNCONFIRMED:
        break;
    }
    return OUTCOME_UNCONFIRMED;
}

static void collect_findings(struct conclusion *conclusion)
{
    EACH (row, conclusion->comparison->rows) {
        const int before = conclusion->findings.count;
        EACH (cost, row->costs)
            if (!row->heading.secondary && !isnan(cost->estimate.cost))
                *VECTOR_ADD(conclusion->arena, conclusion->findings) = (struct finding){
                    row, &conclusion->words[cost->pair], &cost->estimate, outcome_of(&cost->estimate)};
        if (conclusion->findings.count > before)
            conclusion->workloads++;
    }
}

static const char *why_no_costs(const struct comparison *comparison)
{
    EACH (session, comparison->sessions)
        if ((*session)->damage)
            return "What could be read gives no cost.";
    if (comparison->columns.count < 2)
        return "There is only one configuration, so no cost was measured.";
    return "No result has a figure on both sides that can be compared, so no cost is known.";
}

struct strings report_conclusion(struct arena *arena, const struct comparison *comparison,
                                 const struct history *history)
{
    struct conclusion conclusion = {.arena = arena, .comparison = comparison};
    if (comparison_is_of_top(comparison)) {
        conclusion_add_subjects(&conclusion);
        return conclusion.sentences;
    }
    conclusion.words = conclusion_pair_words(arena, comparison);
    conclusion.names = conclusion_row_names(arena, comparison);
    collect_findings(&conclusion);
    conclusion_add_preface(&conclusion);
    conclusion_add_costs(&conclusion);
    conclusion_add_unconfirmed(&conclusion);
    conclusion_add_changes(&conclusion);
    conclusion_add_same(&conclusion);
    conclusion_add_unclear(&conclusion);
    const int before = conclusion.sentences.count;
    if (explanation_applies(comparison))
        conclusion_add_explanation(&conclusion, history);
    if (!conclusion.findings.count && conclusion.sentences.count == before)
        conclusion_say(&conclusion, "%s", why_no_costs(comparison));
    conclusion_add_limits(&conclusion);
    return conclusion.sentences;
}

void report_draw_conclusion(struct canvas *canvas, const struct comparison *comparison,
                            const struct history *history)
{
    const struct strings sentences = report_conclusion(canvas->arena, comparison, history);
    EACH (sentence, sentences)
        canvas_wrap(canvas, ROLE_TEXT, " - ", *sentence);
}

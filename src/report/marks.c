/* The marks that say how far a cost in a table can be trusted, and their legend. */
#include "mitibench/marks.h"

#include <math.h>

static const struct {
    const char *sign, *meaning;
} mark_infos[MARK_COUNT] = {
    [MARK_NONE] = {"", NULL},
    [MARK_SAME] = {"=", "same"},
    [MARK_UNCLEAR] = {"~", "unclear"},
    [MARK_UNCONFIRMED] = {"?", "unconfirmed"},
    [MARK_STALLS] = {"mean", "with stalls"},
    [MARK_EMULATED] = {"*", "emulated, no hardware's cost"},
};

const char *mark_sign(enum cost_mark mark)
{
    return mark_infos[mark].sign;
}

const char *mark_meaning(enum cost_mark mark)
{
    return mark_infos[mark].meaning;
}

enum cost_mark mark_of_verdict(enum verdict verdict)
{
    switch (verdict) {
    case VERDICT_COSTS:
    case VERDICT_SAVES:
        return MARK_NONE;
    case VERDICT_NO_DIFFERENCE:
        return MARK_SAME;
    case VERDICT_INCONCLUSIVE:
        return MARK_UNCLEAR;
    case VERDICT_NO_INTERVAL:
    case VERDICT_UNCONFIRMED:
        break;
    }
    return MARK_UNCONFIRMED;
}

static enum cost_mark mark_of(const struct estimate *estimate)
{
    if (isnan(estimate->cost))
        return MARK_NONE;
    return estimate->stalls.state == STALLS_FOUND ? MARK_STALLS : mark_of_verdict(estimate_verdict(estimate));
}

struct phrase report_short_cost(const struct estimate *estimate)
{
    if (isnan(estimate->cost))
        return phrase_of("-");
    if (mark_of(estimate) == MARK_STALLS) /* a cell holds one figure; a note gives both */
        return estimate_mean_text(estimate);
    return phrase_of("%s%s", mark_sign(mark_of(estimate)), estimate_cost_text(estimate).text);
}

struct phrase report_marked_cost(const struct estimate *estimate, bool is_emulated)
{
    const bool has_mark = is_emulated && !isnan(estimate->cost);
    return phrase_of("%s%s", has_mark ? mark_sign(MARK_EMULATED) : "", report_short_cost(estimate).text);
}

void marks_add(struct marks *marks, const struct estimate *estimate, bool is_emulated)
{
    marks->is_shown[mark_of(estimate)] = true;
    if (is_emulated && !isnan(estimate->cost))
        marks->is_shown[MARK_EMULATED] = true;
}

const char *marks_legend(struct arena *arena, const struct marks *marks)
{
    struct strings parts = {0};
    for (enum cost_mark mark = MARK_NONE + 1; mark < MARK_COUNT; mark++)
        if (marks->is_shown[mark])
            strings_add(arena, &parts, arena_printf(arena, "%s %s", mark_sign(mark), mark_meaning(mark)));
    return strings_join(arena, &parts, "   ");
}

const char *report_legend(struct arena *arena, const struct comparison *comparison)
{
    struct marks marks = {0};
    EACH (row, comparison->rows)
        EACH (cost, row->costs)
            marks_add(&marks, &cost->estimate, row->heading.is_emulated);
    return marks_legend(arena, &marks);
}

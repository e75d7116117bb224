/* Says whether a toggle's cost changed from one kernel to another. */
#include "mitibench/report.h"

#include <math.h>

const char *report_change_title(struct arena *arena, const struct cost_change *change)
{
    return arena_printf(arena, "Did the cost of %s change from %s to %s?", change->name, change->from_kernel,
                        change->to_kernel);
}

const char *report_change_verdict(const struct estimate *change)
{
    const enum verdict verdict = estimate_verdict(change);
    switch (verdict) {
    case VERDICT_COSTS:
        return "dearer";
    case VERDICT_SAVES:
        return "cheaper";
    case VERDICT_NO_DIFFERENCE:
        return "unchanged";
    default:
        return verdict_name(verdict);
    }
}

struct phrase report_change_wording(const struct estimate *change)
{
    const enum verdict verdict = estimate_verdict(change);
    if (verdict == VERDICT_NO_DIFFERENCE)
        return phrase_of("no change beyond %g%%", cost_percent(change->margin));
    if (verdict == VERDICT_NO_INTERVAL)
        return phrase_of("time ratio %s (no interval)", estimate_cost_text(change).text);
    return phrase_of("%s: time ratio %s %s", report_change_verdict(change), estimate_cost_text(change).text,
                     estimate_interval_text(change).text);
}

static void draw_change(struct canvas *canvas, const struct cost_change *change, const struct row *row,
                        const struct estimate *estimate)
{
    canvas_wrap(canvas, report_verdict_role(estimate), "   ",
                arena_printf(canvas->arena, "%s: %s, then %s; %s", report_row_name(canvas->arena, row),
                             estimate_cost_text(row_estimate(row, change->from_pair)).text,
                             estimate_cost_text(row_estimate(row, change->to_pair)).text,
                             report_change_wording(estimate).text));
}

void report_cost_changes(struct canvas *canvas, const struct comparison *comparison, const struct row *only)
{
    const int lines_before = canvas->count;
    EACH (change, comparison->cost_changes) {
        const int index = INDEX_OF(change, comparison->cost_changes);
        struct canvas rows = canvas_new(canvas->arena, canvas->width);
        EACH (row, comparison->rows)
            if ((!only || row == only) && !isnan(row->changes[index].cost))
                draw_change(&rows, change, row, &row->changes[index]);
        if (!rows.count)
            continue;
        if (canvas->count)
            canvas_line(canvas);
        canvas_wrap(canvas, ROLE_TITLE, " ", report_change_title(canvas->arena, change));
        canvas_append(canvas, &rows);
    }
    if (canvas->count > lines_before)
        canvas_wrap(canvas, ROLE_QUIET, "   ", REPORT_CHANGE_MEANING);
}

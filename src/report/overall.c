/* The overall costs, with what they cover and what they do not stand for. */
#include "mitibench/report.h"

enum { MOST_NAMED_RESULTS = 6 };

struct phrase report_coverage(const struct pair *pair)
{
    return phrase_of("%d %s%s", pair->results,
                     pair->loops && pair->loops == pair->results ? "built-in loop" : "result",
                     text_plural(pair->results));
}

const char *report_overall_limits(struct arena *arena, const struct comparison *comparison,
                                  const struct pair *only)
{
    bool has_loops = false;
    struct strings left_out = {0};
    EACH (pair, comparison->pairs) {
        if (only && pair != only)
            continue;
        has_loops = has_loops || pair->loops;
        EACH (name, pair->left_out)
            strings_add(arena, &left_out, *name);
    }
    strings_drop_repeats(&left_out);
    const char *scope = has_loops ? "Built-in loops magnify costs: this is not the machine's speed."
                                  : "A mean describes these workloads only.";
    if (!left_out.count)
        return scope;
    const int more = left_out.count - MOST_NAMED_RESULTS;
    left_out.count = int_min(left_out.count, MOST_NAMED_RESULTS);
    return arena_printf(arena, "%s Left out as skipped, unfinished or failed: %s%s.", scope,
                        strings_join(arena, &left_out, ", "),
                        more > 0 ? phrase_of(" and %d more", more).text : "");
}

void report_overall(struct canvas *canvas, const struct comparison *comparison)
{
    int width = 0;
    const struct pair *widest = NULL; /* that covers most */
    EACH (pair, comparison->pairs) {
        width = int_max(width, text_width(report_pair_label(canvas->arena, comparison, pair)));
        if (!widest || pair->results > widest->results)
            widest = pair;
    }
    if (!widest || widest->results < 2)
        return;
    width = int_min(width, canvas->width - 5);
    line_printf(canvas_line(canvas), ROLE_TITLE, " Overall: geometric mean of %s%s",
                comparison->sessions.count > 1 ? "up to " : "", report_coverage(widest).text);
    EACH (pair, comparison->pairs) {
        const char *label = report_pair_label(canvas->arena, comparison, pair);
        const char *wording = arena_printf(
            canvas->arena, "%s%s", estimate_wording(&pair->overall).text,
            pair->results && pair->results < widest->results ? phrase_of(", of %d", pair->results).text : "");
        if (text_width(label) + 5 > canvas->width) {
            canvas_wrap(canvas, ROLE_TEXT, "   ", label);
            canvas_wrap(canvas, report_verdict_role(&pair->overall), "       ", wording);
            continue;
        }
        struct line *line = canvas_line(canvas);
        line_printf(line, ROLE_TEXT, "   %s ", label);
        line_repeat(line, ROLE_QUIET, '.', width - text_width(label) + 1);
        if (line->count + 1 + text_width(wording) > canvas->width) {
            line = canvas_line(canvas);
            line_fit(line, 6);
        }
        line_printf(line, report_verdict_role(&pair->overall), " %s", wording);
    }
    canvas_wrap(canvas, ROLE_QUIET, "   ", report_overall_limits(canvas->arena, comparison, NULL));
}

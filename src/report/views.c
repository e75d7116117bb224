/* The views that show a whole comparison at once, and the choice among them for both front ends. */
#include "mitibench/report.h"

#include "mitibench/subject_table.h"

static void draw_explanation(struct canvas *canvas, const struct comparison *comparison,
                             const struct history *history)
{
    const struct explanation explanation = explanation_make(canvas->arena, comparison, history);
    explanation_draw(canvas, &explanation);
}

static bool has_machines(const struct comparison *comparison)
{
    return comparison->by_machine.count > 0;
}

static bool is_of_hosts(const struct comparison *comparison)
{
    return session_kind_of(comparison->sessions.items[0])->is_remote;
}

static void draw_grid(struct canvas *canvas, const struct comparison *comparison,
                      const struct history *history)
{
    (void)history;
    report_host_grid(canvas, comparison);
}

static bool has_curves(const struct comparison *comparison)
{
    return comparison->curves.count > 0;
}

/* Not where the curves would hide a pair, or a kind of graph was asked for. */
static bool curves_say_all(const struct comparison *comparison)
{
    int points = 0;
    EACH (curve, comparison->curves)
        points += curve->points.count;
    return points == comparison->pairs.count && !comparison->options.graph;
}

static void draw_curves(struct canvas *canvas, const struct comparison *comparison,
                        const struct history *history)
{
    (void)history;
    report_curves(canvas, comparison);
    struct canvas overall = canvas_new(canvas->arena, canvas->width);
    report_overall(&overall, comparison);
    if (overall.count)
        canvas_line(canvas);
    canvas_append(canvas, &overall);
}

/* Where several apply, the earlier one is shown. */
static const struct report_view views[] = {
    {.name = "subjects", .title = "What was running", .applies = comparison_is_of_top, .draw = subjects_draw},
    {.name = "explanation",
     .title = "Which mitigation costs, and why",
     .applies = explanation_applies,
     .draw = draw_explanation},
    {.name = REPORT_VIEW_GRID,
     .title = "Each machine",
     .applies = has_machines,
     .is_default = is_of_hosts,
     .draw = draw_grid},
    {.name = REPORT_VIEW_CURVES,
     .title = "The cost at each value",
     .applies = has_curves,
     .is_default = curves_say_all,
     .draw = draw_curves},
};

const struct report_view *report_view_find(const struct comparison *comparison, const char *name)
{
    for (const struct report_view *view = views; view < views + COUNT_OF(views); view++)
        if ((!name || text_equal(view->name, name)) && view->applies(comparison))
            return view;
    return NULL;
}

const struct report_view *report_view_default(const struct comparison *comparison)
{
    const struct report_view *view = report_view_find(comparison, NULL);
    if (view && view->is_default && !view->is_default(comparison))
        return NULL;
    return view;
}

bool report_table_is_default(const struct comparison *comparison)
{
    if (comparison->pairs.count < 2 || comparison_is_of_top(comparison))
        return false;
    return comparison->sessions.count > 1 || !report_view_default(comparison);
}

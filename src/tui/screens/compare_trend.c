/* The Compare screen's view of the costs over time. */
#include "compare_trend.h"

static struct strings shown_workloads(struct arena *arena, const struct app *app)
{
    struct strings names = {0};
    EACH (session, app->comparing->comparison->sessions)
        EACH (run, (*session)->workload_runs) {
            const struct strings own = workload_run_names(arena, *session, run);
            if (own.count && app_filter_passes(app, SCREEN_COMPARE, own.items[0], ""))
                strings_add_once(arena, &names, own.items[0]);
        }
    return names;
}

void compare_trend_draw(struct canvas *canvas, const struct app *app)
{
    struct error err;
    struct summaries summaries;
    if (!history_list(canvas->arena, &app->history, &summaries, &err)) {
        canvas_wrap(canvas, ROLE_ERROR, " ", err.message);
        return;
    }
    const struct strings names = shown_workloads(canvas->arena, app);
    const struct trend trend = trend_make(canvas->arena, &app->history, &summaries, &names);
    if (!names.count && app->filters[SCREEN_COMPARE].regex)
        canvas_wrap(canvas, ROLE_TEXT, " ",
                    "No workload that was measured here matches the filter; Esc clears it.");
    else if (!names.count)
        canvas_wrap(canvas, ROLE_TEXT, " ",
                    "No workload to follow: only those that mitibench ran have a trend.");
    EACH (line, trend.lines)
        report_trend_line(canvas, line);
    report_trend_legend(canvas, &trend);
}

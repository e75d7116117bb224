/* Starts the console's run, and keeps its live comparison current. */
#include "app.h"

static bool is_free(struct app *app)
{
    if (app->run.runner)
        app_say(
            app,
            "A run is in progress, and a second would disturb it. Stop it first, with K on the Run screen.");
    return !app->run.runner;
}

static void refresh_live(struct app *app)
{
    comparison_free(app->live);
    app->live = comparison_of(app->run.reader.session);
    run_view_follow(app);
}

void app_adopt_run(struct app *app, struct run run)
{
    run_close(&app->run);
    app->run = run;
    app->opened_session = 0;
    run_view_reset(app);
    refresh_live(app);
    app_show(app, SCREEN_RUN);
}

void app_start(struct app *app, const struct plan *plan)
{
    struct error err;
    struct run run;
    if (!is_free(app))
        return;
    /* The machine may have changed since the console opened. */
    app->site = site_survey(&app->arena, plan);
    struct session *draft = draft_session(&app->site, plan, &err);
    if (draft && run_start(&app->history, &app->site, draft, false, &run, &err))
        app_adopt_run(app, run);
    else
        app_fail(app, &err);
    session_free(draft);
}

void app_resume(struct app *app, int id)
{
    struct error err;
    struct run run;
    if (!is_free(app))
        return;
    if (run_resume(&app->history, id, false, &run, &err))
        app_adopt_run(app, run);
    else
        app_fail(app, &err);
}

void app_receive(struct app *app)
{
    struct error err;
    run_receive(&app->run);
    refresh_live(app);
    if (app->run.runner)
        return;
    if (app->screen == SCREEN_HISTORY || app->screen == SCREEN_COMPARE)
        app_view(app)->enter(app);
    if (app->run.progress.failure[0]) {
        error_fail(&err, "Stopped: %s. Every finished trial is kept.", app->run.progress.failure);
        app_fail(app, &err);
    }
}

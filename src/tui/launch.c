/* Starts the console's run, and keeps its live comparison current. */
#include "launch.h"

#include "dialog.h"
#include "screens/run_state.h"
#include "screens/setup_state.h"

#include "mitibench/campaign.h"
#include "mitibench/subrun_state.h"

#include <math.h>

static bool is_free(struct app *app)
{
    if (app->run.runner)
        app_say(
            app,
            "A run is in progress, and a second would disturb it. Stop it first, with K on the Run screen.");
    return !app->run.runner;
}

void launch_refresh_live(struct app *app)
{
    comparison_free(app->live);
    app->live = comparison_of(app->run.reader.session);
    run_state_follow(app);
}

void launch_adopt_run(struct app *app, struct run run)
{
    run_close(&app->run);
    app->run = run;
    app->opened_session = 0;
    run_state_reset(app);
    launch_refresh_live(app);
    app_show(app, SCREEN_RUN);
}

static void fill_changes(const struct app *app, struct canvas *canvas)
{
    EACH (change, app->pending.changes)
        canvas_wrap(canvas, ROLE_WARNING,
                    phrase_of(" %2d. ", INDEX_OF(change, app->pending.changes) + 1).text, *change);
}

/* Returns true when the session can go ahead at once. Otherwise it has asked, or said why not. */
static bool needs_no_consent(struct app *app, const struct session *session, void (*agreed)(struct app *app))
{
    struct error err;
    app->pending.changes = (struct strings){0};
    if (!run_changes(&app->arena, &app->history, session, &app->pending.changes, &err)) {
        app_fail(app, &err);
        return false;
    }
    if (!app->pending.changes.count)
        return true;
    json_decref(app->pending.plan);
    app->pending.plan = plan_to_json(&session->plan);
    app->pending.session = session->id;
    dialog_page(app, "Beyond its own processes, this run will", fill_changes);
    dialog_confirm(app, "Go ahead?", agreed);
    return false;
}

static void start_agreed(struct app *app);

static void start(struct app *app, const struct plan *plan, bool agreed)
{
    struct error err;
    struct run run;
    /* The machine may have changed since the console opened. */
    const struct survey survey = survey_machine(&app->arena, plan, registry_load(&app->arena));
    struct session *planned_session = planner_plan(&survey, plan, &err);
    setup_take_survey(app, survey); /* only now, because it releases Setup's plan, which `plan` may be */
    if (!planned_session || agreed || needs_no_consent(app, planned_session, start_agreed)) {
        if (planned_session && run_start(&app->history, &app->survey, planned_session, false, &run, &err))
            launch_adopt_run(app, run);
        else
            app_fail(app, &err);
    }
    session_free(planned_session);
}

static void start_agreed(struct app *app)
{
    struct plan plan;
    struct error err;
    if (plan_from_json(&app->arena, app->pending.plan, &plan, &err))
        start(app, &plan, true);
    else
        app_fail(app, &err);
}

void launch_start(struct app *app, const struct plan *plan)
{
    if (is_free(app))
        start(app, plan, false);
}

static void resume_agreed(struct app *app)
{
    struct error err;
    struct run run;
    if (run_resume(&app->history, app->pending.session, false, &run, &err))
        launch_adopt_run(app, run);
    else
        app_fail(app, &err);
}

void launch_resume(struct app *app, int id)
{
    struct error unreadable; /* resuming then says so */
    if (!is_free(app))
        return;
    struct session *session = history_load(&app->history, id, &unreadable);
    app->pending.session = id;
    if (!session || session->status != STATUS_INTERRUPTED || needs_no_consent(app, session, resume_agreed))
        resume_agreed(app);
    session_free(session);
}

static void more_agreed(struct app *app)
{
    struct error err;
    struct run run;
    if (run_continue(&app->history, app->pending.session, app->pending.more, false, &run, &err))
        launch_adopt_run(app, run);
    else
        app_fail(app, &err);
}

static bool accept_more(struct app *app, const char *text, struct error *err)
{
    struct session *session = history_load(&app->history, app->pending.session, err);
    /* What is agreed to includes the boots that are added. */
    json_t *event = session && more_parse(session, text, &app->pending.more, err)
                        ? more_reopen(session, app->pending.more, err)
                        : NULL;
    const bool is_accepted = event != NULL;
    if (is_accepted && needs_no_consent(app, session, more_agreed))
        more_agreed(app);
    json_decref(event);
    session_free(session);
    return is_accepted;
}

void launch_more_seconds(struct app *app, int id, int seconds)
{
    struct error err;
    if (!is_free(app))
        return;
    app->pending.session = id;
    app->pending.more = (struct more){.gate = {.limit_pct = NAN}};
    if (!accept_more(app, phrase_of("%ds", seconds).text, &err))
        app_fail(app, &err);
}

static void ask_for_more(struct app *app, const struct session *session)
{
    struct comparison *comparison = comparison_of(session);
    const struct phrase needed = comparison_step_text(comparison);
    app->pending.session = session->id;
    if (session_kind_of(session)->boots_kernels)
        dialog_ask(app, "Boots to add a side",
                   text_or(needed.text, subruns_count(session, SUBRUN_FAILED) ? "0" : "4"), accept_more);
    else
        dialog_ask(app, "Go on for", text_or(needed.text, "30s"), accept_more);
    comparison_free(comparison);
}

void launch_more(struct app *app, int id)
{
    struct error err;
    if (!is_free(app))
        return;
    struct session *session = history_load(&app->history, id, &err);
    app->pending.more = (struct more){.gate = {.limit_pct = NAN}};
    if (!session || !more_check_session(session, &err))
        app_fail(app, &err);
    else if (session_kind_of(session)->boots_kernels || more_has_work(session, app->pending.more, &err))
        ask_for_more(app, session);
    else
        app_say(app, "Session %d has nothing left that more time would settle.", id);
    session_free(session);
}

void launch_receive(struct app *app)
{
    struct error err;
    run_receive(&app->run);
    launch_refresh_live(app);
    if (app->run.runner)
        return;
    if (app->message_role != ROLE_ERROR) /* what was said of the run no longer holds */
        app->message.message[0] = '\0';
    if (app->screen == SCREEN_HISTORY || app->screen == SCREEN_COMPARE)
        app_screen(app)->enter(app);
    if (campaign_is_under_way(app->run.reader.session))
        app_say(app, "%s", campaign_notice(&app->arena, app->run.reader.session->id));
    if (app->run.progress.failure[0]) {
        error_fail(&err,
                   app->run.progress.failure_kind == FAILURE_REFUSED
                       ? "Refused: %s."
                       : "Stopped: %s. Every finished trial is kept.",
                   app->run.progress.failure);
        app_fail(app, &err);
    }
}

/* The Run screen: progress, bars that grow as trials land, and a summary at the end. */
#include "../launch.h"
#include "../result_page.h"
#include "run_state.h"
#include "screens.h"

#include "mitibench/subrun_state.h"

#include <math.h>

/* The limit is 0 until it is fixed. */
static struct phrase round_status(const struct session *session, const struct workload_run *workload_run)
{
    const int round = workload_run->rounds + 1,
              limit = session->results.items[workload_run->first_result].round_limit;
    if (round > limit || limit == MAX_ROUNDS)
        return phrase_of("round %d", round);
    return phrase_of("round %d of %s%d", round, isnan(session->plan.rounds) ? "up to " : "", limit);
}

static struct phrase row_status(const struct app *app, const struct row *row)
{
    const struct workload_run *workload_run = run_state_workload_run(app, row);
    const struct phrase extent = report_row_extent(app->live, row);
    const struct session *session = app->run.reader.session;
    if (run_state_is_current(app, workload_run) && session_kind_of(session)->subrun)
        return phrase_of("%s, boot %d of %d", text_or(app->run.progress.doing, "running"),
                         app->run.progress.subrun + 1, session->subruns.count);
    if (app->run.runner && session_kind_of(session)->subrun)
        return extent;
    if (run_state_is_current(app, workload_run) && app->run.progress.warming_up)
        return phrase_of("%s", text_or(app->run.progress.doing, "warming up"));
    if (run_state_is_current(app, workload_run))
        return round_status(session, workload_run);
    if (!workload_run)
        return extent;
    const char *state = workload_run->state > WORKLOAD_RUN_RUNNING || app->run.runner
                            ? workload_run_state_name(workload_run->state)
                            : "unfinished";
    return phrase_of("%s%s%s", state, *state && *extent.text ? ", " : "", extent.text);
}

static void draw_summary(const struct app *app, struct canvas *canvas)
{
    const struct comparison *comparison = app->live;
    const struct report_view *grid = report_view_find(comparison, REPORT_VIEW_GRID);
    if (grid) {
        grid->draw(canvas, comparison, &app->history);
        return;
    }
    const struct report_view *curves = report_view_find(comparison, REPORT_VIEW_CURVES);
    if (curves) {
        curves->draw(canvas, comparison, &app->history);
    } else {
        report_cost_grid(canvas, comparison);
        if (comparison->pairs.count > 1)
            report_overall(canvas, comparison);
    }
    const struct strings conditions = report_conditions(canvas->arena, comparison);
    EACH (sentence, conditions)
        canvas_wrap(canvas, ROLE_TEXT, "   ", *sentence);
}

static int draw_item(const struct app *app, struct canvas *canvas, int item)
{
    const int row = app->running->items.items[item];
    if (row == SUMMARY_ITEM)
        draw_summary(app, canvas);
    else
        report_bars(canvas, app->live, &app->live->rows.items[row],
                    row_status(app, &app->live->rows.items[row]).text);
    return 0;
}

static int draw_host(const struct app *app, struct canvas *canvas, int item)
{
    report_host_progress(canvas, &app->run.reader.session->subruns.items[item]);
    return 0;
}

static const struct row *selected_row(const struct app *app)
{
    const struct run_state *state = app->running;
    const int at = int_min(state->cursor.at, state->items.count - 1);
    return at < 0 || state->items.items[at] == SUMMARY_ITEM ? NULL
                                                            : &app->live->rows.items[state->items.items[at]];
}

static void draw_progress(struct app *app)
{
    const struct session *session = app->run.reader.session;
    const struct progress *progress = &app->run.progress;
    struct canvas *screen = &app->frame.screen;
    struct phrase time =
        phrase_of("%s in %s", session_status_name(session->status), number_duration(session->seconds).text);
    if (app->run.runner)
        time = phrase_of("%s elapsed", number_stopwatch(progress->seconds).text);
    if (app->run.runner && !isnan(progress->seconds_left))
        time =
            phrase_of("%s, %s %s left", time.text,
                      isnan(session->plan.rounds) && !session_kind_of(session)->subrun ? "at most" : "about",
                      number_stopwatch(ceil(progress->seconds_left)).text);
    canvas_rule(screen, arena_printf(screen->arena, "Session %d: %s", session->id, session->name), time.text);
    struct line *line = canvas_line(screen);
    line_add(line, ROLE_TEXT, " ");
    report_progress_bar(line,
                        app->run.runner || session->status == STATUS_INTERRUPTED ? progress->fraction : 1,
                        app->width - 17);
    line_right(line, ROLE_TEXT, phrase_of("%d trial%s", session->trials, text_plural(session->trials)).text,
               15);
}

/* Output is drawn quietly. Its last lines usually give the cause, so its first ones make room. */
static void drop_earliest_output(struct canvas *failures, int excess)
{
    int kept = 0;
    for (int i = 0; i < failures->count; i++) {
        struct line *line = failures->items[i];
        const bool is_output = line->count && line->items[0].role == ROLE_QUIET;
        if (is_output && i - kept < excess && i < failures->count - 1)
            continue;
        failures->items[kept++] = line;
    }
    failures->count = kept;
}

/* `height` is the room for a failure. */
static struct canvas failure_details(struct app *app, const struct row *row, int height)
{
    struct canvas canvas = frame_canvas(&app->frame), failures = frame_canvas(&app->frame);
    if (row)
        report_failures(&failures, app->live, row);
    if (!failures.count)
        return canvas;
    const int excess = 1 + failures.count - height;
    drop_earliest_output(&failures, excess);
    canvas_rule(&canvas, report_row_name(canvas.arena, row),
                excess > 0 ? "failed; Enter shows all" : "failed");
    canvas_append(&canvas, &failures);
    return canvas;
}

static struct canvas sample_details(struct app *app, const struct row *row)
{
    struct canvas canvas = frame_canvas(&app->frame);
    if (!row)
        return canvas;
    canvas_rule(&canvas, report_row_name(canvas.arena, row), "trials:  . one   : several   | median");
    report_samples(&canvas, app->live, row, NULL);
    while (canvas.count < app->live->columns.count + 2) /* so that the list above keeps its height */
        canvas_line(&canvas);
    return canvas;
}

static void draw(struct app *app)
{
    struct frame *frame = &app->frame;
    line_printf(canvas_line(&frame->screen), ROLE_QUIET, " %s",
                machine_headline(&frame->arena, &app->survey.machine));
    if (!app->live) {
        canvas_rule(&frame->screen, "Run", NULL);
        canvas_wrap(&frame->screen, ROLE_TEXT, " ", "No runs yet. Press 1 to choose workloads, then r.");
        return;
    }
    draw_progress(app);
    if (session_kind_of(app->run.reader.session)->is_remote) {
        frame_list_and_details(frame, app,
                               (struct list){.cursor = &app->running->cursor,
                                             .count = app->run.reader.session->subruns.count,
                                             .draw = draw_host},
                               &(struct canvas){0});
        return;
    }
    struct list list = {
        .cursor = &app->running->cursor, .count = app->running->items.count, .draw = draw_item};
    list.details_limit = frame_room(frame) * 2 / 3;
    struct canvas details = failure_details(app, selected_row(app), list.details_limit);
    if (!details.count) {
        details = sample_details(app, selected_row(app));
        list.details_limit = 0;
    }
    frame_list_and_details(frame, app, list, &details);
}

static void details(const struct app *app, struct canvas *canvas)
{
    if (selected_row(app)) {
        result_page(canvas, app->live, selected_row(app));
    } else if (app->live) {
        draw_summary(app, canvas);
        report_cost_changes(canvas, app->live, NULL);
        report_kernels(canvas, app->live);
        canvas_line(canvas);
        report_read_back(canvas, app->live);
        report_subrun_failures(canvas, app->run.reader.session);
        report_notes(canvas, &app->live->notes);
    }
}

static const char *running_hint(struct app *app)
{
    const struct progress *progress = &app->run.progress;
    const struct configurations *configurations = &app->run.reader.session->configurations;
    struct arena *arena = &app->frame.arena;
    if (progress->waits_for)
        return arena_printf(arena, "Waiting for session %d to end: two runs would disturb each other.",
                            progress->waits_for);
    if (progress->paused)
        return "Paused between two trials. Press p to go on.";
    if (progress->configuration >= configurations->count)
        return NULL;
    const struct configuration *configuration = &configurations->items[progress->configuration];
    const struct session *session = app->run.reader.session;
    if (session_kind_of(session)->is_remote)
        return "Enter shows the costs so far.";
    if (progress->subrun < session->subruns.count)
        return arena_printf(arena, "Now %s %s", text_or(progress->doing, "measuring in"),
                            report_subrun_name(session, &session->subruns.items[progress->subrun]).text);
    if (progress->doing[0])
        return arena_printf(arena, "Untimed: %s, for %s now", progress->doing,
                            number_stopwatch(progress->trial_seconds).text);
    if (!isnan(progress->trial_seconds))
        return arena_printf(arena, "The trial of %s has run for %s%s", configuration->label,
                            number_stopwatch(progress->trial_seconds).text,
                            isnan(progress->trial_fraction)
                                ? ""
                                : phrase_of(", and is %.0f%% done", progress->trial_fraction * 100).text);
    struct strings confirmed = {0};
    EACH (setting, configurations->items[configurations->count - 1].toggles)
        if (setting->read_back)
            strings_add(arena, &confirmed, setting->name);
    return confirmed.count
               ? arena_printf(arena, "Verified for each trial: %s", strings_join(arena, &confirmed, ", "))
               : NULL;
}

static const char *hint(struct app *app)
{
    if (!app->live)
        return NULL;
    if (app->run.runner)
        return running_hint(app);
    if (app->run.reader.session->status == STATUS_INTERRUPTED)
        return "Stopped; the results are kept. Press u to resume.";
    if (subruns_count(app->run.reader.session, SUBRUN_FAILED))
        return arena_printf(&app->frame.arena, "! %d of its %ss failed; Enter shows why.",
                            subruns_count(app->run.reader.session, SUBRUN_FAILED),
                            session_kind_of(app->run.reader.session)->subrun);
    if (app->live->more_boots)
        return arena_printf(
            &app->frame.arena, "! Not settled; m adds boots, roughly %d a side. Enter shows %d note%s.",
            app->live->more_boots, app->live->notes.count, text_plural(app->live->notes.count));
    if (app->live->more_seconds)
        return arena_printf(&app->frame.arena,
                            "! Not settled; m goes on, and needs roughly %s. Enter shows %d note%s.",
                            comparison_more_text(app->live).text, app->live->notes.count,
                            text_plural(app->live->notes.count));
    if (app->live->notes.count)
        return arena_printf(&app->frame.arena, "! %d note%s (Enter): %s", app->live->notes.count,
                            text_plural(app->live->notes.count), app->live->notes.items[0]);
    return session_kind_of(app->run.reader.session)->is_remote
               ? "Saved in the history. Press 4 for the grid of costs."
               : "Saved in the history. Up shows each workload, and 4 the table of costs.";
}

static struct cursor *cursor(struct app *app)
{
    return &app->running->cursor;
}

static void send_command(struct app *app, enum runner_command command)
{
    if (app->run.runner)
        run_command(&app->run, command);
    else
        app_say(app, "Nothing is running. Press 1 to choose workloads, then r.");
}

static void skip(struct app *app)
{
    if (app->run.runner && session_kind_of(app->run.reader.session)->is_remote)
        app_say(app, "Every host has to run the same workloads, so none can be skipped.");
    else
        send_command(app, RUNNER_SKIP);
}

static void pause_run(struct app *app)
{
    send_command(app, app->run.progress.paused ? RUNNER_CONTINUE : RUNNER_PAUSE);
    if (app->run.runner && !app->run.progress.paused && session_kind_of(app->run.reader.session)->subrun)
        app_say(app, session_kind_of(app->run.reader.session)->is_remote
                         ? "It pauses when the hosts now running are done."
                         : "It pauses after this boot.");
    else if (app->run.runner && !app->run.progress.paused && !isnan(app->run.progress.trial_seconds))
        app_say(app, "It pauses after this trial.");
}

static void stop(struct app *app)
{
    send_command(app, RUNNER_STOP);
}

static void resume(struct app *app)
{
    if (app->live)
        launch_resume(app, app->run.reader.session->id);
}

static void more(struct app *app)
{
    if (app->live)
        launch_more(app, app->run.reader.session->id);
}

static const struct binding bindings[] = {
    {{INPUT_F(6), 'n'}, "Skip workload", "Skip this workload, and keep its rounds", .act = skip},
    {{INPUT_F(7), 'p'}, "Pause", "Pause after this trial, or go on", .act = pause_run},
    {{INPUT_F(9), 'K'}, "Stop and keep results", "Stop and keep the results", .act = stop},
    {{'u'}, NULL, "Resume the stopped run", .act = resume},
    {{'m'}, NULL, "Give what is unsettled more time or boots", .act = more},
};

const struct screen_ops run_screen = {.name = "Run",
                                      .keymap = KEYMAP(bindings),
                                      .open = run_state_open,
                                      .refilter = run_state_follow,
                                      .draw = draw,
                                      .cursor = cursor,
                                      .details = details,
                                      .hint = hint};

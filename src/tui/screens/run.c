/* The Run screen: progress, bars that grow as trials land, and the answer at the end. */
#include "../launch.h"
#include "../result_page.h"
#include "run_answer.h"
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

/* The list holds the lines of the answer, and then the workloads or the hosts. */
static int draw_item(const struct app *app, struct canvas *canvas, int item)
{
    const struct run_state *state = app->running;
    const struct session *session = app->run.reader.session;
    const int index = item - state->answer.count;
    if (index < 0) {
        line_join(canvas_line(canvas), state->answer.items[item]);
    } else if (session_kind_of(session)->is_remote) {
        report_host_progress(canvas, session, index);
    } else {
        const struct row *row = &app->live->rows.items[state->items.items[index]];
        report_bars(canvas, app->live, row, row_status(app, row).text);
    }
    return 0;
}

static const struct row *selected_row(const struct app *app)
{
    const struct run_state *state = app->running;
    const int index = int_min(state->cursor.at - state->answer.count, state->items.count - 1);
    return index < 0 ? NULL : &app->live->rows.items[state->items.items[index]];
}

/* A filter asks for workloads, so it hides the answer. */
static void prepare_answer(struct app *app)
{
    struct run_state *state = app->running;
    const int width = app->width - 1; /* the last column shows that the list goes on */
    if (app->run.runner || app->filters[SCREEN_RUN].text[0] || state->answer.width == width)
        return;
    const int lines_before = state->answer.count;
    arena_free(&state->answer_arena);
    state->answer = canvas_new(&state->answer_arena, width);
    run_answer_draw(app, &state->answer);
    canvas_line(&state->answer);
    if (lines_before && state->cursor.at >= lines_before) /* the same workload stays selected */
        state->cursor.at += state->answer.count - lines_before;
    else
        state->cursor.at = int_min(state->cursor.at, state->answer.count - 1);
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
        time = phrase_of("%s, %s %s left", time.text,
                         isnan(session->plan.rounds) && !session_kind_of(session)->subrun ? "up to about"
                                                                                          : "about",
                         number_stopwatch(ceil(progress->seconds_left)).text);
    const struct phrase trials = phrase_of("%d trial%s", session->trials, text_plural(session->trials));
    if (!app->run.runner)
        time = phrase_of("%s, %s", time.text, trials.text);
    canvas_rule(screen, arena_printf(screen->arena, "Session %d: %s", session->id, session->name), time.text);
    if (!app->run.runner)
        return;
    struct line *line = canvas_line(screen);
    line_add(line, ROLE_TEXT, " ");
    report_progress_bar(line, progress->fraction, app->width - 17);
    line_right(line, ROLE_TEXT, trials.text, 15);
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
    prepare_answer(app);
    const struct session *session = app->run.reader.session;
    const int items =
        session_kind_of(session)->is_remote ? session->subruns.count : app->running->items.count;
    struct list list = {
        .cursor = &app->running->cursor, .count = app->running->answer.count + items, .draw = draw_item};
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
    if (selected_row(app))
        result_page(canvas, app->live, selected_row(app));
    else if (app->live)
        run_answer_draw_all(app, canvas);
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

static bool has_skipped(const struct session *session)
{
    EACH (run, session->workload_runs)
        if (run->state == WORKLOAD_RUN_SKIPPED)
            return true;
    return false;
}

static bool can_retry_boots(const struct session *session)
{
    return session_kind_of(session)->boots_kernels && subruns_count(session, SUBRUN_FAILED);
}

static const char *next_step(struct app *app)
{
    const struct comparison *live = app->live;
    const struct session *session = app->run.reader.session;
    struct arena *arena = &app->frame.arena;
    if (session->status == STATUS_INTERRUPTED)
        return "Stopped; the results are kept. Press u to resume.";
    if (can_retry_boots(session))
        return "Once the cause is mended, m tries the failed boots again.";
    if (live->more_boots)
        return arena_printf(arena, "m adds boots; roughly %d a side should settle it.", live->more_boots);
    if (live->more_seconds > comparison_step_seconds(live))
        return arena_printf(arena, "m adds %s; settling all may take %s (M).",
                            comparison_step_text(live).text, comparison_more_text(live).text);
    if (live->more_seconds)
        return arena_printf(arena, "m adds up to %s, which should settle it.",
                            comparison_step_text(live).text);
    return "Saved in the history. Down shows the evidence.";
}

static const char *hint(struct app *app)
{
    if (!app->live)
        return NULL;
    if (app->run.runner)
        return running_hint(app);
    const int warnings = app->live->warnings.count;
    if (!warnings)
        return next_step(app);
    return arena_printf(&app->frame.arena, "! %d warning%s below. %s", warnings, text_plural(warnings),
                        next_step(app));
}

static struct cursor *cursor(struct app *app)
{
    return &app->running->cursor;
}

static const char *why_empty(const struct app *app)
{
    return app->live ? NULL : "There is no run to search yet.";
}

static const char *why_not_running(const struct app *app)
{
    return app->run.runner ? NULL : "Nothing is running. Press 1 to choose workloads, then r.";
}

static const char *why_not_skip(const struct app *app)
{
    if (app->run.runner && session_kind_of(app->run.reader.session)->is_remote)
        return "Every host has to run the same workloads, so none can be skipped.";
    return why_not_running(app);
}

static const char *why_not_ended(const struct app *app)
{
    if (!app->live)
        return "No runs yet. Press 1 to choose workloads, then r.";
    return app->run.runner ? "The run has not ended yet. K stops it, and keeps its results." : NULL;
}

static const char *why_not_resume(const struct app *app)
{
    if (why_not_ended(app))
        return why_not_ended(app);
    return app->run.reader.session->status == STATUS_INTERRUPTED
               ? NULL
               : "The run was not stopped, so there is nothing to resume.";
}

static void skip(struct app *app)
{
    run_command(&app->run, RUNNER_SKIP);
}

static const char *pause_label(const struct app *app)
{
    return app->run.progress.paused ? "Go on" : "Pause";
}

/* The long labels leave no room for Stop in a narrow key bar. */
static bool is_narrow(const struct app *app)
{
    return app->width < 76;
}

static const char *skip_label(const struct app *app)
{
    return is_narrow(app) ? "Skip" : "Skip workload";
}

static const char *stop_label(const struct app *app)
{
    return is_narrow(app) ? "Stop" : "Stop and keep results";
}

static void pause_run(struct app *app)
{
    run_command(&app->run, app->run.progress.paused ? RUNNER_CONTINUE : RUNNER_PAUSE);
    if (app->run.runner && !app->run.progress.paused && session_kind_of(app->run.reader.session)->subrun)
        app_say(app, session_kind_of(app->run.reader.session)->is_remote
                         ? "It pauses when the hosts now running are done."
                         : "It pauses after this boot.");
    else if (app->run.runner && !app->run.progress.paused && !isnan(app->run.progress.trial_seconds))
        app_say(app, "It pauses after this trial.");
}

static void stop(struct app *app)
{
    run_command(&app->run, RUNNER_STOP);
}

static void resume(struct app *app)
{
    launch_resume(app, app->run.reader.session->id);
}

static void ask_for_more(struct app *app)
{
    launch_more(app, app->run.reader.session->id);
}

/* Boots take long and cannot end early, so their number is always asked for. */
static void more(struct app *app)
{
    if (app->live->more_seconds)
        launch_more_seconds(app, app->run.reader.session->id, comparison_step_seconds(app->live));
    else
        ask_for_more(app);
}

static const char *more_label(const struct app *app)
{
    if (!app->live || app->run.reader.session->status == STATUS_INTERRUPTED)
        return NULL;
    if (can_retry_boots(app->run.reader.session))
        return "Retry boots";
    if (app->live->more_boots)
        return "Add boots";
    if (!app->live->more_seconds)
        return NULL;
    return has_skipped(app->run.reader.session) ? "Finish skipped" : "Add rounds";
}

static const struct binding bindings[] = {
    {{INPUT_F(6), 'n'},
     "Skip workload",
     "Skip this workload, and keep its rounds",
     .act = skip,
     .why_not = why_not_skip,
     .label_now = skip_label},
    {{INPUT_F(7), 'p'},
     "Pause",
     "Pause after this trial, or go on",
     .act = pause_run,
     .why_not = why_not_running,
     .label_now = pause_label},
    {{INPUT_F(9), 'K'},
     "Stop and keep results",
     "Stop and keep the results",
     .act = stop,
     .why_not = why_not_running,
     .label_now = stop_label},
    {{'u'}, "Resume", "Resume the stopped run", .act = resume, .why_not = why_not_resume},
    {{'m'},
     "Add rounds",
     "Add rounds or boots to what is unclear, and finish what was skipped",
     .act = more,
     .why_not = why_not_ended,
     .label_now = more_label},
    {{'M'}, NULL, "The same, for a time that you type", .act = ask_for_more, .why_not = why_not_ended},
    {{'e', INPUT_F(4)},
     "Export page",
     "Write the answer and its evidence as an HTML page",
     .act = run_answer_export,
     .why_not = why_not_ended},
};

const struct screen_ops run_screen = {.name = "Run",
                                      .keymap = KEYMAP(bindings),
                                      .open = run_state_open,
                                      .close = run_state_close,
                                      .refilter = run_state_follow,
                                      .why_empty = why_empty,
                                      .draw = draw,
                                      .cursor = cursor,
                                      .details = details,
                                      .hint = hint};

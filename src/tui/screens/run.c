/* The Run screen: progress, bars that grow as trials land, and a summary at the end. */
#include "../app.h"

#include "mitibench/part.h"

#include <math.h>

enum { SUMMARY = -1 };

struct run_state {
    struct cursor cursor;
    int followed; /* the item that the cursor was last put on; it follows the run until the user moves it away
                   */
    VECTOR(int) items; /* rows, then SUMMARY */
};

static void open_view(struct app *app)
{
    app->running = ARENA_ARRAY(&app->arena, struct run_state, 1);
}

void run_view_reset(struct app *app)
{
    app->running->cursor = (struct cursor){0};
    app->running->followed = 0;
}

static const struct job *job_of(const struct app *app, const struct row *row)
{
    EACH (job, app->run.reader.session->jobs)
        if (text_equal(job->workload, row->heading.workload))
            return job;
    return NULL;
}

static bool is_current(const struct app *app, const struct job *job)
{
    return app->run.runner && !app->run.progress.waits_for && job &&
           INDEX_OF(job, app->run.reader.session->jobs) == app->run.progress.job && job->state <= JOB_RUNNING;
}

void run_view_follow(struct app *app)
{
    struct run_state *state = app->running;
    int current = -1;
    state->items.count = 0;
    if (!app->live || app->run.reader.session->plan.hosts)
        return;
    EACH (row, app->live->rows) {
        if (!app_filter_passes(app, SCREEN_RUN, text_or(row->heading.workload, ""), row->heading.title))
            continue;
        if (current < 0 && is_current(app, job_of(app, row)))
            current = state->items.count;
        *VECTOR_ADD(&app->arena, state->items) = INDEX_OF(row, app->live->rows);
    }
    if (!app->run.runner && app->live->pairs.count && app->live->rows.count > 1) {
        current = state->items.count;
        *VECTOR_ADD(&app->arena, state->items) = SUMMARY;
    }
    if (current >= 0 && state->cursor.at == state->followed)
        state->cursor.at = current;
    if (current >= 0)
        state->followed = current;
}

static struct phrase row_status(const struct app *app, const struct row *row)
{
    const struct job *job = job_of(app, row);
    const struct phrase extent = report_row_extent(app->live, row);
    const struct session *session = app->run.reader.session;
    if (is_current(app, job) && session->parts.count)
        return phrase_of("%s, boot %d of %d", text_or(app->run.progress.doing, "running"),
                         app->run.progress.part + 1, session->parts.count);
    if (app->run.runner && session->parts.count)
        return extent;
    if (is_current(app, job) && app->run.progress.warming_up)
        return phrase_of("%s", text_or(app->run.progress.doing, "warming up"));
    if (is_current(app, job))
        return phrase_of("round %d of %s%d", job->rounds + 1,
                         isnan(app->run.reader.session->plan.rounds) ? "up to " : "",
                         app->run.reader.session->results.items[job->first_result].round_limit);
    const char *state = !job                                          ? ""
                        : job->state > JOB_RUNNING || app->run.runner ? job_state_name(job->state)
                                                                      : "unfinished";
    return phrase_of("%s%s%s", state, *state && *extent.text ? ", " : "", extent.text);
}

static void draw_summary(struct sheet *sheet, const struct comparison *comparison)
{
    if (comparison->by_machine.count) {
        report_host_grid(sheet, comparison);
        return;
    }
    report_cost_grid(sheet, comparison);
    if (comparison->pairs.count > 1)
        report_overall(sheet, comparison);
}

static int draw_item(const struct app *app, struct sheet *sheet, int item)
{
    const int row = app->running->items.items[item];
    if (row == SUMMARY)
        draw_summary(sheet, app->live);
    else
        report_bars(sheet, app->live, &app->live->rows.items[row],
                    row_status(app, &app->live->rows.items[row]).text);
    return 0;
}

static int draw_host(const struct app *app, struct sheet *sheet, int item)
{
    report_host_progress(sheet, &app->run.reader.session->parts.items[item]);
    return 0;
}

static const struct row *selected_row(const struct app *app)
{
    const struct run_state *state = app->running;
    const int at = int_min(state->cursor.at, state->items.count - 1);
    return at < 0 || state->items.items[at] == SUMMARY ? NULL
                                                       : &app->live->rows.items[state->items.items[at]];
}

static void draw_progress(struct app *app)
{
    const struct session *session = app->run.reader.session;
    const struct progress *progress = &app->run.progress;
    struct sheet *screen = &app->frame.screen;
    struct phrase time =
        phrase_of("%s in %s", session_status_name(session->status), number_duration(session->seconds).text);
    if (app->run.runner)
        time = phrase_of("%s elapsed", number_stopwatch(progress->seconds).text);
    if (app->run.runner && !isnan(progress->seconds_left))
        time = phrase_of("%s, %s %s left", time.text,
                         isnan(session->plan.rounds) && !session->parts.count ? "at most" : "about",
                         number_stopwatch(ceil(progress->seconds_left)).text);
    sheet_rule(screen, arena_printf(screen->arena, "Session %d: %s", session->id, session->name), time.text);
    struct line *line = sheet_line(screen);
    line_add(line, ROLE_TEXT, " ");
    report_progress_bar(line,
                        app->run.runner || session->status == STATUS_INTERRUPTED ? progress->fraction : 1,
                        app->width - 17);
    line_right(line, ROLE_TEXT, phrase_of("%d trial%s", session->trials, text_plural(session->trials)).text,
               15);
}

static struct sheet row_details(struct app *app, const struct row *row)
{
    struct sheet sheet = frame_sheet(&app->frame), failures = frame_sheet(&app->frame);
    if (!row)
        return sheet;
    const char *name = report_row_name(sheet.arena, row);
    report_failures(&failures, app->live, row);
    sheet_rule(&sheet, name, failures.count ? "failed" : "trials:  . one   : several   | median");
    if (failures.count)
        sheet_append(&sheet, &failures);
    else
        report_samples(&sheet, app->live, row, NULL);
    while (sheet.count < app->live->columns.count + 2) /* so that the list above keeps its height */
        sheet_line(&sheet);
    return sheet;
}

static void draw(struct app *app)
{
    struct frame *frame = &app->frame;
    line_printf(sheet_line(&frame->screen), ROLE_QUIET, " %s",
                machine_headline(&frame->arena, &app->site.machine));
    if (!app->live) {
        sheet_rule(&frame->screen, "Run", NULL);
        sheet_wrap(&frame->screen, ROLE_TEXT, " ", "No runs yet. Press 1 to choose workloads, then r.");
        return;
    }
    draw_progress(app);
    if (app->run.reader.session->plan.hosts) {
        frame_list_and_details(frame, app,
                               (struct list){.cursor = &app->running->cursor,
                                             .count = app->run.reader.session->parts.count,
                                             .draw = draw_host},
                               &(struct sheet){0});
        return;
    }
    const struct sheet details = row_details(app, selected_row(app));
    frame_list_and_details(
        frame, app,
        (struct list){.cursor = &app->running->cursor, .count = app->running->items.count, .draw = draw_item},
        &details);
}

static void details(const struct app *app, struct sheet *sheet)
{
    if (selected_row(app)) {
        result_page(sheet, app->live, selected_row(app));
    } else if (app->live) {
        draw_summary(sheet, app->live);
        sheet_line(sheet);
        report_read_back(sheet, app->live);
        report_part_failures(sheet, app->run.reader.session);
        report_notes(sheet, &app->live->notes);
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
    if (session->plan.hosts)
        return "Enter shows the costs so far.";
    if (progress->part < session->parts.count)
        return arena_printf(arena, "Now %s %s", text_or(progress->doing, "measuring in"),
                            report_part_name(session, &session->parts.items[progress->part]).text);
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
    if (parts_count(app->run.reader.session, PART_FAILED))
        return arena_printf(&app->frame.arena, "! %d of its %s failed; Enter shows why.",
                            parts_count(app->run.reader.session, PART_FAILED),
                            app->run.reader.session->plan.hosts ? "hosts" : "boots");
    if (app->live->notes.count)
        return arena_printf(&app->frame.arena, "! %d note%s (Enter): %s", app->live->notes.count,
                            text_plural(app->live->notes.count), app->live->notes.items[0]);
    return app->run.reader.session->plan.hosts
               ? "Saved in the history. Press 4 for the grid of costs."
               : "Saved in the history. Up shows each workload, and 4 the table of costs.";
}

static struct cursor *cursor(struct app *app)
{
    return &app->running->cursor;
}

static void order(struct app *app, enum order wish)
{
    if (app->run.runner)
        run_order(&app->run, wish);
    else
        app_say(app, "Nothing is running. Press 1 to choose workloads, then r.");
}

static void skip(struct app *app)
{
    if (app->run.runner && app->run.reader.session->parts.count)
        app_say(app, "Every boot and host has to run the same workloads, so none can be skipped.");
    else
        order(app, ORDER_SKIP);
}

static void pause_run(struct app *app)
{
    order(app, app->run.progress.paused ? ORDER_CONTINUE : ORDER_PAUSE);
    if (app->run.runner && !app->run.progress.paused && app->run.reader.session->parts.count)
        app_say(app, app->run.reader.session->plan.hosts ? "It pauses when the hosts now running are done."
                                                         : "It pauses after this boot.");
    else if (app->run.runner && !app->run.progress.paused && !isnan(app->run.progress.trial_seconds))
        app_say(app, "It pauses after this trial.");
}

static void stop(struct app *app)
{
    order(app, ORDER_STOP);
}

static void resume(struct app *app)
{
    if (app->live)
        app_resume(app, app->run.reader.session->id);
}

static const struct binding bindings[] = {
    {{INPUT_F(6), 'n'}, "Skip workload", "Skip this workload, and keep its rounds", skip},
    {{INPUT_F(7), 'p'}, "Pause", "Pause after this trial, or go on", pause_run},
    {{INPUT_F(9), 'K'}, "Stop and keep results", "Stop and keep the results", stop},
    {{'u'}, NULL, "Resume the stopped run", resume},
};

const struct view run_view = {.name = "Run",
                              .keymap = KEYMAP(bindings),
                              .open = open_view,
                              .refilter = run_view_follow,
                              .draw = draw,
                              .cursor = cursor,
                              .details = details,
                              .hint = hint};

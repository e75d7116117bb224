/* Sets up what is not ready: asks, shows `mitibench setup` at work, and then checks readiness again. */
#include "setup_install.h"

#include "../dialog.h"
#include "../job.h"
#include "setup_state.h"

#include "mitibench/clock.h"
#include "mitibench/file.h"
#include "mitibench/guest.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

struct installation {
    struct strings names;    /* of workloads; none for the guest */
    struct strings operands; /* of `mitibench setup` */
    struct strings packages;
    struct job job;
    double began, ended; /* by clock_now() */
    int asked_line;      /* the count of the job's lines when a secret was last asked for */
    bool is_cancelled;
};

/* Ticked, left out of the chosen suite, or under the cursor. */
static bool is_wanted(const struct app *app, int index)
{
    const struct setup_state *setup = app->setup;
    if (!setup_is_remedy(setup->unavailable_reasons[index]))
        return false;
    return setup->ticked[index] ||
           (setup->pane == PANE_WORKLOADS && index == setup_selected(app, PANE_WORKLOADS)) ||
           strings_find(&setup->left_out, app->survey.registry.workloads.items[index].name) >= 0;
}

static bool wants_workloads(const struct app *app)
{
    for (int i = 0; i < setup_command_index(app); i++)
        if (is_wanted(app, i))
            return true;
    return false;
}

static bool wants_guest(const struct app *app)
{
    return app->setup->needs_setup && plan_kind(&app->setup->plan) == SESSION_GUEST;
}

const char *setup_install_why_not(const struct app *app)
{
    if (!wants_workloads(app) && !wants_guest(app))
        return "Nothing that is ticked or selected can be set up.";
    return app->run.runner ? "Setting up would disturb the run that is in progress." : NULL;
}

static void list_needs(struct app *app, struct installation *installation)
{
    struct arena *arena = &app->arena;
    const struct workloads *workloads = &app->survey.registry.workloads;
    const struct plan *plan = &app->setup->plan;
    installation->names = installation->operands = installation->packages = (struct strings){0};
    EACH (workload, *workloads) {
        if (!is_wanted(app, INDEX_OF(workload, *workloads)))
            continue;
        strings_add(arena, &installation->names, workload->name);
        strings_add(arena, &installation->operands, workload->name);
        if (workload->kind->add_packages)
            workload->kind->add_packages(arena, workload, &installation->packages);
    }
    if (installation->names.count) {
        if (plan->size)
            strings_add(arena, &installation->operands, arena_printf(arena, "--size=%s", plan->size));
        return;
    }
    strings_add(arena, &installation->operands, "guest");
    if (plan->architecture)
        strings_add(arena, &installation->operands, arena_printf(arena, "--arch=%s", plan->architecture));
    installation->packages = guest_missing_packages(arena, plan->architecture);
}

static const char *subject(struct arena *arena, const struct installation *installation)
{
    return installation->names.count ? strings_join(arena, &installation->names, ", ") : "the guest";
}

/* What someone else has to do first, or NULL. */
static const char *why_cannot_install(struct arena *arena, const struct strings *packages)
{
    const struct strings command = packages_command(arena, packages);
    if (packages->count && !command.count)
        return arena_printf(arena,
                            "This system has neither apt nor dnf. Install its equivalents of these, and "
                            "press R to check again: %s",
                            strings_join(arena, packages, " "));
    if (packages->count && geteuid() != 0 && !path_find_program(arena, "sudo", getenv("PATH")))
        return arena_printf(arena,
                            "Installing packages takes root, and there is no sudo. Have an administrator run "
                            "this, and press R to check again: %s",
                            text_shell_join(arena, &command));
    return NULL;
}

static void fill_intent(const struct app *app, struct canvas *canvas)
{
    struct arena *arena = canvas->arena;
    const struct installation *installation = app->setup->installation;
    const char *obstacle = why_cannot_install(arena, &installation->packages);
    canvas_wrap(canvas, ROLE_TITLE, " Not ready: ", subject(arena, installation));
    canvas_line(canvas);
    if (obstacle) {
        canvas_wrap(canvas, ROLE_WARNING, " ", obstacle);
        return;
    }
    if (installation->packages.count) {
        canvas_wrap(
            canvas, ROLE_TEXT, " ",
            arena_printf(arena,
                         "This installs these packages, and those that they depend on, %s. No service is "
                         "started or enabled.",
                         geteuid() == 0 ? "as root" : "through sudo, which may ask for your password"));
        canvas_wrap(canvas, ROLE_MARK, "   ", strings_join(arena, &installation->packages, " "));
    }
    canvas_wrap(canvas, ROLE_TEXT, " ",
                installation->names.count
                    ? "Sources that are missing are downloaded, and inputs are made, in your cache."
                    : "A kernel and busybox are downloaded into your cache, and KVM is tried.");
    canvas_line(canvas);
    canvas_wrap(canvas, ROLE_QUIET, " $ mitibench setup ", text_shell_join(arena, &installation->operands));
}

bool setup_install_is_running(const struct app *app)
{
    return app->setup->installation && app->setup->installation->job.pid;
}

static const char *progress_word(const struct installation *installation)
{
    if (installation->job.pid)
        return installation->is_cancelled ? "stopping" : "working";
    if (installation->job.status == 0)
        return "done";
    return installation->is_cancelled ? "cancelled" : "failed";
}

/* The cursor is the first line shown. While the job runs, it stays at the end. */
static void draw_progress(struct app *app)
{
    struct frame *frame = &app->frame;
    const struct installation *installation = app->setup->installation;
    const double seconds = (installation->job.pid ? clock_now() : installation->ended) - installation->began;
    struct canvas output = frame_canvas(frame);
    struct cursor *cursor = &app->panel.cursor;
    canvas_rule(&frame->screen, app->panel.title,
                phrase_of("%s, %s", progress_word(installation), number_stopwatch(seconds).text).text);
    line_left(canvas_line(&frame->screen), ROLE_QUIET,
              arena_printf(&frame->arena, " $ mitibench setup %s",
                           text_shell_join(&frame->arena, &installation->operands)),
              app->width);
    for (int back = JOB_LINES - 1; back >= 0; back--)
        if (!text_empty(job_line(&installation->job, back)))
            canvas_wrap(&output, ROLE_TEXT, " ", job_line(&installation->job, back));
    const bool is_at_end = installation->job.pid || cursor->at >= cursor->count - 1;
    cursor->page = int_max(frame_room(frame) - 1, 1);
    cursor->count = int_max(output.count - frame_room(frame) + 1, 1);
    cursor_move(cursor, is_at_end ? cursor->count : 0);
    for (int i = cursor->at; i < output.count && frame_room(frame); i++)
        line_join(canvas_line(&frame->screen), output.items[i]);
}

static bool accept_answer(struct app *app, const char *text, struct error *err)
{
    const struct job *job = &app->setup->installation->job;
    if (app->prompt.is_secret && !job_awaits_secret(job)) { /* it would be echoed */
        app_say(app, "The question is no longer open, so nothing was passed on.");
        return true;
    }
    return job_answer(job, text, err);
}

static const char *why_no_answer(const struct app *app)
{
    const struct job *job = &app->setup->installation->job;
    const char *line = job_line(job, 0);
    const bool has_question = text_ends(line, ": ") || text_ends(line, "? ") || text_ends(line, "] ");
    return job_awaits_secret(job) || (job->pid && has_question) ? NULL : "Nothing is being asked.";
}

static void ask_for_answer(struct app *app)
{
    const bool is_secret = job_awaits_secret(&app->setup->installation->job);
    dialog_ask(app, is_secret ? "Password (not shown):" : "Answer:", "", accept_answer);
    app->prompt.is_secret = is_secret;
}

void setup_install_cancel(struct app *app)
{
    app->setup->installation->is_cancelled = true;
    job_interrupt(&app->setup->installation->job);
    app_say(app, "Stopping. The package manager may first finish what it has begun.");
}

static const char *why_no_cancel(const struct app *app)
{
    return setup_install_is_running(app) ? NULL : "It has ended.";
}

static const char *why_no_close(const struct app *app)
{
    return setup_install_is_running(app) ? "It is still at work." : NULL;
}

static const struct binding progress_bindings[] = {
    {{INPUT_ENTER}, "Answer", NULL, .act = ask_for_answer, .why_not = why_no_answer},
    {{INPUT_ESCAPE, 'q'}, "Cancel", NULL, .act = setup_install_cancel, .why_not = why_no_cancel},
    {{INPUT_ESCAPE, INPUT_ENTER, 'q'}, "Close", NULL, .act = dialog_close, .why_not = why_no_close},
};

static void start(struct app *app)
{
    struct installation *installation = app->setup->installation;
    struct arena *arena = &app->arena;
    struct strings words = {0};
    struct error err;
    strings_add(arena, &words, path_self(arena));
    strings_add(arena, &words, "setup");
    strings_add(arena, &words, "--yes");
    EACH (operand, installation->operands)
        strings_add(arena, &words, *operand);
    if (!job_start(&installation->job, arena, &words, app->width - 2, &err)) {
        app_fail(app, &err);
        return;
    }
    installation->began = clock_now();
    installation->asked_line = 0;
    installation->is_cancelled = false;
    app->panel = (struct panel){.title = "Setting up",
                                .draw_form = draw_progress,
                                .form_keys = KEYMAP(progress_bindings),
                                .why_it_stays = "Set-up is at work. Wait for it, or cancel it with Esc."};
}

void setup_install_ask(struct app *app)
{
    struct setup_state *setup = app->setup;
    setup_survey_again(app);
    if (setup_install_why_not(app)) {
        app_say(app, "It has been installed meanwhile, and is ready.");
        return;
    }
    if (!setup->installation)
        setup->installation = ARENA_ARRAY(&app->arena, struct installation, 1);
    list_needs(app, setup->installation);
    dialog_page(app, "Set up", fill_intent);
    if (!why_cannot_install(&app->frame.arena, &setup->installation->packages))
        dialog_confirm_page(app, "Go ahead?", start);
}

int setup_install_descriptor(const struct app *app)
{
    return setup_install_is_running(app) ? app->setup->installation->job.terminal : -1;
}

/* At each full second of the stopwatch. */
double setup_install_due(const struct app *app)
{
    if (!setup_install_is_running(app))
        return INFINITY;
    const double began = app->setup->installation->began;
    return began + floor(clock_now() - began) + 1;
}

/* What has been set up is meant to be measured. */
static void tick_what_is_ready(struct app *app, const struct strings *names)
{
    const struct workloads *workloads = &app->survey.registry.workloads;
    struct strings left_out = app->setup->left_out;
    for (int i = 0; i < workloads->count; i++)
        if (strings_find(names, workloads->items[i].name) >= 0 && !app->setup->unavailable_reasons[i]) {
            setup_drop_opening_ticks(app, i);
            app->setup->ticked[i] = true;
            setup_ticks_changed(app);
        }
    app->setup->left_out = left_out;
}

static void conclude(struct app *app)
{
    struct installation *installation = app->setup->installation;
    struct error err;
    installation->ended = clock_now();
    if (app->prompt.label[0])
        prompt_handle(app, INPUT_ESCAPE);
    app->panel.why_it_stays = NULL;
    setup_survey_again(app);
    tick_what_is_ready(app, &installation->names);
    if (installation->job.status != 0 && installation->is_cancelled) {
        dialog_close(app);
        app_say(app, "Set-up was cancelled. What it had installed stays.");
    } else if (installation->job.status != 0) {
        error_fail(&err, "Set-up failed; its last lines say why. On Setup, S tries again.");
        app_fail(app, &err);
    } else if (installation->names.count) {
        dialog_close(app);
        app_say(app, "Ready and ticked: %s.", subject(&app->frame.arena, installation));
    } else { /* the panel stays, since it says whether guests will be emulated */
        app_say(app, "The guest is ready.");
    }
}

void setup_install_receive(struct app *app)
{
    struct installation *installation = app->setup->installation;
    struct job *job = &installation->job;
    job_receive(job);
    if (!job->pid) {
        conclude(app);
    } else if (job_awaits_secret(job) && installation->asked_line != job->line_count &&
               !app->prompt.label[0]) {
        installation->asked_line = job->line_count;
        ask_for_answer(app);
    }
}

void setup_install_close(struct app *app)
{
    if (app->setup->installation)
        job_close(&app->setup->installation->job);
}

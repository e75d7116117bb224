/* The one loop. It sleeps until a key, a signal, the runner, a set-up or the history has something to say, or
 * the Top screen, while it shows, has its next reading due. */
#include "chrome.h"
#include "dispatch.h"
#include "launch.h"
#include "mitibench/signals.h"
#include "screens/setup_install.h"
#include "screens/top_state.h"
#include "term.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <unistd.h>

struct console {
    struct app app;
    int signals;         /* descriptor */
    int history_changes; /* inotify descriptor; -1 until the History screen first shows */
};

static void paint(struct app *app)
{
    if (app->theme_changed)
        term_use_theme(&app->theme);
    app->theme_changed = false;
    chrome_draw(app);
    term_paint(&app->frame.screen, app->frame.caret_x, app->frame.caret_y);
}

static void take_signals(struct console *console)
{
    struct app *app = &console->app;
    for (int number = signals_next(console->signals); number; number = signals_next(console->signals)) {
        if (number == SIGTSTP) {
            run_command(&app->run, RUNNER_SUSPEND);
            top_rest(app);
            term_suspend();
            run_command(&app->run, RUNNER_CONTINUE);
            if (app->run.progress.paused)
                run_command(&app->run, RUNNER_PAUSE);
        } else if (number == SIGINT) {
            dispatch_interrupt(app);
        } else if (number == SIGTERM || number == SIGHUP) {
            app->quitting = true;
        }
        term_measure(&app->width, &app->height);
    }
}

static void take_keys(struct app *app)
{
    int waiting = 0;
    if (ioctl(STDIN_FILENO, FIONREAD, &waiting) != 0 || !waiting) /* readable and empty: the end of input */
        app->quitting = true;
    for (struct input input; !app->quitting && term_read(&input);) {
        if (input.key == INPUT_CONTROL('L')) {
            term_measure(&app->width, &app->height);
            term_forget();
        } else if (input.key) {
            dispatch_input(app, input);
            chrome_draw(app); /* the next key of a burst acts on what this one left */
        }
    }
}

/* Another console's sessions show up by themselves, but never while our own trials are being timed. */
static int watch_history(struct console *console)
{
    const struct app *app = &console->app;
    if (app->screen != SCREEN_HISTORY || app->run.runner)
        return -1;
    if (console->history_changes < 0)
        console->history_changes = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    inotify_add_watch(console->history_changes, app->history.sessions,
                      IN_MOVED_TO | IN_DELETE | IN_CLOSE_WRITE);
    return console->history_changes;
}

static void take_history_changes(struct console *console)
{
    char events[4096];
    while (read(console->history_changes, events, sizeof events) > 0)
        continue;
    console->app.screens[SCREEN_HISTORY]->enter(&console->app);
}

static bool loop(struct console *console, struct error *err)
{
    struct app *app = &console->app;
    term_measure(&app->width, &app->height);
    for (bool has_changed = true; !app->quitting;) {
        if (has_changed)
            paint(app);
        run_proceed(&app->run);
        struct pollfd fds[] = {{STDIN_FILENO, POLLIN, 0},
                               {console->signals, POLLIN, 0},
                               {app->run.link, POLLIN, 0},
                               {watch_history(console), POLLIN, 0},
                               {setup_install_descriptor(app), POLLIN, 0}};
        if (!signals_poll_until(fds, COUNT_OF(fds), fmin(top_due(app), setup_install_due(app)), err))
            return false;
        if (fds[0].revents & (POLLHUP | POLLERR | POLLNVAL)) /* SIGHUP may never arrive */
            break;
        if (fds[2].revents)
            launch_receive(app);
        if (fds[3].revents)
            take_history_changes(console);
        const bool is_setting_up = setup_install_is_running(app);
        if (is_setting_up)
            setup_install_receive(app);
        if (fds[0].revents)
            take_keys(app);
        if (fds[1].revents)
            take_signals(console);
        const bool has_figures = top_tick(app);
        has_changed = has_figures || is_setting_up || fds[0].revents || fds[1].revents || fds[2].revents ||
                      fds[3].revents;
    }
    return true;
}

static bool serve(struct arena *arena, const struct console_options *options, int signals, struct error *err)
{
    struct history history;
    if (!history_locate(arena, &history, err) || !term_open(options, err))
        return false;
    struct console console = {.signals = signals, .history_changes = -1};
    const struct plan plan = plan_default();
    app_open(&console.app, screen_table, survey_machine(arena, &plan, registry_load(arena)), history);
    struct error theme_error;
    if (!theme_load(options->theme, &console.app.theme, &theme_error))
        app_fail(&console.app, &theme_error);
    if (options->top) {
        console.app.watching->request = *options->top;
        console.app.screen = console.app.previous_screen = SCREEN_TOP;
    }
    const bool done = loop(&console, err);
    app_close(&console.app);
    term_close();
    return done;
}

bool console_main(const struct console_options *options, struct error *err)
{
    static const int caught[] = {SIGINT, SIGTERM, SIGHUP, SIGTSTP, SIGWINCH};
    const int signals = signals_catch(caught, COUNT_OF(caught), err);
    if (signals < 0)
        return false;
    struct arena arena = {0};
    const bool done = serve(&arena, options, signals, err);
    arena_free(&arena);
    close(signals);
    return done;
}

#include "watch.h"

#include "mitibench/report.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

int watch_catch_signals(void)
{
    static const int caught[] = {SIGINT, SIGTERM, SIGHUP, SIGTSTP};
    sigset_t signals;
    sigemptyset(&signals);
    for (int i = 0; i < COUNT_OF(caught); i++) {
        struct sigaction inherited;
        /* Under nohup, a hang-up is not ours to act on. */
        if (caught[i] != SIGHUP || sigaction(SIGHUP, NULL, &inherited) != 0 ||
            inherited.sa_handler != SIG_IGN)
            sigaddset(&signals, caught[i]);
    }
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

static void draw_progress(const struct invocation *invocation, const struct run *run)
{
    const struct session *session = run->reader.session;
    const struct progress *progress = &run->progress;
    if (progress->job >= session->jobs.count)
        return;
    const struct job *job = &session->jobs.items[progress->job];
    struct arena scratch = {0};
    struct line line = {.arena = &scratch};
    const int width = output_terminal_width(stderr) - 1;
    report_progress_bar(&line, progress->fraction, int_clamp(width / 6, 6, 30));
    line_printf(&line, ROLE_TEXT, " %3.0f%%", floor(progress->fraction * 100));
    if (!isnan(progress->seconds_left))
        line_printf(&line, ROLE_QUIET, " <%s", number_stopwatch(ceil(progress->seconds_left)).text);
    line_printf(&line, ROLE_TITLE, " %s", job->workload);
    line_printf(&line, ROLE_TEXT, progress->warming_up ? " warming up" : " round %d", job->rounds + 1);
    if (!isnan(progress->trial_seconds))
        line_printf(&line, ROLE_TEXT, " (trial at %s)",
                    isnan(progress->trial_fraction)
                        ? number_stopwatch(progress->trial_seconds).text
                        : phrase_of("%.0f%%", progress->trial_fraction * 100).text);
    if (job->rounds && session->configurations.count == 2) {
        const struct estimate estimate = job_estimate(session, job, 1);
        line_printf(&line, report_verdict_role(&estimate), "  %s", estimate_wording(&estimate).text);
    }
    line_fit(&line, width);
    fputc('\r', stderr);
    output_line(invocation, &line, stderr);
    fputs("\033[K", stderr);
    fflush(stderr);
    arena_free(&scratch);
}

static void erase_progress(bool shown)
{
    if (shown)
        fputs("\r\033[K", stderr);
    fflush(stderr);
}

static void take_signal(struct run *run, int signals, bool shown)
{
    struct signalfd_siginfo info;
    if (read(signals, &info, sizeof info) != sizeof info)
        return;
    if (info.ssi_signo != SIGTSTP) {
        run_order(run, ORDER_STOP);
        return;
    }
    run_order(run, ORDER_SUSPEND);
    erase_progress(shown);
    raise(SIGSTOP);
    run_order(run, ORDER_CONTINUE);
}

void watch_run(const struct invocation *invocation, struct run *run, int signals)
{
    const bool on_terminal = isatty(STDERR_FILENO);
    const bool shown = on_terminal && !text_equal(text_or(getenv("TERM"), "dumb"), "dumb");
    struct sigaction hang_up;
    sigaction(SIGHUP, NULL, &hang_up);
    int terminal = on_terminal && hang_up.sa_handler != SIG_IGN ? STDERR_FILENO : -1;
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    while (run->runner) {
        /* The terminal is watched only for its end: SIGHUP may never arrive. */
        struct pollfd fds[] = {{run->link, POLLIN, 0}, {signals, POLLIN, 0}, {terminal, 0, 0}};
        if (poll(fds, COUNT_OF(fds), -1) < 0)
            continue;
        if (fds[1].revents)
            take_signal(run, signals, shown);
        if (fds[2].revents) {
            run_order(run, ORDER_STOP);
            terminal = -1;
        }
        if (!fds[0].revents)
            continue;
        run_receive(run);
        if (shown && run->runner)
            draw_progress(invocation, run);
        run_proceed(run);
    }
    erase_progress(shown);
}

#include "watch.h"

#include "mitibench/part.h"
#include "mitibench/report.h"
#include "mitibench/signals.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>

#include <unistd.h>

/* As under nohup. */
static bool survives_hang_up(void)
{
    struct sigaction inherited;
    return sigaction(SIGHUP, NULL, &inherited) == 0 && inherited.sa_handler == SIG_IGN;
}

int watch_catch_signals(void)
{
    static const int caught[] = {SIGINT, SIGTERM, SIGTSTP, SIGHUP};
    return signals_catch(caught, COUNT_OF(caught) - survives_hang_up());
}

static void describe_job(struct line *line, const struct session *session, const struct job *job,
                         const struct progress *progress)
{
    line_printf(line, ROLE_TITLE, " %s", job->workload);
    line_printf(line, ROLE_TEXT, progress->warming_up ? " warming up" : " round %d", job->rounds + 1);
    if (progress->doing[0])
        line_printf(line, ROLE_TEXT, " (%s, %s)", progress->doing,
                    number_stopwatch(progress->trial_seconds).text);
    else if (!isnan(progress->trial_seconds))
        line_printf(line, ROLE_TEXT, " (trial at %s)",
                    isnan(progress->trial_fraction)
                        ? number_stopwatch(progress->trial_seconds).text
                        : phrase_of("%.0f%%", progress->trial_fraction * 100).text);
    if (job->rounds && session->configurations.count == 2) {
        const struct estimate estimate = job_estimate(session, job, 1);
        line_printf(line, report_verdict_role(&estimate), "  %s%s",
                    heading_is_emulated(&session->results.items[job->first_result].heading) ? EMULATED_MARK
                                                                                            : "",
                    estimate_wording(&estimate).text);
    }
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
    if (session->plan.hosts)
        line_printf(&line, ROLE_TEXT, " %d of %d hosts done, %d failed or lost; %d trials",
                    parts_count(session, PART_DONE), session->parts.count,
                    parts_count(session, PART_FAILED) + parts_count(session, PART_LOST), session->trials);
    else if (progress->part < session->parts.count)
        line_printf(&line, ROLE_TEXT, " %s: %s",
                    report_part_name(session, &session->parts.items[progress->part]).text,
                    text_or(progress->doing, job->workload));
    else
        describe_job(&line, session, job, progress);
    output_status(invocation, &line);
    arena_free(&scratch);
}

static void take_signal(const struct invocation *invocation, struct run *run, int signals)
{
    const int number = signals_next(signals);
    if (!number)
        return;
    if (number != SIGTSTP) {
        run_order(run, ORDER_STOP);
        return;
    }
    run_order(run, ORDER_SUSPEND);
    output_status(invocation, NULL);
    raise(SIGSTOP);
    run_order(run, ORDER_CONTINUE);
}

void watch_say_waiting(const struct run *run)
{
    output_message("session %d waits for session %d, because two runs at once would disturb each other; "
                   "`mitibench stop %d` ends that one",
                   run->reader.session->id, run->progress.waits_for, run->progress.waits_for);
}

void watch_run(const struct invocation *invocation, struct run *run, int signals)
{
    const bool on_terminal = isatty(STDERR_FILENO);

    int terminal = on_terminal && !survives_hang_up() ? STDERR_FILENO : -1;
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    int named = 0; /* the session that this one was last said to wait for */
    while (run->runner) {
        /* The terminal is watched only for its end: SIGHUP may never arrive. */
        struct pollfd fds[] = {{run->link, POLLIN, 0}, {signals, POLLIN, 0}, {terminal, 0, 0}};
        if (poll(fds, COUNT_OF(fds), -1) < 0)
            continue;
        if (fds[1].revents)
            take_signal(invocation, run, signals);
        if (fds[2].revents) {
            run_order(run, ORDER_STOP);
            terminal = -1;
        }
        if (!fds[0].revents)
            continue;
        run_receive(run);
        if (run->progress.waits_for && run->progress.waits_for != named)
            watch_say_waiting(run);
        named = run->progress.waits_for;
        if (on_terminal && run->runner && !run->progress.waits_for)
            draw_progress(invocation, run);
        run_proceed(run);
    }
    output_status(invocation, NULL);
}

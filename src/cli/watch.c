/* Follows a run from the command line: draws its progress, and passes signals on to the runner. */
#include "watch.h"
#include "input.h"

#include "output.h"

#include "mitibench/report.h"
#include "mitibench/signals.h"
#include "mitibench/subrun_state.h"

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

int watch_catch_signals(struct error *err)
{
    static const int with_hang_up[] = {SIGINT, SIGTERM, SIGTSTP, SIGHUP};
    static const int without_hang_up[] = {SIGINT, SIGTERM, SIGTSTP};
    if (survives_hang_up())
        return signals_catch(without_hang_up, COUNT_OF(without_hang_up), err);
    return signals_catch(with_hang_up, COUNT_OF(with_hang_up), err);
}

static void describe_workload_run(struct line *line, const struct session *session,
                                  const struct workload_run *workload_run, const struct progress *progress)
{
    line_printf(line, ROLE_TITLE, " %s", workload_run->workload);
    line_printf(line, ROLE_TEXT, progress->warming_up ? " warming up" : " round %d",
                workload_run->rounds + 1);
    if (progress->doing[0])
        line_printf(line, ROLE_TEXT, " (%s, %s)", progress->doing,
                    number_stopwatch(progress->trial_seconds).text);
    else if (!isnan(progress->trial_seconds))
        line_printf(line, ROLE_TEXT, " (trial at %s)",
                    isnan(progress->trial_fraction)
                        ? number_stopwatch(progress->trial_seconds).text
                        : phrase_of("%.0f%%", progress->trial_fraction * 100).text);
    if (workload_run->rounds && session->pairs.count == 1) {
        const struct estimate estimate =
            workload_run_estimate(session, workload_run, session->pairs.items[0]);
        line_printf(line, report_verdict_role(&estimate), "  %s%s",
                    session->results.items[workload_run->first_result].heading.is_emulated ? EMULATED_MARK
                                                                                           : "",
                    estimate_wording(&estimate).text);
    }
}

static void draw_progress(const struct invocation *invocation, const struct run *run)
{
    const struct session *session = run->reader.session;
    const struct progress *progress = &run->progress;
    if (progress->workload_run >= session->workload_runs.count)
        return;
    const struct workload_run *workload_run = &session->workload_runs.items[progress->workload_run];
    struct arena scratch = {0};
    struct line line = {.arena = &scratch};
    const int width = output_terminal_width(stderr) - 1;
    report_progress_bar(&line, progress->fraction, int_clamp(width / 6, 6, 30));
    line_printf(&line, ROLE_TEXT, " %3.0f%%", floor(progress->fraction * 100));
    if (!isnan(progress->seconds_left))
        line_printf(&line, ROLE_QUIET, " <%s", number_stopwatch(ceil(progress->seconds_left)).text);
    if (session_kind_of(session)->is_remote)
        line_printf(&line, ROLE_TEXT, " %d of %d hosts done, %d failed or lost; %d trials",
                    subruns_count(session, SUBRUN_DONE), session->subruns.count,
                    subruns_count(session, SUBRUN_FAILED) + subruns_count(session, SUBRUN_LOST),
                    session->trials);
    else if (progress->subrun < session->subruns.count)
        line_printf(&line, ROLE_TEXT, " %s: %s",
                    report_subrun_name(session, &session->subruns.items[progress->subrun]).text,
                    text_or(progress->doing, workload_run->workload));
    else
        describe_workload_run(&line, session, workload_run, progress);
    output_status(invocation, &line);
    arena_free(&scratch);
}

static void take_signal(const struct invocation *invocation, struct run *run, int signals)
{
    const int number = signals_next(signals);
    if (!number)
        return;
    if (number != SIGTSTP) {
        run_command(run, RUNNER_STOP);
        return;
    }
    run_command(run, RUNNER_SUSPEND);
    output_status(invocation, NULL);
    raise(SIGSTOP);
    run_command(run, RUNNER_CONTINUE);
}

void watch_say_waiting(const struct run *run)
{
    output_message("session %d waits for session %d, because two runs at once would disturb each other; "
                   "`mitibench stop %d` ends that one",
                   run->reader.session->id, run->progress.waits_for, run->progress.waits_for);
}

bool watch_run(const struct invocation *invocation, struct run *run, int signals, struct error *err)
{
    const bool on_terminal = isatty(STDERR_FILENO);
    int terminal = on_terminal && !survives_hang_up() ? STDERR_FILENO : -1;
    int input = input_is_open_pipe(&run->reader.session->plan) ? STDIN_FILENO : -1;
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    int named = 0; /* the session that this one was last said to wait for */
    while (run->runner) {
        /* The terminal is watched only for its end: SIGHUP may never arrive. */
        struct pollfd fds[] = {
            {run->link, POLLIN, 0}, {signals, POLLIN, 0}, {terminal, 0, 0}, {input, POLLIN, 0}};
        if (!signals_poll(fds, COUNT_OF(fds), err))
            break;
        if (fds[1].revents)
            take_signal(invocation, run, signals);
        if (fds[2].revents) {
            run_command(run, RUNNER_STOP);
            terminal = -1;
        }
        if (fds[3].revents) {
            if (input_has_data())
                run_command(run, RUNNER_INPUT_HAS_COME);
            input = -1;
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
    return !run->runner;
}

/* The runner's two connections: to its journal, and to its front end. */
#include "mitibench/runner.h"

#include "mitibench/clock.h"
#include "mitibench/scheduler.h"
#include "mitibench/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

static const double REPORT_SECONDS = 0.1, REMOTE_REPORT_SECONDS = 0.5, SYNC_SECONDS = 1;

double runner_seconds(const struct runner *runner)
{
    return round((clock_now() - runner->origin) * 1e3) / 1e3;
}

static void send_progress(struct runner *runner, bool awaits_command)
{
    runner->progress.seconds = runner_seconds(runner);
    runner->progress.paused = runner->paused;
    runner->progress.awaits_command = awaits_command && runner->link >= 0;
    /* A front end that has stopped reading must not block a trial's timeout. */
    if (runner->link >= 0 &&
        send(runner->link, &runner->progress, sizeof runner->progress, MSG_NOSIGNAL | MSG_DONTWAIT) < 0)
        runner->progress.awaits_command = false;
}

void runner_give_up(struct runner *runner, const char *cause)
{
    runner->broken = runner->stopping = true;
    if (runner->progress.failure_kind == FAILURE_NONE)
        runner->progress.failure_kind = FAILURE_ERROR;
    snprintf(runner->progress.failure, sizeof runner->progress.failure, "%s", cause);
    send_progress(runner, false);
}

void runner_emit(struct runner *runner, json_t *event)
{
    struct error err;
    if (runner->broken)
        json_decref(event);
    else if (!runner_try_emit(runner, event, &err))
        runner_give_up(runner, err.message);
}

void runner_emit_line(struct runner *runner, struct event_line line)
{
    struct error err;
    if (line.is_cut)
        runner_give_up(runner, "a trial has more figures than a line of the journal holds");
    if (!runner->broken && !(event_apply_line(runner->session, line.text, line.length - 1, &err) &&
                             journal_append_line(RUNNER_JOURNAL_FD, line.text, line.length, &err)))
        runner_give_up(runner, err.message);
}

bool runner_try_emit(struct runner *runner, json_t *event, struct error *err)
{
    const bool applied = event_apply(runner->session, event, err);
    if (applied && !runner->broken && !journal_append(RUNNER_JOURNAL_FD, json_incref(event), err))
        runner_give_up(runner, err->message);
    json_decref(event);
    return applied;
}

void runner_refuse(struct runner *runner, const char *cause)
{
    runner->stopping = true;
    runner->progress.failure_kind = FAILURE_REFUSED;
    snprintf(runner->progress.failure, sizeof runner->progress.failure, "%s", cause);
    send_progress(runner, false);
}

/* One that is being measured here ends its own trials. A boot in flight learns of it from boot_run(). */
static void skip_workload(struct runner *runner, int index)
{
    const struct session *session = runner->session;
    if (!session || index < 0 || index >= session->workload_runs.count ||
        session_kind_of(session)->is_remote ||
        session->workload_runs.items[index].state > WORKLOAD_RUN_RUNNING)
        return;
    if (runner->is_measuring && index == runner->progress.workload_run) {
        runner->skipping = true;
        runner->paused = false;
    } else {
        runner_emit(runner, event_finish(index, WORKLOAD_RUN_SKIPPED, runner_seconds(runner)));
    }
}

static void take_signal(struct runner *runner)
{
    int value = -1;
    const int number = signals_next_with_value(runner->signals, &value);
    if (number == RUNNER_SKIP_SIGNAL)
        skip_workload(runner, value);
    else if (number)
        runner->stopping = true;
}

static void obey(struct runner *runner, enum runner_command command)
{
    runner->progress.awaits_command = runner->progress.awaits_command && command != RUNNER_PROCEED;
    runner->paused =
        command == RUNNER_PAUSE || (runner->paused && command != RUNNER_CONTINUE && command != RUNNER_SKIP);
    runner->suspended = command == RUNNER_SUSPEND || (runner->suspended && command != RUNNER_CONTINUE);
    if (command == RUNNER_SKIP && runner->session && runner->session->subruns.count)
        skip_workload(runner, runner->progress.workload_run);
    else if (command == RUNNER_SKIP)
        runner->skipping = true;
    runner->stopping = runner->stopping || command == RUNNER_STOP;
    runner->input_has_come = runner->input_has_come || command == RUNNER_INPUT_HAS_COME;
}

/* Returns false when the trial in flight is to be abandoned. */
static bool take_commands(void *context)
{
    struct runner *runner = context;

    bool disturbed = false;
    take_signal(runner);
    while (runner->link >= 0) {
        enum runner_command command;
        const ssize_t got = recv(runner->link, &command, sizeof command, MSG_DONTWAIT);
        if (got < 0 && (errno == EAGAIN || errno == EINTR))
            break;
        if (got != sizeof command) { /* the front end is gone */
            runner->stopping = true;
            break;
        }
        obey(runner, command);
        disturbed = disturbed || command == RUNNER_SUSPEND;
    }
    if (runner->stopping)
        journal_mark_ending(RUNNER_JOURNAL_FD);
    return !runner->stopping && !runner->skipping && !disturbed;
}

/* Moves the overall bar within a round. An unknown `trial_fraction` counts as none. */
static void advance_in_round(struct runner *runner, double trial_fraction)
{
    const struct round_progress *round = &runner->round;
    if (!round->scheduler)
        return;
    const double share = round->share_before + round->trial_share * fmax(trial_fraction, 0);
    runner->progress.fraction = fmax(runner->progress.fraction, scheduler_fraction(round->scheduler, share));
}

/* The time left is reckoned between rounds, and runs down between a round's trials. */
static void count_down(struct runner *runner)
{
    const double seconds = runner_seconds(runner);
    const double left = runner->progress.seconds_left - (seconds - runner->left_reckoned);
    runner->progress.seconds_left = left >= 0 ? left : NAN;
    runner->left_reckoned = seconds;
}

static void report_long_trial(void *context, const char *doing, double fraction)
{
    struct runner *runner = context;
    const struct progress before = runner->progress;
    runner->progress.trial_seconds = clock_now() - runner->trial_started;
    /* Without a word from the workload, a trial is taken to last as long as the one before. */
    const double by_time = runner->progress.trial_seconds / runner->expected_seconds;
    runner->progress.trial_fraction = isnan(fraction) && !doing && by_time < 1 ? by_time : fraction;
    snprintf(runner->progress.doing, sizeof runner->progress.doing, "%s", text_or(doing, ""));
    /* A trial that outlasts the plan's estimate has only its own progress to go by. */
    const double spent = runner->progress.trial_seconds;
    const double left = fmax(before.seconds_left - spent, fraction > 0 ? spent / fraction - spent : NAN);
    runner->progress.seconds_left = left > 0 && !isnan(before.seconds_left) ? left : NAN;
    advance_in_round(runner, runner->progress.trial_fraction);
    send_progress(runner, false);
    const double reached = runner->progress.fraction;
    runner->progress = before;
    runner->progress.fraction = reached;
}

bool runner_connect(struct runner *runner, struct error *err)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGHUP);
    sigaddset(&signals, RUNNER_SKIP_SIGNAL);
    runner->link = fcntl(RUNNER_LINK_FD, F_SETFD, FD_CLOEXEC) == 0 ? RUNNER_LINK_FD : -1;
    fcntl(RUNNER_GUARD_FD, F_SETFD, FD_CLOEXEC); /* no workload may keep SMT from being restored */
    runner->turn = fcntl(RUNNER_TURN_FD, F_SETFD, FD_CLOEXEC) == 0 ? RUNNER_TURN_FD : -1;
    runner->signals = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
    /* Blocked, not ignored: a workload would inherit that. The write then fails with its cause. */
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    runner->progress = (struct progress){.seconds_left = NAN, .trial_seconds = NAN, .trial_fraction = NAN};
    runner->last_sync = clock_now();
    if (runner->signals < 0 || fcntl(RUNNER_JOURNAL_FD, F_SETFD, FD_CLOEXEC) != 0)
        return error_system(err, "cannot start the runner");
    return supervisor_open(
        &runner->supervisor,
        (struct watcher){{runner->link, runner->signals}, take_commands, report_long_trial, runner}, err);
}

/* A wait that cannot be made ends the run, which would otherwise spin. */
static void await_input(struct runner *runner, int timeout_ms)
{
    struct pollfd fds[] = {{runner->link, POLLIN, 0}, {runner->signals, POLLIN, 0}};
    struct error err;
    if (poll(fds, COUNT_OF(fds), timeout_ms) >= 0 || errno == EINTR)
        return;
    error_system(&err, "cannot wait for the front end");
    runner_give_up(runner, err.message);
}

bool runner_await_turn(struct runner *runner)
{
    enum { RETRY_MS = 250 }; /* seldom, because the other run is timing its trials */
    bool has_waited = false;
    while (runner->turn >= 0 && !runner->stopping && !history_turn_take(runner->turn, runner->session->id)) {
        has_waited = true;
        const int holder = history_turn_holder(runner->turn);
        if (holder != runner->progress.waits_for) {
            runner->progress.waits_for = holder;
            runner->origin = clock_now() - runner->session->seconds;
            send_progress(runner, false);
        }
        await_input(runner, RETRY_MS);
        take_commands(runner);
    }
    runner->progress.waits_for = 0;
    runner->origin = clock_now() - runner->session->seconds; /* waiting does not use up the budget */
    return has_waited;
}

static bool must_wait(const struct runner *runner)
{
    return !runner->stopping && (runner->progress.awaits_command || runner->paused || runner->suspended);
}

static void report_and_wait(struct runner *runner)
{
    send_progress(runner, true);
    while (must_wait(runner)) {
        const double before = clock_now();
        const bool resting = runner->paused || runner->suspended;
        await_input(runner, -1);
        /* A pause, or a front end that was stopped, does not use up the budget. */
        if (resting || clock_now() - before > SYNC_SECONDS)
            runner->origin += clock_now() - before;
        take_commands(runner);
        if (!runner->progress.awaits_command && runner->paused != runner->progress.paused)
            send_progress(runner, true);
    }
    runner->last_report = clock_now();
}

void runner_sync(struct runner *runner)
{
    struct error err;
    if (!journal_sync(RUNNER_JOURNAL_FD, !runner->has_synced, &err) && !runner->broken)
        runner_give_up(runner, err.message);
    runner->has_synced = true;
    runner->last_sync = clock_now();
}

static void sync_when_due(struct runner *runner)
{
    if (clock_now() - runner->last_sync >= SYNC_SECONDS)
        runner_sync(runner);
}

void runner_report(struct runner *runner)
{
    sync_when_due(runner);
    if (clock_now() - runner->last_report >= REMOTE_REPORT_SECONDS) {
        send_progress(runner, false);
        runner->last_report = clock_now();
    }
}

bool runner_between_trials(struct runner *runner, double expected_seconds)
{
    const double now = clock_now();
    sync_when_due(runner);
    if (runner->round.share_before > 0) {
        advance_in_round(runner, 0);
        count_down(runner);
    }
    if (must_wait(runner) || now - runner->last_report >= REPORT_SECONDS ||
        !(expected_seconds < REPORT_SECONDS))
        report_and_wait(runner);
    runner->trial_started = clock_now();
    runner->expected_seconds = expected_seconds;
    return !runner->stopping && !runner->skipping;
}

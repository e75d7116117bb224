/* Starts a session's runner, and follows it for a front end. */
#include "mitibench/run.h"

#include "mitibench/campaign.h"
#include "mitibench/catalog.h"
#include "mitibench/clock.h"
#include "mitibench/file.h"
#include "mitibench/process.h"
#include "mitibench/runner.h"
#include "mitibench/smt.h"
#include "reaper.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* `fds` are the journal, the link, the guard's lifeline and the turn, in the order of their agreed numbers;
 * -1 for none. */
static _Noreturn void become_runner(int fds[RUNNER_FDS])
{
    /* Out of the way first, in case one already has another's number. */
    for (int i = 0; i < RUNNER_FDS; i++)
        fds[i] = fds[i] < 0 ? -1 : fcntl(fds[i], F_DUPFD_CLOEXEC, RUNNER_JOURNAL_FD + RUNNER_FDS);
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    if (fds[1] < 0)
        dup2(nothing, STDERR_FILENO);
    for (int i = 0; i < RUNNER_FDS; i++)
        if (fds[i] < 0)
            close(RUNNER_JOURNAL_FD + i);
        else
            dup2(fds[i], RUNNER_JOURNAL_FD + i);
    setsid(); /* the terminal's signals, and a kill of our process group, must leave it alive to clean up */
    execl("/proc/self/exe", "mitibench", RUNNER_COMMAND, (char *)NULL);
    _exit(127);
}

/* Takes the turn if it is free; otherwise the runner waits for it. A fleet's trials are on other machines. */
static bool open_turn(const struct history *history, struct run *run, int *turn, struct error *err)
{
    const struct session *session = run->reader.session;
    if (session_kind_of(session)->is_remote)
        return true;
    *turn = history_turn_open(history, err);
    if (*turn >= 0 && !history_turn_take(*turn, session->id))
        run->progress.waits_for = history_turn_holder(*turn);
    return *turn >= 0;
}

/* Takes over the locked journal. */
static bool launch_runner(const struct history *history, int id, int journal, bool detach, struct run *run,
                          struct error *err)
{
    int ends[2] = {-1, -1};
    *run = (struct run){
        .link = -1,
        .progress = {.warming_up = true, .seconds_left = NAN, .trial_seconds = NAN, .trial_fraction = NAN}};
    if (!detach)
        descendants_adopt();
    int guard = -1, turn = -1;
    bool started = history_follow(history, id, &run->reader, err);
    if (started && planner_switches_smt(run->reader.session))
        started = (guard = smt_guard(err)) >= 0;
    /* After the guard is forked, which must not keep the turn. */
    started = started && open_turn(history, run, &turn, err);
    if (started && !detach && socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        started = error_system(err, "cannot make a socket for the runner");
    const pid_t runner = started ? fork() : -1;
    if (runner == 0)
        become_runner((int[]){journal, ends[1], guard, turn});
    if (started && runner < 0)
        started = error_system(err, "cannot start the runner");
    if (guard >= 0)
        close(guard);
    if (turn >= 0)
        close(turn);
    close(journal);
    if (ends[1] >= 0)
        close(ends[1]);
    run->link = ends[0];
    run->runner = started && !detach ? runner : 0;
    if (!started)
        run_close(run);
    return started;
}

static bool would_wait(const struct history *history)
{
    struct error no_history_yet;
    const int turn = history_turn_open(history, &no_history_yet);
    if (turn < 0)
        return false;
    const bool is_taken = history_turn_holder(turn) != 0;
    close(turn);
    return is_taken;
}

bool run_start(const struct history *history, const struct survey *survey, struct session *planned_session,
               bool detach, struct run *run, struct error *err)
{
    int id;
    struct survey at_start = *survey;
    if (would_wait(history)) /* the present load is the other run's; the runner looks again afterwards */
        at_start.warnings = (struct strings){0};
    if (!planner_identify_kernels(planned_session, err))
        return false;
    if (planned_session->plan.save_as && !catalog_save(planned_session, err))
        return false;
    planned_session->plan.save_as = NULL;
    planner_seal(&at_start, planned_session);
    const int journal = history_create(history, json_pack("[o]", event_begin(planned_session)), &id, err);
    return journal >= 0 && launch_runner(history, id, journal, detach, run, err);
}

/* Reopens the workloads in memory first, so that their programs are checked before anything is written. */
static bool plan_more(struct session *session, struct more more, json_t *events, struct error *err)
{
    json_t *event = more_reopen(session, more, err);
    if (event)
        json_array_append_new(events, event);
    return event != NULL;
}

/* Returns the locked journal, or -1. */
static int reopen_with(const struct history *history, int id, const json_t *events, struct error *err)
{
    const int journal = history_reopen(history, id, err);
    for (size_t i = 0; journal >= 0 && i < json_array_size(events); i++)
        if (!journal_append(journal, json_incref(json_array_get(events, i)), err)) {
            close(journal);
            return -1;
        }
    return journal;
}

/* `more` may be NULL. */
static bool resume(const struct history *history, int id, const struct more *more, bool detach,
                   struct run *run, struct error *err)
{
    struct journal_reader reader;
    if (!history_follow(history, id, &reader, err))
        return false;
    journal_await_end_to_change(reader.fd);
    journal_reader_catch_up(&reader);
    close(reader.fd);
    struct session *session = reader.session;
    if (campaign_is_under_way(session) && campaign_is_own_copy(&session->arena))
        session->status = STATUS_INTERRUPTED; /* it counts as running only because it waits for us */
    const struct survey survey =
        survey_machine(&session->arena, &session->plan, registry_load_for(&session->arena, &session->plan));
    json_t *events = json_array();
    const bool may_go_on =
        (!more || plan_more(session, *more, events, err)) && planner_check_resume(&survey, session, err);
    json_array_append_new(events, event_resume(survey.machine.facts[FACT_BOOT_ID]));
    const int journal = may_go_on ? reopen_with(history, id, events, err) : -1;
    json_decref(events);
    session_free(session);
    return journal >= 0 && launch_runner(history, id, journal, detach, run, err);
}

bool run_resume(const struct history *history, int id, bool detach, struct run *run, struct error *err)
{
    return resume(history, id, NULL, detach, run, err);
}

bool run_continue(const struct history *history, int id, struct more more, bool detach, struct run *run,
                  struct error *err)
{
    return resume(history, id, &more, detach, run, err);
}

static void collect_runner(struct run *run)
{
    int status = 0;
    close(run->link);
    run->link = -1;
    TEMP_FAILURE_RETRY(waitpid(run->runner, &status, 0));
    run->runner = 0;
    if (status == 0) {
        descendants_end();
        return;
    }
    reaper_clean_up(&run->reader.session->plan);
    struct progress *progress = &run->progress;
    if (progress->failure_kind != FAILURE_NONE)
        return;
    progress->failure_kind = WIFSIGNALED(status) ? FAILURE_KILLED : FAILURE_ERROR;
    if (WIFSIGNALED(status))
        snprintf(progress->failure, sizeof progress->failure, "the runner was killed by signal %d",
                 WTERMSIG(status));
    else
        snprintf(progress->failure, sizeof progress->failure, "the runner exited with status %d",
                 WEXITSTATUS(status));
}

/* Takes every report that is waiting. Returns false when the runner has closed its end. */
static bool take_reports(struct run *run)
{
    for (;;) {
        struct progress progress;
        const ssize_t got = recv(run->link, &progress, sizeof progress, MSG_DONTWAIT);
        if (got == sizeof progress)
            run->progress = progress;
        else if (got >= 0)
            return false;
        else if (errno != ECONNRESET) /* a runner that ends with a command unread resets it, ahead of its last
                                         report */
            return errno == EAGAIN || errno == EINTR;
    }
}

void run_receive(struct run *run)
{
    if (!take_reports(run))
        collect_runner(run);
    journal_reader_catch_up(&run->reader);
}

void run_command(const struct run *run, enum runner_command command)
{
    if (run->link >= 0)
        send(run->link, &command, sizeof command, MSG_NOSIGNAL | MSG_DONTWAIT);
}

void run_proceed(struct run *run)
{
    if (run->progress.awaits_command)
        run_command(run, RUNNER_PROCEED);
    run->progress.awaits_command = false;
}

void run_close(struct run *run)
{
    run_command(run, RUNNER_STOP);
    while (run->runner) {
        const int ready = poll(&(struct pollfd){run->link, POLLIN, 0}, 1, STOP_WAIT_MS);
        if (ready == 0 || (ready < 0 && errno != EINTR))
            kill(-run->runner, SIGKILL); /* the reaper and the runner */
        run_receive(run);
    }
    if (run->link >= 0)
        close(run->link);
    run->link = -1;
    journal_reader_close(&run->reader);
}

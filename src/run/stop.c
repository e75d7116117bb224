/* Stops a session whose runner was started by another process, or has it skip a workload. */
#include "mitibench/run.h"

#include "mitibench/campaign.h"
#include "mitibench/clock.h"
#include "mitibench/file.h"
#include "mitibench/runner.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The runner is the process of that name which has this very journal open. */
static pid_t find_runner(int journal)
{
    struct arena scratch = {0};
    struct stat wanted, found;
    pid_t runner = 0;
    const struct strings names =
        fstat(journal, &wanted) == 0 ? file_list(&scratch, "/proc") : (struct strings){0};
    EACH (name, names)
        if (stat(phrase_of("/proc/%s/fd/%d", *name, RUNNER_JOURNAL_FD).text, &found) == 0 &&
            found.st_dev == wanted.st_dev && found.st_ino == wanted.st_ino &&
            text_ends(text_or(file_value(&scratch, "/proc/%s/cmdline", *name), ""), RUNNER_COMMAND "?"))
            runner = (pid_t)strtol(*name, NULL, 10);
    arena_free(&scratch);
    return runner;
}

bool run_stop_detached(const struct history *history, int id, struct error *err)
{
    struct journal_reader reader;
    if (!history_follow(history, id, &reader, err))
        return false;
    bool signalled = false;
    const double start = clock_now();
    /* A runner that has only just been forked is not recognisable yet. */
    while (journal_is_locked(reader.fd) && clock_now() - start < (signalled ? STOP_WAIT_MS / 1e3 : 1)) {
        const pid_t runner = signalled ? 0 : find_runner(reader.fd);
        signalled = signalled || (runner > 0 && kill(runner, SIGTERM) == 0);
        poll(NULL, 0, 10);
    }
    const bool stopped = !journal_is_locked(reader.fd);
    journal_reader_close(&reader);
    if (!stopped)
        return error_fail(err, "cannot stop session %d; if another user or machine runs it, stop it there",
                          id);
    struct arena scratch = {0};
    const bool cancelled = campaign_cancel(&(struct system){&scratch, ""}, history, id, err);
    arena_free(&scratch);
    return cancelled;
}

void run_ask_to_skip(const struct journal_reader *reader, int workload_run)
{
    const pid_t runner = find_runner(reader->fd);
    if (runner > 0)
        sigqueue(runner, RUNNER_SKIP_SIGNAL, (union sigval){.sival_int = workload_run});
}

/* Between a campaign's boots, and while a session is interrupted, no runner can write it down. */
static bool record_skip(const struct history *history, const struct session *session, int workload_run,
                        struct error *err)
{
    const int journal = history_reopen(history, session->id, err);
    if (journal < 0)
        return false;
    const bool written =
        journal_append(journal, event_finish(workload_run, WORKLOAD_RUN_SKIPPED, session->seconds), err) &&
        journal_sync(journal, false, err);
    close(journal);
    return written;
}

bool run_skip_detached(const struct history *history, int id, int workload_run, struct error *err)
{
    struct journal_reader reader;
    if (!history_follow(history, id, &reader, err))
        return false;
    const struct workload_run *run = &reader.session->workload_runs.items[workload_run];
    const double deadline = clock_now() + STOP_WAIT_MS / 1e3;
    while (run->state <= WORKLOAD_RUN_RUNNING && journal_is_locked(reader.fd) && clock_now() < deadline) {
        run_ask_to_skip(&reader, workload_run);
        poll(NULL, 0, 50);
        journal_reader_catch_up(&reader);
    }
    journal_reader_catch_up(&reader);
    bool is_skipped = run->state == WORKLOAD_RUN_SKIPPED;
    if (run->state <= WORKLOAD_RUN_RUNNING && journal_is_locked(reader.fd))
        error_fail(err,
                   "the runner of session %d does not answer; if another user or machine runs it, skip there",
                   id);
    else if (run->state <= WORKLOAD_RUN_RUNNING)
        is_skipped = record_skip(history, reader.session, workload_run, err);
    else if (!is_skipped)
        error_refuse(err, "%s is over already in session %d", run->workload, id);
    journal_reader_close(&reader);
    return is_skipped;
}

/* The runner's parent. It sleeps through the run, and is there for when the runner is killed and no front end
 * is left: the kernel would end the trial, but not the trial's own children. */
#include "reaper.h"

#include "mitibench/runner.h"

#include "mitibench/clock.h"
#include "mitibench/scratch.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SERVER_GRACE_SECONDS = 2 };

void reaper_clean_up(const struct plan *plan)
{
    /* A server got its stop signal, and needs a moment to give back its shared memory. */
    const bool may_have_server = plan->workloads.count || plan->server || !plan_command_count(plan);
    const double deadline = clock_now() + SERVER_GRACE_SECONDS;
    struct arena scratch = {0};
    while (may_have_server && descendants_list(&scratch, getpid(), NULL).count && clock_now() < deadline)
        poll(NULL, 0, 50);
    arena_free(&scratch);
    descendants_end();
    scratch_sweep(scratch_parent(plan));
}

/* Passes on requests to end, and returns the runner's wait status. */
static int await_runner(pid_t runner, const sigset_t *signals)
{
    int status = 0;
    while (waitpid(runner, &status, WNOHANG) == 0) {
        const int number = sigwaitinfo(signals, NULL);
        if (number > 0 && number != SIGCHLD)
            kill(runner, number);
    }
    return status;
}

/* Ends as the runner did, for the front end to report. */
static _Noreturn void keep_watch(pid_t runner, const sigset_t *signals)
{
    /* Without "mitibench" in it, so that a kill by that name spares it. */
    prctl(PR_SET_NAME, "trial-reaper", 0, 0, 0);
    /* Opened afresh, because the lock has to end with the runner. */
    const int journal = open(phrase_of("/proc/self/fd/%d", RUNNER_JOURNAL_FD).text, O_RDONLY | O_CLOEXEC);
    close(RUNNER_JOURNAL_FD);
    close(RUNNER_LINK_FD);
    const int status = await_runner(runner, signals);
    if (WIFEXITED(status))
        _exit(WEXITSTATUS(status));
    struct journal_reader reader = journal_reader_open(journal, 0);
    journal_reader_catch_up(&reader);
    reaper_clean_up(&reader.session->plan);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* ours must not replace the runner's */
    raise(WTERMSIG(status));
    _exit(128 + WTERMSIG(status));
}

bool reaper_start(struct error *err)
{
    sigset_t signals;
    sigemptyset(&signals);
    static const int awaited[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP};
    for (int i = 0; i < COUNT_OF(awaited); i++)
        sigaddset(&signals, awaited[i]);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    descendants_adopt();
    const pid_t reaper = getpid(), runner = fork();
    if (runner < 0)
        return error_system(err, "cannot start the runner (see ulimit -u)");
    if (runner > 0)
        keep_watch(runner, &signals);
    prctl(PR_SET_PDEATHSIG, SIGTERM, 0, 0, 0);
    if (getppid() != reaper)
        raise(SIGTERM);
    return true;
}

/* Waits for one child without waking while it runs, unless it runs for a second or floods its output. */
#include "mitibench/process.h"

#include "mitibench/clock.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* Reading a zombie's state takes some 30 microseconds, too much beside a shorter trial than this. */
static const double VERIFY_FROM_SECONDS = 0.002;

bool supervisor_open(struct supervisor *supervisor, struct watcher watcher, struct error *err)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    descendants_adopt();
    *supervisor = (struct supervisor){.child_signals = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC),
                                      .watcher = watcher};
    if (supervisor->child_signals < 0)
        return error_system(err, "cannot watch child processes");
    if (capture_open(&supervisor->capture, err))
        return true;
    close(supervisor->child_signals);
    return false;
}

void supervisor_close(struct supervisor *supervisor)
{
    descendants_end();
    capture_close(&supervisor->capture);
    close(supervisor->child_signals);
}

/* Reaps adopted orphans, and tells whether `pid` has ended or stopped. It stays a zombie. */
static bool has_ended(const struct supervisor *supervisor, pid_t pid, siginfo_t *info)
{
    struct signalfd_siginfo signal_info;
    (void)!read(supervisor->child_signals, &signal_info, sizeof signal_info);
    for (;;) {
        info->si_pid = 0;
        if (waitid(P_PID, (id_t)pid, info, WEXITED | WSTOPPED | WNOHANG | WNOWAIT) == 0 && info->si_pid)
            return true;
        if (waitid(P_ALL, 0, info, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0 || !info->si_pid)
            return false;
        if (info->si_pid != pid)
            waitpid(info->si_pid, NULL, __WALL);
    }
}

static void take_output(struct supervisor *supervisor, struct execution *execution)
{
    if (capture_drain(&supervisor->capture) >= supervisor->capture.pipe_bytes / 4 && !execution->drains)
        execution->may_have_blocked = true;
}

static enum outcome await_end(struct supervisor *supervisor, struct execution *execution,
                              const struct child *child, siginfo_t *info, struct error *err)
{
    const struct watcher *watcher = &supervisor->watcher;
    const double deadline = child->started + execution->timeout;
    for (double next_second = child->started + 1;;) {
        struct pollfd fds[] = {
            {supervisor->child_signals, POLLIN, 0},
            {watcher->fds[0], POLLIN, 0},
            {watcher->fds[1], POLLIN, 0},
            {execution->drains || execution->may_have_blocked ? supervisor->capture.read_fd : -1, POLLIN, 0}};
        if (poll(fds, COUNT_OF(fds), clock_ms_until(fmin(next_second, deadline))) < 0 && errno != EINTR) {
            error_system(err, "cannot wait for the trial");
            return OUTCOME_FAILED;
        }
        const double now = clock_now();
        execution->usage.elapsed = now - child->started;
        if ((fds[1].revents || fds[2].revents) && !watcher->on_input(watcher->context))
            return OUTCOME_ABANDONED;
        if (fds[0].revents && has_ended(supervisor, child->pid, info))
            return OUTCOME_DONE;
        if (fds[3].revents || now >= next_second)
            take_output(supervisor, execution);
        if (now >= deadline) {
            error_fail(err, "timed out after %s%s", number_duration(execution->timeout).text,
                       execution->doing ? "" : "; if it needs longer, raise --timeout");
            return OUTCOME_FAILED;
        }
        if (now >= next_second) {
            watcher->on_second(
                watcher->context, execution->doing,
                execution->gauge ? execution->gauge(execution->gauge_context, &supervisor->capture) : NAN);
            next_second = now + 1;
        }
    }
}

enum outcome supervisor_pause(const struct supervisor *supervisor, double seconds)
{
    const struct watcher *watcher = &supervisor->watcher;
    struct pollfd fds[] = {{watcher->fds[0], POLLIN, 0}, {watcher->fds[1], POLLIN, 0}};
    return poll(fds, COUNT_OF(fds), clock_ms_until(clock_now() + seconds)) > 0 &&
                   !watcher->on_input(watcher->context)
               ? OUTCOME_ABANDONED
               : OUTCOME_DONE;
}

static bool check_exit(const siginfo_t *info, struct error *err)
{
    if (info->si_code == CLD_EXITED)
        return info->si_status == 0 || error_fail(err, "exited with status %d", info->si_status);
    if (info->si_code == CLD_STOPPED || info->si_code == CLD_TRAPPED)
        return error_fail(err, "was stopped by signal %d (%s); a trial must run to its end by itself",
                          info->si_status, strsignal(info->si_status));
    return error_fail(err, "was killed by signal %d (%s)", info->si_status, strsignal(info->si_status));
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void reap(struct supervisor *supervisor, const struct child *child, struct usage *usage)
{
    struct rusage used = {0}, own = {0};
    wait4(child->pid, NULL, 0, &used);
    if (used.ru_maxrss > supervisor->own_peak_kib && getrusage(RUSAGE_SELF, &own) == 0)
        supervisor->own_peak_kib = own.ru_maxrss;
    /* The kernel splits CPU time by sampling, so the set-up comes off the system time first. */
    const double total = fmax(seconds_of(used.ru_utime) + seconds_of(used.ru_stime) - child->setup_cpu, 0);
    usage->system = fmax(seconds_of(used.ru_stime) - child->setup_cpu, 0);
    usage->user = child->setup_cpu > 0 ? total - usage->system : seconds_of(used.ru_utime);
    usage->minor_faults = (double)used.ru_minflt;
    usage->major_faults = (double)used.ru_majflt;
    usage->voluntary_switches = (double)used.ru_nvcsw;
    usage->involuntary_switches = (double)used.ru_nivcsw;
    usage->peak_memory_kib = (double)used.ru_maxrss;
    usage->peak_is_bound = used.ru_maxrss <= supervisor->own_peak_kib;
}

enum outcome supervisor_run(struct supervisor *supervisor, struct execution *execution, struct error *err)
{
    struct child child;
    siginfo_t info = {0};
    capture_clear(&supervisor->capture);
    execution->may_have_blocked = false;
    if (!child_start(execution->launch, supervisor->capture.write_fd, &child, err))
        return OUTCOME_FAILED;
    enum outcome outcome = await_end(supervisor, execution, &child, &info, err);
    const bool verifies = execution->verifies || execution->usage.elapsed >= VERIFY_FROM_SECONDS;
    if (outcome == OUTCOME_DONE &&
        (!check_exit(&info, err) ||
         (verifies && !child_verify(child.pid, &execution->launch->expected, err))))
        outcome = OUTCOME_FAILED;
    if (outcome == OUTCOME_DONE) {
        reap(supervisor, &child, &execution->usage);
    } else {
        kill(-child.pid, SIGKILL);
        kill(child.pid, SIGKILL);
    }
    take_output(supervisor, execution);
    return outcome;
}

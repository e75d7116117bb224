/* Starts, signals, awaits and ends one tree of processes, beside any others. */
#include "mitibench/clock.h"
#include "mitibench/file.h"
#include "mitibench/process.h"
#include "mitibench/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* Reading a zombie's state takes some 30 microseconds, too much beside a shorter trial than this. */
static const double VERIFY_FROM_SECONDS = 0.002;
enum { MAX_REAPERS = 2 * MAX_PLAN_CONFIGURATIONS }; /* a server and a client in each arm */

/* The reapers of this process's trees. Whatever else descends from it is the direct tree. */
static pid_t reaper_pids[MAX_REAPERS];
static struct pids reapers = {reaper_pids, 0, MAX_REAPERS};

/* What a reaper first tells its parent. */
struct start_report {
    bool started;
    struct child leader;
    struct error failure;
};

static bool check_exit(const siginfo_t *info, const bool *ok_statuses, struct error *err)
{
    if (info->si_code == CLD_EXITED)
        return info->si_status == 0 || (ok_statuses && ok_statuses[info->si_status]) ||
               error_fail(err, "exited with status %d", info->si_status);
    if (info->si_code == CLD_STOPPED || info->si_code == CLD_TRAPPED)
        return error_fail(err, "was stopped by signal %d (%s); a trial must run to its end by itself",
                          info->si_status, strsignal(info->si_status));
    return error_fail(err, "was killed by signal %d (%s)", info->si_status, strsignal(info->si_status));
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void reap(const struct child *child, struct usage *usage)
{
    static long own_peak_kib; /* when last asked; it only grows */
    struct rusage used = {0}, own = {0};
    wait4(child->pid, NULL, 0, &used);
    if (used.ru_maxrss > own_peak_kib && getrusage(RUSAGE_SELF, &own) == 0)
        own_peak_kib = own.ru_maxrss;
    /* The kernel splits CPU time by sampling, so the set-up comes off the system time first. */
    const double total = fmax(seconds_of(used.ru_utime) + seconds_of(used.ru_stime) - child->setup_cpu, 0);
    usage->system = fmax(seconds_of(used.ru_stime) - child->setup_cpu, 0);
    usage->user = child->setup_cpu > 0 ? total - usage->system : seconds_of(used.ru_utime);
    usage->minor_faults = (double)used.ru_minflt;
    usage->major_faults = (double)used.ru_majflt;
    usage->voluntary_switches = (double)used.ru_nvcsw;
    usage->involuntary_switches = (double)used.ru_nivcsw;
    usage->peak_memory_kib = (double)used.ru_maxrss;
    usage->peak_is_bound = !child->has_own_peak && used.ru_maxrss <= own_peak_kib;
}

/* `info` is of a leader that is not reaped yet, so that its state can still be read. One that failed stays
 * so. */
static void conclude(const struct process_tree *tree, const siginfo_t *info, double now,
                     struct tree_ending *ending)
{
    ending->usage = (struct usage){.elapsed = now - tree->leader.started};
    const bool verifies = tree->always_verifies || ending->usage.elapsed >= VERIFY_FROM_SECONDS;
    ending->succeeded = check_exit(info, tree->ok_statuses, &ending->failure) &&
                        (!verifies || child_verify(tree->leader.pid, &tree->expected, &ending->failure));
    if (!ending->succeeded)
        return;
    reap(&tree->leader, &ending->usage);
    ending->usage.user += tree->orphans.user;
    ending->usage.system += tree->orphans.system;
}

static void reap_orphan(struct process_tree *tree, pid_t pid)
{
    struct rusage used;
    if (wait4(pid, NULL, WNOHANG | __WALL, &used) != pid)
        return;
    tree->orphans.user += seconds_of(used.ru_utime);
    tree->orphans.system += seconds_of(used.ru_stime);
}

/* One descriptor serves every direct tree, so that a trial does not pay for opening it. */
static int child_signals(struct error *err)
{
    static int fd = -1;
    if (fd < 0) {
        descendants_adopt();
        fd = signals_catch((const int[]){SIGCHLD}, 1, err);
    }
    return fd;
}

/* A reaper never executes a program, so it would otherwise keep its parent's locks and pipes. */
static void close_all_but(int kept)
{
    struct arena scratch = {0};
    const struct strings names = file_list(&scratch, "/proc/self/fd");
    EACH (name, names) {
        const int fd = (int)strtol(*name, NULL, 10);
        if (fd > STDERR_FILENO && fd != kept)
            close(fd);
    }
    arena_free(&scratch);
}

/* Starts the leader, reports on it, and reaps the tree's orphans. It outlives them, so that its pid keeps
 * naming the tree. */
static _Noreturn void become_reaper(struct process_tree *tree, const struct launch *launch, int output_fd,
                                    int report_fd)
{
    struct start_report report = {0};
    prctl(PR_SET_NAME, "tree-reaper", 0, 0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
    report.started = child_start(launch, output_fd, &report.leader, &report.failure);
    close_all_but(report_fd);
    if (!file_write_all(report_fd, &report, sizeof report))
        _exit(EXIT_FAILURE);
    tree->leader = report.leader;
    tree->always_verifies = true;
    for (siginfo_t info; waitid(P_ALL, 0, &info, WEXITED | WNOWAIT | __WALL) == 0;) {
        if (info.si_pid == tree->leader.pid) {
            struct tree_ending ending = {0};
            conclude(tree, &info, clock_now(), &ending);
            file_write_all(report_fd, &ending, sizeof ending);
        }
        reap_orphan(tree, info.si_pid);
    }
    for (;;)
        pause();
}

static bool start_below_reaper(struct process_tree *tree, const struct launch *launch, int output_fd,
                               struct error *err)
{
    int ends[2];
    if (reapers.count == MAX_REAPERS)
        return error_fail(err, "more than the limit of %d process trees at once", MAX_REAPERS);
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_system(err, "cannot make a pipe");
    const pid_t reaper = fork();
    if (reaper == 0)
        become_reaper(tree, launch, output_fd, ends[1]);
    if (reaper < 0)
        error_system(err, "cannot start a process (see ulimit -u)");
    close(ends[1]);
    if (reaper < 0) {
        close(ends[0]);
        return false;
    }
    tree->reaper = reaper;
    tree->event_fd = ends[0];
    reapers.items[reapers.count++] = reaper;
    struct start_report report;
    if (TEMP_FAILURE_RETRY(read(ends[0], &report, sizeof report)) != sizeof report) {
        error_fail(err, "the parent of %s was killed as it started", launch->path);
    } else if (!report.started) {
        *err = report.failure;
    } else {
        tree->leader = report.leader;
        return true;
    }
    process_tree_end(tree);
    return false;
}

bool process_tree_start(struct process_tree *tree, const struct launch *launch, int output_fd,
                        enum tree_reaper reaper, struct error *err)
{
    *tree = (struct process_tree){
        .expected = launch->expected, .ok_statuses = launch->ok_statuses, .event_fd = child_signals(err)};
    if (tree->event_fd < 0)
        return false;
    if (reaper == TREE_OWN_REAPER)
        return start_below_reaper(tree, launch, output_fd, err);
    if (child_start(launch, output_fd, &tree->leader, err))
        return true;
    *tree = (struct process_tree){0};
    return false;
}

/* Reaps adopted orphans, and tells whether the leader has ended or stopped. It stays a zombie. */
static bool direct_leader_has_ended(struct process_tree *tree, siginfo_t *info)
{
    const pid_t leader = tree->leader.pid;
    struct signalfd_siginfo signal_info;
    (void)!read(tree->event_fd, &signal_info, sizeof signal_info);
    for (;;) {
        info->si_pid = 0;
        if (waitid(P_PID, (id_t)leader, info, WEXITED | WSTOPPED | WNOHANG | WNOWAIT) == 0 && info->si_pid)
            return true;
        if (waitid(P_ALL, 0, info, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0 || !info->si_pid)
            return false;
        if (info->si_pid != leader)
            reap_orphan(tree, info->si_pid);
    }
}

static bool read_ending(const struct process_tree *tree, struct tree_ending *ending)
{
    if (poll(&(struct pollfd){tree->event_fd, POLLIN, 0}, 1, 0) <= 0)
        return false;
    if (read(tree->event_fd, ending, sizeof *ending) != sizeof *ending)
        ending->succeeded = error_fail(&ending->failure, "its parent process was killed");
    return true;
}

bool process_tree_wait(struct process_tree *tree, struct tree_ending *ending)
{
    const double now = clock_now();
    siginfo_t info;
    if (!tree->leader.pid || tree->has_ended)
        return false;
    if (tree->reaper) {
        tree->has_ended = read_ending(tree, ending);
    } else if (direct_leader_has_ended(tree, &info)) {
        conclude(tree, &info, now, ending);
        tree->has_ended = true;
    }
    return tree->has_ended;
}

struct pids process_tree_list(struct arena *arena, const struct process_tree *tree)
{
    if (tree->reaper)
        return descendants_list(arena, tree->reaper, NULL);
    return tree->leader.pid ? descendants_list(arena, getpid(), &reapers) : (struct pids){0};
}

/* A process that is reaped hands its time to its parent, so one that went meanwhile was counted twice or not
 * at all. Returns false then. */
static bool add_up_cpu(const struct process_tree *tree, struct cpu_time *used)
{
    struct arena scratch = {0};
    struct proc_status status;
    struct pids pids = tree->reaper ? descendants_list_with_zombies(&scratch, tree->reaper, NULL)
                                    : descendants_list_with_zombies(&scratch, getpid(), &reapers);
    if (tree->reaper) /* it holds what the processes that it has reaped used */
        *VECTOR_ADD(&scratch, pids) = tree->reaper;
    double total = 0, system = 0;
    EACH (pid, pids) {
        if (!proc_read_status(*pid, &status))
            continue;
        total += fmax(proc_cpu_seconds(&status), status.user_seconds + status.system_seconds);
        system += status.system_seconds;
    }
    bool all_remain = true;
    EACH (pid, pids)
        all_remain = all_remain && proc_read_status(*pid, &status) && !status.is_being_reaped;
    arena_free(&scratch);
    *used = (struct cpu_time){total - system, system};
    return all_remain;
}

/* A server's workers often end with their client, which is just when this is asked. */
struct cpu_time process_tree_cpu(const struct process_tree *tree)
{
    enum { MOST_TRIES = 200 };
    struct cpu_time used = {0};
    for (int tries = 1; tree->leader.pid && !add_up_cpu(tree, &used) && tries < MOST_TRIES; tries++)
        poll(NULL, 0, 1);
    return used;
}

double process_tree_peak_kib(const struct process_tree *tree)
{
    struct arena scratch = {0};
    const struct pids pids = process_tree_list(&scratch, tree);
    double peak = NAN;
    EACH (pid, pids)
        peak = fmax(peak, proc_peak_kib(*pid));
    arena_free(&scratch);
    return peak;
}

bool process_tree_verify(const struct process_tree *tree, struct error *err)
{
    struct arena scratch = {0};
    const struct pids pids = process_tree_list(&scratch, tree);
    bool verified = true;
    for (int i = 0; verified && i < pids.count; i++)
        verified = child_verify(pids.items[i], &tree->expected, err);
    arena_free(&scratch);
    return verified;
}

void process_tree_signal(const struct process_tree *tree, int number)
{
    struct arena scratch = {0};
    const struct pids pids = process_tree_list(&scratch, tree);
    EACH (pid, pids)
        kill(*pid, number);
    arena_free(&scratch);
}

static void dismiss_reaper(const struct process_tree *tree)
{
    if (child_is_running(tree->reaper))
        kill(tree->reaper, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(tree->reaper, NULL, 0));
    close(tree->event_fd);
    int kept = 0;
    EACH (pid, reapers)
        if (*pid != tree->reaper)
            reapers.items[kept++] = *pid;
    reapers.count = kept;
}

int process_tree_end(struct process_tree *tree)
{
    int alive;
    if (tree->reaper) {
        alive = descendants_end_below(tree->reaper, NULL);
        dismiss_reaper(tree);
    } else {
        alive = tree->leader.pid ? descendants_end_below(getpid(), &reapers) : 0;
    }
    *tree = (struct process_tree){0};
    return alive;
}

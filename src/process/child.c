/* Starts one process under its controls, and reads them back. */
#include "mitibench/process.h"

#include "mitibench/clock.h"
#include "mitibench/file.h"
#include "mitibench/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MAX_CPUS = 8192 };

/* The child shares our memory until it executes, and reports through this. */
struct birth {
    const struct launch *launch;
    int output_fd;
    struct child *child;
    const char *failed_step; /* NULL on success */
    enum control failed_control;
    int error;
};

static const char *control_name(enum control control)
{
    for (int i = 0; i < toggle_count; i++)
        if (toggles[i].control == control)
            return toggles[i].name;
    return "a control";
}

static enum control first_mismatch(const struct controls *expected, const struct controls *found,
                                   bool unknown_agrees)
{
    for (enum control control = 0; control < CONTROL_COUNT; control++)
        if (expected->state[control] && found->state[control] != expected->state[control] &&
            (found->state[control] || !unknown_agrees))
            return control;
    return CONTROL_NONE;
}

static int give_up(struct birth *birth, const char *step)
{
    birth->error = errno;
    birth->failed_step = step;
    return 127;
}

static bool pin(int cpu)
{
    cpu_set_t set[MAX_CPUS / CPU_SETSIZE];
    CPU_ZERO_S(sizeof set, set);
    CPU_SET_S((size_t)cpu, sizeof set, set);
    return sched_setaffinity(0, sizeof set, set) == 0;
}

/* By system calls: the C library would act on the threads of the process whose memory we share. */
static bool become_user(uid_t user, gid_t group)
{
#ifdef SYS_setresuid32 /* where the plain calls take 16-bit ids */
    enum { SET_GROUPS = SYS_setgroups32, SET_GROUP = SYS_setresgid32, SET_USER = SYS_setresuid32 };
#else
    enum { SET_GROUPS = SYS_setgroups, SET_GROUP = SYS_setresgid, SET_USER = SYS_setresuid };
#endif
    return syscall(SET_GROUPS, 0, NULL) == 0 && syscall(SET_GROUP, group, group, group) == 0 &&
           syscall(SET_USER, user, user, user) == 0;
}

/* Not instrumented: a frame that ends in exec would leave the sanitizer's marks on the shared stack. */
__attribute__((no_sanitize("address"))) static int become_program(void *argument)
{
    struct birth *birth = argument;
    const struct launch *launch = birth->launch;
    static const sigset_t no_signals;
    setpgid(0, 0);
    if (dup2(birth->output_fd, STDOUT_FILENO) < 0 || dup2(birth->output_fd, STDERR_FILENO) < 0)
        return give_up(birth, "redirect the output of");
    if (launch->input && dup2(open(launch->input, O_RDONLY | O_CLOEXEC), STDIN_FILENO) < 0)
        return give_up(birth, "open the input of");
    if (launch->directory && chdir(launch->directory) != 0)
        return give_up(birth, "enter the working directory of");
    if (launch->cpu != ANY_CPU && !pin(launch->cpu))
        return give_up(birth, "pin");
    if (launch->network && !network_enter(launch->network))
        return give_up(birth, "enter the private network of");
    if (launch->user && !become_user(launch->user, launch->group))
        return give_up(birth, "give up root for");
    prctl(PR_SET_PDEATHSIG, launch->death_signal ? launch->death_signal : SIGKILL, 0, 0, 0);
    birth->error = controls_apply(&launch->controls, &birth->failed_control);
    if (birth->error)
        return 127;
    for (enum control control = 0; control < CONTROL_COUNT; control++)
        if (launch->expected.state[control])
            birth->child->read_back.state[control] = controls_read_one(control);
    if (first_mismatch(&launch->expected, &birth->child->read_back, false) != CONTROL_NONE)
        return 127;
    if (launch->audit && !audit_enter(launch->audit))
        return give_up(birth, "watch the system calls of");
    sigprocmask(SIG_SETMASK, &no_signals, NULL);
    struct timespec used;
    if (launch->excludes_setup_cpu && clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used) == 0)
        birth->child->setup_cpu = (double)used.tv_sec + (double)used.tv_nsec / 1e9;
    birth->child->started = clock_now();
    execve(launch->path, launch->argv, launch->environment);
    return give_up(birth, "execute");
}

static bool check_birth(const struct birth *birth, struct error *err)
{
    const struct launch *launch = birth->launch;
    errno = birth->error;
    if (birth->failed_step && errno == ENOEXEC)
        return error_fail(
            err, "cannot execute %s: it is no program; start a script with a #! line, or run it through sh",
            launch->path);
    if (text_equal(birth->failed_step, "pin"))
        return error_fail(err,
                          "cannot pin it to CPU %d: %s; that CPU has left this process's CPU set, or a "
                          "sandbox forbids pinning",
                          launch->cpu, strerror(birth->error));
    if (birth->failed_step)
        return error_system(err, "cannot %s %s", birth->failed_step, launch->path);
    if (birth->error)
        return error_fail(
            err, "the kernel refused to switch %s: %s; `mitibench status` says what can be switched here",
            control_name(birth->failed_control), strerror(birth->error));
    const enum control wrong = first_mismatch(&launch->expected, &birth->child->read_back, false);
    return wrong == CONTROL_NONE ||
           error_fail(err,
                      "%s=%s was requested, but the kernel read back %s; `mitibench status` says what can be "
                      "switched here",
                      control_name(wrong), switch_name(launch->expected.state[wrong]),
                      text_or(switch_name(birth->child->read_back.state[wrong]), "nothing"));
}

static bool start_directly(const struct launch *launch, int output_fd, struct child *child, struct error *err)
{
    /* Like vfork, but on a stack of its own: we are suspended until the child has executed or exited. */
    static alignas(64) char stack[256 * KIB];
    struct birth birth = {.launch = launch, .output_fd = output_fd, .child = child};
    *child = (struct child){0};
    child->pid = clone(become_program, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, &birth);
    if (child->pid < 0)
        return error_system(err, "cannot start a process (see ulimit -u)");
    if (check_birth(&birth, err))
        return true;
    waitpid(child->pid, NULL, 0);
    return false;
}

static struct launch launch_of_spawner(struct arena *arena, const struct launch *launch, int report_fd)
{
    struct strings words = text_words(arena, phrase_of(SPAWN_PROGRAM " %d", report_fd).text);
    strings_add(arena, &words, launch->path);
    for (char *const *word = launch->argv; *word; word++)
        strings_add(arena, &words, *word);
    struct launch spawner = *launch;
    spawner.path = path_helper(arena, SPAWN_PROGRAM);
    spawner.argv = strings_argv(arena, &words);
    spawner.excludes_setup_cpu = false;
    return spawner;
}

/* The program inherits the spawner's controls, and is our child too. */
static bool start_by_spawner(const struct launch *launch, int output_fd, struct child *child,
                             struct error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_system(err, "cannot make a pipe");
    fcntl(ends[1], F_SETFD, 0);
    struct arena scratch = {0};
    const struct launch spawner = launch_of_spawner(&scratch, launch, ends[1]);
    const bool has_spawner = start_directly(&spawner, output_fd, child, err);
    arena_free(&scratch);
    close(ends[1]);
    struct spawn_report reports[2] = {{.error = ECHILD}};
    for (int i = 0; has_spawner && i < COUNT_OF(reports); i++)
        (void)!TEMP_FAILURE_RETRY(read(ends[0], &reports[i], sizeof reports[i]));
    close(ends[0]);
    if (!has_spawner)
        return false;
    waitpid(child->pid, NULL, 0);
    *child = (struct child){.pid = reports[0].pid,
                            .started = reports[0].started,
                            .has_own_peak = true,
                            .read_back = child->read_back};
    const struct birth failure = {
        .launch = launch, .failed_step = "execute", .error = int_max(reports[0].error, reports[1].error)};
    if (failure.error && child->pid)
        waitpid(child->pid, NULL, 0);
    return !failure.error || check_birth(&failure, err);
}

bool child_start(const struct launch *launch, int output_fd, struct child *child, struct error *err)
{
    return launch->measures_memory ? start_by_spawner(launch, output_fd, child, err)
                                   : start_directly(launch, output_fd, child, err);
}

bool child_is_running(pid_t pid)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && !info.si_pid;
}

void child_dismiss(pid_t pid)
{
    enum { GRACE_SECONDS = 8 };
    if (child_is_running(pid))
        kill(pid, SIGTERM);
    for (const double start = clock_now(); child_is_running(pid) && clock_now() - start < GRACE_SECONDS;)
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
}

bool child_verify(pid_t pid, const struct controls *expected, struct error *err)
{
    struct arena scratch = {0};
    const struct strings threads = file_list(&scratch, phrase_of("/proc/%d/task", pid).text);
    enum control wrong = CONTROL_NONE;
    for (int i = 0; wrong == CONTROL_NONE && i < threads.count; i++) {
        const struct controls found = controls_read_thread(pid, (pid_t)strtol(threads.items[i], NULL, 10));
        wrong = first_mismatch(expected, &found, true);
    }
    arena_free(&scratch);
    return wrong == CONTROL_NONE ||
           error_fail(
               err,
               "the program changed %s itself, so it did not run with %s=%s; leave that toggle out for it",
               control_name(wrong), control_name(wrong), switch_name(expected->state[wrong]));
}

/* Switches SMT while the machine runs, under a guard process that puts it back. */
#include "mitibench/smt.h"

#include "internal.h"
#include "mitibench/file.h"
#include "mitibench/host.h"
#include "mitibench/regex.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CONTROL CPU_FOLDER "/smt/control"
/* Holds the state to go back to, and is locked while a guard lives. A reboot empties /run, and resets SMT
 * too. */
#define MARKER "/run/mitibench-smt"

enum { MOST_CPUS = 8192, CPUSET_WAITS = 100 };

static bool write_control(const char *text, struct error *err)
{
    const int fd = open(CONTROL, O_WRONLY | O_CLOEXEC);
    const bool written = (fd >= 0 && file_write_all(fd, text, strlen(text))) ||
                         error_system(err, "cannot write %s to " CONTROL, text);
    if (fd >= 0)
        close(fd);
    return written;
}

static void restore_from(int marker)
{
    char state[16] = "";
    struct error ignored; /* the next start tries again */
    if (pread(marker, state, sizeof state - 1, 0) > 0 && write_control(state, &ignored))
        (void)!ftruncate(marker, 0);
}

void smt_recover(void)
{
    const int marker = open(MARKER, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (marker >= 0 && flock(marker, LOCK_EX | LOCK_NB) == 0)
        restore_from(marker);
    if (marker >= 0)
        close(marker);
}

/* A shell, so that a kill of everything named mitibench spares it. */
static _Noreturn void become_guard(int lifeline, int marker, const char *state)
{
    if (setsid() < 0 || fork() != 0)
        _exit(0);
    dup2(lifeline, STDIN_FILENO);
    dup2(marker, STDOUT_FILENO);
    close(STDERR_FILENO);
    execl("/bin/sh", "smt-guard", "-c",
          "trap '' HUP INT TERM; read -r _; echo \"$1\" >\"$2\" && : >/proc/self/fd/1", "smt-guard", state,
          CONTROL, (char *)NULL);
    _exit(1);
}

int smt_guard(struct error *err)
{
    struct arena scratch = {0};
    int ends[2] = {-1, -1}, is_subreaper = 0;
    smt_recover();
    const char *state = text_or(file_value(&scratch, CONTROL), "on");
    const int marker = open(MARKER, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (marker >= 0 && flock(marker, LOCK_EX | LOCK_NB) != 0) {
        error_refuse(err, "another run is switching SMT; wait for it to end");
    } else if (marker < 0 || !file_write_all(marker, state, strlen(state)) || pipe2(ends, O_CLOEXEC) != 0) {
        error_system(err, "cannot note the state of SMT in " MARKER);
    } else {
        /* As our orphan, it would be ended with the workloads. */
        prctl(PR_GET_CHILD_SUBREAPER, &is_subreaper, 0, 0, 0);
        prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0);
        const pid_t child = fork();
        if (child == 0)
            become_guard(ends[0], marker, state);
        if (child < 0 || waitpid(child, NULL, 0) < 0) {
            error_system(err, "cannot start the process that restores SMT");
            close(ends[1]);
            ends[1] = -1;
        }
        prctl(PR_SET_CHILD_SUBREAPER, is_subreaper, 0, 0, 0);
        close(ends[0]);
    }
    if (marker >= 0)
        close(marker);
    arena_free(&scratch);
    return ends[1];
}

int smt_lasting_cpu(int cpu)
{
    struct arena scratch = {0};
    const char *siblings = file_value(&scratch, CPU_FOLDER "/cpu%d/topology/thread_siblings_list", cpu);
    const int first = siblings ? (int)strtol(siblings, NULL, 10) : cpu;
    arena_free(&scratch);
    return first;
}

/* Every online thread of the cores that this process has. Returns whether it got a sibling. */
static bool take_whole_cores(void)
{
    cpu_set_t now[MOST_CPUS / CPU_SETSIZE] = {0}, wanted[MOST_CPUS / CPU_SETSIZE] = {0};
    const int cpus = int_min((int)sysconf(_SC_NPROCESSORS_CONF), MOST_CPUS);
    bool has_sibling = false;
    sched_getaffinity(0, sizeof now, now);
    for (int cpu = 0; cpu < cpus; cpu++)
        if (CPU_ISSET_S((size_t)smt_lasting_cpu(cpu), sizeof now, now))
            CPU_SET_S((size_t)cpu, sizeof wanted, wanted);
    sched_setaffinity(0, sizeof wanted, wanted);
    sched_getaffinity(0, sizeof now, now);
    for (int cpu = 0; cpu < cpus && !has_sibling; cpu++)
        has_sibling = CPU_ISSET_S((size_t)cpu, sizeof now, now) && smt_lasting_cpu(cpu) != cpu;
    return has_sibling;
}

static enum switch_state read_active(void)
{
    struct arena scratch = {0};
    const char *active = file_value(&scratch, CPU_FOLDER "/smt/active");
    enum switch_state state = SWITCH_UNKNOWN;
    if (active)
        state = *active == '1' ? SWITCH_ON : SWITCH_OFF;
    arena_free(&scratch);
    return state;
}

/* Cgroup v1 drops an offline CPU from every cpuset but the top one, and moves the tasks out of a cpuset that
 * this empties. It undoes neither, and the second cannot be undone for tasks that have forked meanwhile. */
bool smt_check_cpusets(const char *root, struct error *err)
{
    static struct regex *v1_with_children, *v2_mode;
    struct arena scratch = {0};
    struct error unread;
    /* The columns are the controller, its hierarchy (0 for v2) and its number of cgroups. Unlike the mounted
     * folders, they cover the whole machine in a container too. */
    const char *controllers = text_or(file_value(&scratch, "%s/proc/cgroups", root), "");
    const char *mounts =
        file_read(&scratch, arena_printf(&scratch, "%s/proc/mounts", root), 64 * (size_t)MIB, NULL, &unread);
    const bool narrows =
        regex_matches(regex_fixed(&v1_with_children, "(?m)^cpuset\\t[1-9]\\d*\\t(?!1\\t)"), controllers) &&
        !regex_matches(regex_fixed(&v2_mode, " cgroup \\S*,cpuset_v2_mode[, ]"), text_or(mounts, ""));
    arena_free(&scratch);
    return !narrows ||
           error_refuse(err,
                        "switching SMT off would take CPUs from this machine's cpusets for good, since they "
                        "are under cgroup v1. Remove them, or boot with systemd.unified_cgroup_hierarchy=1, "
                        "or reboot with and without nosmt and compare the sessions");
}

/* Going back to an SMT that was off takes nothing from a cpuset that it had before the run. */
static bool began_off(void)
{
    struct arena scratch = {0};
    const bool was_off = text_equal(file_value(&scratch, MARKER), "off");
    arena_free(&scratch);
    return was_off;
}

bool smt_set(enum switch_state state, struct error *err)
{
    if (read_active() == state)
        return true;
    if (state == SWITCH_OFF && !began_off() && !smt_check_cpusets("", err))
        return false;
    if (!write_control(switch_name(state), err))
        return false;
    if (read_active() != state)
        return error_fail(
            err,
            "smt=%s was requested, but the kernel read back otherwise; this CPU may have no sibling threads",
            switch_name(state));
    /* A cpuset learns of new CPUs a moment later. */
    for (int wait = 0; state == SWITCH_ON && !take_whole_cores(); wait++) {
        if (wait == CPUSET_WAITS)
            return error_fail(
                err,
                "SMT is on, but this process's cpuset has no sibling threads; run it outside that cpuset");
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    return true;
}

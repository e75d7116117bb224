#include "mitibench/process.h"

#include "mitibench/clock.h"
#include "mitibench/file.h"
#include "mitibench/micro.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MAX_SPARED = 64 };
/* A process in uninterruptible sleep, or one that became another user, cannot be ended. */
static const double GIVE_UP_SECONDS = 10;
/* A built-in loop's keeper removes what the loop leaves in the kernel, and then ends by itself. */
static const double KEEPER_GRACE_SECONDS = 1;

static pid_t spared[MAX_SPARED];
static int spared_count;

struct relative {
    pid_t pid, parent;
    bool is_zombie, is_keeper, is_ours;
};

struct relatives {
    struct relative *items;
    int count, capacity;
};

static bool has_children(void)
{
    siginfo_t info;
    return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
}

static int by_pid(const void *a, const void *b)
{
    return ((const struct relative *)a)->pid - ((const struct relative *)b)->pid;
}

/* `fields` is the end of the process's stat line: ") STATE PARENT GROUP SESSION ...". */
static struct relative relative_of(pid_t pid, const char *line, const char *fields)
{
    char *rest;
    const pid_t parent = (pid_t)strtol(fields + 4, &rest, 10);
    const bool leads_group = strtol(rest, &rest, 10) == pid;
    const bool leads_session = leads_group && strtol(rest, NULL, 10) == pid;
    return (struct relative){.pid = pid,
                             .parent = parent,
                             .is_zombie = fields[2] == 'Z',
                             .is_keeper = leads_session && strstr(line, "(" MICRO_PLAIN ")")};
}

static struct relatives list_processes(struct arena *arena)
{
    struct relatives all = {0};
    const struct strings names = file_list(arena, "/proc");
    EACH (name, names) {
        const pid_t pid = (pid_t)strtol(*name, NULL, 10);
        const char *line = pid > 0 ? file_value(arena, "/proc/%d/stat", pid) : NULL;
        const char *after_name = line ? strrchr(line, ')') : NULL;
        if (after_name && strlen(after_name) > 4)
            *VECTOR_ADD(arena, all) = relative_of(pid, line, after_name);
    }
    if (all.count)
        qsort(all.items, (size_t)all.count, sizeof *all.items, by_pid);
    return all;
}

static bool is_spared(pid_t pid)
{
    for (int i = 0; i < spared_count; i++)
        if (spared[i] == pid)
            return true;
    return false;
}

static void mark_descendants(const struct relatives *all)
{
    const pid_t self = getpid();
    for (bool grew = true; grew;) {
        grew = false;
        EACH (process, *all) {
            const struct relative *parent = bsearch(&(struct relative){.pid = process->parent}, all->items,
                                                    (size_t)all->count, sizeof *parent, by_pid);
            if (!process->is_ours &&
                (process->parent == self ? !is_spared(process->pid) : parent && parent->is_ours))
                process->is_ours = grew = true;
        }
    }
}

void descendants_adopt(void)
{
    static pid_t adopter;
    if (adopter == getpid())
        return;
    adopter = getpid();
    spared_count = 0;
    signal(SIGCHLD, SIG_DFL); /* inherited as ignored, it would make every wait fail */
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
    if (!has_children())
        return;
    struct arena scratch = {0};
    const struct relatives all = list_processes(&scratch);
    EACH (process, all)
        if (process->parent == adopter && spared_count < MAX_SPARED)
            spared[spared_count++] = process->pid;
    arena_free(&scratch);
}

struct pids descendants_list(struct arena *arena)
{
    struct pids pids = {0};
    const struct relatives all = list_processes(arena);
    mark_descendants(&all);
    EACH (process, all)
        if (process->is_ours && !process->is_zombie)
            *VECTOR_ADD(arena, pids) = process->pid;
    return pids;
}

/* Kills every descendant now listed. Returns how many there were, and how many of them lived in *alive. */
static int kill_listed(bool spares_keepers, int *alive)
{
    struct arena scratch = {0};
    const struct relatives all = list_processes(&scratch);
    mark_descendants(&all);
    int found = 0;
    *alive = 0;
    EACH (process, all) {
        if (!process->is_ours)
            continue;
        found++;
        if (spares_keepers && process->is_keeper)
            continue;
        /* A group that it leads dies in one step, which outruns a process that keeps forking. */
        kill(-process->pid, SIGKILL);
        kill(process->pid, SIGKILL);
        *alive += !process->is_zombie;
    }
    EACH (process, all)
        if (process->is_ours)
            waitpid(process->pid, NULL, WNOHANG | __WALL);
    arena_free(&scratch);
    return found;
}

int descendants_end(void)
{
    if (!has_children())
        return 0;
    const double start = clock_now(), deadline = start + GIVE_UP_SECONDS;
    int first_alive, alive;
    int found = kill_listed(true, &first_alive);
    /* A child that forks and exits between two listings shows only in has_children(). */
    while ((found || !spared_count) && has_children() && clock_now() < deadline) {
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
        found = kill_listed(clock_now() - start < KEEPER_GRACE_SECONDS, &alive);
    }
    return first_alive;
}

/* Finds and ends the descendants of a process, by the parents that /proc shows. */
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
    bool is_zombie;
    bool is_keeper; /* of a built-in loop */
    bool is_wanted; /* it descends from the ancestor in question */
};

struct relatives {
    struct relative *items;
    int count, capacity;
};

bool descendants_exist(void)
{
    siginfo_t info;
    return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
}

static int by_pid(const void *a, const void *b)
{
    return ((const struct relative *)a)->pid - ((const struct relative *)b)->pid;
}

static struct relatives list_processes(struct arena *arena)
{
    struct relatives all = {0};
    const struct pids pids = proc_list(arena);
    EACH (listed, pids) {
        const pid_t pid = *listed;
        struct proc_status status;
        if (proc_read_status(pid, &status))
            *VECTOR_ADD(arena, all) =
                (struct relative){.pid = pid,
                                  .parent = status.parent,
                                  .is_zombie = status.is_zombie,
                                  .is_keeper = status.session == pid && text_equal(status.name, MICRO_PLAIN)};
    }
    if (all.count)
        qsort(all.items, (size_t)all.count, sizeof *all.items, by_pid);
    return all;
}

static bool is_left_out(pid_t pid, const struct pids *excluded)
{
    return pids_contain(&(struct pids){spared, spared_count, spared_count}, pid) ||
           pids_contain(excluded, pid);
}

static void mark_descendants(const struct relatives *all, pid_t ancestor, const struct pids *excluded)
{
    for (bool grew = true; grew;) {
        grew = false;
        EACH (process, *all) {
            const struct relative *parent = bsearch(&(struct relative){.pid = process->parent}, all->items,
                                                    (size_t)all->count, sizeof *parent, by_pid);
            const bool descends = process->parent == ancestor ? !is_left_out(process->pid, excluded)
                                                              : parent && parent->is_wanted;
            if (descends && !process->is_wanted) {
                process->is_wanted = true;
                grew = true;
            }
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
    if (!descendants_exist())
        return;
    struct arena scratch = {0};
    const struct relatives all = list_processes(&scratch);
    EACH (process, all)
        if (process->parent == adopter && spared_count < MAX_SPARED)
            spared[spared_count++] = process->pid;
    arena_free(&scratch);
}

static struct pids list_descendants(struct arena *arena, pid_t ancestor, const struct pids *excluded,
                                    bool with_zombies)
{
    struct pids pids = {0};
    const struct relatives all = list_processes(arena);
    mark_descendants(&all, ancestor, excluded);
    EACH (process, all)
        if (process->is_wanted && (with_zombies || !process->is_zombie))
            *VECTOR_ADD(arena, pids) = process->pid;
    return pids;
}

struct pids descendants_list(struct arena *arena, pid_t ancestor, const struct pids *excluded)
{
    return list_descendants(arena, ancestor, excluded, false);
}

struct pids descendants_list_with_zombies(struct arena *arena, pid_t ancestor, const struct pids *excluded)
{
    return list_descendants(arena, ancestor, excluded, true);
}

/* Kills every descendant now listed. Returns how many there were, and how many of them lived in *alive. */
static int kill_listed(pid_t ancestor, const struct pids *excluded, bool spares_keepers, int *alive)
{
    struct arena scratch = {0};
    const struct relatives all = list_processes(&scratch);
    mark_descendants(&all, ancestor, excluded);
    int found = 0;
    *alive = 0;
    EACH (process, all) {
        if (!process->is_wanted)
            continue;
        found++;
        if (spares_keepers && process->is_keeper)
            continue;
        /* A group that it leads dies in one step, which outruns a process that keeps forking. */
        kill(-process->pid, SIGKILL);
        kill(process->pid, SIGKILL);
        if (!process->is_zombie)
            ++*alive;
    }
    EACH (process, all)
        if (process->is_wanted)
            waitpid(process->pid, NULL, WNOHANG | __WALL);
    arena_free(&scratch);
    return found;
}

int descendants_end_below(pid_t ancestor, const struct pids *excluded)
{
    if (!descendants_exist())
        return 0;
    const double start = clock_now(), deadline = start + GIVE_UP_SECONDS;
    /* A child that forks and exits between two listings shows only in descendants_exist(). */
    const bool wants_every_child = ancestor == getpid() && !spared_count && !(excluded && excluded->count);
    int first_alive, alive;
    int found = kill_listed(ancestor, excluded, true, &first_alive);
    while ((found || wants_every_child) && descendants_exist() && clock_now() < deadline) {
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
        found = kill_listed(ancestor, excluded, clock_now() - start < KEEPER_GRACE_SECONDS, &alive);
    }
    return first_alive;
}

int descendants_end(void)
{
    return descendants_end_below(getpid(), NULL);
}

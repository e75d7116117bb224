/* Keeps the list of a tree's processes, and stops and continues them. Only a process that is new in /proc has
 * its ancestry read, since below a subreaper that cannot change. */
#include "mitibench/roster.h"

#include "mitibench/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum kinship { KIN_MEMBER, KIN_STRANGER, KIN_UNKNOWN };

static int by_pid(const void *a, const void *b)
{
    return *(const pid_t *)a - *(const pid_t *)b;
}

static struct pids sorted_processes(struct arena *arena)
{
    const struct pids pids = proc_list(arena);
    if (pids.count)
        qsort(pids.items, (size_t)pids.count, sizeof *pids.items, by_pid);
    return pids;
}

struct roster roster_open(void)
{
    struct roster roster = {0};
    struct arena scratch = {0};
    const struct pids all = sorted_processes(&scratch);
    EACH (pid, all)
        *VECTOR_ADD(&roster.arena, roster.seen) = *pid;
    arena_free(&scratch);
    return roster;
}

static bool was_seen(const struct roster *roster, pid_t pid)
{
    return roster->seen.count &&
           bsearch(&pid, roster->seen.items, (size_t)roster->seen.count, sizeof pid, by_pid);
}

/* Unknown when a forebear ends just as it is read. */
static enum kinship kinship_of(const struct roster *roster, pid_t pid)
{
    for (struct proc_status status; proc_read_status(pid, &status); pid = status.parent) {
        if (status.parent == roster->ancestor)
            return KIN_MEMBER;
        if (status.parent <= 1)
            return KIN_STRANGER;
    }
    return KIN_UNKNOWN;
}

static double own_seconds(const struct proc_status *status)
{
    return status->user_seconds + status->system_seconds - status->reaped_seconds;
}

static void refresh_members(struct roster *roster)
{
    int kept = 0;
    EACH (member, roster->members) {
        struct proc_status now;
        if (proc_read_status(member->pid, &now) && now.start_ticks == member->start_ticks)
            roster->members.items[kept++] = now;
        else
            roster->departed_seconds += own_seconds(member);
    }
    roster->members.count = kept;
}

/* Returns whether it found a new member. */
static bool update(struct roster *roster)
{
    struct arena scratch = {0};
    struct pids known = {0};
    refresh_members(roster);
    const int before = roster->members.count;
    const struct pids all = sorted_processes(&scratch);
    EACH (pid, all) {
        const enum kinship kinship = was_seen(roster, *pid) ? KIN_STRANGER : kinship_of(roster, *pid);
        struct proc_status status;
        if (kinship == KIN_MEMBER && proc_read_status(*pid, &status))
            *VECTOR_ADD(&roster->arena, roster->members) = status;
        if (kinship != KIN_UNKNOWN)
            *VECTOR_ADD(&scratch, known) = *pid;
    }
    roster->seen.count = 0;
    EACH (pid, known)
        *VECTOR_ADD(&roster->arena, roster->seen) = *pid;
    arena_free(&scratch);
    return roster->members.count > before;
}

static int count_running(struct roster *roster, int most)
{
    int running = 0;
    update(roster);
    EACH (member, roster->members)
        if (running < most)
            running += proc_running_threads(member, most - running);
    return running;
}

int roster_count_running(struct roster *roster, int most)
{
    /* The threads are not read at one instant, so work that passes between two of them can be missed. */
    enum { LOOKS = 3 };
    int running = 0;
    for (int look = 0; !running && look < LOOKS; look++)
        running = count_running(roster, most);
    return running;
}

double roster_cpu_seconds(const struct roster *roster)
{
    double seconds = roster->departed_seconds;
    EACH (member, roster->members)
        seconds += own_seconds(member);
    return seconds;
}

static void dismiss_guard(const struct group_guard *guard)
{
    for (int i = 0; i < COUNT_OF(guard->ends); i++)
        fcntl(guard->ends[i], F_SETFL, 0);
    for (int i = 0; i < COUNT_OF(guard->ends); i++)
        close(guard->ends[i]);
}

/* Whichever end is closed first, the other signals its owner. That needs no process of ours to be alive, so
 * it also holds when all of them are killed at once. */
static bool guard_group(struct roster *roster, pid_t group, struct error *err)
{
    struct group_guard guard = {.group = group};
    EACH (known, roster->guards)
        if (known->group == group)
            return true;
    if (pipe2(guard.ends, O_CLOEXEC) != 0)
        return error_system(err, "cannot make a pipe");
    for (int i = 0; i < COUNT_OF(guard.ends); i++) {
        fcntl(guard.ends[i], F_SETOWN, -group);
        fcntl(guard.ends[i], F_SETSIG, SIGKILL);
        fcntl(guard.ends[i], F_SETFL, O_ASYNC);
    }
    *VECTOR_ADD(&roster->arena, roster->guards) = guard;
    return true;
}

static bool guard_groups(struct roster *roster, struct error *err)
{
    int kept = 0;
    EACH (guard, roster->guards) {
        bool has_member = false;
        EACH (member, roster->members)
            has_member = has_member || member->group == guard->group;
        if (has_member)
            roster->guards.items[kept++] = *guard;
        else
            dismiss_guard(guard);
    }
    roster->guards.count = kept;
    EACH (member, roster->members)
        if (member->group > 1 && member->group != getpgrp() && !guard_group(roster, member->group, err))
            return false;
    return true;
}

/* Parents stop first and continue last, so that they do not see a child stopped. A group's signal also
 * reaches a child that is being forked. */
static bool stop_members(struct roster *roster, struct error *err)
{
    if (!guard_groups(roster, err))
        return false;
    EACH (member, roster->members)
        if (kill(member->pid, SIGSTOP) != 0 && errno == EPERM)
            return error_fail(err, "one of its processes runs as another user, and cannot be stopped");
    EACH (guard, roster->guards)
        kill(-guard->group, SIGSTOP);
    return true;
}

bool roster_stop(struct roster *roster, struct error *err)
{
    enum { MOST_PASSES = 100 };
    update(roster);
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        if (!stop_members(roster, err))
            return false;
        if (!update(roster))
            return guard_groups(roster, err);
    }
    return error_fail(err, "it starts processes faster than they can be stopped");
}

void roster_continue(const struct roster *roster)
{
    for (int i = roster->members.count - 1; i >= 0; i--)
        kill(roster->members.items[i].pid, SIGCONT);
    EACH (guard, roster->guards)
        kill(-guard->group, SIGCONT);
}

void roster_close(struct roster *roster)
{
    EACH (guard, roster->guards)
        dismiss_guard(guard);
    arena_free(&roster->arena);
    *roster = (struct roster){0};
}

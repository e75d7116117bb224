/* Reads other programs' CPU clocks. */
#include "mitibench/bystanders.h"

#include "mitibench/process.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

struct bystanders bystanders_list(struct arena *arena, const struct pids *ours)
{
    struct bystanders bystanders = {0};
    const struct pids pids = proc_list(arena);
    EACH (pid, pids) {
        struct proc_status status;
        if (*pid == getpid() || pids_contain(ours, *pid) || !proc_read_status(*pid, &status) ||
            status.is_kernel_thread)
            continue;
        struct bystander *bystander = VECTOR_ADD(arena, bystanders);
        *bystander = (struct bystander){.pid = *pid, .cpu_seconds = proc_cpu_seconds(&status)};
        memcpy(bystander->name, status.name, sizeof bystander->name);
    }
    return bystanders;
}

static double cpu_seconds_of(pid_t pid)
{
    struct proc_status status;
    return proc_read_status(pid, &status) ? proc_cpu_seconds(&status) : NAN;
}

static double cpu_seconds_now(pid_t pid, enum bystander_scope scope)
{
    double seconds = cpu_seconds_of(pid);
    if (scope == BYSTANDER_ALONE)
        return seconds;
    struct arena scratch = {0};
    const struct pids descendants = descendants_list(&scratch, pid, NULL);
    EACH (descendant, descendants)
        seconds += cpu_seconds_of(*descendant); /* NAN if one has just ended, which is no idleness */
    arena_free(&scratch);
    return seconds;
}

void bystanders_start(struct bystanders *bystanders, enum bystander_scope scope)
{
    EACH (bystander, *bystanders)
        bystander->cpu_seconds = cpu_seconds_now(bystander->pid, scope);
}

void bystanders_stop(struct bystanders *bystanders, enum bystander_scope scope)
{
    EACH (bystander, *bystanders)
        bystander->cpu_seconds = cpu_seconds_now(bystander->pid, scope) - bystander->cpu_seconds;
}

void bystanders_keep(struct bystanders *bystanders, double least_seconds, double most_seconds)
{
    int kept = 0;
    EACH (bystander, *bystanders)
        if (bystander->cpu_seconds >= least_seconds && bystander->cpu_seconds <= most_seconds)
            bystanders->items[kept++] = *bystander;
    bystanders->count = kept;
}

/* Scans /proc, and credits each moment of CPU time to one process. */
#include "process_table.h"

#include "mitibench/cgroup.h"
#include "mitibench/file.h"
#include "mitibench/host.h"

#include <fcntl.h>
#include <math.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_COMMAND_BYTES = 4096, MAX_ANCESTORS = 256 };
static const double REAPED_ROUNDING_SECONDS = 0.025; /* user and system time are each cut to a tick */

struct user_name {
    uid_t id;
    const char *name;
};

static void replace_text(char **owned, const char *text)
{
    *owned = memcpy(memory_resize(*owned, strlen(text) + 1), text, strlen(text) + 1);
}

static const char *user_name(struct process_table *table, uid_t id)
{
    EACH (user, table->users)
        if (user->id == id)
            return user->name;
    const struct passwd *account = getpwuid(id);
    const char *name = account ? text_valid(&table->arena, account->pw_name, strlen(account->pw_name))
                               : arena_printf(&table->arena, "%u", id);
    *VECTOR_ADD(&table->arena, table->users) = (struct user_name){id, name};
    return name;
}

/* Quoted as for a shell, so that a redactor knows where each word ends. NULL when it has none. */
static const char *read_command(struct arena *arena, pid_t pid)
{
    char bytes[MAX_COMMAND_BYTES + 1] = "";
    const int fd = open(arena_printf(arena, "/proc/%d/cmdline", pid), O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    ssize_t length = read(fd, bytes, MAX_COMMAND_BYTES);
    close(fd);
    while (length > 0 && !bytes[length - 1])
        length--;
    struct strings words = {0};
    for (const char *word = bytes; word - bytes < length; word += strlen(word) + 1)
        strings_add(arena, &words, text_valid(arena, word, strlen(word)));
    if (words.count == 1) /* a server often writes a title of its own there */
        return text_trim(arena_copy(arena, words.items[0]));
    return words.count ? text_shell_join(arena, &words) : NULL;
}

/* The controls are each thread's own. */
static pid_t busiest_thread(const struct process *process)
{
    const struct thread *busiest = NULL;
    for (int i = 0; i < process->thread_count; i++)
        if (process->threads[i].recent_seconds > (busiest ? busiest->recent_seconds : 0))
            busiest = &process->threads[i];
    return busiest ? busiest->id : process->status.pid;
}

void process_identify(struct process_table *table, struct process *process)
{
    struct arena scratch = {0};
    const pid_t pid = process->status.pid;
    const char *command = read_command(&scratch, pid),
               *cgroups = file_value(&scratch, "/proc/%d/cgroup", pid);
    const char *status = file_value(&scratch, "/proc/%d/task/%d/status", pid, busiest_thread(process));
    if (command || !process->command)
        replace_text(&process->command,
                     text_or(command, arena_printf(&scratch, "[%s]", process->status.name)));
    if ((cgroups && !process->status.is_zombie) || !process->cgroup)
        replace_text(&process->cgroup, cgroup_parse(&scratch, text_or(cgroups, "")));
    const char *ids = proc_field(&scratch, status, "Uid");
    if (ids) {
        const char *effective = ids + strcspn(ids, " \t");
        process->user = user_name(table, (uid_t)strtoul(effective, NULL, 10));
        process->speculation = speculation_parse(status, table->machine);
    }
    arena_free(&scratch);
}

bool process_is_chosen(const struct process *process, const struct top_choices *choices, int index)
{
    const char *cgroup = choices->items[index].cgroup;
    if (cgroup)
        return !process->status.is_kernel_thread && cgroup_contains(cgroup, process->cgroup);
    return (process->trees >> index & 1) != 0;
}

double process_clock_seconds(const struct process *process)
{
    struct timespec used;
    return clock_gettime(process->clock, &used) == 0 ? (double)used.tv_sec + (double)used.tv_nsec / 1e9 : NAN;
}

void process_free(struct process *process)
{
    free(process->command);
    free(process->cgroup);
    free(process->threads);
    free(process);
}

static int compare_with_process(const void *pid, const void *item)
{
    return *(const pid_t *)pid - (*(struct process *const *)item)->status.pid;
}

static struct process *find_listed(const struct process_table *table, pid_t pid)
{
    struct process **found = table->listed.count
                                 ? bsearch(&pid, table->listed.items, (size_t)table->listed.count,
                                           sizeof(struct process *), compare_with_process)
                                 : NULL;
    return found ? *found : NULL;
}

struct process *process_table_find(const struct process_table *table, pid_t pid)
{
    struct process *listed = find_listed(table, pid);
    for (int i = 0; !listed && i < table->ended.count; i++)
        if (table->ended.items[i]->status.pid == pid)
            return table->ended.items[i];
    return listed;
}

static double faults_of(const struct proc_status *status)
{
    return status->minor_faults + status->major_faults;
}

static void add_progress(struct process *process, double own_seconds, const struct proc_status *status)
{
    const double reaped = status->reaped_seconds - process->status.reaped_seconds;
    process->recent.cpu_seconds += fmax(own_seconds - process->own_seconds, 0) + reaped;
    process->recent.faults += faults_of(status) - faults_of(&process->status);
    process->reaped_seconds += reaped;
    process->own_seconds = own_seconds;
    process->status = *status;
}

/* Returns false when it is gone, even if another process has its pid now. */
static bool reread(struct process_table *table, struct process *process)
{
    struct proc_status status;
    const double own_seconds = process_clock_seconds(process);
    if (isnan(own_seconds) || !proc_read_status(process->status.pid, &status) ||
        status.start_ticks != process->status.start_ticks)
        return false;
    const bool has_executed = !text_equal(status.name, process->status.name);
    add_progress(process, own_seconds, &status);
    if (has_executed)
        process_identify(table, process);
    return true;
}

static struct process *discover(struct process_table *table, pid_t pid)
{
    struct proc_status status;
    struct process found = {.is_new = table->has_scanned,
                            .sampling = SHARE_NOT_SAMPLED,
                            .why_unsampled = SHARE_NOT_SAMPLED,
                            .sampled_seconds = NAN};
    if (clock_getcpuclockid(pid, &found.clock) != 0)
        return NULL;
    const double own_seconds = process_clock_seconds(&found);
    if (isnan(own_seconds) || !proc_read_status(pid, &status))
        return NULL;
    if (!found.is_new) { /* what it used so far was before we looked */
        found.status = status;
        found.own_seconds = own_seconds;
    }
    add_progress(&found, own_seconds, &status);
    struct process *process = memcpy(memory_resize(NULL, sizeof found), &found, sizeof found);
    process_identify(table, process);
    return process;
}

static void end(struct process_table *table, struct process *process)
{
    process->has_ended = true;
    *VECTOR_ADD(&table->arena, table->ended) = process;
}

static int compare_pids(const void *a, const void *b)
{
    return *(const pid_t *)a - *(const pid_t *)b;
}

/* Both lists are in the order of pids. */
static void merge(struct process_table *table, struct arena *scratch, const struct pids *pids)
{
    const int count = table->listed.count;
    struct process **before = ARENA_ARRAY(scratch, struct process *, count);
    for (int i = 0; i < count; i++)
        before[i] = table->listed.items[i];
    table->listed.count = 0;
    int next = 0;
    EACH (pid, *pids) {
        for (; next < count && before[next]->status.pid < *pid; next++)
            end(table, before[next]);
        struct process *process = next < count && before[next]->status.pid == *pid ? before[next++] : NULL;
        if (process && process_clock_seconds(process) != process->own_seconds && !reread(table, process)) {
            end(table, process);
            process = NULL;
        }
        if (!process)
            process = discover(table, *pid);
        if (process)
            *VECTOR_ADD(&table->arena, table->listed) = process;
    }
    for (; next < count; next++)
        end(table, before[next]);
}

/* A child may have been reaped after it was read, and before its parent was. An orphan has a new parent. */
static void recheck_children(struct process_table *table)
{
    EACH (item, table->listed) {
        struct process *process = *item;
        const struct process *parent = find_listed(table, process->status.parent);
        if (parent && parent->reaped_seconds > 0 && isnan(process_clock_seconds(process)))
            end(table, process);
        else if (process->status.parent && (!parent || parent->is_new) && table->ended.count)
            reread(table, process);
    }
    int kept = 0;
    EACH (item, table->listed)
        if (!(*item)->has_ended)
            table->listed.items[kept++] = *item;
    table->listed.count = kept;
}

/* The kernel adds a child's whole life to whoever reaps it, and most of that is counted already. The reaper
 * is the nearest ancestor that has gained as much; there is none where a parent ignores its children's ends.
 */
static void settle(struct process_table *table, const struct process *child)
{
    const double counted = child->own_seconds + child->status.reaped_seconds;
    struct process *ancestor = process_table_find(table, child->status.parent);
    for (int i = 0; ancestor && i < MAX_ANCESTORS; i++) {
        if (!ancestor->has_ended && reread(table, ancestor) &&
            ancestor->reaped_seconds >= counted - REAPED_ROUNDING_SECONDS) {
            const double twice = fmin(counted, ancestor->reaped_seconds);
            ancestor->reaped_seconds -= twice;
            ancestor->recent.cpu_seconds = fmax(ancestor->recent.cpu_seconds - twice, 0);
            ancestor->recent.faults = fmax(ancestor->recent.faults - faults_of(&child->status), 0);
            return;
        }
        ancestor = process_table_find(table, ancestor->status.parent);
    }
}

/* A process stays in its tree when its parent ends. A later process with a chosen pid joins none. */
static void join_trees(const struct process_table *table, struct process *process)
{
    const struct process *ancestor = process;
    for (int i = 0; ancestor && i < MAX_ANCESTORS; i++) {
        process->trees |= ancestor->trees;
        EACH (choice, table->choices)
            if (!table->has_scanned && choice->pid == ancestor->status.pid)
                process->trees |= UINT64_C(1) << INDEX_OF(choice, table->choices);
        ancestor = process_table_find(table, ancestor->status.parent);
    }
}

void process_table_scan(struct process_table *table)
{
    struct arena scratch = {0};
    const struct pids pids = proc_list(&scratch);
    if (pids.count)
        qsort(pids.items, (size_t)pids.count, sizeof *pids.items, compare_pids);
    EACH (item, table->listed) {
        (*item)->is_new = false;
        (*item)->recent = (struct process_use){0};
        (*item)->reaped_seconds = 0;
    }
    merge(table, &scratch, &pids);
    recheck_children(table);
    EACH (item, table->ended)
        settle(table, *item);
    EACH (item, table->listed)
        if (table->choices.count && ((*item)->is_new || !table->has_scanned))
            join_trees(table, *item);
    table->has_scanned = true;
    arena_free(&scratch);
}

void process_table_close(struct process_table *table)
{
    EACH (item, table->listed)
        process_free(*item);
    EACH (item, table->ended)
        process_free(*item);
    arena_free(&table->arena);
}

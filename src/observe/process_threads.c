/* Lists a process's threads, and counts their context switches from the scheduler's statistics. */
#include "process_table.h"

#include "mitibench/file.h"

#include <stdlib.h>

static int compare_threads(const void *a, const void *b)
{
    return ((const struct thread *)a)->id - ((const struct thread *)b)->id;
}

/* The file holds its nanoseconds on a CPU, those waiting for one, and how often it got one. Without the file
 * the thread has no time, so that no count is claimed for it. */
static struct thread read_thread(struct arena *arena, pid_t pid, pid_t id)
{
    struct thread thread = {.id = id};
    char *rest = file_value(arena, "/proc/%d/task/%d/schedstat", pid, id);
    if (rest) {
        thread.cpu_seconds = strtod(rest, &rest) / 1e9;
        strtod(rest, &rest);
        thread.switches = strtod(rest, NULL);
    }
    return thread;
}

static void count_since_before(struct process *process, struct thread *thread)
{
    static const struct thread unborn;
    const struct thread *before = process->threads
                                      ? bsearch(thread, process->threads, (size_t)process->thread_count,
                                                sizeof *thread, compare_threads)
                                      : NULL;
    if (!before || before->switches > thread->switches || before->cpu_seconds > thread->cpu_seconds)
        before = &unborn; /* or its id is another thread's now */
    thread->recent_seconds = thread->cpu_seconds - before->cpu_seconds;
    if (!process->threads && !process->is_new)
        return;
    process->recent.switches += thread->switches - before->switches;
    process->recent.switches_cpu_seconds += thread->recent_seconds;
}

void process_read_threads(struct process *process)
{
    struct arena scratch = {0};
    const pid_t pid = process->status.pid;
    const struct strings names = file_list(&scratch, arena_printf(&scratch, "/proc/%d/task", pid));
    struct thread *threads = memory_resize(NULL, sizeof *threads * (size_t)names.count);
    for (int i = 0; i < names.count; i++) {
        threads[i] = read_thread(&scratch, pid, (pid_t)strtol(names.items[i], NULL, 10));
        count_since_before(process, &threads[i]);
    }
    qsort(threads, (size_t)names.count, sizeof *threads, compare_threads);
    free(process->threads);
    process->threads = threads;
    process->thread_count = names.count;
    arena_free(&scratch);
}

void process_forget_threads(struct process *process)
{
    free(process->threads);
    process->threads = NULL;
    process->thread_count = 0;
}

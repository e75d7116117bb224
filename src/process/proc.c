/* Reads a process's line in /proc. */
#include "mitibench/proc.h"
#include "mitibench/file.h"
#include "mitibench/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* The numbers that follow the name and the state. */
enum field {
    PARENT,
    GROUP,
    SESSION,
    FLAGS = 5,
    MINOR,
    CHILDREN_MINOR,
    MAJOR,
    CHILDREN_MAJOR,
    USER,
    SYSTEM,
    CHILDREN_USER,
    CHILDREN_SYSTEM,
    THREADS = 16,
    START = 18,
    FIELDS
};

enum { KERNEL_THREAD_FLAG = 0x00200000 }; /* PF_KTHREAD */

static bool parse(const char *line, struct proc_status *status)
{
    /* The name may hold spaces and brackets itself. */
    const char *open = strchr(line, '('), *close = strrchr(line, ')');
    if (!open || !close || close < open || strlen(close) < strlen(") S 1"))
        return false;
    snprintf(status->name, sizeof status->name, "%.*s", (int)(close - open - 1), open + 1);
    status->is_running = close[2] == 'R';
    status->is_zombie = close[2] == 'Z';
    status->is_being_reaped = close[2] == 'X';
    double fields[FIELDS];
    char *rest = (char *)close + strlen(") S");
    for (int i = 0; i < FIELDS; i++)
        fields[i] = (double)strtoll(rest, &rest, 10);
    const double ticks_a_second = (double)sysconf(_SC_CLK_TCK);
    status->parent = (pid_t)fields[PARENT];
    status->group = (pid_t)fields[GROUP];
    status->session = (pid_t)fields[SESSION];
    status->threads = (int)fields[THREADS];
    status->start_ticks = (long long)fields[START];
    status->minor_faults = fields[MINOR] + fields[CHILDREN_MINOR];
    status->major_faults = fields[MAJOR] + fields[CHILDREN_MAJOR];
    status->is_kernel_thread = (unsigned long)fields[FLAGS] & KERNEL_THREAD_FLAG;
    status->reaped_seconds = (fields[CHILDREN_USER] + fields[CHILDREN_SYSTEM]) / ticks_a_second;
    status->user_seconds = (fields[USER] + fields[CHILDREN_USER]) / ticks_a_second;
    status->system_seconds = (fields[SYSTEM] + fields[CHILDREN_SYSTEM]) / ticks_a_second;
    return true;
}

bool proc_read_status(pid_t pid, struct proc_status *status)
{
    struct arena scratch = {0};
    const char *line = file_value(&scratch, "/proc/%d/stat", pid);
    *status = (struct proc_status){.pid = pid};
    const bool parsed = line && parse(line, status);
    arena_free(&scratch);
    return parsed;
}

double proc_cpu_seconds(const struct proc_status *status)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(status->pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return NAN;
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9 + status->reaped_seconds;
}

double proc_peak_kib(pid_t pid)
{
    struct arena scratch = {0};
    const char *line = strstr(text_or(file_value(&scratch, "/proc/%d/status", pid), ""), "\nVmHWM:");
    const double peak = line ? strtod(line + strlen("\nVmHWM:"), NULL) : NAN;
    arena_free(&scratch);
    return peak;
}

int proc_running_threads(const struct proc_status *status, int most)
{
    if (status->threads <= 1)
        return status->is_running ? 1 : 0;
    struct arena scratch = {0};
    const struct strings threads = file_list(&scratch, phrase_of("/proc/%d/task", status->pid).text);
    int running = 0;
    for (int i = 0; i < threads.count && running < most; i++) {
        const char *line = file_value(&scratch, "/proc/%d/task/%s/stat", status->pid, threads.items[i]);
        struct proc_status thread;
        if (line && parse(line, &thread) && thread.is_running)
            running++;
    }
    arena_free(&scratch);
    return running;
}

double proc_available_kib(void)
{
    struct arena scratch = {0};
    const char *line = strstr(text_or(file_value(&scratch, "/proc/meminfo"), ""), "\nMemAvailable:");
    const double available = line ? strtod(line + strlen("\nMemAvailable:"), NULL) : NAN;
    arena_free(&scratch);
    return available;
}

double proc_interrupts(void)
{
    struct arena scratch = {0};
    struct error ignored;
    const char *line = strstr(text_or(file_read(&scratch, "/proc/stat", MIB, NULL, &ignored), ""), "\nintr ");
    const double count = line ? strtod(line + strlen("\nintr "), NULL) : NAN;
    arena_free(&scratch);
    return count;
}

bool pids_contain(const struct pids *pids, pid_t pid)
{
    for (int i = 0; pids && i < pids->count; i++)
        if (pids->items[i] == pid)
            return true;
    return false;
}

struct pids proc_list(struct arena *arena)
{
    struct pids pids = {0};
    const struct strings names = file_list(arena, "/proc");
    EACH (name, names) {
        const pid_t pid = (pid_t)strtol(*name, NULL, 10);
        if (pid > 0)
            *VECTOR_ADD(arena, pids) = pid;
    }
    return pids;
}

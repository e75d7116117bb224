/* Spends a known share of its CPU time in the kernel, and prints the share that its own clock measured.
 *
 *   known_share SHARE SECONDS [calls|faults|threads|children]
 *
 * It alternates multiplications with null calls, or with page faults. `threads` does so in four threads, and
 * `children` in one short-lived process after another. SECONDS is CPU time. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 4, CALLS = 200, PAGES = 64, MULTIPLICATIONS = 100000 };
static const double CHILD_SECONDS = 0.002;

struct job {
    double share, seconds;
    void (*enter_kernel)(void);
    double user_seconds; /* the result */
};

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void make_calls(void)
{
    for (int i = 0; i < CALLS; i++)
        syscall(SYS_getppid);
}

static void make_faults(void)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    volatile char *pages =
        mmap(NULL, PAGES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; i < PAGES; i++)
        pages[i * page] = 1;
    munmap((void *)pages, PAGES * page);
}

static void multiply(void)
{
    uint64_t product = 3;
    for (int i = 0; i < MULTIPLICATIONS; i++) {
        product *= product;
        __asm__ volatile("" : "+r"(product));
    }
}

static void *work(void *argument)
{
    struct job *job = argument;
    const double start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    double used = 0, user = 0;
    while (used < job->seconds) {
        const double before = used;
        const int is_users_turn = user < (1 - job->share) * used;
        if (is_users_turn)
            multiply();
        else
            job->enter_kernel();
        used = seconds_on(CLOCK_THREAD_CPUTIME_ID) - start;
        if (is_users_turn)
            user += used - before;
    }
    job->user_seconds += user;
    return NULL;
}

static void work_in_threads(struct job *job)
{
    pthread_t threads[THREADS];
    struct job parts[THREADS];
    for (int i = 0; i < THREADS; i++) {
        parts[i] = (struct job){job->share, job->seconds / THREADS, job->enter_kernel, 0};
        pthread_create(&threads[i], NULL, work, &parts[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        job->user_seconds += parts[i].user_seconds;
    }
}

static void work_in_children(struct job *job)
{
    struct job *part = mmap(NULL, sizeof *part, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    *part = (struct job){job->share, CHILD_SECONDS, job->enter_kernel, 0};
    for (int i = 0; i < job->seconds / CHILD_SECONDS; i++) {
        if (fork() == 0) {
            work(part);
            _exit(0);
        }
        wait(NULL);
    }
    job->user_seconds = part->user_seconds;
}

static double children_seconds(void)
{
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: known_share SHARE SECONDS [calls|faults|threads|children]\n", stderr);
        return 2;
    }
    const char *way = argc > 3 ? argv[3] : "calls";
    struct job job = {strtod(argv[1], NULL), strtod(argv[2], NULL),
                      strcmp(way, "faults") == 0 ? make_faults : make_calls, 0};
    if (strcmp(way, "threads") == 0)
        work_in_threads(&job);
    else if (strcmp(way, "children") == 0)
        work_in_children(&job);
    else
        work(&job);
    printf("%.4f\n", 1 - job.user_seconds / (seconds_on(CLOCK_PROCESS_CPUTIME_ID) + children_seconds()));
    return 0;
}

/* Times or calibrates one built-in loop. micro.h describes the command line. */
#include "loop.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define MOST_ITERATIONS UINT64_C(1000000000000)
#define MOST_MILLISECONDS UINT64_C(3600000)
#define CALIBRATION_BATCH_NS 1.5e6
#define CALIBRATION_BUDGET_NS 20e6
enum { CALIBRATION_REPEATS = 4, WARM_UP_DIVISOR = 32 };

typedef double (*clock_reader)(void);

static const struct named_loop {
    const char *name, *clock;
    const struct loop *loop;
} loops[] = {
#define NAME_LOOP(identifier, name, group, title, iteration, clock) {name, clock, &loop_##identifier},
    MICRO_LOOPS(NAME_LOOP)};

void fail(const char *cause)
{
    fprintf(stderr, "mitibench-micro: %s%s%s\n", cause, errno ? ": " : "", errno ? strerror(errno) : "");
    partner_stop();
    _exit(1);
}

static _Noreturn void refuse(const char *cause)
{
    errno = 0;
    fail(cause);
}

static double read_clock(clockid_t clock)
{
    struct timespec now;
    require(clock_gettime(clock, &now) == 0, "cannot read the clock");
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double elapsed_nanoseconds(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

/* Of every process that takes part in the loop. */
static double cpu_nanoseconds(void)
{
    struct rusage children;
    require(getrusage(RUSAGE_CHILDREN, &children) == 0, "cannot read the children's CPU time");
    return read_clock(CLOCK_PROCESS_CPUTIME_ID) + partner_cpu_nanoseconds() +
           (double)(children.ru_utime.tv_sec + children.ru_stime.tv_sec) * 1e9 +
           (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) * 1e3;
}

static clock_reader find_clock(const char *name)
{
    if (strcmp(name, "cpu") == 0)
        return cpu_nanoseconds;
    if (strcmp(name, "elapsed") != 0)
        refuse("the clock must be elapsed or cpu");
    return elapsed_nanoseconds;
}

static const struct named_loop *find_loop(const char *name)
{
    const size_t count = sizeof loops / sizeof loops[0];
    for (size_t i = 0; i < count; i++)
        if (strcmp(loops[i].name, name) == 0)
            return &loops[i];
    fputs("mitibench-micro: no such loop; choose from", stderr);
    for (size_t i = 0; i < count; i++)
        fprintf(stderr, " %s", loops[i].name);
    fputc('\n', stderr);
    exit(1);
}

static uint64_t parse_count(const char *text, uint64_t most, const char *rule)
{
    const uint64_t count = strtoull(text, NULL, 10);
    if (text[strspn(text, "0123456789")] || count < 1 || count > most)
        refuse(rule);
    return count;
}

static double time_passes(const struct loop *loop, uint64_t passes, clock_reader now)
{
    const double start = now();
    loop->run(passes);
    return now() - start;
}

static void measure(const struct loop *loop, uint64_t iterations, clock_reader now)
{
    const uint64_t passes = (iterations + loop->iterations_per_pass - 1) / loop->iterations_per_pass;
    time_passes(loop, passes / WARM_UP_DIVISOR + 1, now);
    printf("%.6f ns\n", time_passes(loop, passes, now) / (double)(passes * loop->iterations_per_pass));
}

/* Doubles a batch until it is long enough to time, and takes its fastest run. One stall must not end the
 * doubling, so a batch counts as long enough only when it is so twice. */
static void calibrate(const struct loop *loop, uint64_t milliseconds, clock_reader now)
{
    time_passes(loop, 1, now); /* pays for cold caches, or an emulator's translation */
    const double deadline = elapsed_nanoseconds() + CALIBRATION_BUDGET_NS;
    uint64_t passes = 1;
    double fastest = 0;
    for (int runs = 0; runs < 2 || (runs < CALIBRATION_REPEATS && elapsed_nanoseconds() < deadline);) {
        const double taken = time_passes(loop, passes, now);
        if (taken < CALIBRATION_BATCH_NS) {
            passes *= 2;
            runs = 0;
        } else if (runs++ == 0 || taken < fastest) {
            fastest = taken;
        }
    }
    const double wanted = (double)milliseconds * 1e6 / fastest * (double)passes;
    const uint64_t iterations = (wanted < 1 ? 1 : (uint64_t)(wanted + 0.5)) * loop->iterations_per_pass;
    printf("%llu iterations\n",
           (unsigned long long)(iterations < MOST_ITERATIONS ? iterations : MOST_ITERATIONS));
}

/* Blocked and ignored signals are inherited through exec, and the loops depend on several. */
static void reset_signals(void)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGCHLD, SIG_DFL);
    signal(SIGPIPE, SIG_IGN);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], EXIT_ARGUMENT) == 0)
        return 0;
    if (argc < 4 || argc > 5)
        refuse("give LOOP ITERATIONS elapsed|cpu [FOLDER], or LOOP calibrate MILLISECONDS [FOLDER]");
    const struct named_loop *named = find_loop(argv[1]);
    const bool calibrating = strcmp(argv[2], "calibrate") == 0;
    const clock_reader now = find_clock(calibrating ? named->clock : argv[3]);
    const uint64_t count =
        calibrating
            ? parse_count(argv[3], MOST_MILLISECONDS, "MILLISECONDS must be a whole number from 1 to 3600000")
            : parse_count(argv[2], MOST_ITERATIONS, "ITERATIONS must be a whole number from 1 to 10^12");
    require(argc == 4 || chdir(argv[4]) == 0, "cannot enter the folder for working files");

    reset_signals();
    if (named->loop->set_up)
        named->loop->set_up();
    (calibrating ? calibrate : measure)(named->loop, count, now);
    partner_stop();
    require(fflush(stdout) == 0, "cannot write the figure");
    return 0;
}

/* The loops that calibrate the upper end of a forecast. Between two events they do what a real program does:
 * run through many branches and touch many pages, whose predictions and translations a mitigation may then
 * discard. */
#include "loop.h"

#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGES = 128, PAGE_BYTES = 4096, LINE_BYTES = 64 };

static volatile unsigned char *working_set;

__attribute__((noinline)) static unsigned long step(unsigned long value)
{
    __asm__ volatile("" : "+r"(value));
    return value + 1;
}

static unsigned long (*volatile target)(unsigned long) = step;

#define TIMES_4(statement) statement statement statement statement
#define TIMES_1024(statement) TIMES_4(TIMES_4(TIMES_4(TIMES_4(TIMES_4(statement)))))

void heavy_set_up(void)
{
    unsigned char *pages = malloc(PAGES * PAGE_BYTES);
    require(pages != NULL, "cannot allocate the working set");
    working_set = memset(pages, 1, PAGES * PAGE_BYTES);
}

/* Each of the calls has its own place in the branch predictor. */
void heavy_work(void) /* NOLINT(readability-function-size): its length is its purpose */
{
    unsigned long value = 0;
    TIMES_1024(value = target(value); value = target(value);)
    for (size_t page = 0; page < PAGES; page++)
        value += working_set[page * PAGE_BYTES + page * LINE_BYTES % PAGE_BYTES];
    __asm__ volatile("" : "+r"(value));
}

static void run_syscalls(uint64_t passes)
{
    while (passes--) {
        syscall(SYS_getppid);
        heavy_work();
    }
}

const struct loop loop_syscall_heavy = {heavy_set_up, run_syscalls, 1};

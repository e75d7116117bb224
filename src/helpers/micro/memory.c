/* Loops that change page tables. */
#include "loop.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REGION_PAGES = 64 };
static size_t page_bytes;
static char *region;

static char *map_pages(size_t pages)
{
    char *start = mmap(NULL, pages * page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(start != MAP_FAILED, "cannot map memory");
    return start;
}

static void read_page_size(void)
{
    page_bytes = (size_t)sysconf(_SC_PAGESIZE);
}

static void set_up_page_fault(void)
{
    read_page_size();
    region = map_pages(REGION_PAGES);
    /* One fault a page. This fails only on kernels that have no huge pages. */
    madvise(region, REGION_PAGES * page_bytes, MADV_NOHUGEPAGE);
}

static void run_page_fault(uint64_t passes)
{
    while (passes) {
        const size_t pages = passes < REGION_PAGES ? (size_t)passes : REGION_PAGES;
        for (size_t page = 0; page < pages; page++)
            ((volatile char *)region)[page * page_bytes] = 1;
        require(madvise(region, pages * page_bytes, MADV_DONTNEED) == 0, "cannot release pages");
        passes -= pages;
    }
}

const struct loop loop_page_fault = {set_up_page_fault, run_page_fault, 1};

static void run_mmap(uint64_t passes)
{
    while (passes--) {
        char *page = map_pages(1);
        *(volatile char *)page = 1;
        require(munmap(page, page_bytes) == 0, "cannot unmap memory");
    }
}

const struct loop loop_mmap = {read_page_size, run_mmap, 1};

static void run_fork_exec(uint64_t passes)
{
    while (passes--) {
        int status;
        const pid_t child = fork();
        require(child >= 0, "cannot fork");
        if (child == 0) {
            execl("/proc/self/exe", "mitibench-micro", EXIT_ARGUMENT, (char *)NULL);
            fail("cannot run /proc/self/exe (/proc must be mounted)");
        }
        errno = 0;
        require(waitpid(child, &status, 0) == child && status == 0, "a child process failed");
    }
}

const struct loop loop_fork_exec = {NULL, run_fork_exec, 1};

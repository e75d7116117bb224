/* Makes only system calls. At its start and at each SIGUSR1 it prints how many so far, and its CPU time. */
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t is_asked = 1;

static void ask(int number)
{
    (void)number;
    is_asked = 1;
}

int main(void)
{
    signal(SIGUSR1, ask);
    for (unsigned long long calls = 0;; calls++) {
        if (is_asked) {
            struct timespec used;
            is_asked = 0;
            clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
            printf("%llu %lld.%09ld\n", calls, (long long)used.tv_sec, used.tv_nsec);
            fflush(stdout);
        }
        syscall(SYS_getppid);
    }
}

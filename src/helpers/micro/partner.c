/* The second process of a loop that needs two. */
#include "loop.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static pid_t partner;

static void on_partner_death(int signal_number)
{
    static const char message[] = "mitibench-micro: the loop's partner process died; run it again\n";
    (void)signal_number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(1);
}

void partner_start(void (*serve)(void))
{
    const struct sigaction action = {.sa_handler = on_partner_death, .sa_flags = SA_NOCLDSTOP};
    const pid_t parent = getpid();
    require(sigaction(SIGCHLD, &action, NULL) == 0, "cannot watch the partner process");
    partner = fork();
    require(partner >= 0, "cannot start the partner process");
    if (partner)
        return;
    require(prctl(PR_SET_PDEATHSIG, (unsigned long)SIGKILL) == 0, "cannot tie the partner to its parent");
    if (getppid() == parent)
        serve();
    _exit(1);
}

double partner_cpu_nanoseconds(void)
{
    clockid_t clock;
    struct timespec used;
    if (partner <= 0)
        return 0;
    require(clock_getcpuclockid(partner, &clock) == 0 && clock_gettime(clock, &used) == 0,
            "cannot read the partner's CPU time");
    return (double)used.tv_sec * 1e9 + (double)used.tv_nsec;
}

void partner_stop(void)
{
    if (partner <= 0)
        return;
    signal(SIGCHLD, SIG_DFL);
    kill(partner, SIGKILL);
    waitpid(partner, NULL, 0);
    partner = 0;
}

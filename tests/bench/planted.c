/* A command with a known cost: it does 5% more work when it finds the named toggle on.
 *
 *   planted STEPS [ssbd|seccomp]
 *   planted STEPS stall N      does 50% more in one run of N, at random; in none for 0 */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/random.h>

static bool is_on(const char *toggle)
{
    if (strcmp(toggle, "seccomp") == 0)
        return prctl(PR_GET_SECCOMP, 0, 0, 0, 0) > 0;
    const int state = prctl(PR_GET_SPECULATION_CTRL, PR_SPEC_STORE_BYPASS, 0, 0, 0);
    return strcmp(toggle, "ssbd") == 0 && state > 0 && ((unsigned)state & PR_SPEC_DISABLE);
}

static bool happens_once_in(unsigned long runs)
{
    unsigned long drawn = 0;
    if (getrandom(&drawn, sizeof drawn, 0) != sizeof drawn)
        abort();
    return runs && drawn % runs == 0;
}

int main(int argc, char **argv)
{
    long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    if (argc > 2 && is_on(argv[2]))
        steps += steps / 20;
    if (argc > 3 && strcmp(argv[2], "stall") == 0 && happens_once_in(strtoul(argv[3], NULL, 10)))
        steps += steps / 2;
    /* Registers only, so that the toggle itself changes nothing. */
    uint64_t value = 3;
    for (long i = 0; i < steps; i++) {
        value = value * value + 1;
        __asm__ volatile("" : "+r"(value));
    }
    return 0;
}

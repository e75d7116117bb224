/* A command of about 12 ms with a known cost: it does 5% more work when it finds SSBD on.
 *
 *   planted STEPS */
#include <stdint.h>
#include <stdlib.h>
#include <sys/prctl.h>

int main(int argc, char **argv)
{
    long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    const int state = prctl(PR_GET_SPECULATION_CTRL, PR_SPEC_STORE_BYPASS, 0, 0, 0);
    if (state > 0 && ((unsigned)state & PR_SPEC_DISABLE))
        steps += steps / 20;
    /* Registers only, so that SSBD itself changes nothing. */
    uint64_t value = 3;
    for (long i = 0; i < steps; i++) {
        value = value * value + 1;
        __asm__ volatile("" : "+r"(value));
    }
    return 0;
}

/* A small interpreter whose work is the same for any PADDING, which only adds bytes that never run. */
#include <stdint.h>

#ifndef PADDING
#define PADDING 16
#endif
#define QUOTED(text) #text
#define NOPS(count) ".rept " QUOTED(count) "\nnop\n.endr"

enum { PROGRAM_LENGTH = 64, REPEATS = 60000 };

__attribute__((used)) static void padding(void)
{
    __asm__ volatile(NOPS(PADDING));
}

/* clang-format off */
#define OPERATIONS(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16)
#define DEFINE_OPERATION(n) \
    static uint64_t operation_##n(uint64_t value) \
    { \
        for (int i = 0; i <= (n) % 4; i++) { \
            value += (n); \
            __asm__ volatile("" : "+r"(value)); \
        } \
        return value; \
    }
#define NAME_OPERATION(n) operation_##n,
OPERATIONS(DEFINE_OPERATION)

static uint64_t (*const volatile operations[])(uint64_t) = {OPERATIONS(NAME_OPERATION)};
/* clang-format on */

int main(void)
{
    uint64_t value = 0;
    for (int repeat = 0; repeat < REPEATS; repeat++)
        for (unsigned step = 0; step < PROGRAM_LENGTH; step++)
            value = operations[step * 7 % (sizeof operations / sizeof operations[0])](value);
    return value == 0;
}

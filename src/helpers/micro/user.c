/* Loops that never enter the kernel. At a few cycles a pass their speed depends on where the code lies,
 * so each starts a page: its place in caches and predictors is then the same in both builds. */
#include "loop.h"

#include <stddef.h>

#define PAGE_ALIGNED __attribute__((aligned(4096)))

static volatile unsigned long counter PAGE_ALIGNED;

PAGE_ALIGNED static void run_store_load(uint64_t passes)
{
    /* Through a register: Zen 2 bypasses no store to an address relative to the instruction, SSBD or not. */
    volatile unsigned long *const volatile hidden = &counter;
    volatile unsigned long *const variable = hidden;
    while (passes--)
        *variable = *variable + 1;
}

const struct loop loop_store_load = {NULL, run_store_load, 1};

static unsigned long successor(unsigned long value)
{
    return value + 1;
}

static unsigned long (*volatile target)(unsigned long) = successor;

PAGE_ALIGNED static void run_indirect_call(uint64_t passes)
{
    unsigned long value = 0;
    while (passes--)
        value = target(value);
    counter = value;
}

const struct loop loop_indirect_call = {NULL, run_indirect_call, 1};

PAGE_ALIGNED static void run_alu(uint64_t passes)
{
    unsigned long value = 3, factor = 2654435761UL;
    /* The empty statements hide the values, so that each multiply is kept and waits for the last. */
    __asm__ volatile("" : "+r"(factor));
    while (passes--) {
        value *= factor;
        __asm__ volatile("" : "+r"(value));
    }
}

const struct loop loop_alu = {NULL, run_alu, 1};

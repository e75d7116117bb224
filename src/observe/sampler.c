/* Samples user mode with a timer, and tells the samples that a system call held back from the others. */
#include "mitibench/file.h"
#include "mitibench/kernel_share.h"

#include <errno.h>
#include <stdlib.h>

#ifdef __x86_64__
#include <asm/perf_regs.h>
#define SAMPLED_REGISTERS                                                                                    \
    (1U << PERF_REG_X86_CX | 1U << PERF_REG_X86_IP | 1U << PERF_REG_X86_FLAGS | 1U << PERF_REG_X86_R11)
#else
#define SAMPLED_REGISTERS 0U
#endif

/* The words of a sample. Registers come in the order of their numbers. */
enum { WORD_IDS, WORD_ABI, WORD_RCX, WORD_RIP, WORD_RFLAGS, WORD_R11 };
enum { RESUME_FLAG = 1 << 16 }; /* of RFLAGS; the CPU may set it when it delivers an interrupt */

/* The kernel lowers its limit by itself after slow profiling, and applies it tick by tick, hence the margin.
 */
uint64_t sampler_period(uint64_t wanted_ns)
{
    struct arena scratch = {0};
    const uint64_t most_rate =
        strtoull(text_or(file_value(&scratch, "/proc/sys/kernel/perf_event_max_sample_rate"), "0"), NULL, 10);
    arena_free(&scratch);
    const uint64_t least_ns = most_rate ? UINT64_C(2000000000) / most_rate : 0;
    return wanted_ns > least_ns ? wanted_ns : least_ns;
}

struct perf_event_attr sampler_attributes(uint64_t period_ns)
{
    struct perf_event_attr attributes = {.type = PERF_TYPE_SOFTWARE,
                                         .config = PERF_COUNT_SW_CPU_CLOCK,
                                         .sample_period = period_ns,
                                         .sample_type = PERF_SAMPLE_TID,
                                         .sample_regs_user = SAMPLED_REGISTERS,
                                         .exclude_kernel = 1,
                                         .exclude_hv = 1};
    if (attributes.sample_regs_user)
        attributes.sample_type |= PERF_SAMPLE_REGS_USER;
    return attributes;
}

/* SYSRET takes RIP from RCX and RFLAGS from R11. The first pair alone is also equal after `call *%rcx`. */
static bool is_held_back(const uint64_t *words)
{
    return words[WORD_ABI] == PERF_SAMPLE_REGS_ABI_64 && words[WORD_RCX] == words[WORD_RIP] &&
           (words[WORD_R11] | RESUME_FLAG) == (words[WORD_RFLAGS] | RESUME_FLAG);
}

void sample_tally_add(struct sample_tally *tally, const struct perf_record *record)
{
    if (record->header.type == PERF_RECORD_LOST || record->header.type == PERF_RECORD_THROTTLE)
        tally->is_incomplete = true;
    if (record->header.type != PERF_RECORD_SAMPLE)
        return;
    tally->samples++;
    if (is_held_back(record->words))
        tally->held_back++;
    if (record->words[WORD_ABI] == PERF_SAMPLE_REGS_ABI_32)
        tally->compat++;
}

void sample_tally_drain(struct sample_tally *tally, struct perf_ring *ring)
{
    const uint64_t start = perf_ring_start(ring);
    uint64_t position = start;
    struct perf_record record;
    while (perf_ring_next(ring, &position, &record))
        if (record.header.type != PERF_RECORD_LOST)
            sample_tally_add(tally, &record);
    /* A full ring shows a loss. The kernel's own report of it comes late, with the next record that fits. */
    if (position - start + SAMPLE_BYTES >= ring->bytes)
        tally->is_incomplete = true;
    perf_ring_release(ring, position);
}

enum share_basis share_basis_of_errno(int error)
{
    if (error == EACCES || error == EPERM)
        return SHARE_REFUSED;
    if (error == ENOMEM || error == EMFILE || error == ENFILE)
        return SHARE_OVER_LIMIT;
    return SHARE_UNSUPPORTED;
}

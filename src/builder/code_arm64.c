/* Counts the traces of compiler mitigations in arm64 code, whose instructions are single words. */
#include "code.h"

#include <endian.h>
#include <string.h>

enum { WORD = 4 };

/* An instruction is of this kind when its masked bits have the value. */
struct encoding {
    uint32_t mask, value;
};

static const struct encoding RETURN = {0xfffff000, 0xd65f0000}; /* ret, retaa, retab */
static const struct encoding INDIRECT_JUMP = {0xfffffc1f, 0xd61f0000};
static const struct encoding INDIRECT_CALL = {0xfffffc1f, 0xd63f0000};
static const struct encoding DIRECT_JUMP = {0xfc000000, 0x14000000};
static const struct encoding DSB_SY = {0xffffffff, 0xd5033f9f};
static const struct encoding SB = {0xffffffff, 0xd50330ff};
static const struct encoding BTI = {0xffffff3f, 0xd503241f};
static const struct encoding SIGN_RETURN = {0xffffffbf, 0xd503233f};  /* paciasp, pacibsp */
static const struct encoding CHECK_RETURN = {0xffffffbf, 0xd50323bf}; /* autiasp, autibsp */
static const struct encoding MOVE_ZERO = {0x7fffffe0, 0x52800000};    /* mov reg, #0 */
static const struct encoding PAGE_TO_X16 = {0x9f00001f, 0x90000010};  /* adrp x16 */
static const struct encoding AND_X16 = {0xfffffc00, 0x8a100000};      /* and reg, reg, x16 */
static const struct encoding MOVE_TO_SP = {0xfffffc1f, 0x9100001f};
static const struct encoding MOVE_FROM_SP = {0xffffffe0, 0x910003e0};

static bool is(uint32_t word, struct encoding encoding)
{
    return (word & encoding.mask) == encoding.value;
}

/* Zero, which is no instruction, past the end. */
static uint32_t word_at(const struct code_section *section, size_t at)
{
    uint32_t word = 0;
    if (at + WORD <= section->length)
        memcpy(&word, section->bytes + at, WORD);
    return le32toh(word);
}

/* x0 and x1 may hold a result, and those from x19 on belong to the caller. */
static bool clears_scratch(uint32_t word)
{
    const uint32_t reg = word & 0x1f;
    return is(word, MOVE_ZERO) && reg >= 2 && reg <= 18;
}

/* The last three are how slh masks the stack pointer. */
static bool leads_to_return(uint32_t word)
{
    return is(word, MOVE_ZERO) || is(word, CHECK_RETURN) || is(word, MOVE_FROM_SP) || is(word, AND_X16) ||
           is(word, MOVE_TO_SP);
}

/* The start-up code and libgcc's atomic operations have landing pads whatever the flags. */
static bool is_own_pad(const struct code_file *file, const struct code_section *section, size_t at)
{
    const uint32_t word = word_at(section, at), next = word_at(section, at + WORD);
    return (is(word, BTI) || is(word, SIGN_RETURN)) && section->address + at != file->entry &&
           !is(next, RETURN) && !is(next, DIRECT_JUMP) && !is(next, PAGE_TO_X16);
}

static void count_section(const struct code_file *file, const struct code_section *section,
                          struct code_counts *counts)
{
    bool has_cleared = false;
    for (size_t at = 0; at < section->length; at += WORD) {
        const uint32_t word = word_at(section, at), next = word_at(section, at + WORD);
        if (is(word, RETURN))
            counts->raw_returns++;
        if (is(word, RETURN) && has_cleared)
            counts->cleared_returns++;
        if (is(word, INDIRECT_JUMP) || is(word, INDIRECT_CALL))
            counts->raw_branches++;
        if (is(word, RETURN) || is(word, INDIRECT_JUMP)) {
            if (is(next, DSB_SY) || is(next, SB))
                counts->barred_exits++;
            else
                counts->open_exits++;
        }
        if (is(word, AND_X16) && is(next, MOVE_TO_SP))
            counts->stack_masks++;
        if (is_own_pad(file, section, at))
            counts->landing_pads++;
        has_cleared = clears_scratch(word) || (has_cleared && leads_to_return(word));
    }
}

void code_count_arm64(const struct code_file *file, struct code_counts *counts)
{
    EACH (section, file->sections)
        count_section(file, section, counts);
}

/* Counts the traces of compiler mitigations in x86 code, in one linear sweep with Zydis. */
#include "code.h"

#include <Zydis/Zydis.h>
#include <string.h>

#ifdef HAVE_ZYDISDECODERDECODEBUFFER /* Zydis 3 has other names. */
#define ZydisDecoderDecodeInstruction(decoder, context, bytes, length, decoded)                              \
    ZydisDecoderDecodeBuffer(decoder, bytes, length, decoded)
#define ZYDIS_STACK_WIDTH_32 ZYDIS_ADDRESS_WIDTH_32
#define ZYDIS_STACK_WIDTH_64 ZYDIS_ADDRESS_WIDTH_64
#endif

/* Registers, as instructions number them. */
enum { CX = 1, SP = 4, SI = 6, DI = 7, R8 = 8, R11 = 11 };
enum { INT3 = 0xcc, CALL_BYTES = 5, FUNCTION_ALIGNMENT = 16 };

/* What the signatures tell apart. */
enum operation {
    OP_OTHER,
    OP_UNDECODED,
    OP_DIRECT_BRANCH,
    OP_INDIRECT_CALL,
    OP_INDIRECT_JUMP,
    OP_RETURN,
    OP_LFENCE,
    OP_ENDBR,
    OP_POP,
    OP_HALT,
    OP_COMPARE_BYTE,
    OP_CLEAR_RESULT,  /* xor of a register with itself, which may be a function's result */
    OP_CLEAR_SCRATCH, /* the same for one that cannot be */
    OP_SHIFT_STATE,   /* shl $47,%reg */
    OP_MASK_STACK,    /* or %reg,%rsp */
    OP_SHIFT_TOP,     /* shl $0,(%rsp) */
    OP_REPLACE_TOP,   /* mov %reg,(%rsp) */
    OP_DROP_TOP,      /* lea 8(%rsp),%rsp */
};

struct instruction {
    enum operation operation;
    size_t length;
    int64_t displacement; /* of a direct branch, from its end */
};

/* A call over a capture loop, to code that replaces or drops the return address and then returns. */
struct thunk {
    uint64_t start, end;
    bool is_for_returns;
};

struct sweep {
    ZydisDecoder decoder;
    const struct code_file *file;
    VECTOR(struct thunk) thunks;
    struct code_counts *counts;
    enum operation last, before_last;
    bool has_cleared; /* a scratch register, with nothing since but the steps of a return */
    bool has_shifted; /* the state of slh, since the last branch */
};

static enum operation clearing_of(int reg, bool is_64_bit)
{
    const bool is_scratch = reg == CX || (is_64_bit && (reg == SI || reg == DI || (reg >= R8 && reg <= R11)));
    return is_scratch ? OP_CLEAR_SCRATCH : OP_CLEAR_RESULT;
}

static enum operation operation_of(const ZydisDecodedInstruction *decoded, bool is_64_bit)
{
    const int reg = decoded->raw.modrm.reg | decoded->raw.rex.R << 3;
    const int rm = decoded->raw.modrm.rm | decoded->raw.rex.B << 3;
    const bool is_register = decoded->raw.modrm.mod == 3;
    const bool is_on_stack = !is_register && rm == SP && decoded->raw.sib.base == SP;
    const bool is_top = is_on_stack && decoded->raw.modrm.mod == 0;
    const bool is_direct = decoded->raw.imm[0].is_relative;
    switch (decoded->mnemonic) {
    case ZYDIS_MNEMONIC_CALL:
        return is_direct ? OP_DIRECT_BRANCH : OP_INDIRECT_CALL;
    case ZYDIS_MNEMONIC_JMP:
        return is_direct ? OP_DIRECT_BRANCH : OP_INDIRECT_JUMP;
    case ZYDIS_MNEMONIC_RET:
        return OP_RETURN;
    case ZYDIS_MNEMONIC_LFENCE:
        return OP_LFENCE;
    case ZYDIS_MNEMONIC_ENDBR32:
    case ZYDIS_MNEMONIC_ENDBR64:
        return OP_ENDBR;
    case ZYDIS_MNEMONIC_POP:
        return OP_POP;
    case ZYDIS_MNEMONIC_HLT:
        return OP_HALT;
    case ZYDIS_MNEMONIC_CMP:
        return decoded->opcode == 0x80 && decoded->raw.modrm.mod == 0 && rm == 5 ? OP_COMPARE_BYTE : OP_OTHER;
    case ZYDIS_MNEMONIC_XOR:
        return (decoded->opcode == 0x31 || decoded->opcode == 0x33) && is_register && reg == rm
                   ? clearing_of(reg, is_64_bit)
                   : OP_OTHER;
    case ZYDIS_MNEMONIC_OR:
        return decoded->opcode == 0x09 && is_register && rm == SP ? OP_MASK_STACK : OP_OTHER;
    case ZYDIS_MNEMONIC_SHL:
        if (decoded->opcode == 0xc1 && is_register && decoded->raw.imm[0].value.u == 47)
            return OP_SHIFT_STATE;
        return decoded->opcode == 0xc1 && is_top && decoded->raw.imm[0].value.u == 0 ? OP_SHIFT_TOP
                                                                                     : OP_OTHER;
    case ZYDIS_MNEMONIC_MOV:
        return decoded->opcode == 0x89 && is_top ? OP_REPLACE_TOP : OP_OTHER;
    case ZYDIS_MNEMONIC_LEA:
        return is_on_stack && reg == SP ? OP_DROP_TOP : OP_OTHER;
    default:
        return is_direct ? OP_DIRECT_BRANCH : OP_OTHER; /* a conditional tail call may go to a thunk */
    }
}

static struct instruction decode(const struct sweep *sweep, const struct code_section *section, size_t at)
{
    ZydisDecodedInstruction decoded;
    if (at >= section->length)
        return (struct instruction){OP_UNDECODED, 1, 0};
    const ZyanStatus status = ZydisDecoderDecodeInstruction(&sweep->decoder, NULL, section->bytes + at,
                                                            section->length - at, &decoded);
    if (!ZYAN_SUCCESS(status))
        return (struct instruction){OP_UNDECODED, 1, 0};
    return (struct instruction){operation_of(&decoded, sweep->file->is_64_bit), decoded.length,
                                decoded.raw.imm[0].value.s};
}

/* Adds the thunk whose capture loop is at `loop`, if the code around it is one. */
static void add_thunk(struct arena *arena, struct sweep *sweep, const struct code_section *section,
                      size_t loop)
{
    enum { MOST_PADDING = 64, MOST_STEPS_TO_RETURN = 5 };
    const struct instruction call = decode(sweep, section, loop - CALL_BYTES);
    if (call.operation != OP_DIRECT_BRANCH || call.length != CALL_BYTES || call.displacement <= 0 ||
        call.displacement > MOST_PADDING)
        return;
    size_t at = loop + (size_t)call.displacement;
    const enum operation first = decode(sweep, section, at).operation;
    if (first != OP_REPLACE_TOP && first != OP_DROP_TOP)
        return;
    for (int i = 0; i < MOST_STEPS_TO_RETURN; i++) {
        const struct instruction step = decode(sweep, section, at);
        at += step.length;
        /* With return thunks, clang ends a retpoline with a jump to one. */
        if (step.operation == OP_RETURN || step.operation == OP_DIRECT_BRANCH) {
            *VECTOR_ADD(arena, sweep->thunks) = (struct thunk){section->address + loop - CALL_BYTES,
                                                               section->address + at, first == OP_DROP_TOP};
            return;
        }
    }
}

static void find_thunks(struct arena *arena, struct sweep *sweep, const struct code_section *section)
{
    static const unsigned char pause_lfence[] = {0xf3, 0x90, 0x0f, 0xae, 0xe8};
    for (size_t at = CALL_BYTES; at < section->length; at += sizeof pause_lfence) {
        const unsigned char *found =
            memmem(section->bytes + at, section->length - at, pause_lfence, sizeof pause_lfence);
        if (!found)
            return;
        at = (size_t)(found - section->bytes);
        add_thunk(arena, sweep, section, at);
    }
}

static const struct thunk *thunk_at(const struct sweep *sweep, uint64_t address)
{
    EACH (thunk, sweep->thunks)
        if (address >= thunk->start && address < thunk->end)
            return thunk;
    return NULL;
}

/* lld fills the gaps between functions with int3, so traps that end where a function may start prove nothing.
 */
static void count_exit(struct code_counts *counts, const struct code_section *section, size_t next)
{
    size_t end = next;
    while (end < section->length && section->bytes[end] == INT3)
        end++;
    if (end == next)
        counts->open_exits++;
    else if ((section->address + end) % FUNCTION_ALIGNMENT == 0 || end > next + 1)
        counts->padded_exits++;
    else
        counts->barred_exits++;
}

static void count_direct_branch(const struct sweep *sweep, uint64_t target)
{
    const struct thunk *thunk = thunk_at(sweep, target);
    if (!thunk || thunk->start != target)
        return;
    if (!thunk->is_for_returns) {
        sweep->counts->thunked_branches++;
        return;
    }
    sweep->counts->thunked_returns++;
    if (sweep->has_cleared)
        sweep->counts->cleared_returns++;
}

/* The C start-up code has landing pads whatever the flags: at the entry, and in three tiny functions that
 * start with a jump, a return or the test of a flag. */
static bool is_start_up_pad(const struct sweep *sweep, const struct code_section *section, size_t at,
                            size_t next)
{
    const enum operation following = decode(sweep, section, next).operation;
    return section->address + at == sweep->file->entry || following == OP_RETURN ||
           following == OP_COMPARE_BYTE || following == OP_DIRECT_BRANCH;
}

/* gcc's way is "shl $0,(%rsp); lfence; ret", and clang's "pop %reg; lfence; jmp *%reg". */
static bool is_fenced_return(const struct sweep *sweep, enum operation operation)
{
    return sweep->last == OP_LFENCE && ((operation == OP_RETURN && sweep->before_last == OP_SHIFT_TOP) ||
                                        (operation == OP_INDIRECT_JUMP && sweep->before_last == OP_POP));
}

static void count_instruction(const struct sweep *sweep, const struct code_section *section, size_t at,
                              const struct instruction *instruction)
{
    struct code_counts *counts = sweep->counts;
    const size_t next = at + instruction->length;
    const bool is_fenced = is_fenced_return(sweep, instruction->operation);
    if (is_fenced)
        counts->fenced_returns++;
    if (thunk_at(sweep, section->address + at))
        return;
    switch (is_fenced ? OP_RETURN : instruction->operation) {
    case OP_UNDECODED:
        counts->undecoded_bytes++;
        break;
    case OP_DIRECT_BRANCH:
        count_direct_branch(sweep, section->address + next + (uint64_t)instruction->displacement);
        break;
    case OP_INDIRECT_CALL:
        counts->raw_branches++;
        if (decode(sweep, section, next).operation == OP_HALT) /* _start */
            counts->start_up_branches++;
        break;
    case OP_INDIRECT_JUMP:
        counts->raw_branches++;
        count_exit(counts, section, next);
        break;
    case OP_RETURN:
        counts->raw_returns++;
        if (sweep->has_cleared)
            counts->cleared_returns++;
        count_exit(counts, section, next);
        break;
    case OP_LFENCE:
        counts->fences++;
        break;
    case OP_MASK_STACK:
        if (sweep->has_shifted) /* data among the code can look like the one instruction, but not like both */
            counts->stack_masks++;
        break;
    case OP_ENDBR:
        if (!is_start_up_pad(sweep, section, at, next))
            counts->landing_pads++;
        break;
    default:
        break;
    }
}

static void remember(struct sweep *sweep, enum operation operation)
{
    const bool leads_to_return = operation == OP_CLEAR_RESULT || operation == OP_POP ||
                                 operation == OP_SHIFT_TOP || operation == OP_LFENCE;
    sweep->has_cleared = operation == OP_CLEAR_SCRATCH || (sweep->has_cleared && leads_to_return);
    if (operation == OP_SHIFT_STATE)
        sweep->has_shifted = true;
    else if (operation == OP_MASK_STACK || operation == OP_DIRECT_BRANCH || operation == OP_RETURN ||
             operation == OP_UNDECODED)
        sweep->has_shifted = false;
    sweep->before_last = sweep->last;
    sweep->last = operation;
}

void code_count_x86(const struct code_file *file, struct code_counts *counts)
{
    enum { TM_CLONE_BRANCHES = 2 }; /* in the start-up code of every program and library */
    struct arena scratch = {0};
    struct sweep sweep = {.file = file, .counts = counts};
    ZydisDecoderInit(&sweep.decoder,
                     file->is_64_bit ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LEGACY_32,
                     file->is_64_bit ? ZYDIS_STACK_WIDTH_64 : ZYDIS_STACK_WIDTH_32);
    ZydisDecoderEnableMode(&sweep.decoder, ZYDIS_DECODER_MODE_MINIMAL, ZYAN_TRUE);
    EACH (section, file->sections)
        find_thunks(&scratch, &sweep, section);
    EACH (section, file->sections)
        for (size_t at = 0; at < section->length;) {
            const struct instruction instruction = decode(&sweep, section, at);
            count_instruction(&sweep, section, at, &instruction);
            remember(&sweep, instruction.operation);
            at += instruction.length;
        }
    counts->start_up_branches += TM_CLONE_BRANCHES;
    arena_free(&scratch);
}

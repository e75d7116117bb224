/* The compiler mitigations as data: their flags for each side, their traces, and their conflicts. */
#include "hardening_table.h"

#include <stdlib.h>

/* clang calls this thunk and does not supply it. Its group lets a partial link and the final one both have
 * it. */
static const char RETURN_THUNK[] =
    "\t.section .text.__x86_return_thunk,\"axG\",@progbits,__x86_return_thunk,comdat\n"
    "\t.globl __x86_return_thunk\n"
    "\t.hidden __x86_return_thunk\n"
    "\t.type __x86_return_thunk,@function\n"
    "\t.p2align 4\n"
    "__x86_return_thunk:\n"
    "\tcall 2f\n"
    "1:\tpause\n"
    "\tlfence\n"
    "\tjmp 1b\n"
    "2:\tlea 8(%rsp),%rsp\n"
    "\tret\n"
    "\t.size __x86_return_thunk,.-__x86_return_thunk\n"
    "\t.section .note.GNU-stack,\"\",@progbits\n";

#define SLS "-mharden-sls=all", "-mharden-sls=none"
#define SLH "-mspeculative-load-hardening", "-mno-speculative-load-hardening"
#define ZERO_REGS "-fzero-call-used-regs=used-gpr", "-fzero-call-used-regs=skip"
#define CET "-fcf-protection=full", "-fcf-protection=none"
#define BRANCH_PROTECTION "-mbranch-protection=standard", "-mbranch-protection=none"

const struct hardening hardenings[BUILD_TOGGLE_COUNT] = {
    {"user-retpoline", TRACE_THUNKED_BRANCHES,
     .x86 = {[COMPILER_GCC] = {"-mindirect-branch=thunk -mindirect-branch-register",
                               "-mindirect-branch=keep -mno-indirect-branch-register", .since = 8},
             [COMPILER_CLANG] = {"-mretpoline", "-mno-retpoline", .since = 6}}},
    {"return-thunks", TRACE_THUNKED_RETURNS,
     .x86 = {[COMPILER_GCC] = {"-mfunction-return=thunk", "-mfunction-return=keep", .since = 8},
             [COMPILER_CLANG] = {"-mfunction-return=thunk-extern", "-mfunction-return=keep", .since = 15,
                                 .link_assembly = RETURN_THUNK}},
     .needs_64_bits_in_clang = true},
    {"sls", TRACE_BARRED_EXITS,
     .x86 = {[COMPILER_GCC] = {SLS, .since = 12}, [COMPILER_CLANG] = {SLS, .since = 15}},
     .arm64 = {[COMPILER_GCC] = {SLS, .since = 11}, [COMPILER_CLANG] = {SLS, .since = 12}}},
    {"slh", TRACE_STACK_MASKS, .x86 = {[COMPILER_CLANG] = {SLH, .since = 8}},
     .arm64 = {[COMPILER_CLANG] = {SLH, .since = 8}}, .needs_64_bits_in_clang = true},
    {"lvi", TRACE_FENCED_RETURNS,
     .x86 = {[COMPILER_GCC] = {"-mindirect-branch-register -Wa,-mlfence-after-load=yes,"
                               "-mlfence-before-indirect-branch=all,-mlfence-before-ret=shl",
                               "-Wa,-mlfence-after-load=no,-mlfence-before-indirect-branch=none,"
                               "-mlfence-before-ret=none",
                               .since = 8},
             [COMPILER_CLANG] = {"-mlvi-hardening", "-mno-lvi-hardening -mno-lvi-cfi", .since = 11}},
     .needs_64_bits_in_clang = true},
    {"zero-regs", TRACE_CLEARED_RETURNS,
     .x86 = {[COMPILER_GCC] = {ZERO_REGS, .since = 11}, [COMPILER_CLANG] = {ZERO_REGS, .since = 15}},
     .arm64 = {[COMPILER_GCC] = {ZERO_REGS, .since = 11}, [COMPILER_CLANG] = {ZERO_REGS, .since = 15}}},
    {"cf-protection", TRACE_LANDING_PADS,
     .x86 = {[COMPILER_GCC] = {CET, .since = 8}, [COMPILER_CLANG] = {CET, .since = 7}},
     .arm64 = {[COMPILER_GCC] = {BRANCH_PROTECTION, .since = 9},
               [COMPILER_CLANG] = {BRANCH_PROTECTION, .since = 8}}},
};

/* All are on x86. */
static const struct conflict {
    const char *first, *second;
    bool in_gcc, in_clang;
    const char *reason;
} conflicts[] = {
    {"user-retpoline", "cf-protection", .in_gcc = true,
     .reason = "gcc refuses retpolines beside cf-protection, whose shadow stack they would break"},
    {"return-thunks", "cf-protection", .in_gcc = true,
     .reason = "gcc refuses return thunks beside cf-protection, whose shadow stack they would break"},
    {"return-thunks", "sls", .in_gcc = true, .in_clang = true,
     .reason = "return thunks leave no return for sls to guard"},
    {"user-retpoline", "slh", .in_clang = true, .reason = "slh brings retpolines of its own"},
    {"user-retpoline", "lvi", .in_clang = true, .reason = "clang refuses lvi beside retpolines"},
    {"slh", "lvi", .in_clang = true, .reason = "clang refuses lvi beside slh"},
    {"return-thunks", "lvi", .in_clang = true, .reason = "clang's return thunks replace the fences of lvi"},
};

const struct hardening *hardening_of(const struct toggle *toggle)
{
    for (int i = 0; i < BUILD_TOGGLE_COUNT; i++)
        if (text_equal(hardenings[i].name, toggle->name))
            return &hardenings[i];
    abort(); /* only build toggles are asked about, and each has a row */
}

const struct spelling *hardening_spelling(const struct hardening *hardening, const struct compiler *compiler,
                                          enum compiler_family family)
{
    if (compiler->architecture == CODE_OTHER ||
        (family == COMPILER_CLANG && hardening->needs_64_bits_in_clang && !compiler->is_64_bit))
        return NULL;
    const struct spelling *spelling =
        compiler->architecture == CODE_X86 ? &hardening->x86[family] : &hardening->arm64[family];
    return spelling->on ? spelling : NULL;
}

const char *hardening_conflict(struct arena *arena, const struct compiler *compiler,
                               const struct toggle *first, const struct toggle *second)
{
    (void)arena;
    if (compiler->architecture != CODE_X86)
        return NULL;
    for (const struct conflict *conflict = conflicts; conflict < conflicts + COUNT_OF(conflicts);
         conflict++) {
        const bool applies = compiler->family == COMPILER_GCC ? conflict->in_gcc : conflict->in_clang;
        if (applies &&
            ((text_equal(first->name, conflict->first) && text_equal(second->name, conflict->second)) ||
             (text_equal(first->name, conflict->second) && text_equal(second->name, conflict->first))))
            return conflict->reason;
    }
    return NULL;
}

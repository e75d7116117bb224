/* The build toggles of a user's program: the compiler, its flags for each, and their traces in machine code.
 * Every `toggle` here is of the kind TOGGLE_BUILD. Texts are static, or belong to the caller's arena. */
#ifndef MITIBENCH_HARDENING_H
#define MITIBENCH_HARDENING_H

#include "mitibench/configuration.h"
#include "mitibench/toggle.h"

#include <stdint.h>

enum code_architecture { CODE_OTHER, CODE_X86, CODE_ARM64 };
enum compiler_family { COMPILER_GCC, COMPILER_CLANG };

struct compiler {
    const char *c_path, *cxx_path; /* absolute; the second is NULL where its C++ compiler is not installed */
    enum compiler_family family;
    const char *title;    /* with its version: "gcc 12.2.0" */
    const char *identity; /* changes when the compiler does, for the keys of caches */
    enum code_architecture architecture;
    bool is_64_bit;
};

/* `name` is a name or a path; NULL stands for $CC, or else cc. Runs the compiler once, for about 10 ms. */
bool compiler_find(struct arena *arena, const char *name, struct compiler *compiler, struct error *err);

/* The cause and the remedy, or NULL when a sample reads back as off and as on. The first call for a compiler
 * compiles the samples of all toggles; the answers are then kept in the user's cache. */
const char *hardening_why_unavailable(struct arena *arena, const struct compiler *compiler,
                                      const struct toggle *toggle);
/* Adds what a compiler can do to the findings of toggle_probe(), for toggle_support_of(). The name is that of
 * compiler_find(), and a missing compiler is one more reason. */
void hardening_probe(struct arena *arena, const char *compiler_name, struct probe *probe);
/* Why the two cannot be on together, as a clause without a full stop; NULL when they can. */
const char *hardening_conflict(struct arena *arena, const struct compiler *compiler,
                               const struct toggle *first, const struct toggle *second);

struct hardening_flags {
    struct strings words;      /* go last in every call of the compiler, links included */
    const char *link_assembly; /* the text of an assembly file whose object every link needs, or NULL */
};

/* The flags of one of `all` the configurations. A toggle that it does not name is left as the compiler has
 * it, unless it conflicts with one that is on in any of them: then it is off in all alike. */
struct hardening_flags hardening_flags(struct arena *arena, const struct compiler *compiler,
                                       const struct configuration *configuration,
                                       const struct configurations *all);

/* What the machine code of some programs and shared libraries holds. */
struct code_counts {
    enum code_architecture architecture;
    int files;
    int64_t bytes;        /* of all executable sections */
    uint64_t fingerprint; /* of those bytes, whatever the order of the files */

    /* The rest leaves out what the linker writes, such as the PLT. */
    int undecoded_bytes;
    int raw_branches;      /* indirect calls and jumps */
    int start_up_branches; /* how many of those the C start-up code accounts for */
    int thunked_branches;
    int raw_returns, thunked_returns;
    int fences, fenced_returns;
    int cleared_returns; /* that follow the clearing of a scratch register */
    /* Returns and indirect jumps, by what follows: a barrier, none, or traps that may be mere padding. */
    int barred_exits, open_exits, padded_exits;
    int stack_masks;  /* places where the state of speculation is merged into the stack pointer */
    int landing_pads; /* endbr; on arm64, bti and paciasp */
};

/* Sums over ELF files, stripped or not. */
bool code_scan(const struct strings *paths, struct code_counts *counts, struct error *err);

struct hardening_reading {
    enum switch_state state; /* unknown where the code shows neither side */
    /* The code is of an architecture that cannot be decoded, so that only the command line can be checked.
     * The state is then unknown. */
    bool is_command_line_only;
    /* A clause without a full stop: how complete it is, or why it is off or unknown. */
    const char *sentence;
};

/* Reads one arm by itself. */
struct hardening_reading hardening_read(struct arena *arena, const struct compiler *compiler,
                                        const struct toggle *toggle, const struct code_counts *counts);
/* Reads an arm against one that asks for the toggle's other side. Prefer it where there is such an arm: it
 * stays right when much of the code was not compiled here, as with a static C library. */
struct hardening_reading hardening_read_against(struct arena *arena, const struct compiler *compiler,
                                                const struct toggle *toggle, const struct code_counts *counts,
                                                const struct code_counts *opposite);

#endif

/* The table of compiler mitigations. */
#ifndef MITIBENCH_BUILDER_HARDENING_TABLE_H
#define MITIBENCH_BUILDER_HARDENING_TABLE_H

#include "mitibench/hardening.h"

/* What a mitigation leaves in the code. */
enum trace {
    TRACE_THUNKED_BRANCHES,
    TRACE_THUNKED_RETURNS,
    TRACE_BARRED_EXITS,
    TRACE_STACK_MASKS,
    TRACE_FENCED_RETURNS,
    TRACE_CLEARED_RETURNS,
    TRACE_LANDING_PADS,
};

/* How one family of compilers switches it on one architecture. All is NULL where it cannot. */
struct spelling {
    const char *on, *off;      /* words */
    int since;                 /* the first major release that has them */
    const char *link_assembly; /* that "on" needs, or NULL */
};

struct hardening {
    const char *name; /* of its toggle */
    enum trace trace;
    struct spelling x86[2], arm64[2]; /* by enum compiler_family */
    bool needs_64_bits_in_clang;
};

extern const struct hardening hardenings[BUILD_TOGGLE_COUNT];

const struct hardening *hardening_of(const struct toggle *toggle);
/* NULL where that family lacks it on the compiler's architecture. */
const struct spelling *hardening_spelling(const struct hardening *hardening, const struct compiler *compiler,
                                          enum compiler_family family);

#endif

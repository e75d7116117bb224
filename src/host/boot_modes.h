/* A row of the table of modes. */
#ifndef MITIBENCH_HOST_BOOT_MODES_H
#define MITIBENCH_HOST_BOOT_MODES_H

#include "mitibench/boot_mode.h"

enum mode_architecture { MODE_X86, MODE_ARM64, MODE_EVERYWHERE };

enum mode_evidence {
    EVIDENCE_REPORT,   /* the kernel's file names the mode */
    EVIDENCE_CHOICE,   /* the boot line leaves it to the kernel, whose file says what it chose */
    EVIDENCE_BOOT_LINE /* the file reads the same under another mode */
};

enum mode_smt { SMT_UNTOUCHED, SMT_OFF_IF_NEEDED, SMT_OFF };

struct boot_mode {
    const char *toggle, *name;
    const char *shown_as; /* a pattern that the toggle's vulnerability file must match; NULL for any text */
    enum mode_evidence evidence;
    enum mode_architecture architecture;
    enum mode_smt smt;
    const char *hidden_by; /* a pattern for a text that leaves the mode open, or NULL */
    const char *parameter; /* NULL for TOGGLE=NAME */
    const char *cpu_flag;
    const char *drops; /* a toggle that it switches off, or NULL */
};

/* NULL for "on", "off" and what that architecture lacks. With NULL for the architecture, any will do. */
const struct boot_mode *boot_mode_find(const struct toggle *toggle, const char *name,
                                       const char *architecture);

#endif

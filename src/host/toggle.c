/* The tables of toggles and of their kinds, and how a name is looked up in them. */
#include "internal.h"

#include "mitibench/configuration.h"

#include <ctype.h>

/* A boot parameter whose state is in one of the kernel's vulnerability files. */
#define BOOT(name, file, title, protects, setting)                                                           \
    {                                                                                                        \
        name, NULL, TOGGLE_BOOT, CONTROL_NONE, SWITCH_OFF, title, protects, setting, NULL, file, false       \
    }

/* Its flags are in src/builder/hardening_table.c. */
#define BUILD(name, title, protects, setting)                                                                \
    {                                                                                                        \
        name, NULL, TOGGLE_BUILD, CONTROL_NONE, SWITCH_OFF, title, protects, setting, NULL, NULL, false      \
    }

const struct toggle toggles[] = {
    {"ssbd", NULL, TOGGLE_PROCESS, CONTROL_SSBD, SWITCH_OFF, "Speculative Store Bypass Disable",
     "Stops a load from speculatively reading stale data past a store (Spectre v4, CVE-2018-3639).",
     "prctl(PR_SET_SPECULATION_CTRL, PR_SPEC_STORE_BYPASS)", "store-load", "spec_store_bypass", false},
    {"indirect-branch", "stibp", TOGGLE_PROCESS, CONTROL_INDIRECT_BRANCH, SWITCH_OFF,
     "Indirect branch isolation",
     "Stops other processes from steering this one's indirect branches (Spectre v2, CVE-2017-5715).",
     "prctl(PR_SET_SPECULATION_CTRL, PR_SPEC_INDIRECT_BRANCH)", "ctx-switch", "spectre_v2", false},
    {"l1d-flush", NULL, TOGGLE_PROCESS, CONTROL_L1D_FLUSH, SWITCH_OFF, "L1 data cache flush",
     "Stops the next task on a core from sampling this one's cached data (CVE-2020-0550).",
     "prctl(PR_SET_SPECULATION_CTRL, PR_SPEC_L1D_FLUSH)", "ctx-switch", NULL, false},
    {"core-sched", NULL, TOGGLE_PROCESS, CONTROL_CORE_SCHED, SWITCH_OFF, "Core scheduling",
     "Keeps other programs off a core's sibling threads (MDS, CVE-2018-12130; L1TF, CVE-2018-3646).",
     "prctl(PR_SCHED_CORE, PR_SCHED_CORE_CREATE)", NULL, NULL, false},
    {"seccomp", NULL, TOGGLE_PROCESS, CONTROL_SECCOMP, SWITCH_OFF,
     "System call filter (not a CPU mitigation)",
     "Not a CPU mitigation: sandboxes and containers filter system calls to expose less of the kernel.",
     "seccomp(SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW)", "syscall", NULL, false},
    {"user-retpoline", NULL, TOGGLE_BUILD, CONTROL_NONE, SWITCH_OFF, "Retpolines in the program",
     "Stops a program's own indirect branches from being steered (Spectre v2, CVE-2017-5715).",
     "gcc -mindirect-branch=thunk, or clang -mretpoline", "indirect-call", NULL, true},
    BUILD("return-thunks", "Return thunks in the program",
          "Stops a program's own returns from being steered (Retbleed, CVE-2022-29900).",
          "gcc -mfunction-return=thunk, or clang -mfunction-return=thunk-extern"),
    BUILD("sls", "Straight-line speculation barriers",
          "Stops speculation past a return or an indirect jump (CVE-2020-13844, CVE-2021-26341).",
          "-mharden-sls=all"),
    BUILD("slh", "Speculative load hardening",
          "Stops a program's loads from leaking behind a mispredicted branch (Spectre v1, CVE-2017-5753).",
          "clang -mspeculative-load-hardening"),
    BUILD("lvi", "Load value injection fences",
          "Stops injected values from steering a program's speculation (LVI, CVE-2020-0551).",
          "gcc -Wa,-mlfence-after-load=yes, or clang -mlvi-hardening"),
    BUILD("zero-regs", "Register clearing on return",
          "Leaves no stale values in scratch registers for speculative or return-oriented gadgets.",
          "-fzero-call-used-regs=used-gpr"),
    BUILD("cf-protection", "Control-flow protection",
          "Marks where indirect branches may land, for a CPU that enforces it (CET; BTI and PAC on arm64).",
          "-fcf-protection=full, or -mbranch-protection=standard on arm64"),
    {SMT_TOGGLE, NULL, TOGGLE_MACHINE, CONTROL_NONE, SWITCH_ON, "Simultaneous multithreading",
     "Off, it stops leaks between a core's sibling threads (MDS, CVE-2018-12130; L1TF, CVE-2018-3646).",
     CPU_FOLDER "/smt/control", NULL, NULL, false},
    {"pti", "kpti", TOGGLE_BOOT, CONTROL_NONE, SWITCH_OFF, "Page table isolation",
     "Stops programs from reading kernel memory (Meltdown, CVE-2017-5754).", "pti=on|off", "syscall",
     "meltdown", false},
    {"retpoline", NULL, TOGGLE_BOOT, CONTROL_NONE, SWITCH_OFF, "Retpolines in the kernel",
     "Stops programs from steering the kernel's indirect branches (Spectre v2, CVE-2017-5715).",
     "spectre_v2=retpoline|off", NULL, "spectre_v2", false},
    {"mitigations", NULL, TOGGLE_BOOT, CONTROL_NONE, SWITCH_OFF, "All optional kernel mitigations",
     "Covers each CPU vulnerability that the kernel can switch, from Meltdown (CVE-2017-5754) on.",
     "mitigations=auto|off", "syscall", NULL, false},
    BOOT("spectre_v1", "spectre_v1", "Barriers after swapgs",
         "Stops speculation with a user's GS base on kernel entry (CVE-2019-1125).", "nospectre_v1"),
    BOOT("spectre_v2", "spectre_v2", "The kernel's branch target defence",
         "Stops programs from steering the kernel's indirect branches (Spectre v2, CVE-2017-5715).",
         "spectre_v2=auto|off"),
    BOOT("spectre_v2_user", "spectre_v2", "IBPB and STIBP for every process",
         "Stops processes from steering each other's indirect branches (Spectre v2, CVE-2017-5715).",
         "spectre_v2_user=on|off"),
    BOOT("spectre_bhi", "spectre_v2", "Branch history clearing",
         "Stops programs from steering the kernel through branch history (BHI, CVE-2022-0001).",
         "spectre_bhi=on|off"),
    BOOT("spec_store_bypass_disable", "spec_store_bypass", "SSBD for every process",
         "Stops a load from speculatively reading stale data past a store (Spectre v4, CVE-2018-3639).",
         "spec_store_bypass_disable=on|off"),
    BOOT("l1tf", "l1tf", "L1 data cache flush for guests",
         "Stops virtual machines from reading the host's cached data (L1TF, CVE-2018-3646).",
         "l1tf=flush|off"),
    BOOT("mds", "mds", "CPU buffer clearing for MDS",
         "Stops sampling of data left in CPU buffers (MDS, CVE-2018-12130).", "mds=full|off"),
    BOOT("tsx_async_abort", "tsx_async_abort", "CPU buffer clearing for TAA",
         "Stops sampling of CPU buffers through aborted transactions (TAA, CVE-2019-11135).",
         "tsx_async_abort=full|off"),
    BOOT("mmio_stale_data", "mmio_stale_data", "CPU buffer clearing for MMIO",
         "Stops stale data from leaking through device memory accesses (CVE-2022-21123).",
         "mmio_stale_data=full|off"),
    BOOT("reg_file_data_sampling", "reg_file_data_sampling", "Register file clearing",
         "Stops sampling of stale register values on Atom cores (RFDS, CVE-2023-28746).",
         "reg_file_data_sampling=on|off"),
    BOOT("retbleed", "retbleed", "Return prediction defence",
         "Stops programs from steering the kernel's returns (Retbleed, CVE-2022-29900, CVE-2022-29901).",
         "retbleed=auto|off"),
    BOOT("spec_rstack_overflow", "spec_rstack_overflow", "Safe RET",
         "Stops poisoning of the return predictor on AMD Zen (SRSO, CVE-2023-20569).",
         "spec_rstack_overflow=safe-ret|off"),
    BOOT("gather_data_sampling", "gather_data_sampling", "Gather microcode fix",
         "Stops gather instructions from leaking vector registers (Downfall, CVE-2022-40982).",
         "gather_data_sampling=off"),
    BOOT("srbds", "srbds", "Random number microcode fix",
         "Stops other cores from sampling RDRAND and RDSEED results (SRBDS, CVE-2020-0543).", "srbds=off"),
    BOOT("indirect_target_selection", "indirect_target_selection", "Aligned branch thunks",
         "Stops steering of branches in the lower half of a cache line (ITS, CVE-2024-28956).",
         "indirect_target_selection=on|off"),
    BOOT("tsa", "tsa", "CPU buffer clearing for TSA",
         "Stops timing leaks from AMD's store queue and L1 cache (TSA, CVE-2024-36350, CVE-2024-36357).",
         "tsa=on|off"),
    BOOT("vmscape", "vmscape", "IBPB after running a guest",
         "Stops a virtual machine from steering its monitor's branches (VMScape, CVE-2025-40300).",
         "vmscape=ibpb|off"),
};

const int toggle_count = COUNT_OF(toggles);

static int normalized(char c)
{
    return c == '_' ? '-' : tolower((unsigned char)c);
}

bool toggle_name_is(const char *typed, const char *name)
{
    if (!typed || !name)
        return false;
    for (; normalized(*typed) == normalized(*name); typed++, name++)
        if (!*name)
            return true;
    return false;
}

const struct toggle *toggle_find(const char *name)
{
    for (int i = 0; i < toggle_count; i++)
        if (toggle_name_is(name, toggles[i].name) || toggle_name_is(name, toggles[i].alias))
            return &toggles[i];
    return NULL;
}

const struct toggle_kind_info toggle_kinds[TOGGLE_KIND_COUNT] = {
    [TOGGLE_PROCESS] = {"process", "Toggles of a process", "read back as", .is_harmless = true},
    [TOGGLE_BUILD] = {"build", "Toggles of a build", "verified in the code as", .is_harmless = true,
                      .needs_our_build = true},
    [TOGGLE_MACHINE] = {"machine", "Toggles of the whole machine", "read back as", .is_harmless = false},
    [TOGGLE_BOOT] = {"boot", "Toggles set at boot", "read back as", .needs_boot = true},
};

const struct toggle_kind_info *toggle_kind_of(const struct toggle *toggle)
{
    return &toggle_kinds[toggle->kind];
}

const char *switch_name(enum switch_state state)
{
    static const char *const names[] = {[SWITCH_UNKNOWN] = NULL, [SWITCH_OFF] = "off", [SWITCH_ON] = "on"};
    return names[state];
}

enum switch_state switch_parse(const char *text)
{
    if (text_equal(text, "on"))
        return SWITCH_ON;
    return text_equal(text, "off") ? SWITCH_OFF : SWITCH_UNKNOWN;
}

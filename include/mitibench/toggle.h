/* The mitigations that can be named in a plan: what each is, whether it can be switched here, and how. */
#ifndef MITIBENCH_TOGGLE_H
#define MITIBENCH_TOGGLE_H

#include "mitibench/machine.h"

#include <sys/types.h>

enum toggle_kind { TOGGLE_PROCESS, TOGGLE_BUILD, TOGGLE_MACHINE, TOGGLE_BOOT, TOGGLE_KIND_COUNT };

/* What the layers above need to know of a kind. How it is switched is in src/trial/switches.c. */
struct toggle_kind_info {
    const char *name;        /* in JSON */
    const char *heading;     /* in `status` */
    const char *verified_as; /* the words before a state that was read back */
    bool is_harmless;        /* it reaches only the trials, so it is tried unasked */
    bool needs_our_build;    /* only a program that mitibench builds can have it */
    bool needs_boot;         /* each side takes a boot of its own */
};

extern const struct toggle_kind_info toggle_kinds[TOGGLE_KIND_COUNT];

/* What a process can set on itself between fork and exec. */
enum control {
    CONTROL_NONE = -1,
    CONTROL_SSBD,
    CONTROL_INDIRECT_BRANCH,
    CONTROL_L1D_FLUSH,
    CONTROL_CORE_SCHED,
    CONTROL_SECCOMP,
    CONTROL_COUNT
};

/* "On" always means that the named thing is in force. That is the protected side, except for smt. */
enum switch_state { SWITCH_UNKNOWN, SWITCH_OFF, SWITCH_ON };

struct toggle {
    const char *name;
    const char *alias; /* "stibp", "kpti", or NULL */
    enum toggle_kind kind;
    enum control control;          /* CONTROL_NONE unless a process sets it */
    enum switch_state unprotected; /* the baseline's side */
    const char *title;             /* "Speculative Store Bypass Disable" */
    const char *protects;          /* a sentence: against what, with its CVE */
    const char *setting;           /* the exact call, flag or parameter that changes it */
    const char *canary;            /* a built-in loop known to react, or NULL */
    const char *vulnerability;     /* the kernel's file that reports it, or NULL */
    bool is_in_loops; /* a build toggle that the built-in loops have; the others need a build of the user's */
};

enum { BUILD_TOGGLE_COUNT = 7 };

extern const struct toggle toggles[];
extern const int toggle_count;

/* By name or alias, in any letter case, with '-' and '_' alike; NULL when there is none. */
const struct toggle *toggle_find(const char *name);
const struct toggle_kind_info *toggle_kind_of(const struct toggle *toggle);
/* "on", "off", or NULL when unknown. */
const char *switch_name(enum switch_state state);
enum switch_state switch_parse(const char *text);

/* One state for each control. In a request, SWITCH_UNKNOWN leaves the control as it was inherited. */
struct controls {
    enum switch_state state[CONTROL_COUNT];
};

/* Sets the calling process's controls, off as explicitly as on. Makes only system calls and writes only to
 * its stack and *failed, so it is safe after vfork. Returns 0, or errno with the control in *failed. */
int controls_apply(const struct controls *request, enum control *failed);
/* These ask the kernel about the calling process, and are safe after vfork. */
enum switch_state controls_read_one(enum control control);
struct controls controls_read_self(void);
/* Reads a thread's status file, which works on a zombie too. What the file does not show is unknown. */
struct controls controls_read_thread(pid_t process, pid_t thread);

/* What happened when a throwaway child asked for one side of one control. */
struct attempt {
    int error; /* errno, or 0 */
    enum switch_state read_back;
};

/* What a compiler answered for one build toggle. */
struct compiled_toggle {
    const struct toggle *toggle;
    const char *reason; /* why it lacks it, or NULL */
};

/* The raw findings from which a toggle's support is derived, so that tests can stand in for other machines.
 */
struct probe {
    struct controls inherited;              /* what this process started with */
    int speculation[CONTROL_L1D_FLUSH + 1]; /* PR_GET_SPECULATION_CTRL's answer, or minus errno */
    struct attempt off[CONTROL_COUNT], on[CONTROL_COUNT];
    /* Branches to a retpoline in the two builds of the built-in loops; -1 when a build is missing. */
    int plain_thunks, retpoline_thunks;
    /* Empty unless hardening_probe() was called. Until then, a build toggle counts as available, since it is
     * the plan that names the compiler. */
    const char *compiler; /* "gcc 12.2.0" */
    struct compiled_toggle compiled[BUILD_TOGGLE_COUNT];
    bool is_ignored[CONTROL_COUNT]; /* the kernel accepts it, but the loop that reacts to it does not */
    bool is_root;
};

/* Really switches each control in children that exit at once. Takes a few milliseconds. */
struct probe toggle_probe(void);

/* The two builds of the built-in loops, as names for path_helper(). */
#define MICRO_PLAIN "mitibench-micro"
#define MICRO_RETPOLINE "mitibench-micro-retpoline"

/* What one toggle amounts to on one machine. Its texts are static, or belong to the caller's arena. */
struct toggle_support {
    const struct toggle *toggle;
    enum switch_state now;
    const char *state; /* for a table, at most 13 columns: "off", "forced on", "not affected", "retpolines" */
    bool available;    /* both sides can be reached, and they differ */
    const char *reason;    /* when not available: the cause, then the remedy */
    const char *mechanism; /* what "on" does here: "SSBD", "IBPB only: this CPU has no SMT" */
    const char *setting;   /* the toggle's, as this machine's architecture spells it */
};

/* `name` is the toggle's name or alias as typed: "stibp" is only available where the kernel really applies
 * STIBP. `probe` is NULL for a machine that is known only from a saved dump, on which nothing is available.
 */
struct toggle_support toggle_support_of(struct arena *arena, const char *name, const struct machine *machine,
                                        const struct probe *probe);

/* What keeps a boot toggle from being switched by itself on one machine. All is empty where nothing does. */
struct boot_limit {
    const char *state, *reason; /* as in struct toggle_support; NULL where its own parameter works */
    bool follows_spectre_v2;    /* it changes with the kernel's defence against Spectre v2 */
};

struct boot_limit toggle_boot_limit(const struct toggle *toggle, const struct machine *machine);
/* The toggle's `setting`, as that architecture spells it. */
const char *toggle_setting(const struct toggle *toggle, const char *architecture);
/* The words for the kernel's command line; empty where that side is the kernel's default. */
const char *toggle_boot_parameter(struct arena *arena, const struct toggle *toggle, enum switch_state state,
                                  const char *architecture);
/* The state of a machine or boot toggle, as the kernel reported it. */
enum switch_state toggle_state(const struct toggle *toggle, const struct machine *machine);

#endif

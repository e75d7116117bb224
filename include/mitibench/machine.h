/* A machine's state as it was read, here or from someone's file. What is unknown is NULL. */
#ifndef MITIBENCH_MACHINE_H
#define MITIBENCH_MACHINE_H

#include "mitibench/json.h"

enum fact {
    FACT_HOSTNAME,
    FACT_CPU,
    FACT_ARCHITECTURE,
    FACT_CPUS,
    FACT_MICROCODE,
    FACT_KERNEL,
    FACT_BOOT_LINE,
    FACT_BOOT_ID,
    FACT_SMT,         /* "on" or "off": whether sibling threads are running */
    FACT_SMT_CONTROL, /* the kernel's smt/control */
    FACT_GOVERNOR,
    FACT_HYPERVISOR, /* "none" on bare metal */
    FACT_MEMORY_MIB,
    FACT_FILE_SYSTEM,
    FACT_COMPILER,
    FACT_PTI,       /* "on" or "off": the CPU flag */
    FACT_CPU_FLAGS, /* those that bear on mitigations */
    /* What a child process inherits when no toggle is set: "on" or "off". */
    FACT_SSBD,
    FACT_INDIRECT_BRANCH,
    FACT_SECCOMP,
    FACT_COUNT
};

struct fact_info {
    const char *key;   /* in JSON */
    const char *label; /* on screen */
    enum { FACT_TEXT, FACT_NUMBER, FACT_SWITCH } type;
    /* Whether a difference between two machines can explain a difference in speed. */
    enum { BEARS_NOT, BEARS_ON_SPEED, BEARS_AS_MITIGATION } bearing;
};

extern const struct fact_info fact_infos[FACT_COUNT];

struct named_text {
    const char *name, *text;
};

struct named_texts {
    struct named_text *items;
    int count, capacity;
};

/* Adds or replaces; stores the pointers, not copies. */
void named_set(struct arena *arena, struct named_texts *list, const char *name, const char *text);
const char *named_get(const struct named_texts *list, const char *name);
json_t *named_to_json(const struct named_texts *list);
struct named_texts named_from_json(struct arena *arena, const json_t *object);

struct machine {
    const char *facts[FACT_COUNT];
    struct named_texts vulnerabilities; /* the kernel's file names and raw texts */
    struct named_texts components;      /* whatever else an imported file says: "Motherboard", "Disk" */
};

json_t *machine_to_json(const struct machine *machine);
struct machine machine_from_json(struct arena *arena, const json_t *object);
/* "AMD EPYC, 2 CPUs   Linux 6.12.9   microcode 0xb000040   ext4" */
const char *machine_headline(struct arena *arena, const struct machine *machine);

/* An environment without its values. */
struct environment_marks {
    const char *whole; /* a fingerprint of it all; NULL when it is unknown */
    struct named_texts
        variables; /* 8 bits of each value: enough to name most changes, too few to guess it from */
};

/* The names that differ, as a short list; NULL when the two are alike, or either is unknown. */
const char *environment_marks_compare(struct arena *arena, const struct environment_marks *a,
                                      const struct environment_marks *b);

struct difference {
    const char *what, *from, *to;
    bool is_mitigation;
};

struct differences {
    struct difference *items;
    int count, capacity;
};

/* Appends what is known on both machines, differs, and can change a figure. */
void machine_compare(struct arena *arena, const struct machine *a, const struct machine *b,
                     struct differences *out);

enum vulnerability_class {
    CLASS_NOT_AFFECTED,
    CLASS_MITIGATED,
    CLASS_PARTLY_MITIGATED,
    CLASS_OPT_IN,
    CLASS_VULNERABLE,
    CLASS_UNKNOWN,
};

/* Takes the wording of sysfs and that of lscpu, which has changed its punctuation. */
enum vulnerability_class vulnerability_classify(const char *text);
const char *vulnerability_class_name(enum vulnerability_class class);
/* True where the text says "Vulnerable" although the mitigation's work is done and paid for. */
bool vulnerability_still_costs(const char *text);
/* A field of spectre_v2, such as "conditional" for "STIBP"; NULL when it is absent. */
const char *vulnerability_field(struct arena *arena, const char *text, const char *field);

#endif

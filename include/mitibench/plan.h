/* What the user asked to measure. One table of fields serves the command line, the console's options,
 * plan files and the journal. */
#ifndef MITIBENCH_PLAN_H
#define MITIBENCH_PLAN_H

#include "mitibench/field.h"
#include "mitibench/json.h"

enum { PLAN_FORMAT = 1, DEFAULT_BUDGET_SECONDS = 30, DEFAULT_LAYOUTS = 16 };

/* Start from plan_default(). The texts belong to the arena that was passed when they were set. */
struct plan {
    struct strings workloads; /* workloads, families and suites, as typed */
    struct strings command;   /* the words after -- */
    struct strings commands;  /* the lines of --command */
    struct strings labels;    /* of those lines, by position; empty or absent where one has none */
    const char *directory;    /* where the commands run */

    /* What goes with the commands. */
    struct strings environment;             /* NAME=VALUE */
    const char *input;                      /* a file for them to read */
    struct strings setup, prepare, cleanup; /* each has one line for all commands, or one for each */
    const char *server, *ready;
    struct strings figures;
    const char *ok_exit;
    const char *build, *source; /* the command that builds them, and the folder that it builds */
    const char *save_as;        /* only until the run starts */

    struct strings vary, each, set;
    const char *size;
    double budget, timeout; /* seconds; NAN for the default */
    double rounds;          /* NAN: stop early */
    double margin_pct;      /* NAN for the default, as is every number here */
    const char *metric, *pattern, *unit;
    bool higher_is_better, lower_is_better; /* with neither, the unit decides */
    const char *schedule;                   /* "auto", "serial" or "sliced"; NULL for auto */
    const char *toggle_on;                  /* "server", "client" or "both" */
    const char *cc, *cflags;                /* of any workload that is built */
    double layouts;
    double cpu; /* NAN: pin only the built-in loops */
    const char *scratch;
    const char *name;
    double seed; /* NAN until the session is created */
    bool keep_going;

    const char *via;     /* "guest", "reboot", or NULL for the boot that we are in */
    double boots;        /* a side */
    double boot_timeout; /* seconds */
    struct strings kernels;
    struct strings boot_args; /* each may hold several words, and {name} for a parameter */
    const char *architecture, *boot_method;
    const char *guest_cpu; /* a model of QEMU's, and its features */
    double guest_cpus, guest_memory_mib, guest_disk_mib;
    const char *hosts; /* a node set */
    const char *host_command;
    double parallel; /* hosts at a time */
    bool explain;
};

extern const struct field plan_fields[];
extern const int plan_field_count;

struct plan plan_default(void);
/* Seconds: its own, or the default. */
double plan_budget(const struct plan *plan);
const struct field *plan_field_find(const char *name);
/* field_set() and field_get() for a plan. */
bool plan_set(struct arena *arena, struct plan *plan, const struct field *field, const char *text,
              struct error *err);
struct strings plan_get(struct arena *arena, const struct plan *plan, const struct field *field);

/* Whether it has one of the options --guest-..., and how to take them all away. */
bool plan_has_guest_hardware(const struct plan *plan);
void plan_clear_guest_hardware(struct plan *plan);

/* Those of --command, and the one after --. */
int plan_command_count(const struct plan *plan);
/* NULL for a command without one. */
const char *plan_label(const struct plan *plan, int command);
/* With several commands and nothing else to compare, the commands are the configurations. */
bool plan_compares_commands(const struct plan *plan);
/* Each configuration then has this parameter, whose value is the command. */
#define COMMAND_PARAMETER "command"
/* The names of the options that only a command uses, separated by spaces. */
#define COMMAND_OPTIONS "env input setup prepare cleanup server ready figure ok-exit pattern build source"

/* With --explain, the configuration that has all of --each on. */
#define ALL_ON_LABEL "all-on"
/* With --kernel, each configuration has this parameter. Its value is the label of LABEL=FILE, or else the
 * first of these that no other kernel has: a package's release, the file's name, and its path. */
#define KERNEL_PARAMETER "kernel"
const char *plan_kernel_name(struct arena *arena, const struct plan *plan, int index);
/* The end of a value of --kernel, after any label. */
const char *plan_kernel_path(const char *text);

/* Whether plan_to_json() could write that key. */
bool plan_has_key(const char *key);
json_t *plan_to_json(const struct plan *plan);
bool plan_from_json(struct arena *arena, const json_t *object, struct plan *plan, struct error *err);
/* "mitibench run ...", quoted for a shell. */
const char *plan_command_line(struct arena *arena, const struct plan *plan);

#endif

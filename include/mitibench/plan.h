/* What the user asked to measure. One table of fields serves the command line, the console's options,
 * plan files and the journal. */
#ifndef MITIBENCH_PLAN_H
#define MITIBENCH_PLAN_H

#include "mitibench/field.h"
#include "mitibench/json.h"

enum { PLAN_FORMAT = 1, DEFAULT_BUDGET_SECONDS = 30 };

/* Start from plan_default(). The texts belong to the arena that was passed when they were set. */
struct plan {
    struct strings workloads; /* workloads, families and suites, as typed */
    struct strings command;
    const char *directory; /* where the command runs */

    struct strings vary, each, set;
    const char *size;
    double budget, timeout; /* seconds; NAN for the default */
    double rounds;          /* NAN: stop early */
    double margin_pct;      /* NAN for the default, as is every number here */
    const char *metric, *pattern, *unit;
    bool higher_is_better, lower_is_better; /* with neither, the unit decides */
    const char *input;                      /* a file for the command to read */
    double cpu;                             /* NAN: pin only the built-in loops */
    const char *scratch;
    const char *name;
    double seed; /* NAN until the session is created */
    bool keep_going;

    const char *via;     /* "guest", "reboot", or NULL for the boot that we are in */
    double boots;        /* a side */
    double boot_timeout; /* seconds */
    struct strings kernels;
    const char *architecture, *boot_method;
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

/* With --explain, the configuration that has all of --each on. */
#define ALL_ON_LABEL "all-on"
/* With --kernel, each configuration has this parameter. Its value is the file's name, or its path where two
 * have the same name. */
#define KERNEL_PARAMETER "kernel"
const char *plan_kernel_name(const struct plan *plan, int index);

/* Whether plan_to_json() could write that key. */
bool plan_has_key(const char *key);
json_t *plan_to_json(const struct plan *plan);
bool plan_from_json(struct arena *arena, const json_t *object, struct plan *plan, struct error *err);
/* "mitibench run ...", quoted for a shell. */
const char *plan_command_line(struct arena *arena, const struct plan *plan);

#endif

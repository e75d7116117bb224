/* What the user asked to measure. One table of fields serves the command line, the console's options,
 * plan files and the journal. */
#ifndef MITIBENCH_PLAN_H
#define MITIBENCH_PLAN_H

#include "mitibench/json.h"

enum { PLAN_FORMAT = 1 };

/* Start from plan_default(). The texts belong to the arena that was passed when they were set. */
struct plan {
    struct strings workloads; /* workloads, families and suites, as typed */
    struct strings command;
    const char *directory; /* where the command runs */

    struct strings vary, each, set;
    const char *size;
    double budget, timeout; /* seconds; NAN for the default */
    double rounds;          /* NAN: stop early */
    double margin_pct;
    const char *metric, *pattern, *unit;
    bool higher_is_better;
    double cpu; /* NAN: pin only the built-in loops */
    const char *scratch;
    const char *name;
    double seed; /* NAN until the session is created */
};

enum plan_type { PLAN_TEXT, PLAN_CHOICE, PLAN_LIST, PLAN_FLAG, PLAN_DURATION, PLAN_INTEGER, PLAN_NUMBER };

struct plan_field {
    const char *name; /* the option without its dashes, and the key in a plan file */
    enum plan_type type;
    const char *argument; /* for a choice, its values: "quick|full" */
    const char *help;
    size_t offset;
    double least, most;
};

extern const struct plan_field plan_fields[];
extern const int plan_field_count;

struct plan plan_default(void);
const struct plan_field *plan_field_find(const char *name);
/* Checks and stores a typed value. A list grows by it; NULL brings back the default. */
bool plan_set(struct arena *arena, struct plan *plan, const struct plan_field *field, const char *text,
              struct error *err);
/* The field as it would be typed: no text at its default, several for a list. */
struct strings plan_get(struct arena *arena, const struct plan *plan, const struct plan_field *field);

json_t *plan_to_json(const struct plan *plan);
bool plan_from_json(struct arena *arena, const json_t *object, struct plan *plan, struct error *err);
/* "mitibench run ...", quoted for a shell. */
const char *plan_command_line(struct arena *arena, const struct plan *plan);

#endif

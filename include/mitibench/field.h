/* An option that is a member of a struct. A table of these feeds the command line and the console's menus
 * alike. */
#ifndef MITIBENCH_FIELD_H
#define MITIBENCH_FIELD_H

#include "mitibench/error.h"
#include "mitibench/text.h"

/* The member is a const char * for a text or choice, struct strings for a list, bool for a flag, and
 * otherwise a double. */
enum field_type {
    FIELD_TEXT,
    FIELD_CHOICE,
    FIELD_LIST,
    FIELD_FLAG,
    FIELD_DURATION,
    FIELD_SIZE, /* in MiB */
    FIELD_INTEGER,
    FIELD_NUMBER
};

struct field {
    const char *name; /* the option without its dashes */
    enum field_type type;
    const char *argument; /* for a choice, its values: "quick|full" */
    const char *help;
    size_t offset;
    double least, most;
};

/* Checks and stores a typed value. A list grows by it; NULL brings back the default. */
bool field_set(struct arena *arena, void *owner, const struct field *field, const char *text,
               struct error *err);
/* The field as it would be typed: no text at its default, several for a list. */
struct strings field_get(struct arena *arena, const void *owner, const struct field *field);

#endif

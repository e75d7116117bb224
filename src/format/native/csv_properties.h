/* The columns of our CSV that describe a configuration and its machine. Each is named KIND.NAME, as in
 * `toggle.ssbd`, and a file has those that any of its configurations has. */
#ifndef MITIBENCH_CSV_PROPERTIES_H
#define MITIBENCH_CSV_PROPERTIES_H

#include "mitibench/session.h"

/* In the order of the columns. */
enum csv_property_kind {
    CSV_TOGGLE,
    CSV_READ_BACK,
    CSV_INHERITED,
    CSV_PARAMETER,
    CSV_MACHINE,
    /* These are long, and stand only in the first row of an entry. */
    CSV_MECHANISM,
    CSV_VULNERABILITY,
    CSV_COMPONENT,
    CSV_PROPERTY_KINDS,
};

struct csv_property {
    enum csv_property_kind kind;
    const char *name, *text;
};

struct csv_properties {
    struct csv_property *items;
    int count, capacity;
};

/* Those that are known. They borrow its texts. */
struct csv_properties csv_properties_of(struct arena *arena, const struct configuration *configuration);
/* The name of its column, as it is written. */
const char *csv_property_header(struct arena *arena, const struct csv_property *property);
/* Sets the kind and name. False for any other header, such as a column that the user added. */
bool csv_property_from_header(struct arena *arena, const char *header, struct csv_property *property);
/* Whether its cells are whole numbers, such as a machine's memory. */
bool csv_property_is_count(const struct csv_property *property);
/* Stores the pointers, not copies. `machine` is the configuration's own. */
void csv_property_apply(struct arena *arena, const struct csv_property *property,
                        struct configuration *configuration, struct machine *machine);

#endif

/* What the writer and the reader of our own CSV agree on. The names are public: add to them, and keep these.
 */
#ifndef MITIBENCH_CSV_COLUMNS_H
#define MITIBENCH_CSV_COLUMNS_H

#include "mitibench/session.h"

enum csv_column {
    CSV_SESSION,
    CSV_CONFIGURATION,
    CSV_WORKLOAD,
    CSV_TITLE,
    CSV_DESCRIPTION,
    CSV_VERSION,
    CSV_ARGUMENTS,
    CSV_UNIT,
    CSV_DIRECTION,
    CSV_SHAPE,
    CSV_CLOCK,
    CSV_SECONDARY,
    CSV_TEXT,
    CSV_BOOT_ID,
    /* Numbers. */
    CSV_VALUE,
    CSV_ROUND,
    CSV_SAMPLE,
    CSV_SERIES,
    CSV_ELAPSED,
    CSV_USER,
    CSV_SYSTEM,
    CSV_MINOR_FAULTS,
    CSV_MAJOR_FAULTS,
    CSV_VOLUNTARY_SWITCHES,
    CSV_INVOLUNTARY_SWITCHES,
    CSV_PEAK_MEMORY,
    CSV_ROUND_LIMIT,
    CSV_COMPARISONS,
    CSV_MARGIN,
    /* These count from 1. They tell equal names apart, and keep the order when a spreadsheet sorts the rows.
     */
    CSV_SESSION_NUMBER,
    CSV_CONFIGURATION_NUMBER,
    CSV_RESULT_NUMBER,
    CSV_SAMPLE_NUMBER,
    /* Text again. */
    CSV_PEAK_IS_BOUND,
    CSV_ERROR,
    CSV_OUTPUT,
    CSV_HOST,            /* a file without it names its machines only in the labels */
    CSV_BASELINE_NUMBER, /* the configuration_number that this one is compared with */
    CSV_LAYOUT,
    CSV_BUILD,
    CSV_SCHEDULE,
    CSV_SIZE,
    CSV_STAND_IN,
    CSV_SHELL,
    CSV_TOGGLE_ON,
    CSV_UNFINISHED,
    CSV_BOOTS_UNFINISHED,
    CSV_MISSING,
    CSV_WHY_MISSING,
    CSV_LEFT_OUT,
    CSV_WARNINGS,
    CSV_PLANNED_BOOTS,
    CSV_COLUMN_COUNT, /* those of csv_properties.h follow */
};

extern const char *const csv_column_names[CSV_COLUMN_COUNT];
extern const char *const csv_shape_names[SHAPE_TEXT + 1];

static inline bool csv_is_number(enum csv_column column)
{
    return column >= CSV_VALUE && column <= CSV_SAMPLE_NUMBER;
}

/* The member behind a column from CSV_ELAPSED to CSV_PEAK_MEMORY. */
double *csv_usage_member(struct usage *usage, enum csv_column column);

/* Text that neither a spreadsheet nor a terminal acts on: an apostrophe goes before what could start a
 * formula, control characters become \xNN, and a backslash is doubled. */
const char *csv_guard(struct arena *arena, const char *text);
const char *csv_unguard(struct arena *arena, const char *cell);
/* Several texts in one cell, guarded, with " | " between them. NULL for none. */
const char *csv_guard_list(struct arena *arena, const struct strings *texts);
/* Appends the texts of such a cell. */
void csv_split_list(struct arena *arena, const char *cell, struct strings *texts);
bool csv_is_yes(const char *cell);

#endif

/* The table of `top`, for the console and the command line alike. */
#ifndef MITIBENCH_SUBJECT_TABLE_H
#define MITIBENCH_SUBJECT_TABLE_H

#include "mitibench/canvas.h"
#include "mitibench/comparison.h"
#include "mitibench/in_force.h"

enum subject_column {
    COLUMN_ID,
    COLUMN_CPU,
    COLUMN_KERNEL,
    COLUMN_CALLS,
    COLUMN_SWITCHES,
    COLUMN_FAULTS,
    COLUMN_CEILING,
    COLUMN_ESTIMATE,
    COLUMN_SSBD,
    COLUMN_BRANCH,
    COLUMN_USER,
    COLUMN_NAME,
    SUBJECT_COLUMNS
};

/* The names of those by which `--sort` orders it. */
#define SUBJECT_ORDER_NAMES "cpu|kernel|calls|switches|faults|ceiling|estimate|name|pid"

/* NULL for a column that gives no order. */
const char *subject_column_order_name(enum subject_column column);
/* The column of one of those names; CPU for NULL. */
enum subject_column subject_column_named(const char *name);

struct subject_row {
    const struct subject *subject;
    double ceiling_pct, low_pct, high_pct; /* each may be NAN */
};

struct subject_rows {
    struct subject_row *items;
    int count, capacity;
};

struct subject_rows subject_rows_make(struct arena *arena, const struct subjects *subjects,
                                      const struct machine *machine, const struct calibrations *calibrations);
/* The largest figure first and unknown ones last; names and pids rise. */
void subject_rows_sort(struct subject_rows *rows, enum subject_column column);

struct subject_layout {
    int widths[SUBJECT_COLUMNS]; /* 0 for a column that has no room */
    bool has_pids;
    bool names_sessions; /* in the last column */
};

struct subject_layout subject_layout_make(const struct subject_rows *rows, int width);
/* Where a column starts in a line. */
int subject_layout_left(const struct subject_layout *layout, enum subject_column column);
/* `sorted` is marked, unless it is SUBJECT_COLUMNS. */
void subject_table_heading(struct canvas *canvas, const struct subject_layout *layout,
                           enum subject_column sorted);
/* `label` replaces the subject's name, unless it is NULL. */
void subject_table_row(struct canvas *canvas, const struct subject_layout *layout,
                       const struct subject_row *row, const char *label);

/* subject_details.c */

/* "redis-server, pid 812" */
const char *subject_title(struct arena *arena, const struct subject *subject);
/* A few lines: its command, its ceiling, and the controls that are on for it. */
void subject_draw_brief(struct canvas *canvas, const struct subject *subject,
                        const struct in_force *in_force);
/* All of it, with the items, and why any figure is missing. */
void subject_draw(struct canvas *canvas, const struct subject *subject, const struct in_force *in_force);
/* One session's table and its first subjects in full, or several sessions' subjects matched by name. */
void subjects_draw(struct canvas *canvas, const struct comparison *comparison, const struct history *history);

#endif

/* A table is read in three steps: finding its rows, giving each column a role, and taking its figures. */
#ifndef MITIBENCH_TABLE_H
#define MITIBENCH_TABLE_H

#include "../csv_rows.h"
#include "../import_builder.h"

enum role {
    ROLE_FIGURE,
    ROLE_BENCHMARK,
    ROLE_NAME, /* of a configuration */
    ROLE_TOGGLE,
    ROLE_KERNEL,
    ROLE_PARAMETER,
    ROLE_MACHINE,
    ROLE_UNIT,
    ROLE_DIRECTION,
    ROLE_RUN,   /* numbers the samples */
    ROLE_UNUSED /* derived figures and remarks */
};

/* A header such as "Latency (ms, lower is better)", taken apart. */
struct caption {
    const char *name, *unit; /* never NULL */
    enum direction direction;
};

struct table_column {
    struct caption caption;
    enum role role;
    bool in_label; /* its cells go into the labels of configurations */
};

struct table {
    const char *title; /* the line above it, or NULL */
    struct csv_row header;
    struct csv_rows rows;
    VECTOR(struct table_column) columns; /* one for each cell of the header */
    bool wide;                           /* each column of figures is a configuration */
    char separator;                      /* of a delimited table; else 0 */
    enum decimal_mark decimal;
};

struct tables {
    struct table *items;
    int count, capacity;
    int other_lines; /* that belong to no table */
};

/* The tables that hold figures. */
bool table_find(struct arena *arena, const char *text, struct tables *tables, struct error *err);
bool table_assign_roles(struct arena *arena, struct table *table, struct error *err);
bool table_check_size(struct arena *arena, const struct table *table, struct error *err);
/* The settings of a row as a label, such as "STIBP on, jobs 5". */
const char *table_row_setting(struct arena *arena, const struct table *table, const struct csv_row *row);
/* Fails on a figure such as 1.050 that may be 1050. `seen` is a JSON object in which it keeps the table's
 * earlier figures, and `result` any text that is the same for the figures of one result. */
bool table_check_dot(const struct table *table, json_t *seen, const char *result, const char *text, int line,
                     struct error *err);
/* Whether a header only says that its column holds figures, as "Result" and "Run 2" do. */
bool table_name_is_generic(const char *name);

/* From CELL_FAILED on, a cell stands for a measurement. */
enum cell_kind { CELL_TEXT, CELL_MISSING, CELL_FAILED, CELL_FIGURE, CELL_AMBIGUOUS };

struct cell {
    enum cell_kind kind;
    double value;
    struct phrase unit;     /* empty when it has none; durations are in "seconds" */
    enum decimal_mark mark; /* that its spelling proves */
};

/* Without the empty cells at its end. */
int row_width(const struct csv_row *row);
/* "" past the end of a short row. */
const char *cell_text(const struct csv_row *row, int column);
struct cell cell_parse(const char *text, enum decimal_mark convention);
enum cell_kind cell_kind_of(const char *text);
struct caption caption_parse(struct arena *arena, const char *text);
enum direction direction_stated(const char *text);

#endif

/* A table is read in four steps: finding its rows, giving each column a role, refusing roles that are in
 * doubt, and taking its figures. */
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

/* How many cells of a column are of each sort. */
struct census {
    int figures; /* failed ones included */
    int texts;
    int near_figures; /* texts that start with a digit */
    int switches;     /* "0" or "1" */
    int settings;     /* such as "before" or "pti=off" */
    int ratios;       /* such as "1.2x" or "+3%" */
    int counts;       /* whole numbers that are no durations */
    bool varies;
    unsigned marks; /* a bit for each decimal mark that a cell proves */
};

/* What a column's role rests on. */
enum evidence { EVIDENCE_NONE, EVIDENCE_TABLE, EVIDENCE_USER };

struct table_column {
    struct caption caption;
    struct census census;
    enum role role;
    enum evidence evidence;
    bool in_label;     /* its cells go into the labels of configurations */
    bool names_result; /* its header is generic, yet must set it apart from another such column */
};

enum layout { LAYOUT_OPEN, LAYOUT_WIDE, LAYOUT_LONG };

enum { LONGEST_TITLE = 200 };

struct table {
    const char *title; /* the line above it, or NULL */
    struct csv_row header;
    struct csv_rows rows;
    VECTOR(struct table_column) columns; /* one for each cell of the header */
    bool wide;                           /* each column of figures is a configuration */
    enum layout chosen_layout;           /* as the user's options settle it */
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
bool table_check_size(struct arena *arena, const struct table *table, const struct column_choice *choice,
                      struct error *err);
/* Those whose columns are set off by runs of spaces. The text has LF line ends. */
void table_find_aligned(struct arena *arena, const char *text, struct tables *tables);
/* Fails on a name that no table has. */
bool table_check_choice(struct arena *arena, const struct tables *tables, const struct column_choice *choice,
                        struct error *err);
bool table_apply_choice(struct arena *arena, struct table *table, const struct column_choice *choice,
                        struct error *err);
bool table_assign_roles(struct arena *arena, struct table *table, const struct column_choice *choice,
                        struct error *err);
/* Fails where the roles are a guess, and names the options that settle them. */
bool table_check_roles(struct arena *arena, const struct table *table, struct error *err);
int table_count_role(const struct table *table, enum role role);
/* The row's cells of that role, with commas between them. */
const char *table_row_cells(struct arena *arena, const struct table *table, const struct csv_row *row,
                            enum role role);
/* The settings of a row as a label, such as "STIBP on, jobs 5". */
const char *table_row_setting(struct arena *arena, const struct table *table, const struct csv_row *row);
/* Fails on a figure such as 1.050 that may be 1050. `seen` is a JSON object in which it keeps the table's
 * earlier figures, and `result` any text that is the same for the figures of one result. */
bool table_check_dot(const struct table *table, json_t *seen, const char *result, const char *text, int line,
                     struct error *err);
/* Whether a header only says that its column holds figures, as "Result" and "Run 2" do. */
bool table_name_is_generic(const char *name);
/* The word by which a header names something measured, such as "latency"; else NULL. */
const char *table_measure_word(struct arena *arena, const char *name);
/* Whether each row states a mean and its spread, and so is no sample. */
bool table_holds_means(const struct table *table);

/* Brings a figure into the unit in which its result began, and sets the heading's unit. `seen` is a JSON
 * object in which it keeps the units of each result. */
bool table_unify_unit(struct import_builder *builder, json_t *seen, struct heading *heading, double *value,
                      struct error *err);
/* Fails if units that cannot be converted keep the configurations of one result apart. */
bool table_check_units(const struct session *session, struct error *err);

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
/* The product, without the error in its last bit that would show as 0.9500000000000001. */
double cell_scaled(double value, double factor);
enum cell_kind cell_kind_of(const char *text);
/* The unit in a cell such as "ms" or "[MB/s]"; else NULL. */
const char *cell_as_unit(struct arena *arena, const char *text);
/* Whether it gives only units, as a second line of a header does. */
bool row_holds_units(const struct csv_row *row);
bool row_has_figure(const struct csv_row *row);
struct caption caption_parse(struct arena *arena, const char *text);
enum direction direction_stated(const char *text);

#endif

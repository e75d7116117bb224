/* The tables that the Markdown and the HTML page share, as plain text that each of them escapes. */
#ifndef MITIBENCH_PAGE_TABLES_H
#define MITIBENCH_PAGE_TABLES_H

#include "mitibench/report.h"

struct table_cost {
    int row, column;
    const struct estimate *estimate;
};

/* The first row is the header; a table with no other is left out. */
struct page_table {
    const char *title, *caption;
    VECTOR(struct strings) rows;
    VECTOR(struct table_cost) costs; /* the cells that hold one, in the order of reading */
};

/* Takes texts, of which any may be NULL for an empty cell. */
#define TABLE_ADD(arena, table, ...)                                                                         \
    table_add(arena, table, (const char *const[]){__VA_ARGS__},                                              \
              COUNT_OF(((const char *const[]){__VA_ARGS__})))
struct strings *table_add(struct arena *arena, struct page_table *table, const char *const *cells, int count);
/* Appends a cell to the last row. */
void table_add_cost(struct arena *arena, struct page_table *table, const char *text,
                    const struct estimate *estimate);

struct page_table table_of_curve(struct arena *arena, const struct comparison *comparison,
                                 const struct curve *curve, const struct row *row);
struct page_table table_of_cost_change(struct arena *arena, const struct comparison *comparison,
                                       const struct cost_change *change);
struct page_table table_of_kernels(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_differences(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_toggles(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_means(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_mean_costs(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_wins(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_overall(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_runs(struct arena *arena, const struct comparison *comparison);

#endif

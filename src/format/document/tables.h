/* The tables that the Markdown and the HTML page share, as plain text that each of them escapes. */
#ifndef MITIBENCH_PAGE_TABLES_H
#define MITIBENCH_PAGE_TABLES_H

#include "mitibench/report.h"

/* The first row is the header; a table with no other is left out. */
struct page_table {
    const char *title, *caption;
    VECTOR(struct strings) rows;
};

/* Takes texts, of which any may be NULL for an empty cell. */
#define TABLE_ADD(arena, table, ...)                                                                         \
    table_add(arena, table, (const char *const[]){__VA_ARGS__},                                              \
              COUNT_OF(((const char *const[]){__VA_ARGS__})))
struct strings *table_add(struct arena *arena, struct page_table *table, const char *const *cells, int count);

struct page_table table_of_curve(struct arena *arena, const struct comparison *comparison,
                                 const struct curve *curve, const struct row *row);
struct page_table table_of_cost_change(struct arena *arena, const struct comparison *comparison,
                                       const struct cost_change *change);
struct page_table table_of_kernels(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_differences(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_read_back(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_means(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_mean_costs(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_wins(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_systems(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_runs(struct arena *arena, const struct comparison *comparison);

#endif

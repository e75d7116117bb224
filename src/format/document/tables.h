/* What the Markdown and the HTML page both say, as plain text that each of them escapes. */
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

struct page_table table_of_differences(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_read_back(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_means(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_mean_costs(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_wins(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_systems(struct arena *arena, const struct comparison *comparison);
struct page_table table_of_runs(struct arena *arena, const struct comparison *comparison);

const char *page_title(struct arena *arena, const struct comparison *comparison);
/* "ms, lower is better, 20 rounds" */
const char *page_row_meaning(struct arena *arena, const struct comparison *comparison, const struct row *row);
/* A figure, a word such as "PASS", a series' range, or "failed: CAUSE". */
const char *page_value(struct arena *arena, const struct reading *reading, struct shown_unit unit);
/* The verdict of one pair, naming its baseline wherever there is more than one. */
const char *page_verdict(struct arena *arena, const struct comparison *comparison, const struct row *row,
                         const struct pair *pair);
/* How to read a cost. */
extern const char page_method[];

#endif

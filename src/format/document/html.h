/* The pieces of the HTML page. Labels are HTML and marks are SVG placed in percent, so that a chart fits any
 * width without shrinking its text. */
#ifndef MITIBENCH_HTML_H
#define MITIBENCH_HTML_H

#include "axis.h"
#include "page_texts.h"
#include "tables.h"

#include <stdio.h>

struct page {
    FILE *stream;
    const struct comparison *comparison;
    struct arena *arena; /* emptied between sections */
};

/* Writes markup in which each %s is replaced by a text, escaped; %d by an int; and %f by a coordinate. So
 * nothing from outside can be written as markup. %% is a percent sign. */
void html_put(const struct page *page, const char *markup, ...) PRINTF_LIKE(2, 3);
void html_table(const struct page *page, struct page_table table);
/* The style classes of a verdict, and of a column: its colour, and whether it is highlighted. */
const char *html_verdict_class(const struct estimate *estimate);
struct phrase html_column_class(const struct page *page, int column);
/* A column's verdicts in one row. */
void html_verdicts(const struct page *page, const struct row *row, int column);
/* Opens a line chart's <svg>, with a rule and a label at each tick. */
void html_open_chart(const struct page *page, const struct axis *axis, const char *unit);

void html_cost_chart(const struct page *page, int pair);
/* Each result's curves, as tables and charts. */
void html_curves(const struct page *page);
void html_results(const struct page *page);
/* Each column's series, or else its samples in the order of measurement. */
void html_line_graph(const struct page *page, const struct row *row);

#endif

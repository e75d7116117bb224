/* The pieces of the HTML page. Labels are HTML and marks are SVG placed in percent, so that a chart fits any
 * width without shrinking its text. */
#ifndef MITIBENCH_HTML_H
#define MITIBENCH_HTML_H

#include "axis.h"
#include "page.h"
#include "page_texts.h"

/* Of more samples or rounds, an even selection is drawn. */
enum { MOST_DOTS = 300 };

/* Writes markup in which each %s is replaced by a text, escaped; %d by an int; and %f by a coordinate. So
 * nothing from outside can be written as markup. %% is a percent sign. */
void html_put(const struct page *page, const char *markup, ...) PRINTF_LIKE(2, 3);
/* The style classes of a verdict, and of a column: its colour, and whether it is highlighted. */
const char *html_role_class(enum role role);
const char *html_verdict_class(const struct estimate *estimate);
struct phrase html_column_class(const struct page *page, int column);
/* A column's verdicts in one row. */
void html_verdicts(const struct page *page, const struct row *row, int column);
/* Where dot number `index` lies across its strip, in percent, so that equal ones show. */
double html_scatter(int index);
/* Opens a line chart's <svg>, with a rule and a label at each tick. */
void html_open_chart(const struct page *page, const struct axis *axis, const char *unit);

void html_bars(const struct page *page, const struct bar_chart *chart);
void html_curve(const struct page *page, const struct curve *curve, const struct row *row);
void html_results(const struct page *page);
/* Each column's series, or else its samples in the order of measurement. */
void html_line_graph(const struct page *page, const struct row *row);
/* The samples on an axis of their own range, and each pair's cost round by round. */
void html_samples(const struct page *page, const struct row *row, bool is_open);

#endif

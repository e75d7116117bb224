/* A report that stands alone. Its sections say what it holds, once, and a page_format writes that as HTML or
 * as Markdown. Every text is plain, and the format escapes it. */
#ifndef MITIBENCH_PAGE_H
#define MITIBENCH_PAGE_H

#include "tables.h"

#include <stdio.h>

enum heading_level { LEVEL_SECTION = 2, LEVEL_PART };
enum list_kind { LIST_PLAIN, LIST_QUIET, LIST_CONCLUSION, LIST_WARNINGS };

/* Its positions are percentages, and NAN where it has none. */
struct chart_bar {
    const char *label, *wording;
    double from, to;
    double low, high; /* of its whisker */
    enum role role;   /* ROLE_COSTS, ROLE_SAVES or ROLE_UNCLEAR */
    int result;       /* the number of the row that it leads to, from 1; or 0 */
    bool is_total;
};

struct bar_chart {
    const char *label_heading, *wording_heading; /* for a format that gives it as a table */
    double low, high;                            /* what the axis must hold, in percent */
    bool is_logarithmic;                         /* away from zero, as in struct cost_axis */
    VECTOR(struct chart_bar) bars;
};

struct page {
    FILE *stream;
    const struct comparison *comparison;
    struct arena *arena; /* emptied between sections */
    const struct page_format *format;
};

struct page_format {
    bool has_pictures; /* without them, a chart that only repeats a table is left out */
    void (*heading)(const struct page *page, enum heading_level level, const char *text);
    void (*paragraph)(const struct page *page, const char *text);
    /* A paragraph that explains, and may be passed over. */
    void (*remark)(const struct page *page, const char *text);
    void (*list)(const struct page *page, enum list_kind kind, const struct strings *items);
    void (*code)(const struct page *page, const struct strings *lines);
    /* Its rows alone. */
    void (*table)(const struct page *page, const struct page_table *table);
    void (*bars)(const struct page *page, const struct bar_chart *chart);
    void (*curve)(const struct page *page, const struct curve *curve, const struct row *row);
    /* Every row's values and verdicts. */
    void (*results)(const struct page *page);
};

/* page.c: all that follows the title. */
void page_write(const struct page *page);

/* page_blocks.c. With its title and caption; nothing if it has no rows. */
void page_put_table(const struct page *page, enum heading_level level, struct page_table table);
/* One command, which is shown whole and can be copied. */
void page_put_command(const struct page *page, const char *command);

/* page_costs.c */
void page_put_costs(const struct page *page);
void page_put_cost_charts(const struct page *page);
void page_put_cost_changes(const struct page *page);
/* A bar that starts at `from` percent. */
struct chart_bar chart_bar_of(struct arena *arena, const char *label, const struct estimate *estimate,
                              double from);

/* page_explanation.c. Each writes nothing for another kind of session. */
void page_put_waterfalls(const struct page *page);
void page_put_ceilings(const struct page *page);

void page_put_machines(const struct page *page);
void page_put_workloads(const struct page *page);
void page_put_repeat(const struct page *page);

#endif

/* The wording that the Markdown and the HTML page share, as plain text that each of them escapes. */
#ifndef MITIBENCH_PAGE_TEXTS_H
#define MITIBENCH_PAGE_TEXTS_H

#include "mitibench/report.h"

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

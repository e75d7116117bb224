/* The page that Enter opens on a result. */
#ifndef MITIBENCH_TUI_RESULT_PAGE_H
#define MITIBENCH_TUI_RESULT_PAGE_H

#include "mitibench/report.h"

void result_page(struct canvas *canvas, const struct comparison *comparison, const struct row *row);
/* With the samples and rounds of that pair alone, unless it is NULL. */
void result_page_of_pair(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                         const struct pair *pair);

#endif

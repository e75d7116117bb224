/* The page that Enter opens on a result. */
#ifndef MITIBENCH_TUI_RESULT_PAGE_H
#define MITIBENCH_TUI_RESULT_PAGE_H

#include "mitibench/report.h"

void result_page(struct canvas *canvas, const struct comparison *comparison, const struct row *row);

#endif

/* Delimited text as rows of cells, through libcsv. */
#ifndef MITIBENCH_CSV_ROWS_H
#define MITIBENCH_CSV_ROWS_H

#include "mitibench/error.h"
#include "mitibench/text.h"

struct csv_row {
    int line; /* on which it starts */
    struct strings cells;
};

struct csv_rows {
    struct csv_row *items;
    int count, capacity;
};

/* Leaves out rows whose cells are all empty. Lenient about stray quotes; a quote that never closes is an
 * error. Stops after `most_rows`, unless that is 0. Only an error for a limit is ERROR_REFUSED. */
bool csv_rows_read(struct arena *arena, const char *text, char separator, int most_rows,
                   struct csv_rows *rows, struct error *err);

#endif

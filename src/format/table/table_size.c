/* Refuses a table with too many figures before each of its cells has been parsed, which takes seconds. */
#include "table.h"

#include <ctype.h>

enum { CELLS_TO_JUDGE_BY = 10000, LEAST_ROWS_TO_JUDGE_BY = 10 };

bool table_check_size(struct arena *arena, const struct table *table, const struct column_choice *choice,
                      struct error *err)
{
    const int width = table->header.cells.count;
    if ((double)table->rows.count * width <= IMPORT_MAX_FIGURES)
        return true;
    struct table top = *table;
    top.rows.count = int_min(table->rows.count, int_max(CELLS_TO_JUDGE_BY / width, LEAST_ROWS_TO_JUDGE_BY));
    struct error ignored; /* the whole table may have roles all the same; its reader counts exactly */
    if (!table_assign_roles(arena, &top, choice, &ignored))
        return true;
    int figures = 0;
    EACH (row, table->rows) {
        EACH (column, top.columns)
            if (column->role == ROLE_FIGURE &&
                isdigit((unsigned char)*cell_text(row, INDEX_OF(column, top.columns))))
                figures++;
        if (!import_check_count(figures, IMPORT_MAX_FIGURES, "figures", err))
            return error_prefix(err, "line %d", row->line);
    }
    return true;
}

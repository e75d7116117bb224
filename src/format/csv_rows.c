/* Feeds text to libcsv a line at a time, so that each row knows its line. */
#include "csv_rows.h"

#include "import_limits.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CELLS_IN_ROW = 10000, CELL_GROWTH_BYTES = 65536 };

struct collector {
    struct arena *arena;
    struct csv_rows *rows;
    struct csv_row row; /* the open one */
    bool has_text;      /* in some cell of it */
    bool row_ended;     /* so the next line starts a row */
    int cells;          /* in the whole text */
    int widest;         /* the most cells in one row */
};

static void take_cell(void *bytes, size_t length, void *data)
{
    struct collector *collector = data;
    collector->has_text = collector->has_text || length;
    if (collector->row.cells.count <= MAX_CELLS_IN_ROW)
        strings_add(collector->arena, &collector->row.cells,
                    length ? arena_copy_bytes(collector->arena, bytes, length) : "");
    collector->cells++;
    collector->widest = int_max(collector->widest, collector->row.cells.count);
}

static void end_row(int terminator, void *data)
{
    (void)terminator;
    struct collector *collector = data;
    if (collector->has_text)
        *VECTOR_ADD(collector->arena, *collector->rows) = collector->row;
    collector->row.cells = (struct strings){0};
    collector->has_text = false;
    collector->row_ended = true;
}

/* libcsv trims spaces and tabs, which would swallow a tab that separates. */
static int is_padding(unsigned char c)
{
    return c == ' ';
}

static bool check_limits(const struct collector *collector, struct error *err)
{
    if (import_check_count(collector->widest, MAX_CELLS_IN_ROW, "cells in a row", err) &&
        import_check_count(collector->cells, IMPORT_MAX_CELLS, "cells", err))
        return true;
    return error_refuse(err, "line %d: %s", collector->row.line, err->message);
}

bool csv_rows_read(struct arena *arena, const char *text, char separator, int most_rows,
                   struct csv_rows *rows, struct error *err)
{
    struct csv_parser parser;
    struct collector collector = {.arena = arena, .rows = rows, .row_ended = true};
    *rows = (struct csv_rows){0};
    csv_init(&parser, CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, CELL_GROWTH_BYTES);
    csv_set_space_func(&parser, is_padding);
    bool read = true;
    for (int line = 1; read && *text && (!most_rows || rows->count < most_rows); line++) {
        size_t length = strcspn(text, "\r\n");
        if (text_starts(text + length, "\r\n"))
            length += 2;
        else if (text[length])
            length++;
        if (collector.row_ended)
            collector.row.line = line;
        collector.row_ended = false;
        if (csv_parse(&parser, text, length, take_cell, end_row, &collector) != length)
            abort(); /* outside its strict mode, it fails only for lack of memory */
        text += length;
        read = check_limits(&collector, err);
    }
    /* An open quote is reported only with both options; csv_fini() also delivers a row without a line end. */
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (read && !*text && csv_fini(&parser, take_cell, end_row, &collector) != 0)
        read = error_fail(err, "line %d: a quote opens and never closes", collector.row.line);
    csv_free(&parser);
    return read && check_limits(&collector, err);
}

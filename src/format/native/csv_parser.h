/* What the two halves of the reader of our CSV share: csv_read.c takes the figures, and csv_read_context.c
 * what they were measured under. */
#ifndef MITIBENCH_CSV_PARSER_H
#define MITIBENCH_CSV_PARSER_H

#include "../csv_rows.h"
#include "csv_columns.h"

#include "mitibench/decimal.h"

struct header {
    char separator;
    int row;                      /* its index among the rows */
    int width;                    /* in cells */
    int places[CSV_COLUMN_COUNT]; /* -1 for a column that the file lacks */
    const char *repeated;         /* a name that heads two columns */
};

struct record {
    const struct csv_row *row;
    int result, configuration, sample; /* the file's numbers; 0 for none */
    int configuration_index;           /* in the session */
};

struct parser {
    struct arena scratch;
    struct session *session;
    struct header header;
    enum decimal_mark decimal;
    VECTOR(struct record) records;
    bool keeps_rounds; /* all rows are of one session */
    struct error *err;
};

static inline const char *cell_at(const struct csv_row *row, int place)
{
    return place >= 0 && place < row->cells.count ? row->cells.items[place] : "";
}

static inline const char *cell_of(const struct parser *parser, const struct csv_row *row,
                                  enum csv_column column)
{
    return cell_at(row, parser->header.places[column]);
}

/* Gives each configuration its toggles, parameters and machine. The records are in order of configuration. */
bool csv_read_properties(struct parser *parser, const struct csv_row *header);
/* Takes the warnings and the workloads that were left out, once the session has all else. */
bool csv_read_caveats(struct parser *parser);

#endif

/* Our own CSV, also after a spreadsheet has sorted it, moved its columns or saved it in another locale. */
#include "../baselines.h"
#include "../import_builder.h"
#include "csv_parser.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { HEADER_WITHIN_BYTES = 16384, HEADER_WITHIN_ROWS = 30 };

static bool match_header(struct arena *arena, const struct csv_row *row, struct header *header)
{
    header->width = row->cells.count;
    header->repeated = NULL;
    for (int column = 0; column < CSV_COLUMN_COUNT; column++)
        header->places[column] = -1;
    EACH (cell, row->cells) {
        const char *name = text_replace(arena, text_trim(text_lower(arena, *cell)), " ", "_");
        for (int column = 0; column < CSV_COLUMN_COUNT; column++)
            if (text_equal(name, csv_column_names[column])) {
                if (header->places[column] >= 0)
                    header->repeated = csv_column_names[column];
                header->places[column] = INDEX_OF(cell, row->cells);
            }
    }
    /* Any two will do, so that a file which lost a column gets a message and is not read as a plain table. */
    int signs = 0;
    for (int column = CSV_SESSION_NUMBER; column <= CSV_SAMPLE_NUMBER; column++)
        if (header->places[column] >= 0)
            signs++;
    return signs >= 2;
}

static bool find_header(const struct source *source, struct header *header)
{
    struct arena arena = {0};
    const char *start = arena_copy_bytes(&arena, source->text, strnlen(source->text, HEADER_WITHIN_BYTES));
    bool found = false;
    for (const char *separator = ",;\t|"; !found && *separator; separator++) {
        struct csv_rows rows;
        struct error cut_short; /* the whole file's errors are reported when it is read */
        csv_rows_read(&arena, start, *separator, HEADER_WITHIN_ROWS, &rows, &cut_short);
        header->separator = *separator;
        for (int i = 0; !found && i < rows.count; i++) {
            header->row = i;
            found = match_header(&arena, &rows.items[i], header);
        }
    }
    arena_free(&arena);
    return found;
}

static bool recognises(const struct source *source)
{
    struct header header;
    return !source->json && find_header(source, &header);
}

static bool check_header(const struct header *header, int line, struct error *err)
{
    static const enum csv_column needed[] = {CSV_CONFIGURATION, CSV_TITLE,          CSV_VALUE,
                                             CSV_SAMPLE,        CSV_SESSION_NUMBER, CSV_CONFIGURATION_NUMBER,
                                             CSV_RESULT_NUMBER, CSV_SAMPLE_NUMBER};
    for (int i = 0; i < COUNT_OF(needed); i++)
        if (header->places[needed[i]] < 0)
            return error_fail(err,
                              "line %d: the column '%s' is missing; put it back, or export the session again",
                              line, csv_column_names[needed[i]]);
    return !header->repeated ||
           error_fail(err, "line %d: two columns are named '%s'; rename one", line, header->repeated);
}

static const char *text_of(const struct parser *parser, const struct csv_row *row, enum csv_column column)
{
    const char *cell = cell_of(parser, row, column);
    return *cell ? csv_unguard(&parser->session->arena, cell) : NULL;
}

static bool flag_of(const struct parser *parser, const struct csv_row *row, enum csv_column column)
{
    return csv_is_yes(cell_of(parser, row, column));
}

/* NAN for an empty cell; check_row() has refused all else that is no number. */
static double number_of(const struct parser *parser, const struct csv_row *row, enum csv_column column)
{
    double value;
    const char *cell = cell_of(parser, row, column);
    return *cell && decimal_parse(cell, parser->decimal, &value) == DECIMAL_READ ? value : NAN;
}

static int count_of(const struct parser *parser, const struct csv_row *row, enum csv_column column)
{
    const double value = number_of(parser, row, column);
    return isnan(value) ? 0 : (int)value;
}

static int largest_count(enum csv_column column)
{
    if (column == CSV_ROUND_LIMIT || column == CSV_MISSING || column == CSV_PLANNED_BOOTS)
        return MAX_ROUNDS;
    if (column == CSV_COMPARISONS)
        return MAX_READINGS;
    return column == CSV_ROUND || column >= CSV_SESSION_NUMBER ? INT_MAX : 0;
}

static bool check_number(const struct parser *parser, const char *cell, enum csv_column column)
{
    double value;
    const char *name = csv_column_names[column];
    const enum decimal_outcome outcome = decimal_parse(cell, parser->decimal, &value);
    if (outcome == DECIMAL_AMBIGUOUS)
        return error_fail(parser->err,
                          "the %s '%s' can be read in two ways; give --decimal comma or --decimal point",
                          name, cell);
    if (outcome != DECIMAL_READ)
        return error_fail(parser->err, "the %s '%.80s' is not a number; correct it, or empty the cell", name,
                          cell);
    const int largest = largest_count(column);
    return !largest || (value >= 1 && value <= largest && value == floor(value)) ||
           error_fail(parser->err, "the %s '%s' must be a whole number from 1 to %d", name, cell, largest);
}

static bool check_row(const struct parser *parser, const struct csv_row *row)
{
    for (int i = parser->header.width; i < row->cells.count; i++)
        if (*row->cells.items[i])
            return error_fail(parser->err,
                              "more cells than the header has; put quotes around a cell that holds '%c'",
                              parser->header.separator);
    for (enum csv_column column = CSV_VALUE; csv_is_number(column); column++)
        if (*cell_of(parser, row, column) && !check_number(parser, cell_of(parser, row, column), column))
            return false;
    static const enum csv_column counts[] = {CSV_BASELINE_NUMBER, CSV_LAYOUT, CSV_MISSING, CSV_PLANNED_BOOTS};
    for (int i = 0; i < COUNT_OF(counts); i++)
        if (*cell_of(parser, row, counts[i]) &&
            !check_number(parser, cell_of(parser, row, counts[i]), counts[i]))
            return false;
    if (*cell_of(parser, row, CSV_LAYOUT) && parser->header.places[CSV_BUILD] < 0)
        return error_fail(parser->err,
                          "a layout needs the column 'build'; put it back, or export the session again");
    const bool has_result = *cell_of(parser, row, CSV_VALUE) || *cell_of(parser, row, CSV_SAMPLE) ||
                            *cell_of(parser, row, CSV_SERIES) || *cell_of(parser, row, CSV_TITLE);
    for (enum csv_column column = CSV_SESSION_NUMBER; has_result && column <= CSV_SAMPLE_NUMBER; column++)
        if (!*cell_of(parser, row, column))
            return error_fail(parser->err, "the %s is empty; fill it in, or remove the row",
                              csv_column_names[column]);
    return true;
}

static enum decimal_mark find_decimal_mark(const struct parser *parser, const struct csv_rows *rows)
{
    for (int i = parser->header.row + 1; i < rows->count; i++)
        for (enum csv_column column = CSV_VALUE; csv_is_number(column); column++) {
            const enum decimal_mark mark = decimal_mark_of(cell_of(parser, &rows->items[i], column));
            if (mark != DECIMAL_UNKNOWN)
                return mark;
        }
    return DECIMAL_UNKNOWN;
}

/* A row of totals has numbers in every column, but names no result. */
static bool is_summary(const struct parser *parser, const struct csv_row *row)
{
    return *cell_of(parser, row, CSV_RESULT_NUMBER) && !*cell_of(parser, row, CSV_TITLE) &&
           !*cell_of(parser, row, CSV_DESCRIPTION) && !*cell_of(parser, row, CSV_SHAPE);
}

static bool collect_records(struct parser *parser, const struct csv_rows *rows)
{
    int passed_over = 0;
    for (int i = parser->header.row + 1; i < rows->count; i++) {
        const struct csv_row *row = &rows->items[i];
        if (is_summary(parser, row)) {
            passed_over++;
            continue;
        }
        if (!check_row(parser, row))
            return error_prefix(parser->err, "line %d", row->line);
        const struct record record = {.row = row,
                                      .result = count_of(parser, row, CSV_RESULT_NUMBER),
                                      .configuration = count_of(parser, row, CSV_CONFIGURATION_NUMBER),
                                      .sample = count_of(parser, row, CSV_SAMPLE_NUMBER)};
        if (record.configuration)
            *VECTOR_ADD(&parser->scratch, parser->records) = record;
        else
            passed_over++;
    }
    if (passed_over)
        session_note(parser->session, "Passed over %d row%s without a result.", passed_over,
                     text_plural(passed_over));
    return parser->records.count || error_fail(parser->err, "line %d: no rows follow the header",
                                               rows->items[parser->header.row].line);
}

static int by_configuration(const void *left, const void *right)
{
    const struct record *a = left, *b = right;
    if (a->configuration != b->configuration)
        return a->configuration - b->configuration;
    return a->sample != b->sample ? a->sample - b->sample : a->row->line - b->row->line;
}

static int by_result(const void *left, const void *right)
{
    const struct record *a = left, *b = right;
    return a->result != b->result ? a->result - b->result : by_configuration(a, b);
}

/* Rows with one number must tell one story. They do not when two exports were pasted together. */
static bool check_same(const struct parser *parser, const struct record *first, const struct record *record,
                       enum csv_column column, enum csv_column number)
{
    return strcasecmp(cell_of(parser, first->row, column), cell_of(parser, record->row, column)) == 0 ||
           error_fail(parser->err,
                      "line %d: the same %s as line %d, but another %s; make them agree, or import "
                      "separate exports as separate files",
                      record->row->line, csv_column_names[number], first->row->line,
                      csv_column_names[column]);
}

/* A pair is dropped when the rows of its baseline were removed. */
static void read_pairs(struct parser *parser)
{
    const int count = parser->session->configurations.count;
    const struct record **firsts = ARENA_ARRAY(&parser->scratch, const struct record *, count);
    EACH (record, parser->records)
        if (!firsts[record->configuration_index])
            firsts[record->configuration_index] = record;
    int *baselines = baselines_new(&parser->scratch, count);
    for (int i = 0; i < count; i++) {
        const int number = count_of(parser, firsts[i]->row, CSV_BASELINE_NUMBER);
        for (int j = 0; number && j < count; j++)
            if (firsts[j]->configuration == number)
                baselines[i] = j;
    }
    baselines_pair(parser->session, baselines);
}

static bool read_configurations(struct parser *parser)
{
    struct session *session = parser->session;
    qsort(parser->records.items, (size_t)parser->records.count, sizeof(struct record), by_configuration);
    const struct csv_row *top = parser->records.items[0].row;
    const struct record *first = NULL;
    parser->keeps_rounds = true;
    session->labels_name_machines = parser->header.places[CSV_HOST] < 0;
    EACH (record, parser->records) {
        if (!first || first->configuration != record->configuration) {
            first = record;
            struct configuration *configuration = session_add_configuration(
                session, text_or(text_of(parser, record->row, CSV_CONFIGURATION), ""));
            configuration->host = text_of(parser, record->row, CSV_HOST);
            configuration->unfinished = flag_of(parser, record->row, CSV_BOOTS_UNFINISHED);
        }
        if (!import_check_limits(session, parser->err))
            return error_prefix(parser->err, "line %d", record->row->line);
        if (!check_same(parser, first, record, CSV_CONFIGURATION, CSV_CONFIGURATION_NUMBER) ||
            !check_same(parser, first, record, CSV_HOST, CSV_CONFIGURATION_NUMBER) ||
            !check_same(parser, first, record, CSV_BASELINE_NUMBER, CSV_CONFIGURATION_NUMBER))
            return false;
        record->configuration_index = session->configurations.count - 1;
        /* Round 3 of one session was not run beside round 3 of another. */
        if (count_of(parser, record->row, CSV_SESSION_NUMBER) != count_of(parser, top, CSV_SESSION_NUMBER))
            parser->keeps_rounds = false;
    }
    read_pairs(parser);
    if (parser->keeps_rounds)
        session->name = text_of(parser, top, CSV_SESSION);
    session->method.comparisons = int_max(count_of(parser, top, CSV_COMPARISONS), 1);
    if (number_of(parser, top, CSV_MARGIN) > 0)
        session->method.margin_pct = number_of(parser, top, CSV_MARGIN);
    return true;
}

static struct result *add_result(struct parser *parser, const struct csv_row *row)
{
    struct heading heading = {
        .workload = text_of(parser, row, CSV_WORKLOAD),
        .title = text_of(parser, row, CSV_TITLE),
        .description = text_of(parser, row, CSV_DESCRIPTION),
        .unit = text_of(parser, row, CSV_UNIT),
        .version = text_of(parser, row, CSV_VERSION),
        .arguments = text_of(parser, row, CSV_ARGUMENTS),
        .clock = text_of(parser, row, CSV_CLOCK),
        .size = text_of(parser, row, CSV_SIZE),
        .stand_in = text_of(parser, row, CSV_STAND_IN),
        .shell = text_of(parser, row, CSV_SHELL),
        .toggle_on = text_of(parser, row, CSV_TOGGLE_ON),
        .direction = direction_from_name(text_lower(&parser->scratch, cell_of(parser, row, CSV_DIRECTION))),
        .secondary = flag_of(parser, row, CSV_SECONDARY),
    };
    for (enum shape shape = 0; shape <= SHAPE_TEXT; shape++)
        if (strcasecmp(cell_of(parser, row, CSV_SHAPE), csv_shape_names[shape]) == 0)
            heading.shape = shape;
    struct result *result = session_add_result(parser->session, heading);
    result->round_limit = count_of(parser, row, CSV_ROUND_LIMIT);
    return result;
}

static struct entry *add_entry(const struct parser *parser, struct result *result,
                               const struct record *record)
{
    struct entry *entry = session_add_entry(parser->session, result, record->configuration_index);
    if (parser->keeps_rounds)
        import_round_limit(result, entry, count_of(parser, record->row, CSV_ROUND_LIMIT));
    entry->planned_boots = count_of(parser, record->row, CSV_PLANNED_BOOTS);
    entry->stated = number_of(parser, record->row, CSV_VALUE);
    entry->text = text_of(parser, record->row, CSV_TEXT);
    entry->error = text_of(parser, record->row, CSV_ERROR);
    entry->output = text_of(parser, record->row, CSV_OUTPUT);
    entry->unfinished = flag_of(parser, record->row, CSV_UNFINISHED);
    entry->missing = count_of(parser, record->row, CSV_MISSING);
    entry->why_missing = text_of(parser, record->row, CSV_WHY_MISSING);
    const char *version = text_of(parser, record->row, CSV_VERSION);
    if (version && result->heading.version && !text_equal(version, result->heading.version))
        session_note(parser->session, "%s was measured in different versions: %s and %s.",
                     result->heading.title, result->heading.version, version);
    return entry;
}

static const struct usage *usage_of(const struct parser *parser, const struct csv_row *row)
{
    struct usage usage = {.peak_is_bound = flag_of(parser, row, CSV_PEAK_IS_BOUND)};
    bool any = false;
    for (enum csv_column column = CSV_ELAPSED; column <= CSV_PEAK_MEMORY; column++) {
        *csv_usage_member(&usage, column) = number_of(parser, row, column);
        any = any || *cell_of(parser, row, column);
    }
    return any ? memcpy(ARENA_ARRAY(&parser->session->arena, struct usage, 1), &usage, sizeof usage) : NULL;
}

static void add_figures(const struct parser *parser, struct entry *entry, const struct csv_row *row)
{
    struct arena *arena = &parser->session->arena;
    if (*cell_of(parser, row, CSV_SERIES))
        *VECTOR_ADD(arena, entry->series) = number_of(parser, row, CSV_SERIES);
    if (*cell_of(parser, row, CSV_SAMPLE))
        *VECTOR_ADD(arena, entry->samples) = (struct sample){
            .value = number_of(parser, row, CSV_SAMPLE),
            .round = parser->keeps_rounds ? count_of(parser, row, CSV_ROUND) : 0,
            .layout = count_of(parser, row, CSV_LAYOUT),
            .build = text_of(parser, row, CSV_BUILD),
            .boot = text_of(parser, row, CSV_BOOT_ID),
            .schedule = text_of(parser, row, CSV_SCHEDULE),
            .usage = usage_of(parser, row),
        };
}

static bool read_results(struct parser *parser)
{
    qsort(parser->records.items, (size_t)parser->records.count, sizeof(struct record), by_result);
    const struct record *previous = NULL;
    struct result *result = NULL;
    struct entry *entry = NULL;
    EACH (record, parser->records) {
        if (!record->result)
            continue;
        const bool same_result = previous && previous->result == record->result;
        const bool same_entry = same_result && previous->configuration == record->configuration;
        for (enum csv_column column = CSV_TITLE; same_result && column <= CSV_UNIT; column++)
            if (column != CSV_VERSION && !check_same(parser, previous, record, column, CSV_RESULT_NUMBER))
                return false;
        if (same_entry && previous->sample == record->sample)
            return error_fail(
                parser->err,
                "line %d: the same sample as line %d; remove one, or give it another sample_number",
                record->row->line, previous->row->line);
        if (!same_result)
            result = add_result(parser, record->row);
        if (!same_entry)
            entry = add_entry(parser, result, record);
        add_figures(parser, entry, record->row);
        if (!import_check_limits(parser->session, parser->err))
            return error_prefix(parser->err, "line %d", record->row->line);
        previous = record;
    }
    return true;
}

static bool read_file(const struct source *source, struct session *session, struct error *err)
{
    struct parser parser = {.session = session, .decimal = source->decimal, .err = err};
    struct csv_rows rows;
    bool read =
        find_header(source, &parser.header) &&
        csv_rows_read(&parser.scratch, source->text, parser.header.separator, 0, &rows, err) &&
        match_header(&parser.scratch, &rows.items[parser.header.row], &parser.header) && /* now whole */
        check_header(&parser.header, rows.items[parser.header.row].line, err);
    if (read && parser.decimal == DECIMAL_UNKNOWN)
        parser.decimal = find_decimal_mark(&parser, &rows);
    read = read && collect_records(&parser, &rows) && read_configurations(&parser) &&
           csv_read_properties(&parser, &rows.items[parser.header.row]) && read_results(&parser) &&
           csv_read_caveats(&parser);
    arena_free(&parser.scratch);
    return read;
}

const struct reader own_csv_reader = {"mitibench CSV", recognises, read_file};

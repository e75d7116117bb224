/* PTS's two CSV exports: a table of values under a table of components, and blocks of raw samples. */
#include "../csv_rows.h"
#include "pts.h"

#include <string.h>
#include <strings.h>

enum { ROWS_TO_RECOGNISE = 200 };

struct layout {
    char separator; /* 0 when the text is neither export */
    bool is_raw;
};

static const char *cell(const struct csv_row *row, int index)
{
    return index < row->cells.count ? row->cells.items[index] : "";
}

/* Without the empty cells that pad it. */
static int row_length(const struct csv_row *row)
{
    int length = row->cells.count;
    while (length && !*row->cells.items[length - 1])
        length--;
    return length;
}

static enum direction raw_direction(const struct csv_rows *rows, int index)
{
    const char *text = index < rows->count ? cell(&rows->items[index], 0) : "";
    if (strcasecmp(text, "Higher Results Are Better") == 0)
        return DIRECTION_HIGHER;
    return strcasecmp(text, "Lower Results Are Better") == 0 ? DIRECTION_LOWER : DIRECTION_UNKNOWN;
}

/* Of the table of values: the first row that starts with an empty cell and either follows the components, or
 * stands above HIB or LIB. Returns -1 if there is none. */
static int find_header(const struct csv_rows *rows, int *components)
{
    *components = -1;
    for (int i = 0; i + 1 < rows->count; i++) {
        const struct csv_row *row = &rows->items[i];
        if (*cell(row, 0))
            continue;
        if (*components >= 0 || (!*cell(row, 1) && pts_direction(cell(row + 1, 1))))
            return i;
        if (strcasecmp(cell(row + 1, 0), "Processor") == 0)
            *components = i;
    }
    return -1;
}

/* Also trims quoted cells: a header starts with a space, which a spreadsheet may quote. */
static bool read_rows(struct arena *arena, const char *text, char separator, int most, struct csv_rows *rows,
                      struct error *err)
{
    const bool read = csv_rows_read(arena, text, separator, most, rows, err);
    int kept = 0;
    EACH (row, *rows) {
        EACH (item, row->cells)
            if (**item == ' ' || text_ends(*item, " "))
                *item = text_trim(arena_copy(arena, *item));
        if (row_length(row))
            rows->items[kept++] = *row;
    }
    rows->count = kept;
    return read;
}

static struct layout find_layout(const char *text)
{
    struct layout layout = {0};
    for (const char *separator = "\t;,"; *separator; separator++) {
        struct arena scratch = {0};
        struct csv_rows rows;
        struct error ignored;
        int components;
        read_rows(&scratch, text, *separator, ROWS_TO_RECOGNISE, &rows, &ignored);
        if (find_header(&rows, &components) >= 0)
            layout = (struct layout){*separator, false};
        for (int i = 1; !layout.separator && i + 1 < rows.count; i++)
            if (raw_direction(&rows, i) && row_length(&rows.items[i + 1]) > 1)
                layout = (struct layout){*separator, true};
        arena_free(&scratch);
    }
    return layout;
}

static bool recognises(const struct source *source)
{
    return !source->json && find_layout(source->text).separator;
}

/* From the last two of the first `count` rows. Returns how many it passed over. */
static int read_title(struct session *session, const struct csv_rows *rows, int count)
{
    const int first = int_max(count - 2, 0);
    for (int i = first; i < count; i++) {
        struct strings pieces = {0};
        EACH (text, rows->items[i].cells)
            if (**text)
                strings_add(&session->arena, &pieces, *text);
        const char *line = strings_join(&session->arena, &pieces, ", ");
        if (i == first)
            session->name = line;
        else
            session->description = line;
    }
    return first;
}

/* One value that proves its decimal mark settles the others. */
static void settle_decimal(struct pts_import *pts, const struct csv_rows *rows, int first)
{
    for (int i = first; i < rows->count; i++)
        for (int j = 1; !pts->decimal && j < rows->items[i].cells.count; j++)
            pts->decimal = decimal_mark_of(cell(&rows->items[i], j));
}

/* Cuts off the brackets that end at `length`, and returns what they hold; NULL if they never open. */
static const char *cut_unit(char *text, size_t length)
{
    int depth = 0;
    for (size_t after = length; after > 0; after--) {
        char *c = &text[after - 1];
        if (*c == ')')
            depth++;
        else if (*c == '(')
            depth--;
        if (!depth) {
            *c = '\0';
            text[length - 1] = '\0';
            return c + 1;
        }
    }
    return NULL;
}

/* "Title - Description (unit)" */
static struct heading split_heading(struct arena *arena, const char *whole, bool has_unit)
{
    whole = text_replace(arena, whole, "\u00A0", " ");
    whole = text_replace(arena, whole, " \u2013 ", " - "); /* a word processor's dash */
    char *text = arena_printf(arena, "%s ", whole);
    struct heading heading = {0};
    if (has_unit)
        heading.unit = cut_unit(text, strlen(whole));
    char *dash = strstr(text, " - ");
    if (dash) {
        *dash = '\0';
        heading.description = text_trim(dash + 3);
    }
    heading.title = text_trim(text);
    return heading;
}

/* A header and the rows below it. */
struct table {
    const struct csv_row *header, *end;
    int first; /* the column of the first system: older releases have none for the direction */
};

static bool read_systems(struct pts_import *pts, struct table table, struct error *err)
{
    for (int i = table.first; i < row_length(table.header); i++) {
        struct configuration *configuration = pts_configuration(pts, cell(table.header, i), err);
        if (!configuration)
            return error_prefix(err, "line %d", table.header->line);
        struct machine *machine = import_add_machine(&pts->builder, configuration);
        for (const struct csv_row *row = table.header + 1; row < table.end; row++)
            pts_add_component(&pts->builder.session->arena, machine, cell(row, 0), cell(row, i));
    }
    return true;
}

/* PTS may write no cell for a system that lacks a result. A gap between values shows that it did write them,
 * but empty cells at the end may be a spreadsheet's. */
static bool may_be_shifted(const struct csv_row *header, const struct csv_row *row, int first)
{
    const int length = row_length(row);
    for (int i = first; i < length; i++)
        if (!*cell(row, i))
            return false;
    return length > first && length < row_length(header);
}

static bool read_values(struct pts_import *pts, const struct csv_row *header, const struct csv_row *row,
                        int first, struct error *err)
{
    const int length = row_length(row);
    if (length > row_length(header))
        return error_fail(err,
                          "more values than systems; put quotes round any cell that holds the separator");
    if (may_be_shifted(header, row, first))
        session_note(pts->builder.session,
                     "\"%.200s\" has fewer values than there are systems, so they could be any system's. "
                     "They were given to the first; the XML export says whose they are.",
                     cell(row, 0));
    for (int i = first; i < length; i++) {
        if (!*cell(row, i))
            continue;
        struct entry *entry = pts_add_entry(pts, cell(header, i), err);
        if (!entry || !pts_set_value(pts, entry, cell(row, i), err))
            return false;
    }
    return true;
}

/* Not a prompt, a fence or the title of a further export. */
static bool is_result(struct table table, const struct csv_row *row)
{
    return row_length(row) > table.first || pts_direction(cell(row, 1)) ||
           (table.first == 1 && strstr(cell(row, 0), " - "));
}

static bool read_results(struct pts_import *pts, struct arena *arena, struct table table, struct error *err)
{
    for (int i = table.first; i < row_length(table.header); i++)
        if (!pts_configuration(pts, cell(table.header, i), err))
            return error_prefix(err, "line %d", table.header->line);
    /* A release writes a unit after every heading or after none. */
    bool has_units = table.first == 2;
    for (const struct csv_row *row = table.header + 1; row < table.end; row++)
        has_units = has_units && (!is_result(table, row) || text_ends(cell(row, 0), ")"));
    for (const struct csv_row *row = table.header + 1; row < table.end; row++) {
        if (!is_result(table, row)) {
            pts->passed_lines++;
            continue;
        }
        struct heading heading = split_heading(arena, cell(row, 0), has_units);
        heading.direction = table.first == 2 ? pts_direction(cell(row, 1)) : DIRECTION_UNKNOWN;
        if (!pts_open_result(pts, heading, err) || !read_values(pts, table.header, row, table.first, err))
            return error_prefix(err, "line %d", row->line);
    }
    return true;
}

static bool read_tables(struct pts_import *pts, struct arena *arena, const struct csv_rows *rows,
                        struct error *err)
{
    int components;
    const int values = find_header(rows, &components), top = components < 0 ? values : components;
    pts->passed_lines += read_title(pts->builder.session, rows, top);
    settle_decimal(pts, rows, values + 1);
    const struct csv_row *end = rows->items + rows->count;
    struct table table = {.end = &rows->items[top], .first = *cell(&rows->items[values], 1) ? 1 : 2};
    while (table.end < end) {
        table.header = table.end++;
        while (table.end < end && *cell(table.end, 0))
            table.end++;
        bool read = true;
        if (table.end == table.header + 1)
            pts->passed_lines++;
        else if (strcasecmp(cell(table.header + 1, 0), "Processor") == 0)
            read = read_systems(pts, table, err);
        else
            read = read_results(pts, arena, table, err);
        if (!read)
            return false;
    }
    return true;
}

/* A system without samples is a lone cell too. */
static bool is_raw_heading(struct pts_import *pts, const struct csv_rows *rows, int index)
{
    const struct csv_row *row = &rows->items[index];
    const char *text = cell(row, 0);
    return raw_direction(rows, index + 1) ||
           (index && row_length(row) == 1 && (strstr(text, " - ") || text_ends(text, " -")) &&
            row->line > row[-1].line + 1 && !raw_direction(rows, index - 1) &&
            !import_knows_label(&pts->builder, text));
}

static bool read_samples(struct pts_import *pts, const struct csv_row *row, struct error *err)
{
    struct entry *entry = pts_add_entry(pts, cell(row, 0), err);
    if (!entry)
        return false;
    double sum = 0, value;
    for (int i = 1; i < row->cells.count; i++) {
        if (decimal_parse(cell(row, i), pts->decimal, &value) == DECIMAL_AMBIGUOUS)
            return pts_set_value(pts, entry, cell(row, i), err); /* which names the ambiguity */
        pts_add_sample(pts, entry, cell(row, i));
    }
    EACH (sample, entry->samples)
        sum += sample->value / entry->samples.count;
    if (entry->samples.count)
        entry->stated = sum;
    if (sum == 0)
        entry->error = entry->samples.count ? "the value is zero" : "the file gives no samples";
    return true;
}

static bool read_raw(struct pts_import *pts, struct arena *arena, const struct csv_rows *rows,
                     struct error *err)
{
    int first = 0;
    while (!is_raw_heading(pts, rows, first))
        first++;
    pts->passed_lines += read_title(pts->builder.session, rows, first);
    settle_decimal(pts, rows, first);
    for (int i = first; i < rows->count; i++) {
        const struct csv_row *row = &rows->items[i];
        bool read = true;
        if (text_starts(cell(row, 0), "```")) {
            pts->passed_lines++;
        } else if (is_raw_heading(pts, rows, i)) {
            struct heading heading = split_heading(arena, cell(row, 0), false);
            heading.direction = raw_direction(rows, i + 1);
            read = pts_open_result(pts, heading, err);
        } else if (!raw_direction(rows, i)) {
            read = read_samples(pts, row, err);
        }
        if (!read)
            return error_prefix(err, "line %d", row->line);
    }
    return true;
}

static bool read_export(const struct source *source, struct session *session, struct error *err)
{
    const struct layout layout = find_layout(source->text);
    struct pts_import pts = pts_begin(source, session);
    struct arena *scratch = &pts.builder.scratch;
    struct csv_rows rows;
    bool read = read_rows(scratch, source->text, layout.separator, 0, &rows, err);
    if (read)
        read = layout.is_raw ? read_raw(&pts, scratch, &rows, err) : read_tables(&pts, scratch, &rows, err);
    return pts_finish(&pts, read, err);
}

const struct reader pts_csv_reader = {"PTS CSV", recognises, read_export};

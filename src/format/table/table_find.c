/* Finds tables in a file: `|` tables or aligned ones amid prose, or delimited rows below title rows. */
#include "../pasted_text.h"
#include "table.h"

#include "mitibench/regex.h"

#include <string.h>

enum { ROWS_TO_JUDGE_BY = 60 };

static int filled_cells(const struct csv_row *row)
{
    int filled = 0;
    EACH (cell, row->cells)
        if (**cell)
            filled++;
    return filled;
}

/* The commonest width above one cell, and in `votes` how many rows have it. */
static int usual_width(const struct csv_rows *rows, int *votes)
{
    const int count = int_min(rows->count, ROWS_TO_JUDGE_BY);
    int usual = 0;
    *votes = 0;
    for (int i = 0; i < count; i++) {
        const int width = row_width(&rows->items[i]);
        int alike = 0;
        for (int j = 0; width > 1 && j < count; j++)
            if (row_width(&rows->items[j]) == width)
                alike++;
        if (alike > *votes) {
            *votes = alike;
            usual = width;
        }
    }
    return usual;
}

/* Of two rows as full, the first is the header, unless it may be a title with one comma in it. */
static bool is_better_header(const struct csv_row *row, const struct csv_row *header)
{
    if (row_width(row) != row_width(header))
        return filled_cells(row) > filled_cells(header);
    if (row_holds_units(row))
        return false;
    EACH (cell, row->cells)
        if (**cell && cell_kind_of(*cell) != CELL_TEXT)
            return false;
    int header_cells = filled_cells(header);
    if (!*cell_text(header, 0)) /* a header may leave its corner empty */
        header_cells++;
    return filled_cells(row) > header_cells ||
           (row_width(row) == 2 && !strpbrk(cell_text(row, 1), "0123456789"));
}

/* The fullest row above the first full row of figures; -1 when there is none. */
static int find_header(const struct csv_rows *rows)
{
    int votes, header = -1;
    const int usual = usual_width(rows, &votes);
    for (int i = 0; i < int_min(rows->count, ROWS_TO_JUDGE_BY); i++) {
        const struct csv_row *row = &rows->items[i];
        if (header >= 0 && row_width(row) >= usual && row_has_figure(row))
            return header;
        if (row_width(row) > 1 && (header < 0 || is_better_header(row, &rows->items[header])))
            header = i;
    }
    return -1;
}

static void add_table(struct arena *arena, struct tables *tables, const struct csv_rows *rows,
                      const char *title)
{
    const int header = rows->count ? find_header(rows) : -1;
    tables->other_lines += header < 0 ? rows->count : header;
    if (header < 0)
        return;
    struct table *table = VECTOR_ADD(arena, *tables);
    *table =
        (struct table){.title = header ? strings_join(arena, &rows->items[header - 1].cells, " ") : title,
                       .header = rows->items[header],
                       .rows = {rows->items + header + 1, rows->count - header - 1, 0}};
    if (table->title && strlen(table->title) > LONGEST_TITLE)
        table->title = NULL;
    table->header.cells.count = row_width(&table->header);
}

/* Without Markdown's code and emphasis marks. */
static const char *unmarked(struct arena *arena, const char *cell)
{
    char *plain = text_replace(arena, text_replace(arena, cell, "**", ""), "\x1F", "|");
    const size_t length = strlen(plain);
    if (length > 2 && strchr("`*_", *plain) && plain[length - 1] == *plain) {
        plain[length - 1] = '\0';
        plain++;
    }
    return plain;
}

static struct csv_row split_at_bars(struct arena *arena, const char *line, int number)
{
    line = text_replace(arena, text_replace(arena, line, "\\|", "\x1F"), "\xE2\x94\x82", "|");
    if (*line == '|')
        line++;
    struct csv_row row = {number, text_split(arena, line, "|")};
    EACH (cell, row.cells)
        *cell = unmarked(arena, *cell);
    return row;
}

static void find_barred(struct arena *arena, const char *text, struct tables *tables)
{
    static struct regex *rule;
    struct csv_rows rows = {0};
    const char *title = NULL;
    char *rest = arena_copy(arena, text);
    bool after_gap = false;
    for (int number = 1; !text_empty(rest); number++) {
        const char *line = text_trim(text_next_line(&rest));
        if (regex_matches(regex_fixed(&rule, "\\A(?:[-=+|:`\\h]++|\\xE2\\x94[^\\x82]|\\xE2\\x95.)*+\\z"),
                          line)) {
            after_gap = after_gap || !*line;
            continue;
        }
        const bool barred = strchr(line, '|') || strstr(line, "\xE2\x94\x82");
        const struct csv_row row = barred ? split_at_bars(arena, line, number) : (struct csv_row){0};
        if (rows.count && (!barred || (after_gap && !row_has_figure(&row)))) {
            add_table(arena, tables, &rows, title);
            rows = (struct csv_rows){0};
            title = NULL;
        }
        after_gap = false;
        if (barred) {
            *VECTOR_ADD(arena, rows) = row;
        } else {
            title = unmarked(arena, line + strspn(line, "# "));
            tables->other_lines++;
        }
    }
    add_table(arena, tables, &rows, title);
}

/* The separator that gives the most rows one width; commas lose a draw, being decimal marks too. */
static char find_separator(struct arena *arena, const char *text, int *rows_alike)
{
    char best = '\0', past_limit = '\0';
    int most_votes = 0;
    for (const char *separator = "\t;,"; *separator; separator++) {
        struct csv_rows rows;
        struct error err; /* the full reading reports it */
        int votes;
        if (!csv_rows_read(arena, text, *separator, ROWS_TO_JUDGE_BY, &rows, &err) &&
            err.kind == ERROR_REFUSED)
            past_limit = *separator;
        usual_width(&rows, &votes);
        if (votes > most_votes + (best ? 1 : 0) && find_header(&rows) >= 0) {
            most_votes = votes;
            best = *separator;
        }
    }
    *rows_alike = most_votes;
    if (!best)
        return past_limit;
    return best;
}

/* Output that lines its figures up like a table, and is none. */
static bool check_other_output(const char *text, struct error *err)
{
    static const struct named_text outputs[] = {
        {"^\\h*+Time \\((?:mean|abs) [^)\\n]{1,12}\\):",
         "hyperfine's console output, which lacks the runs; save them with `hyperfine --export-json FILE`"},
        {"^\\h*+Executed in\\h++\\d", "the output of fish's `time`; time the command with /usr/bin/time"},
    };
    static struct regex *patterns[COUNT_OF(outputs)];
    for (int i = 0; i < COUNT_OF(outputs); i++) {
        if (!regex_matches(regex_fixed(&patterns[i], outputs[i].name), text))
            continue;
        int line = 1;
        for (size_t at = 0; at < regex_start(patterns[i]); at++)
            if (text[at] == '\n')
                line++;
        return error_fail(err, "line %d: this is %s", line, outputs[i].text);
    }
    return true;
}

static int count_lines(const struct tables *tables)
{
    int lines = 0;
    EACH (table, *tables)
        lines += 1 + table->rows.count;
    return lines;
}

bool table_find(struct arena *arena, const char *text, struct tables *tables, struct error *err)
{
    *tables = (struct tables){0};
    text = pasted_text_clean(arena, text);
    if (strchr(text, '|') || strstr(text, "\xE2\x94\x82"))
        find_barred(arena, text, tables);
    if (tables->count)
        return true;
    *tables = (struct tables){0};
    if (!check_other_output(text, err))
        return false;
    int delimited_rows;
    const char separator = find_separator(arena, text, &delimited_rows);
    if (strstr(text, "  "))
        table_find_aligned(arena, text, tables);
    /* Decimal commas make an aligned table look delimited too. */
    if (tables->count && count_lines(tables) >= delimited_rows)
        return true;
    *tables = (struct tables){0};
    struct csv_rows rows = {0};
    if (separator && !csv_rows_read(arena, text, separator, 0, &rows, err))
        return false;
    add_table(arena, tables, &rows, NULL);
    EACH (table, *tables)
        table->separator = separator;
    return true;
}

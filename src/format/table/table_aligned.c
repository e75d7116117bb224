/* Finds tables whose columns are set off by runs of spaces. Much other output looks a little like one, so
 * the row below the header must fit it exactly. */
#include "table.h"

#include "mitibench/regex.h"

#include <string.h>

/* benchstat pads the spread after its "±", and sets a remark in brackets off from its figure. */
static bool continues_cell(const char *before, const char *piece)
{
    return text_ends(before, "\u00B1") || text_starts(piece, "\u00B1") || text_starts(piece, "(p=");
}

static struct csv_row split_at_gaps(struct arena *arena, const char *line, int number)
{
    struct csv_row row = {.line = number};
    const struct strings pieces = text_split(arena, line, "  ");
    EACH (piece, pieces) {
        const char **last = row.cells.count ? &row.cells.items[row.cells.count - 1] : NULL;
        if (**piece && last && strlen(*last) < LONGEST_TITLE && continues_cell(*last, *piece))
            *last = arena_printf(arena, "%s %s", *last, *piece);
        else if (**piece)
            strings_add(arena, &row.cells, *piece);
    }
    return row;
}

/* Not a padded line of delimited text, a "key: value" line, or a line of measurements. */
static bool may_be_header(const struct csv_row *row)
{
    static struct regex *punctuated;
    EACH (cell, row->cells)
        if (regex_matches(regex_fixed(&punctuated, "[\\t;]|\\A[,=:]|[,:]\\z"), *cell) ||
            *cell_parse(*cell, DECIMAL_POINT).unit.text)
            return false;
    return row->cells.count > 1;
}

/* A long name or figure may leave only one space before the next cell. */
static void split_tight_row(struct arena *arena, const char *line, int width, struct csv_row *row)
{
    if (row->cells.count >= width)
        return;
    const struct strings words = text_words(arena, line);
    int figures = 0;
    EACH (word, words)
        if (cell_kind_of(*word) >= CELL_FAILED)
            figures++;
    /* A row that fits neither way stays a row, so that it is refused and not passed over. */
    const bool is_all_figures =
        figures == width - 1 && cell_kind_of(words.items[words.count - 1]) >= CELL_FAILED;
    if (is_all_figures && (words.count == width || row->cells.count == 1))
        row->cells = words;
}

/* A header may leave its corner empty. */
static void add_corner(struct arena *arena, struct csv_row *header)
{
    struct strings cells = {0};
    strings_add(arena, &cells, "");
    EACH (cell, header->cells)
        strings_add(arena, &cells, *cell);
    header->cells = cells;
}

struct search {
    struct arena *arena;
    struct tables *tables;
    struct table next; /* a header, and perhaps its units, that no figures have followed yet */
    bool has_corner;   /* that header starts at the margin */
    bool in_table;     /* the last of `tables` goes on */
    const char *title;
};

static bool start_table(struct search *search, const char *line, struct csv_row row)
{
    struct table *next = &search->next;
    const int width = next->header.cells.count;
    if (!width)
        return false;
    split_tight_row(search->arena, line, width, &row);
    if (!row_has_figure(&row) || text_ends(cell_text(&row, 0), ":"))
        return false;
    if (row.cells.count == width + 1 && !search->has_corner)
        add_corner(search->arena, &next->header);
    if (row.cells.count != next->header.cells.count)
        return false;
    *VECTOR_ADD(search->arena, next->rows) = row;
    search->tables->other_lines -= next->rows.count; /* its header and units were counted */
    *VECTOR_ADD(search->arena, *search->tables) = *next;
    *next = (struct table){0};
    search->title = NULL;
    return true;
}

static bool continue_table(struct search *search, const char *line, struct csv_row row)
{
    struct table *table = &search->tables->items[search->tables->count - 1];
    split_tight_row(search->arena, line, table->header.cells.count, &row);
    if (row.cells.count < 2 || (!row_has_figure(&row) && row.cells.count != table->header.cells.count))
        return false;
    *VECTOR_ADD(search->arena, table->rows) = row;
    return true;
}

static void take_line(struct search *search, const char *line, bool is_indented, int number)
{
    const struct csv_row row = split_at_gaps(search->arena, line, number);
    search->in_table = search->in_table ? continue_table(search, line, row) : start_table(search, line, row);
    if (search->in_table)
        return;
    search->tables->other_lines++;
    struct csv_row units = row;
    if (is_indented)
        add_corner(search->arena, &units);
    if (search->next.header.cells.count && row_holds_units(&units)) {
        *VECTOR_ADD(search->arena, search->next.rows) = units;
        return;
    }
    search->next = (struct table){0};
    if (may_be_header(&row))
        search->next = (struct table){.title = search->title, .header = row};
    else
        search->title = strlen(line) <= LONGEST_TITLE ? line + strspn(line, "# ") : NULL;
    search->has_corner = !is_indented;
}

void table_find_aligned(struct arena *arena, const char *text, struct tables *tables)
{
    struct search search = {.arena = arena, .tables = tables};
    char *rest = arena_copy(arena, text);
    for (int number = 1; !text_empty(rest); number++) {
        char *whole = text_next_line(&rest);
        const bool is_indented = *whole == ' ';
        const char *line = text_trim(whole);
        const bool is_rule = !line[strspn(line, "-=+`_ ")];
        if (is_rule)
            continue;
        /* After a gap, a row without figures is the next table's header. */
        if (search.in_table) {
            const struct table *table = &tables->items[tables->count - 1];
            const struct csv_row row = split_at_gaps(arena, line, number);
            if (number > table->rows.items[table->rows.count - 1].line + 1 && !row_has_figure(&row))
                search.in_table = false;
        }
        take_line(&search, line, is_indented, number);
    }
}

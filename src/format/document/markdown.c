/* Tables for an issue or a wiki, in GitHub's dialect. */
#include "../format.h"
#include "page_texts.h"
#include "tables.h"

#include <math.h>
#include <string.h>
#include <wctype.h>

/* One line of text. Besides markup, it breaks what would become a link by itself: "://", "www." and "@". */
static void put_text(FILE *stream, const char *text)
{
    const bool has_target =
        strstr(text, "](") || strstr(text, "]:"); /* otherwise brackets are only brackets */
    wchar_t previous = 0;
    while (*text) {
        const wchar_t c = text_next(&text);
        const bool links = (c == ':' && *text == '/') || (c == '.' && towlower((wint_t)previous) == 'w');
        if (c == '@') /* a mention survives a backslash, but not a word joiner */
            fputs("@&#8288;", stream);
        else if (links || wcschr(L"\\`*_<>|~&#$", c) || (has_target && wcschr(L"[]", c)))
            fprintf(stream, "\\%lc", (wint_t)c);
        else
            fprintf(stream, "%lc", (wint_t)c);
        previous = c;
    }
}

/* Text at the start of a block could also open a list, a rule or indented code. */
static void put_block(FILE *stream, const char *opening, const char *text, const char *closing)
{
    fputs(opening, stream);
    text += strspn(text, " \t\r\n");
    const size_t digits = strspn(text, "0123456789");
    if (text[digits] && strchr(digits ? ".)" : "-+=[", text[digits])) {
        fprintf(stream, "%.*s\\%c", (int)digits, text, text[digits]);
        text += digits + 1;
    }
    put_text(stream, text);
    fputs(closing, stream);
}

static void put_table(FILE *stream, const char *heading, struct page_table table)
{
    if (table.rows.count < 2)
        return;
    put_block(stream, heading, table.title, "\n\n");
    if (!text_empty(table.caption))
        put_block(stream, "", table.caption, "\n\n");
    EACH (row, table.rows) {
        EACH (cell, *row) {
            fputs("| ", stream);
            put_text(stream, *cell);
            fputc(' ', stream);
        }
        fputs("|\n", stream);
        for (int i = 0; row == table.rows.items && i < row->count; i++)
            fputs(i + 1 < row->count ? "|---" : "|---|\n", stream);
    }
    fputc('\n', stream);
}

/* A mean with no interval has no word of doubt before it otherwise. */
static const char *overall_wording(struct arena *arena, const struct pair *pair)
{
    if (!pair->results)
        return "none";
    const bool is_bare_mean = pair->results > 1 && !estimate_has_interval(&pair->overall);
    return arena_printf(arena, "%s%s", is_bare_mean ? "not confirmed: " : "",
                        estimate_wording(&pair->overall).text);
}

static struct page_table table_of_overall(struct arena *arena, const struct comparison *comparison)
{
    struct page_table table = {
        .title = "Overall cost",
        .caption = arena_printf(arena, "%s %s", report_overall_limits(arena, comparison, NULL), page_method)};
    TABLE_ADD(arena, &table, "Comparison", "Cost", "Covers");
    EACH (pair, comparison->pairs)
        TABLE_ADD(arena, &table, report_pair_label(arena, comparison, pair), overall_wording(arena, pair),
                  arena_copy(arena, report_coverage(pair).text));
    return table;
}

static struct page_table table_of_result(struct arena *arena, const struct comparison *comparison,
                                         const struct row *row)
{
    const struct shown_unit unit = report_unit(comparison, row);
    struct page_table table = {.title = report_row_title(arena, row),
                               .caption = page_row_meaning(arena, comparison, row)};
    TABLE_ADD(arena, &table, "Configuration", "Value", "Verdict");
    EACH (column, comparison->columns) {
        const int index = INDEX_OF(column, comparison->columns);
        if (!row_reading(row, index)->result)
            continue;
        struct strings verdicts = {0};
        EACH (pair, comparison->pairs)
            if (pair->other == index)
                strings_add(arena, &verdicts, page_verdict(arena, comparison, row, pair));
        if (!verdicts.count && comparison_is_baseline(comparison, index))
            strings_add(arena, &verdicts, "baseline");
        TABLE_ADD(arena, &table,
                  arena_printf(arena, "%s%s", column->highlighted ? "\u25B6 " : "", column->label),
                  page_value(arena, row_reading(row, index), unit), strings_join(arena, &verdicts, "; "));
    }
    return table;
}

/* The plot is a block of indented code, in which nothing is markup. */
static void put_curve(FILE *stream, const struct comparison *comparison, const struct curve *curve,
                      const struct row *row)
{
    enum { PLOT_WIDTH = 72 };
    struct arena arena = {0};
    put_table(stream, "## ", table_of_curve(&arena, comparison, curve, row));
    struct canvas canvas = canvas_new(&arena, PLOT_WIDTH);
    report_curve_plot(&canvas, curve, row);
    EACH (line, canvas) {
        int end = (*line)->count;
        while (end && (*line)->items[end - 1].character == ' ')
            end--;
        fprintf(stream, "    %s\n", line_text(&arena, *line, 0, end));
    }
    if (canvas.count)
        fputc('\n', stream);
    arena_free(&arena);
}

bool export_markdown(const struct comparison *comparison, int width, FILE *stream, struct error *err)
{
    (void)width, (void)err;
    struct arena arena = {0};
    put_block(stream, "# ", page_title(&arena, comparison), "\n\n");
    EACH (session, comparison->sessions)
        if (!text_empty((*session)->description))
            put_block(stream, "", (*session)->description, "\n\n");
    put_table(stream, "## ", table_of_overall(&arena, comparison));
    const struct strings conditions = report_conditions(&arena, comparison);
    EACH (sentence, conditions)
        put_block(stream, "", *sentence, "\n\n");
    if (comparison->notes.count)
        fputs("## Warnings\n\n", stream);
    EACH (note, comparison->notes)
        put_block(stream, "- ", *note,
                  INDEX_OF(note, comparison->notes) + 1 < comparison->notes.count ? "\n" : "\n\n");
    EACH (row, comparison->rows)
        EACH (curve, comparison->curves)
            put_curve(stream, comparison, curve, row);
    EACH (change, comparison->cost_changes)
        put_table(stream, "## ", table_of_cost_change(&arena, comparison, change));
    put_table(stream, "## ", table_of_kernels(&arena, comparison));
    put_table(stream, "## ", table_of_differences(&arena, comparison));
    put_table(stream, "## ", table_of_read_back(&arena, comparison));
    put_table(stream, "## ", table_of_mean_costs(&arena, comparison));
    put_table(stream, "## ", table_of_means(&arena, comparison));
    put_table(stream, "## ", table_of_wins(&arena, comparison));
    if (comparison->options.systems)
        put_table(stream, "## ", table_of_systems(&arena, comparison));
    if (comparison->options.runs)
        put_table(stream, "## ", table_of_runs(&arena, comparison));
    fputs("## Results\n\n", stream);
    EACH (row, comparison->rows) {
        put_table(stream, "### ", table_of_result(&arena, comparison, row));
        arena_free(&arena);
    }
    arena_free(&arena);
    return true;
}

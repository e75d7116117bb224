/* A report for an issue or a wiki, in GitHub's dialect. */
#include "../format.h"
#include "page.h"
#include "page_texts.h"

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

/* Within code nothing is markup, so only what a terminal would act on is replaced. */
static void put_sentence(const struct page *page, const char *text)
{
    const struct strings pieces = page_split_at_commands(page->arena, text);
    for (int i = 0; i < pieces.count; i++)
        if (i % 2)
            fprintf(page->stream, "`%s`", text_safe(page->arena, pieces.items[i]));
        else
            put_text(page->stream, pieces.items[i]);
}

/* Text at the start of a block could also open a list, a rule or indented code. */
static void put_block(const struct page *page, const char *opening, const char *text, const char *closing)
{
    fputs(opening, page->stream);
    text += strspn(text, " \t\r\n");
    const size_t digits = strspn(text, "0123456789");
    if (text[digits] && strchr(digits ? ".)" : "-+=[", text[digits])) {
        fprintf(page->stream, "%.*s\\%c", (int)digits, text, text[digits]);
        text += digits + 1;
    }
    put_sentence(page, text);
    fputs(closing, page->stream);
}

static void put_heading(const struct page *page, enum heading_level level, const char *text)
{
    put_block(page, level == LEVEL_SECTION ? "## " : "### ", text, "\n\n");
}

static void put_paragraph(const struct page *page, const char *text)
{
    put_block(page, "", text, "\n\n");
}

static void put_list(const struct page *page, enum list_kind kind, const struct strings *items)
{
    (void)kind;
    EACH (item, *items)
        put_block(page, "- ", *item, "\n");
    fputc('\n', page->stream);
}

/* The fence is longer than any run of backticks within it. */
static void put_code(const struct page *page, const struct strings *lines)
{
    size_t length = strlen("```");
    EACH (line, *lines)
        for (const char *run = strchr(*line, '`'); run; run = strchr(run + strspn(run, "`"), '`'))
            if (strspn(run, "`") >= length)
                length = strspn(run, "`") + 1;
    const char *fence = memset(arena_alloc(page->arena, length + 1), '`', length);
    fprintf(page->stream, "%s\n", fence);
    EACH (line, *lines)
        fprintf(page->stream, "%s\n", text_safe(page->arena, *line));
    fprintf(page->stream, "%s\n\n", fence);
}

static void put_table(const struct page *page, const struct page_table *table)
{
    FILE *stream = page->stream;
    EACH (row, table->rows) {
        EACH (cell, *row) {
            fputs("| ", stream);
            put_text(stream, *cell);
            fputc(' ', stream);
        }
        fputs("|\n", stream);
        for (int i = 0; row == table->rows.items && i < row->count; i++)
            fputs(i + 1 < row->count ? "|---" : "|---|\n", stream);
    }
    fputc('\n', stream);
}

static void put_bars(const struct page *page, const struct bar_chart *chart)
{
    struct page_table table = {0};
    TABLE_ADD(page->arena, &table, chart->label_heading, chart->wording_heading);
    EACH (bar, chart->bars)
        TABLE_ADD(page->arena, &table, bar->label, bar->wording);
    put_table(page, &table);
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

static void put_results(const struct page *page)
{
    EACH (row, page->comparison->rows) {
        page_put_table(page, LEVEL_PART, table_of_result(page->arena, page->comparison, row));
        arena_free(page->arena);
    }
}

static void put_curve(const struct page *page, const struct curve *curve, const struct row *row)
{
    enum { PLOT_WIDTH = 72 };
    struct canvas canvas = canvas_new(page->arena, PLOT_WIDTH);
    struct strings lines = {0};
    report_curve_plot(&canvas, curve, row);
    EACH (line, canvas) {
        int end = (*line)->count;
        while (end && (*line)->items[end - 1].character == ' ')
            end--;
        strings_add(page->arena, &lines, line_text(page->arena, *line, 0, end));
    }
    if (lines.count)
        put_code(page, &lines);
}

bool export_markdown(const struct comparison *comparison, int width, FILE *stream, struct error *err)
{
    static const struct page_format markdown = {.heading = put_heading,
                                                .paragraph = put_paragraph,
                                                .remark = put_paragraph,
                                                .list = put_list,
                                                .code = put_code,
                                                .table = put_table,
                                                .bars = put_bars,
                                                .curve = put_curve,
                                                .results = put_results};
    (void)width, (void)err;
    struct arena arena = {0};
    const struct page page = {stream, comparison, &arena, &markdown};
    const char *subtitle = page_subtitle(&arena, comparison);
    put_block(&page, "# ", page_title(&arena, comparison), "\n\n");
    if (*subtitle)
        put_paragraph(&page, subtitle);
    page_write(&page);
    fprintf(stream, "Written by %s.\n", PACKAGE_STRING);
    arena_free(&arena);
    return true;
}

/* A report as one HTML page that needs no script and no other file. */
#include "html.h"

#include "../format.h"

#include "mitibench/file.h"

#include <string.h>

static void put_sentence(const struct page *page, const char *text)
{
    const struct strings pieces = page_split_at_commands(page->arena, text);
    for (int i = 0; i < pieces.count; i++)
        html_put(page, i % 2 ? "<code>%s</code>" : "%s", pieces.items[i]);
}

static void put_heading(const struct page *page, enum heading_level level, const char *text)
{
    html_put(page, "<h%d>%s</h%d>\n", (int)level, text, (int)level);
}

static void put_paragraph(const struct page *page, const char *text)
{
    html_put(page, "<p>");
    put_sentence(page, text);
    html_put(page, "</p>\n");
}

static void put_remark(const struct page *page, const char *text)
{
    html_put(page, "<p class='quiet'>");
    put_sentence(page, text);
    html_put(page, "</p>\n");
}

static void put_list(const struct page *page, enum list_kind kind, const struct strings *items)
{
    static const char *const styles[] = {[LIST_PLAIN] = "",
                                         [LIST_QUIET] = "quiet",
                                         [LIST_CONCLUSION] = "card conclusion",
                                         [LIST_WARNINGS] = "card warnings"};
    html_put(page, "<ul class='%s'>\n", styles[kind]);
    EACH (item, *items) {
        html_put(page, "<li>");
        put_sentence(page, *item);
        html_put(page, "</li>\n");
    }
    html_put(page, "</ul>\n");
}

static void put_code(const struct page *page, const struct strings *lines)
{
    html_put(page, "<pre class='card'>");
    EACH (line, *lines)
        html_put(page, text_starts(*line, "# ") ? "<span class='comment'>%s</span>\n" : "%s\n", *line);
    html_put(page, "</pre>\n");
}

/* Its interval goes below it. */
static void put_cost(const struct page *page, const char *text, const struct estimate *estimate)
{
    const char *rest = strstr(text, " [");
    if (!rest)
        rest = strstr(text, " (");
    const size_t length = rest ? (size_t)(rest - text) : strlen(text);
    html_put(page, "<td><span class='figure %s'>%s</span><span class='range'>%s</span></td>",
             html_verdict_class(estimate), arena_copy_bytes(page->arena, text, length), text + length);
}

static void put_table(const struct page *page, const struct page_table *table)
{
    html_put(page, "<div class='card scroll' tabindex='0'><table class='%s'>\n<thead><tr>",
             table->costs.count ? "matrix" : "");
    EACH (cell, table->rows.items[0])
        html_put(page, "<th scope='col'>%s</th>", *cell);
    html_put(page, "</tr></thead>\n");
    int next_cost = 0;
    for (int row = 1; row < table->rows.count; row++) {
        const struct strings *cells = &table->rows.items[row];
        html_put(page, "<tr>");
        for (int column = 0; column < cells->count; column++) {
            const struct table_cost *cost =
                next_cost < table->costs.count ? &table->costs.items[next_cost] : NULL;
            if (cost && cost->row == row && cost->column == column) {
                put_cost(page, cells->items[column], cost->estimate);
                next_cost++;
            } else {
                html_put(page, "<td>%s</td>", cells->items[column]);
            }
        }
        html_put(page, "</tr>\n");
    }
    html_put(page, "</table></div>\n");
}

static void put_header(const struct page *page, const char *style)
{
    const char *title = page_title(page->arena, page->comparison);
    html_put(page,
             "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
             "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
             "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src "
             "'unsafe-inline'\">\n"
             "<title>%s</title>\n<style>\n",
             title);
    fputs(style, page->stream);
    html_put(page,
             "</style>\n</head>\n<body>\n<header><h1>%s</h1>\n<p class='quiet'>%s</p></header>\n<main>\n",
             title, page_subtitle(page->arena, page->comparison));
}

bool export_html(const struct comparison *comparison, int width, FILE *stream, struct error *err)
{
    static const struct page_format html = {.has_pictures = true,
                                            .heading = put_heading,
                                            .paragraph = put_paragraph,
                                            .remark = put_remark,
                                            .list = put_list,
                                            .code = put_code,
                                            .table = put_table,
                                            .bars = html_bars,
                                            .curve = html_curve,
                                            .results = html_results};
    (void)width;
    struct arena arena = {0};
    const struct page page = {stream, comparison, &arena, &html};
    const char *style =
        file_read_text(&arena, arena_printf(&arena, "%s/page.css", path_data(&arena, "style")), MIB, err);
    const bool has_style = style != NULL;
    if (has_style) {
        put_header(&page, style);
        page_write(&page);
        html_put(&page, "</main>\n<footer class='quiet'><p>Written by %s.</p></footer>\n</body>\n</html>\n",
                 PACKAGE_STRING);
    }
    arena_free(&arena);
    return has_style || error_prefix(err, "the page's style sheet is not installed");
}

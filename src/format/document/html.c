/* One page that needs no script and no other file. */
#include "html.h"

#include "../format.h"

#include "mitibench/file.h"

#include <math.h>

enum { MOST_OPEN_CHARTS = 4 };

static void put_header(const struct page *page, const char *style)
{
    const struct comparison *comparison = page->comparison;
    const char *title = page_title(page->arena, comparison);
    html_put(page,
             "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
             "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
             "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src "
             "'unsafe-inline'\">\n"
             "<title>%s</title>\n<style>\n",
             title);
    fputs(style, page->stream);
    html_put(page, "</style>\n</head>\n<body>\n<header><h1>%s</h1>\n", title);
    struct strings machines = {0};
    EACH (column, comparison->columns)
        strings_add(page->arena, &machines, machine_headline(page->arena, column->configuration->machine));
    strings_drop_repeats(&machines);
    html_put(page, "<p class='quiet'>%d configuration%s, %d result%s", comparison->columns.count,
             text_plural(comparison->columns.count), comparison->rows.count,
             text_plural(comparison->rows.count));
    if (machines.count == 1 && *machines.items[0])
        html_put(page, " &middot; %s", text_replace(page->arena, machines.items[0], "   ", " \u00B7 "));
    html_put(page, "</p>\n");
    EACH (session, comparison->sessions)
        if (!text_empty((*session)->description))
            html_put(page, "<p>%s</p>\n", (*session)->description);
    html_put(page,
             "<p class='quiet'><a class='jump' href='#results'>Go to the results</a></p></header>\n<main>\n");
}

/* Only a confirmed cost is set in large type. */
static void put_headline(const struct page *page, const struct pair *pair)
{
    const struct estimate *overall = &pair->overall;
    html_put(page, "<div class='card'><h3>%s</h3>", report_pair_label(page->arena, page->comparison, pair));
    if (report_verdict_role(overall) != ROLE_UNCLEAR)
        html_put(page, "<p class='figure %s'>%s</p>", html_verdict_class(overall),
                 estimate_cost_text(overall).text);
    else if (!pair->results)
        html_put(page, "<p class='finding'>No overall cost</p>");
    else
        html_put(page, "<p class='finding'>%s</p>",
                 estimate_verdict(overall) == VERDICT_NO_DIFFERENCE ? "No difference" : "Not confirmed");
    if (pair->results)
        html_put(page, "<p>%s</p><p class='quiet'>Extra time, %s%s</p>", estimate_wording(overall).text,
                 pair->results > 1 ? "as the geometric mean of " : "in ", report_coverage(pair).text);
    if (pair->results > 1 || pair->loops || pair->left_out.count)
        html_put(page, "<p class='quiet'>%s</p>", report_overall_limits(page->arena, page->comparison, pair));
    html_put(page, "</div>\n");
}

static void put_findings(const struct page *page)
{
    const struct comparison *comparison = page->comparison;
    if (comparison->pairs.count) {
        html_put(page, "<section><h2>Overall cost</h2><div class='headlines'>\n");
        EACH (pair, comparison->pairs)
            put_headline(page, pair);
        html_put(page, "</div>\n");
        const struct strings conditions = report_conditions(page->arena, comparison);
        EACH (sentence, conditions)
            html_put(page, "<p>%s</p>\n", *sentence);
        html_put(page, "</section>\n");
    }
    if (comparison->notes.count) {
        html_put(page, "<section class='card warnings'><h2>Warnings</h2><ul>\n");
        EACH (note, comparison->notes)
            html_put(page, "<li>%s</li>\n", *note);
        html_put(page, "</ul></section>\n");
    }
}

static void put_cost_charts(const struct page *page)
{
    const struct comparison *comparison = page->comparison;
    int charts = 0;
    EACH (pair, comparison->pairs) {
        if (!comparison_has_costs(comparison, pair))
            continue;
        if (!charts)
            html_put(
                page,
                "<section><h2>Cost of each result</h2><p class='quiet'>Right of zero is slower. A whisker is "
                "the interval, where there is one. Only a confirmed cost or saving has colour.</p>\n");
        html_put(page, "<details class='card' %s><summary>%s</summary>\n",
                 charts < MOST_OPEN_CHARTS ? "open" : "", report_pair_label(page->arena, comparison, pair));
        charts++;
        html_cost_chart(page, INDEX_OF(pair, comparison->pairs));
        html_put(page, "</details>\n");
        arena_free(page->arena);
    }
    if (charts)
        html_put(page, "</section>\n");
}

bool export_html(const struct comparison *comparison, int width, FILE *stream, struct error *err)
{
    (void)width;
    struct arena arena = {0};
    const struct page page = {stream, comparison, &arena};
    const char *style =
        file_read_text(&arena, arena_printf(&arena, "%s/page.css", path_data(&arena, "style")), MIB, err);
    const bool has_style = style != NULL;
    if (has_style) {
        put_header(&page, style);
        put_findings(&page);
        html_curves(&page);
        put_cost_charts(&page);
        EACH (change, comparison->cost_changes)
            html_table(&page, table_of_cost_change(&arena, comparison, change));
        html_table(&page, table_of_kernels(&arena, comparison));
        html_table(&page, table_of_differences(&arena, comparison));
        html_table(&page, table_of_read_back(&arena, comparison));
        html_table(&page, table_of_mean_costs(&arena, comparison));
        html_table(&page, table_of_means(&arena, comparison));
        html_table(&page, table_of_wins(&arena, comparison));
        html_table(&page, table_of_systems(&arena, comparison));
        html_table(&page, table_of_runs(&arena, comparison));
        html_results(&page);
        html_put(&page,
                 "</main>\n<footer class='quiet'><p>%s</p><p>Written by %s.</p></footer>\n</body>\n</html>\n",
                 page_method, PACKAGE_STRING);
    }
    arena_free(&arena);
    return has_style || error_prefix(err, "the page's style sheet is not installed");
}

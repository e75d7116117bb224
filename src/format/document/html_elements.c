/* Writes escaped markup, and the elements that several sections of the page use. */
#include "html.h"

#include <math.h>

enum { PALETTE_SIZE = 8 }; /* .c0 to .c7 in page.css */

static void put_escaped(FILE *stream, const char *text)
{
    for (wchar_t c = text_next(&text); c; c = text_next(&text))
        if (c > '~' || wcschr(L"<>&\"'", c))
            fprintf(stream, "&#%d;", (int)c);
        else
            fputc((int)c, stream);
}

void html_put(const struct page *page, const char *markup, ...)
{
    va_list arguments;
    va_start(arguments, markup);
    for (; *markup; markup++) {
        if (*markup != '%') {
            fputc(*markup, page->stream);
            continue;
        }
        markup++;
        if (*markup == '%')
            fputc('%', page->stream);
        else if (*markup == 's')
            put_escaped(page->stream, va_arg(arguments, const char *));
        else if (*markup == 'd')
            fprintf(page->stream, "%d", va_arg(arguments, int));
        else
            fprintf(page->stream, "%.2f", va_arg(arguments, double));
    }
    va_end(arguments);
}

const char *html_role_class(enum role role)
{
    if (role == ROLE_UNCLEAR)
        return "unclear";
    return role == ROLE_COSTS ? "costs" : "saves";
}

const char *html_verdict_class(const struct estimate *estimate)
{
    return html_role_class(report_verdict_role(estimate));
}

struct phrase html_column_class(const struct page *page, int column)
{
    return phrase_of("c%d%s", column % PALETTE_SIZE,
                     page->comparison->columns.items[column].highlighted ? " highlighted" : "");
}

void html_verdicts(const struct page *page, const struct row *row, int column)
{
    const struct comparison *comparison = page->comparison;
    html_put(page, "<span class='verdict'>");
    if (comparison_pair_of(comparison, column) < 0 && comparison_is_baseline(comparison, column))
        html_put(page, "<span class='quiet'>baseline</span>");
    EACH (pair, comparison->pairs)
        if (pair->other == column)
            html_put(page, "<span class='%s'>%s</span>",
                     html_verdict_class(row_estimate(row, INDEX_OF(pair, comparison->pairs))),
                     page_verdict(page->arena, comparison, row, pair));
    html_put(page, "</span>");
}

double html_scatter(int index)
{
    return 30 + 40 * fmod(0.5 + 0.618 * index, 1);
}

void html_open_chart(const struct page *page, const struct axis *axis, const char *unit)
{
    html_put(page, "<svg class='lines' aria-hidden='true'>");
    for (int i = 0; i <= axis->steps; i++) {
        const double y = 100 - 100.0 * i / axis->steps;
        html_put(page,
                 "<line class='grid' x2='100%%' y1='%f%%' y2='%f%%'/><text x='-8' y='%f%%' dy='4' "
                 "text-anchor='end'>%s</text>",
                 y, y, y, phrase_of("%g%s", axis_tick(axis, i), unit).text);
    }
}

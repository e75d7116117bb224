/* Writes PTS's text with bars. */
#include "pts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One row of a graph. */
struct bar {
    const char *identifier, *text;
    double value; /* NAN for a row without a bar */
};

static void put_repeated(FILE *stream, char c, int count)
{
    for (int i = 0; i < count; i++)
        putc_unlocked(c, stream);
}

static int decimals_of(const char *number)
{
    const char *point = strchr(number, '.');
    return point ? (int)strlen(point + 1) : 0;
}

static const char *series_summary(struct arena *arena, const struct entry *entry)
{
    double least = INFINITY, most = -INFINITY, mean = 0;
    EACH (reading, entry->series) {
        least = fmin(least, *reading);
        most = fmax(most, *reading);
        mean += *reading / entry->series.count;
    }
    return arena_printf(arena, "MIN: %s  AVG: %s  MAX: %s", number_figure(least).text,
                        number_figure(mean).text, number_figure(most).text);
}

static struct bar bar_of(struct arena *arena, const struct row *row, const struct reading *reading)
{
    const struct entry *entry = reading->entry;
    if (entry->error)
        return (struct bar){.text = "FAILED", .value = NAN};
    if (row->heading.shape == SHAPE_SERIES && entry->series.count)
        return (struct bar){.text = series_summary(arena, entry), .value = NAN};
    if (entry->text && (row->heading.shape != SHAPE_SCALAR || isnan(entry->stated)))
        return (struct bar){.text = text_safe(arena, entry->text), .value = NAN};
    if (!isfinite(reading->value))
        return (struct bar){.value = NAN};
    const char *spelling = pts_spelling(reading);
    return (struct bar){.text = spelling ? spelling : arena_copy(arena, number_figure(reading->value).text),
                        .value = reading->value};
}

/* PTS pads to the most decimals, and to two at most when every value is 10 or more. */
static void align_decimals(struct arena *arena, struct bar *bars, int count)
{
    int decimals = 0;
    double least = INFINITY;
    for (const struct bar *bar = bars; bar < bars + count; bar++) {
        if (isnan(bar->value) || strchr(bar->text, 'e'))
            continue;
        decimals = int_max(decimals, decimals_of(bar->text));
        least = fmin(least, bar->value);
    }
    if (least >= 10)
        decimals = int_min(decimals, 2);
    for (struct bar *bar = bars; bar < bars + count; bar++)
        if (!isnan(bar->value) && !strchr(bar->text, 'e') && decimals_of(bar->text) != decimals)
            bar->text = arena_printf(arena, "%.*f", decimals, bar->value);
}

static void put_bars(FILE *stream, const struct bar *bars, int count, int width)
{
    int identifiers = 0, values = 0;
    double largest = 0;
    for (const struct bar *bar = bars; bar < bars + count; bar++) {
        identifiers = int_max(identifiers, text_width(bar->identifier));
        values = int_max(values, isnan(bar->value) ? 0 : (int)strlen(bar->text));
        largest = fmax(largest, bar->value);
    }
    const int room = int_max(width - identifiers - values - (int)strlen(" .  |"), 0);
    for (const struct bar *bar = bars; bar < bars + count; bar++) {
        fputs(bar->identifier, stream);
        put_repeated(stream, ' ', 1);
        put_repeated(stream, '.', identifiers + 1 - text_width(bar->identifier));
        put_repeated(stream, ' ', 1);
        fputs(bar->text, stream);
        if (!isnan(bar->value)) {
            put_repeated(stream, ' ', values + 1 - (int)strlen(bar->text));
            put_repeated(stream, '|', 1);
            put_repeated(stream, '=', bar->value > 0 ? (int)lround(bar->value / largest * room) : 0);
        }
        put_repeated(stream, '\n', 1);
    }
}

static void put_result(FILE *stream, const struct comparison *comparison, const struct pts_system *systems,
                       const struct row *row, int width)
{
    static const char *const directions[] = {[DIRECTION_UNKNOWN] = "",
                                             [DIRECTION_LOWER] = " < Lower Is Better",
                                             [DIRECTION_HIGHER] = " > Higher Is Better"};
    struct arena arena = {0};
    const struct heading *heading = &row->heading;
    fprintf(stream, "%s%s%s\n%s\n%s%s\n", text_safe(&arena, heading->title),
            text_empty(heading->version) ? "" : " ", text_safe(&arena, text_or(heading->version, "")),
            text_safe(&arena, heading->description), text_safe(&arena, heading->unit),
            directions[heading->direction]);
    struct bar *bars = ARENA_ARRAY(&arena, struct bar, comparison->columns.count);
    int count = 0;
    for (int i = 0; i < comparison->columns.count; i++) {
        if (!row_reading(row, i)->result)
            continue;
        bars[count] = bar_of(&arena, row, row_reading(row, i));
        bars[count].identifier = systems[i].identifier;
        if (bars[count].text)
            count++;
    }
    align_decimals(&arena, bars, count);
    put_bars(stream, bars, count, width);
    arena_free(&arena);
}

bool export_pts_text(const struct comparison *comparison, int width, FILE *stream, struct error *err)
{
    (void)err;
    struct arena arena = {0};
    const struct pts_preamble preamble = pts_preamble(&arena, comparison);
    fprintf(stream, "%s\n%s%s%s\n\n\n", preamble.title, preamble.description,
            *preamble.description && preamble.notes.count ? " " : "",
            strings_join(&arena, &preamble.notes, " "));
    for (int i = 0; i < comparison->columns.count; i++)
        fprintf(stream, "%s: \n\n\t%s\n\n\t%s\n\n", preamble.systems[i].identifier,
                preamble.systems[i].hardware, preamble.systems[i].software);
    EACH (row, comparison->rows) {
        fputs(row == comparison->rows.items ? "\n" : "\n\n", stream);
        put_result(stream, comparison, preamble.systems, row, width);
    }
    arena_free(&arena);
    return true;
}

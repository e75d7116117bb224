/* What stands behind a result: its samples, its resource use, its failures. */
#include "mitibench/report.h"

#include <math.h>

static int label_width(const struct canvas *canvas, const struct comparison *comparison)
{
    int width = 0;
    EACH (column, comparison->columns)
        width = int_max(width, text_width(column->label));
    return int_min(width, canvas->width / 3);
}

static bool is_shown(const struct row *row, const struct pair *pair, int column)
{
    return row_reading(row, column)->samples.count &&
           (!pair || column == pair->baseline || column == pair->other);
}

/* The axis on which samples are drawn. */
struct strip {
    double low, high; /* in the row's unit */
    int width;        /* columns */
};

static int strip_position(const struct strip *strip, double value)
{
    const double share = strip->high > strip->low ? (value - strip->low) / (strip->high - strip->low) : 0.5;
    return (int)lround(fmin(fmax(share, 0), 1) * (strip->width - 1));
}

static void draw_strip(struct line *line, const struct reading *reading, const struct strip *strip)
{
    static const wchar_t densities[] = {' ', '.', ':'}; /* no sample, one, several */
    int *counts = ARENA_ARRAY(line->arena, int, strip->width);
    EACH (sample, reading->samples)
        counts[strip_position(strip, sample->value)]++;
    const int median =
        strip_position(strip, statistics_median(samples_values(line->arena, &reading->samples)));
    for (int i = 0; i < strip->width; i++) {
        if (i == median)
            line_add(line, ROLE_MARK, "|");
        else
            line_repeat(line, ROLE_BASELINE, densities[int_min(counts[i], COUNT_OF(densities) - 1)], 1);
    }
}

void report_samples(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                    const struct pair *pair)
{
    const int labels = label_width(canvas, comparison);
    struct strip strip = {NAN, NAN, int_max(canvas->width - labels - 6, 8)};
    for (int i = 0; i < comparison->columns.count; i++)
        for (int k = 0; is_shown(row, pair, i) && k < row_reading(row, i)->samples.count; k++) {
            strip.low = fmin(strip.low, row_reading(row, i)->samples.items[k].value);
            strip.high = fmax(strip.high, row_reading(row, i)->samples.items[k].value);
        }
    if (isnan(strip.low))
        return;
    const struct shown_unit unit = report_unit(comparison, row);
    struct line *axis = canvas_line(canvas);
    line_fit(axis, labels + 5);
    line_add(axis, ROLE_QUIET, number_figure(strip.low * unit.factor).text);
    line_fit(axis, int_max(axis->count + 1, labels + 2 + strip.width / 2));
    line_add(axis, ROLE_QUIET, number_figure((strip.low + strip.high) / 2 * unit.factor).text);
    line_end_with(axis, ROLE_QUIET,
                  phrase_of("%s %.12s", number_figure(strip.high * unit.factor).text, unit.name).text,
                  canvas->width - 1);
    for (int i = 0; i < comparison->columns.count; i++) {
        if (!is_shown(row, pair, i))
            continue;
        struct line *line = canvas_line(canvas);
        line_fit(line, 3);
        line_left(line, ROLE_TEXT, comparison->columns.items[i].label, labels);
        line_fit(line, labels + 5);
        draw_strip(line, row_reading(row, i), &strip);
    }
}

/* The median of the member of struct usage at `offset`, where it is known. */
static double median_of(struct arena *arena, const struct samples *samples, size_t offset)
{
    double *values = ARENA_ARRAY(arena, double, samples->count);
    int count = 0;
    EACH (sample, *samples)
        if (sample->usage && !isnan(*(const double *)((const char *)sample->usage + offset)))
            values[count++] = *(const double *)((const char *)sample->usage + offset);
    return statistics_median((struct values){values, count});
}

static void draw_usage(struct line *line, const struct reading *reading, int width)
{
#define MEDIAN(member) median_of(line->arena, &reading->samples, offsetof(struct usage, member))
    const struct usage *first = reading->samples.items[0].usage;
    const double figures[] = {reading->samples.count,
                              reading_spread(reading) * 100,
                              MEDIAN(user) * 1e3,
                              MEDIAN(system) * 1e3,
                              MEDIAN(minor_faults) + MEDIAN(major_faults),
                              MEDIAN(voluntary_switches) + MEDIAN(involuntary_switches),
                              MEDIAN(peak_memory_kib) / 1024};
    const char *const formats[] = {
        "%.0f", "%.1f%%", "%.1f", "%.1f", "%.0f", "%.0f", first && first->peak_is_bound ? "<%.1f" : "%.1f"};
#undef MEDIAN
    for (int i = 0; i < COUNT_OF(figures); i++)
        line_right(line, ROLE_TEXT, isnan(figures[i]) ? "?" : phrase_of(formats[i], figures[i]).text, width);
}

void report_usage(struct canvas *canvas, const struct comparison *comparison, const struct row *row)
{
    static const char *const headings[] = {"trials", "spread", "user ms", "sys ms",
                                           "faults", "switch", "MiB"};
    const int labels = label_width(canvas, comparison);
    const int width = int_clamp((canvas->width - labels - 4) / COUNT_OF(headings), 7, 11);
    struct line *heading = NULL;
    for (int i = 0; i < comparison->columns.count; i++) {
        if (!row_reading(row, i)->samples.count)
            continue;
        if (!heading) {
            heading = canvas_line(canvas);
            line_fit(heading, labels + 3);
            for (int k = 0; k < COUNT_OF(headings); k++)
                line_right(heading, ROLE_QUIET, headings[k], width);
        }
        struct line *line = canvas_line(canvas);
        line_fit(line, 3);
        line_left(line, ROLE_TEXT, comparison->columns.items[i].label, labels);
        draw_usage(line, row_reading(row, i), width);
    }
    if (heading)
        canvas_wrap(canvas, ROLE_QUIET, "   ",
                    "Medians of whole trials, start-up included. Spread is half the distance between the "
                    "quartiles; MiB is peak memory.");
}

void report_failures(struct canvas *canvas, const struct comparison *comparison, const struct row *row)
{
    const char *previous = NULL;
    for (int i = 0; i < comparison->columns.count; i++) {
        const struct entry *entry = row_reading(row, i)->entry;
        if (!entry || !entry->error || text_equal(entry->error, previous))
            continue;
        if (!report_failure_is_short(canvas, entry))
            canvas_wrap(canvas, ROLE_ERROR, "   ",
                        arena_printf(canvas->arena, "%s: %s%s", comparison->columns.items[i].label,
                                     entry->error, text_empty(entry->output) ? "" : ". Its last output:"));
        char *rest = arena_copy(canvas->arena, entry->output);
        for (const char *text = text_next_line(&rest); text; text = text_next_line(&rest))
            canvas_wrap(canvas, ROLE_QUIET, "   > ", text);
        previous = entry->error;
    }
}

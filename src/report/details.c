/* What stands behind a result: all its evidence, its resource use, its failures. */
#include "mitibench/report.h"

#include <math.h>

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

enum { USAGE_FIGURES = 7, LEAST_USAGE_WIDTH = 8, WIDEST_USAGE = 11 };

static struct phrase usage_text(const char *format, double figure, int width)
{
    if (isnan(figure))
        return phrase_of("?");
    const struct phrase text = phrase_of(format, figure);
    return text_width(text.text) < width ? text : number_within(figure, width - 1);
}

static void draw_usage(struct line *line, const struct reading *reading, int width)
{
#define MEDIAN(member) median_of(line->arena, &reading->samples, offsetof(struct usage, member))
    const struct usage *first = reading->samples.items[0].usage;
    const double figures[USAGE_FIGURES] = {reading->samples.count,
                                           reading_spread(reading) * 100,
                                           MEDIAN(user) * 1e3,
                                           MEDIAN(system) * 1e3,
                                           MEDIAN(minor_faults) + MEDIAN(major_faults),
                                           MEDIAN(voluntary_switches) + MEDIAN(involuntary_switches),
                                           MEDIAN(peak_memory_kib) / 1024};
    const char *const formats[USAGE_FIGURES] = {
        "%.0f", "%.1f%%", "%.1f", "%.1f", "%.0f", "%.0f", first && first->peak_is_bound ? "<%.1f" : "%.1f"};
#undef MEDIAN
    for (int i = 0; i < USAGE_FIGURES; i++)
        line_figure(line, ROLE_TEXT, usage_text(formats[i], figures[i], width).text, width);
}

void report_usage(struct canvas *canvas, const struct comparison *comparison, const struct row *row)
{
    static const char *const headings[USAGE_FIGURES] = {"trials", "spread", "user ms", "sys ms",
                                                        "faults", "switch", "MiB"};
    const struct labels labels = report_labels(canvas->arena, comparison, canvas->width - 4);
    /* A label that leaves the figures no room gets a line of its own. */
    const bool is_beside = 3 + labels.width + USAGE_FIGURES * LEAST_USAGE_WIDTH < canvas->width;
    const int left = is_beside ? 3 + labels.width : 2;
    const int width = int_clamp((canvas->width - left - 1) / USAGE_FIGURES, LEAST_USAGE_WIDTH, WIDEST_USAGE);
    struct line *heading = NULL;
    EACH (reading, row->present) {
        if (!reading->samples.count)
            continue;
        if (!heading) {
            canvas_line(canvas);
            heading = canvas_line(canvas);
            line_fit(heading, left);
            for (int k = 0; k < USAGE_FIGURES; k++)
                line_right(heading, ROLE_QUIET, headings[k], width);
        }
        struct line *line = canvas_line(canvas);
        line_printf(line, ROLE_TEXT, "   %s", labels.texts.items[reading->column]);
        if (!is_beside)
            line = canvas_line(canvas);
        line_fit(line, left);
        draw_usage(line, reading, width);
    }
    if (heading)
        canvas_wrap(canvas, ROLE_QUIET, "   ",
                    "Medians of whole trials, start-up included. Spread is half the distance between the "
                    "quartiles; MiB is peak memory.");
}

void report_evidence(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                     const struct pair *pair)
{
    report_histograms(canvas, comparison, row, pair);
    report_rounds(canvas, comparison, row, pair);
    report_boots(canvas, comparison, row, pair);
    report_usage(canvas, comparison, row);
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

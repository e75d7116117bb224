/* Each configuration's samples on one axis: as a strip of one line, or as a histogram. */
#include "mitibench/report.h"

#include "plot.h"

#include <math.h>

enum { INDENT = 3, LABEL_GAP = 2, HISTOGRAM_HEIGHT = 2, AXIS_FIGURE_WIDTH = 9 };

struct sample_axis {
    const struct row *row;
    const struct pair *pair; /* whose sides alone are shown, or NULL */
    struct labels labels;
    struct shown_unit unit;
    struct extent extent; /* in the row's unit */
    int width;            /* columns */
};

static bool is_shown(const struct sample_axis *axis, int column)
{
    return row_reading(axis->row, column)->samples.count &&
           (!axis->pair || column == axis->pair->baseline || column == axis->pair->other);
}

/* Its extent is NAN without samples. */
static struct sample_axis axis_of(const struct canvas *canvas, const struct comparison *comparison,
                                  const struct row *row, const struct pair *pair)
{
    struct sample_axis axis = {.row = row,
                               .pair = pair,
                               .labels = report_labels(canvas->arena, comparison, canvas->width * 2 / 5),
                               .unit = report_unit(comparison, row),
                               .extent = {NAN, NAN}};
    axis.width = int_max(canvas->width - INDENT - axis.labels.width - LABEL_GAP - 1, 8);
    EACH (reading, row->present)
        if (is_shown(&axis, reading->column))
            axis.extent =
                extent_join(axis.extent, extent_of(samples_values(canvas->arena, &reading->samples)));
    return axis;
}

static int position_of(const struct sample_axis *axis, double value)
{
    return (int)lround(extent_share(axis->extent, value) * (axis->width - 1));
}

static int median_position(struct arena *arena, const struct sample_axis *axis, const struct samples *samples)
{
    return position_of(axis, statistics_median(samples_values(arena, samples)));
}

/* For each column of the axis, the samples in it. */
static int *count_samples(struct arena *arena, const struct sample_axis *axis, const struct samples *samples)
{
    int *counts = ARENA_ARRAY(arena, int, axis->width);
    EACH (sample, *samples)
        if (extent_holds(axis->extent, sample->value))
            counts[position_of(axis, sample->value)]++;
    return counts;
}

static struct line *open_line(struct canvas *canvas, const struct sample_axis *axis, enum role role,
                              const char *label)
{
    struct line *line = canvas_line(canvas);
    line_fit(line, INDENT);
    line_add(line, role, label);
    line_fit(line, INDENT + axis->labels.width + LABEL_GAP);
    return line;
}

static struct phrase axis_figure(const struct sample_axis *axis, double value)
{
    return number_within(value * axis->unit.factor, AXIS_FIGURE_WIDTH);
}

/* The unit stands above the labels, so that each figure is at its own place. */
static void draw_scale(struct canvas *canvas, const struct sample_axis *axis)
{
    const struct phrase low = axis_figure(axis, axis->extent.low),
                        high = axis_figure(axis, axis->extent.high);
    const struct phrase middle = axis_figure(axis, (axis->extent.low + axis->extent.high) / 2);
    const bool has_unit = text_width(axis->unit.name) <= axis->labels.width + 1;
    struct line *line = open_line(canvas, axis, ROLE_QUIET, has_unit ? axis->unit.name : "");
    const int end = line->count + axis->width;
    const int middle_start = line->count + (axis->width - text_width(middle.text)) / 2;
    line_add(line, ROLE_QUIET, low.text);
    if (middle_start > line->count) {
        line_fit(line, middle_start);
        line_add(line, ROLE_QUIET, middle.text);
    }
    line_figure(line, ROLE_QUIET, high.text, end - line->count);
}

static void draw_strip(struct canvas *canvas, const struct sample_axis *axis, const struct reading *reading)
{
    static const wchar_t densities[] = {' ', '.', ':'}; /* no sample, one, several */
    const int *counts = count_samples(canvas->arena, axis, &reading->samples);
    const int median = median_position(canvas->arena, axis, &reading->samples);
    struct line *line = open_line(canvas, axis, ROLE_TEXT, axis->labels.texts.items[reading->column]);
    for (int x = 0; x < axis->width; x++) {
        if (x == median)
            line_add(line, ROLE_MARK, "|");
        else
            line_repeat(line, ROLE_BASELINE, densities[int_min(counts[x], COUNT_OF(densities) - 1)], 1);
    }
}

void report_samples(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                    const struct pair *pair)
{
    const struct sample_axis axis = axis_of(canvas, comparison, row, pair);
    if (isnan(axis.extent.low))
        return;
    draw_scale(canvas, &axis);
    EACH (reading, row->present)
        if (is_shown(&axis, reading->column))
            draw_strip(canvas, &axis, reading);
}

/* `most` samples fill the height, and a single one always shows. */
static void draw_columns(struct canvas *canvas, const struct sample_axis *axis, const struct reading *reading,
                         int most)
{
    const int *counts = count_samples(canvas->arena, axis, &reading->samples);
    const enum role role = report_column_role(axis->labels.comparison, reading->column);
    for (int y = HISTOGRAM_HEIGHT - 1; y >= 0; y--) {
        struct line *line =
            open_line(canvas, axis, ROLE_TEXT, y ? "" : axis->labels.texts.items[reading->column]);
        for (int x = 0; x < axis->width; x++) {
            const int eighths = (int)ceil((double)counts[x] / most * HISTOGRAM_HEIGHT * BLOCK_STEPS);
            line_repeat(line, role, glyph_block(eighths - y * BLOCK_STEPS), 1);
        }
    }
}

static void draw_floor(struct canvas *canvas, const struct sample_axis *axis, const struct samples *samples)
{
    const struct extent own = extent_of(samples_values(canvas->arena, samples));
    struct line *line = open_line(canvas, axis, ROLE_TEXT, "");
    line_repeat(line, ROLE_RULE, GLYPH_RULE, axis->width);
    struct glyph *floor = &line->items[line->count - axis->width];
    if (own.low < axis->extent.low)
        floor[0] = (struct glyph){'<', 0, ROLE_WARNING};
    if (own.high > axis->extent.high)
        floor[axis->width - 1] = (struct glyph){'>', 0, ROLE_WARNING};
    floor[median_position(canvas->arena, axis, samples)] = (struct glyph){'^', 0, ROLE_MARK};
}

static void draw_beyond(struct canvas *canvas, const struct sample_axis *axis, const struct reading *reading)
{
    struct extent beyond = {NAN, NAN};
    int count = 0;
    EACH (sample, reading->samples) {
        if (extent_holds(axis->extent, sample->value))
            continue;
        beyond = extent_join(beyond, (struct extent){sample->value, sample->value});
        count++;
    }
    if (!count)
        return;
    const struct phrase range = count == 1 ? phrase_of("at %s", axis_figure(axis, beyond.low).text)
                                           : phrase_of("from %s to %s", axis_figure(axis, beyond.low).text,
                                                       axis_figure(axis, beyond.high).text);
    canvas_wrap(canvas, ROLE_WARNING, "   ",
                arena_printf(canvas->arena, "%s has %d sample%s off the axis, %s.",
                             axis->labels.comparison->columns.items[reading->column].label, count,
                             text_plural(count), range.text));
}

void report_histograms(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                       const struct pair *pair)
{
    enum { LEAST_MOST = 4 }; /* so that a lone sample does not look like a heap */
    struct sample_axis axis = axis_of(canvas, comparison, row, pair);
    if (isnan(axis.extent.low))
        return;
    struct extent bulk = {NAN, NAN};
    EACH (reading, row->present)
        if (is_shown(&axis, reading->column))
            bulk = extent_join(bulk, extent_of_bulk(samples_values(canvas->arena, &reading->samples)));
    axis.extent = extent_to_show(axis.extent, bulk);
    int most = LEAST_MOST;
    EACH (reading, row->present) {
        if (!is_shown(&axis, reading->column))
            continue;
        const int *counts = count_samples(canvas->arena, &axis, &reading->samples);
        for (int x = 0; x < axis.width; x++)
            most = int_max(most, counts[x]);
    }
    canvas_line(canvas);
    canvas_wrap(canvas, ROLE_TITLE, " ", "Samples: a taller column holds more; ^ is the median");
    EACH (reading, row->present) {
        if (!is_shown(&axis, reading->column))
            continue;
        draw_columns(canvas, &axis, reading, most);
        draw_floor(canvas, &axis, &reading->samples);
    }
    draw_scale(canvas, &axis);
    EACH (reading, row->present)
        if (is_shown(&axis, reading->column))
            draw_beyond(canvas, &axis, reading);
}

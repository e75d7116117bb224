/* The units behind a cost in time order: each round's ratio as a plot, or each boot's median. */
#include "mitibench/report.h"

#include "plot.h"

#include <math.h>

enum { WIDEST_SLOT = 5, MOST_PLOTS = 12 };

/* Zero and the estimate are always on the axis. So is the margin, or noise within it would fill the plot. */
static struct extent extent_of_rounds(struct values percents, const struct estimate *estimate)
{
    const double cost = cost_percent(estimate->cost);
    const struct extent fixed = {fmin(cost, 0), fmax(cost, cost_percent(estimate->margin))};
    return extent_to_show(extent_join(extent_of(percents), fixed),
                          extent_join(extent_of_bulk(percents), fixed));
}

static void draw_round_numbers(struct canvas *canvas, const struct round_costs *rounds, int width)
{
    struct line *line = canvas_line(canvas);
    line_right(line, ROLE_QUIET, "round", PLOT_AXIS_WIDTH);
    line_printf(line, ROLE_QUIET, "  %d", rounds->items[0].round);
    line_figure(line, ROLE_QUIET, phrase_of("%d", rounds->items[rounds->count - 1].round).text,
                PLOT_AXIS_WIDTH + 2 + width - line->count);
}

/* Where rounds outnumber the columns, a column shows each of its rounds, so that no stall is averaged away.
 */
static void draw_rounds(struct canvas *canvas, const struct round_costs *rounds,
                        const struct estimate *estimate)
{
    double *percents = ARENA_ARRAY(canvas->arena, double, rounds->count);
    for (int i = 0; i < rounds->count; i++)
        percents[i] = cost_percent(rounds->items[i].cost);
    const struct extent extent = extent_of_rounds((struct values){percents, rounds->count}, estimate);
    const struct plot plot = plot_open_percent(canvas, extent);
    const int width = int_min(plot.width, WIDEST_SLOT * (rounds->count - 1) + 1);
    plot_level(&plot, 0, '.', ROLE_QUIET, "0%");
    plot_level(&plot, estimate->cost, '-', report_verdict_role(estimate), estimate_cost_text(estimate).text);
    int beyond = 0;
    for (int i = 0; i < rounds->count; i++) {
        const int x = (int)((long long)i * (width - 1) / (rounds->count - 1));
        struct glyph *cell = plot_cost_cell(&plot, x, rounds->items[i].cost);
        if (!extent_holds(extent, percents[i])) {
            *cell = (struct glyph){percents[i] > extent.high ? '^' : 'v', 0, ROLE_WARNING};
            beyond++;
        } else if (cell->role != ROLE_WARNING) {
            *cell = (struct glyph){'o', 0, ROLE_BAR};
        }
    }
    draw_round_numbers(canvas, rounds, width);
    if (!beyond)
        return;
    const struct extent whole = extent_of((struct values){percents, rounds->count});
    canvas_wrap(canvas, ROLE_WARNING, "   ",
                arena_printf(canvas->arena, "%d round%s off the axis. All range from %s to %s.", beyond,
                             beyond == 1 ? " is" : "s are", plot_percent_label(whole.low).text,
                             plot_percent_label(whole.high).text));
}

static struct round_costs rounds_of(struct arena *arena, const struct row *row, const struct pair *pair)
{
    const struct reading *baseline = row_reading(row, pair->baseline), *other = row_reading(row, pair->other);
    if (!readings_share_rounds(baseline, other))
        return (struct round_costs){0};
    return samples_round_costs(arena, &baseline->samples, &other->samples, row->heading.direction);
}

void report_rounds(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                   const struct pair *only)
{
    int plots = 0;
    EACH (cost, row->costs) {
        const struct pair *pair = &comparison->pairs.items[cost->pair];
        if ((only && pair != only) || isnan(cost->estimate.cost))
            continue;
        const struct round_costs rounds = rounds_of(canvas->arena, row, pair);
        if (rounds.count < 2)
            continue;
        plots++;
        if (plots > MOST_PLOTS)
            continue;
        canvas_line(canvas);
        canvas_wrap(canvas, ROLE_TITLE, " ",
                    arena_printf(canvas->arena, "Each round's cost, in time order: %s",
                                 report_pair_label(canvas->arena, comparison, pair)));
        draw_rounds(canvas, &rounds, &cost->estimate);
    }
    if (plots > MOST_PLOTS)
        canvas_wrap(
            canvas, ROLE_QUIET, "   ",
            phrase_of("These are the first %d of %d pairs. Compare fewer configurations to see the others.",
                      MOST_PLOTS, plots)
                .text);
}

/* A boot's samples are neighbours. */
static struct strings boot_medians(struct arena *arena, const struct samples *samples, double factor)
{
    struct strings medians = {0};
    const struct values values = samples_values(arena, samples);
    for (int first = 0, end = 0; first < samples->count; first = end) {
        while (end < samples->count && text_equal(samples->items[end].boot, samples->items[first].boot))
            end++;
        const double median = statistics_median((struct values){values.items + first, end - first});
        strings_add(arena, &medians, arena_copy(arena, number_figure(median * factor).text));
    }
    return medians;
}

void report_boots(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                  const struct pair *pair)
{
    const struct labels labels = report_labels(canvas->arena, comparison, canvas->width * 2 / 5);
    struct canvas lines = canvas_new(canvas->arena, canvas->width);
    EACH (reading, row->present) {
        if (pair && reading->column != pair->baseline && reading->column != pair->other)
            continue;
        const struct strings medians =
            boot_medians(canvas->arena, &reading->samples, report_unit(comparison, row).factor);
        const char *label = labels.texts.items[reading->column];
        if (medians.count > 1)
            canvas_wrap(
                &lines, ROLE_TEXT,
                arena_printf(canvas->arena, "   %s%*s", label, labels.width - text_width(label) + 2, ""),
                strings_join(canvas->arena, &medians, "  "));
    }
    if (!lines.count)
        return;
    canvas_line(canvas);
    canvas_wrap(canvas, ROLE_TITLE, " ", "Each boot's median, in time order");
    canvas_append(canvas, &lines);
}

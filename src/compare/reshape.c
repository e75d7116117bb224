/* The options that change values: before the costs are estimated, and afterwards. */
#include "steps.h"

#include <math.h>

static const double OUTLIER_DEVIATIONS = 1.5;

/* Returns how many samples went. */
static int remove_outliers(struct arena *arena, struct reading *reading)
{
    const struct values values = samples_values(arena, &reading->samples);
    const double mean = statistics_mean(values), reach = OUTLIER_DEVIATIONS * statistics_deviation(values);
    struct samples kept = {0};
    EACH (sample, reading->samples)
        if (!(fabs(sample->value - mean) > reach))
            *VECTOR_ADD(arena, kept) = *sample;
    if (kept.count == values.count)
        return 0;
    const struct values rest = samples_values(arena, &kept);
    reading->value = isnan(reading->entry->stated) ? statistics_median(rest) : statistics_mean(rest);
    reading->samples = kept;
    reading->reshaped = true;
    return values.count - kept.count;
}

static void take_series_means(struct row *row)
{
    row->heading.shape = SHAPE_SCALAR;
    EACH (reading, row->present)
        if (reading->entry->series.count) {
            reading->value =
                statistics_mean((struct values){reading->entry->series.items, reading->entry->series.count});
            reading->reshaped = true;
        }
}

void comparison_prepare_readings(struct comparison *comparison)
{
    const struct comparison_options *options = &comparison->options;
    int removed = 0, undirected = 0;
    EACH (row, comparison->rows) {
        if (options->scalar && row->heading.shape == SHAPE_SERIES)
            take_series_means(row);
        if (row->heading.shape != SHAPE_SCALAR)
            continue;
        if (!row->heading.direction)
            row->heading.direction = direction_from_name(options->direction);
        if (!row->heading.direction)
            undirected++;
        EACH (reading, row->present)
            if (options->remove_outliers && !isnan(reading->value))
                removed += remove_outliers(&comparison->arena, reading);
    }
    if (options->remove_outliers)
        comparison_note(comparison, "%d outlying sample%s removed. A cost that lost one has no interval.",
                        removed, removed == 1 ? " was" : "s were");
    if (undirected && comparison->pairs.count && !comparison_is_of_top(comparison))
        comparison_note(comparison,
                        "%d result%s not say whether lower or higher is better, and so no cost. Give it with "
                        "--direction.",
                        undirected, undirected == 1 ? " does" : "s do");
}

static void set_values(struct reading *reading, double value, double shown)
{
    reading->value = value;
    reading->shown = shown;
    reading->samples = (struct samples){0};
    reading->reshaped = true;
}

static void divide_by_price(struct comparison *comparison, struct row *row)
{
    const bool is_rate = row->heading.direction == DIRECTION_HIGHER;
    row->heading.unit =
        arena_printf(&comparison->arena, "%s %s Dollar", row->heading.unit, is_rate ? "Per" : "x");
    EACH (reading, row->present) {
        const double price = comparison->columns.items[reading->column].price;
        if (is_rate)
            set_values(reading, reading->value / price, reading->shown / price);
        else
            set_values(reading, reading->value * price, reading->shown * price);
    }
    row->is_rescaled = true;
}

static double relative_speed(double base, double value, enum direction direction)
{
    return base > 0 && value > 0 ? exp(log_time(base, direction) - log_time(value, direction)) : NAN;
}

/* `baselines` has each column's own, or -1. */
static void normalize(struct comparison *comparison, struct row *row, const int *baselines)
{
    double *values = ARENA_ARRAY(&comparison->arena, double, row->present.count);
    double *shown = ARENA_ARRAY(&comparison->arena, double, row->present.count);
    for (int i = 0; i < row->present.count; i++) {
        const struct reading *reading = &row->present.items[i];
        if (baselines[reading->column] < 0) {
            values[i] = shown[i] = NAN;
            continue;
        }
        const struct reading *base = row_reading(row, baselines[reading->column]);
        const int pair = comparison_pair_of(comparison, reading->column);
        const double own = pair < 0 ? reading->shown
                                    : comparison_other_value(comparison, row, &comparison->pairs.items[pair]);
        values[i] = relative_speed(base->value, reading->value, row->heading.direction);
        shown[i] = relative_speed(base->shown, own, row->heading.direction);
    }
    for (int i = 0; i < row->present.count; i++)
        set_values(&row->present.items[i], values[i], shown[i]);
    row->heading.unit =
        comparison->options.per_dollar ? "Relative Performance Per Dollar" : "Relative Performance";
    row->heading.direction = DIRECTION_HIGHER;
    row->is_rescaled = true;
}

static int *find_baselines(struct comparison *comparison)
{
    int *baselines = ARENA_ARRAY(&comparison->arena, int, comparison->columns.count);
    for (int i = 0; i < comparison->columns.count; i++) {
        const int pair = comparison_pair_of(comparison, i);
        if (pair >= 0)
            baselines[i] = comparison->pairs.items[pair].baseline;
        else if (comparison_is_baseline(comparison, i) || !comparison->pairs.count)
            baselines[i] = i;
        else
            baselines[i] = -1;
    }
    return baselines;
}

bool comparison_rescale(struct comparison *comparison, struct error *err)
{
    const struct comparison_options *options = &comparison->options;
    EACH (column, comparison->columns)
        if (options->per_dollar && !(column->price > 0))
            return error_refuse(err, "--per-dollar needs every price; give it with --price '%s=DOLLARS'",
                                column->label);
    if (options->per_dollar && comparison->pairs.count)
        comparison_inform(comparison,
                          "The values are per dollar; costs, means and wins still compare speed alone.");
    const int *baselines = options->normalize ? find_baselines(comparison) : NULL;
    EACH (row, comparison->rows) {
        if (row->heading.shape != SHAPE_SCALAR || !row->heading.direction)
            continue;
        if (options->per_dollar)
            divide_by_price(comparison, row);
        if (baselines)
            normalize(comparison, row, baselines);
    }
    return true;
}

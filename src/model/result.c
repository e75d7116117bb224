/* Arithmetic on the samples of a result. */
#include "mitibench/result.h"
#include "mitibench/layouts.h"
#include "mitibench/stalls.h"
#include "mitibench/unit.h"

#include <limits.h>
#include <math.h>

const char *direction_name(enum direction direction)
{
    static const char *const names[] = {[DIRECTION_LOWER] = "lower", [DIRECTION_HIGHER] = "higher"};
    return names[direction];
}

enum direction direction_of_unit(const char *unit)
{
    if (unit_is_rate(unit))
        return DIRECTION_HIGHER;
    return unit_is_time(unit) ? DIRECTION_LOWER : DIRECTION_UNKNOWN;
}

enum direction direction_from_name(const char *name)
{
    if (text_equal(name, "lower"))
        return DIRECTION_LOWER;
    return text_equal(name, "higher") ? DIRECTION_HIGHER : DIRECTION_UNKNOWN;
}

const char *heading_run(const struct heading *heading)
{
    return text_or(heading->run, heading->workload);
}

int samples_last_round(const struct samples *samples)
{
    return samples->count ? samples->items[samples->count - 1].round : 0;
}

void samples_append(struct arena *arena, struct samples *to, const struct samples *from, int first,
                    int rounds_before)
{
    for (int i = first; i < from->count; i++) {
        struct sample *sample = VECTOR_ADD(arena, *to);
        *sample = from->items[i];
        sample->round = (int)fmin((double)sample->round + rounds_before, INT_MAX - 1);
    }
}

struct strings samples_boots(struct arena *arena, const struct samples *samples)
{
    struct strings boots = {0};
    EACH (sample, *samples)
        if (sample->boot && !(boots.count && text_equal(sample->boot, boots.items[boots.count - 1])))
            strings_add(arena, &boots, sample->boot);
    strings_drop_repeats(&boots);
    return boots;
}

struct values samples_values(struct arena *arena, const struct samples *samples)
{
    double *items = ARENA_ARRAY(arena, double, samples->count);
    for (int i = 0; i < samples->count; i++)
        items[i] = samples->items[i].value;
    return (struct values){items, samples->count};
}

double entry_value(const struct entry *entry)
{
    if (!isnan(entry->stated) || entry->error)
        return entry->stated;
    struct arena scratch = {0};
    const double median = statistics_median(samples_values(&scratch, &entry->samples));
    arena_free(&scratch);
    return median;
}

double log_time(double value, enum direction direction)
{
    return direction == DIRECTION_HIGHER ? -log(value) : log(value);
}

bool samples_differ_in_build(const struct samples *a, const struct samples *b)
{
    const char *first = a->count ? a->items[0].build : NULL;
    return first && b->count && b->items[0].build && !text_equal(first, b->items[0].build);
}

/* The rounds that two sides share. */
struct shared_rounds {
    double *baseline, *other; /* y */
    struct layout_round *by_layout;
    int *numbers;
    int count;
    bool are_positive;
    bool have_layouts; /* there are several, and both sides went through them in step */
};

static struct shared_rounds pair_by_round(struct arena *arena, const struct samples *baseline,
                                          const struct samples *other, enum direction direction)
{
    struct shared_rounds rounds = {.baseline = ARENA_ARRAY(arena, double, baseline->count),
                                   .other = ARENA_ARRAY(arena, double, baseline->count),
                                   .by_layout = ARENA_ARRAY(arena, struct layout_round, baseline->count),
                                   .numbers = ARENA_ARRAY(arena, int, baseline->count),
                                   .are_positive = true};
    bool are_in_step = true, are_several = false;
    int next = 0;
    EACH (sample, *baseline) {
        while (next < other->count && other->items[next].round < sample->round)
            next++;
        if (next == other->count || other->items[next].round != sample->round)
            continue;
        const struct sample *partner = &other->items[next++];
        const int i = rounds.count++;
        rounds.are_positive = rounds.are_positive && sample->value > 0 && partner->value > 0;
        rounds.numbers[i] = sample->round;
        rounds.baseline[i] = log_time(sample->value, direction);
        rounds.other[i] = log_time(partner->value, direction);
        rounds.by_layout[i] = (struct layout_round){sample->layout, rounds.other[i] - rounds.baseline[i]};
        are_in_step = are_in_step && sample->layout == partner->layout;
        are_several = are_several || sample->layout != rounds.by_layout[0].layout;
    }
    rounds.have_layouts = are_in_step && are_several;
    return rounds;
}

struct round_costs samples_round_costs(struct arena *arena, const struct samples *baseline,
                                       const struct samples *other, enum direction direction)
{
    const struct shared_rounds rounds = pair_by_round(arena, baseline, other, direction);
    struct round_costs costs = {0};
    for (int i = 0; i < rounds.count; i++) {
        const double cost = rounds.other[i] - rounds.baseline[i];
        if (isfinite(cost))
            *VECTOR_ADD(arena, costs) = (struct round_cost){rounds.numbers[i], cost};
    }
    return costs;
}

struct estimate samples_estimate_rounds(const struct samples *baseline, const struct samples *other,
                                        enum direction direction, int planned, struct method method)
{
    struct arena scratch = {0};
    const struct shared_rounds rounds = pair_by_round(&scratch, baseline, other, direction);
    const bool builds_differ = samples_differ_in_build(baseline, other);
    struct estimate estimate = estimate_none(method);
    if (rounds.are_positive && builds_differ && rounds.have_layouts) {
        estimate = estimate_layouts(rounds.by_layout, rounds.count, planned, method);
    } else if (rounds.are_positive) {
        estimate = estimate_rounds((struct values){rounds.baseline, rounds.count},
                                   (struct values){rounds.other, rounds.count}, planned, method);
        if (builds_differ)
            estimate_allow_for_placement(&estimate);
    }
    if (rounds.are_positive)
        estimate_check_stalls(&estimate, (struct values){rounds.baseline, rounds.count},
                              (struct values){rounds.other, rounds.count}, method);
    arena_free(&scratch);
    return estimate;
}

/* 0 for a value that is not rounded to any place that matters. */
static double last_place(double value)
{
    enum { MOST_PLACES = 9 };
    for (int places = 0; places <= MOST_PLACES; places++) {
        const double scaled = value * pow(10, places);
        if (fabs(scaled - round(scaled)) <= fabs(scaled) * 1e-12)
            return pow(10, -places);
    }
    return 0;
}

static double finest_place(const struct samples *baseline, const struct samples *other)
{
    double place = 1;
    EACH (sample, *baseline)
        place = fmin(place, last_place(sample->value));
    EACH (sample, *other)
        place = fmin(place, last_place(sample->value));
    return place;
}

static double smaller_median(const struct samples *baseline, const struct samples *other)
{
    struct arena scratch = {0};
    const double median = fmin(statistics_median(samples_values(&scratch, baseline)),
                               statistics_median(samples_values(&scratch, other)));
    arena_free(&scratch);
    return median;
}

double samples_step(const struct samples *baseline, const struct samples *other)
{
    const double size = smaller_median(baseline, other);
    return size > 0 ? log1p(finest_place(baseline, other) / size) : 0;
}

static struct samples at_least(struct arena *arena, const struct samples *samples, double least)
{
    struct samples raised = {0};
    samples_append(arena, &raised, samples, 0, 0);
    EACH (sample, raised)
        sample->value = fmax(sample->value, least);
    return raised;
}

struct estimate samples_estimate_further(const struct samples *baseline, const struct samples *other,
                                         enum direction direction, int planned, struct method method)
{
    static const double LEAST_SHARE = 1e-6;
    const double size = smaller_median(baseline, other);
    if (!(size > 0))
        return estimate_none(method);
    /* A zero is a value too small for the last place. The interval hardly asks how much too small. */
    const double least = fmax(finest_place(baseline, other) / 2, size * LEAST_SHARE);
    struct arena scratch = {0};
    const struct samples a = at_least(&scratch, baseline, least), b = at_least(&scratch, other, least);
    struct estimate estimate = samples_estimate_rounds(&a, &b, direction, planned, method);
    arena_free(&scratch);
    estimate.stalls = (struct stalls){0}; /* the total of a percentile or a count is no time */
    estimate_allow_for_step(&estimate, samples_step(baseline, other));
    return estimate;
}

bool result_check_unit_word(const char *first, const char *now, struct error *err)
{
    return !unit_word_changes(first, now) ||
           error_fail(
               err,
               "the unit after its figure changed from '%s' to '%s', so the numbers are not on one scale; "
               "capture the unit in the pattern, as in '([0-9.]+) ?(?<unit>\\w*)'",
               first, now);
}

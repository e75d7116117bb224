/* Arithmetic on the samples of a result. */
#include "mitibench/result.h"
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

struct estimate samples_estimate_rounds(const struct samples *baseline, const struct samples *other,
                                        enum direction direction, int limit, struct method method)
{
    struct arena scratch = {0};
    double *baseline_times = ARENA_ARRAY(&scratch, double, baseline->count);
    double *other_times = ARENA_ARRAY(&scratch, double, baseline->count);
    int rounds = 0, next = 0;
    bool positive = true;
    EACH (sample, *baseline) {
        while (next < other->count && other->items[next].round < sample->round)
            next++;
        if (next == other->count || other->items[next].round != sample->round)
            continue;
        positive = positive && sample->value > 0 && other->items[next].value > 0;
        baseline_times[rounds] = log_time(sample->value, direction);
        other_times[rounds++] = log_time(other->items[next++].value, direction);
    }
    const struct estimate estimate =
        positive ? estimate_rounds((struct values){baseline_times, rounds},
                                   (struct values){other_times, rounds}, limit, method)
                 : estimate_none(method);
    arena_free(&scratch);
    return estimate;
}

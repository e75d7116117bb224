/* Gives each pair its costs, by the strongest design that the data really support. */
#include "steps.h"

#include "mitibench/layouts.h"
#include "mitibench/stalls.h"

#include <math.h>

const char *comparison_why_unavailable(const struct row *row, const struct pair *pair)
{
    const struct reading *a = row_reading(row, pair->baseline), *b = row_reading(row, pair->other);
    if (!a->result || !b->result)
        return a->result ? "not measured" : "the baseline lacks it";
    if (a->entry->error || b->entry->error)
        return b->entry->error ? "failed" : "the baseline failed";
    if (row->heading.shape != SHAPE_SCALAR)
        return row->heading.shape == SHAPE_SERIES ? "a series" : "not a number";
    if (isnan(a->value) || isnan(b->value))
        return "no figure";
    if (a->value <= 0 || b->value <= 0)
        return "a value is not above zero";
    return row->heading.direction ? NULL : "direction unknown";
}

static bool all_positive(const struct samples *samples)
{
    EACH (sample, *samples)
        if (!(sample->value > 0))
            return false;
    return true;
}

static struct values log_times(struct arena *arena, const struct samples *samples, enum direction direction)
{
    double *times = ARENA_ARRAY(arena, double, samples->count);
    for (int i = 0; i < samples->count; i++)
        times[i] = log_time(samples->items[i].value, direction);
    return (struct values){times, samples->count};
}

/* One unit a boot: the median of its log times. NAN for a boot in which this result has no sample. */
static struct values boot_units(struct arena *arena, const struct samples *samples, enum direction direction,
                                const struct strings *boots)
{
    json_t *numbers = json_object(); /* from 1; the samples of any other boot gather at 0 */
    for (int i = 0; i < boots->count; i++)
        tally(numbers, boots->items[i], i + 1);
    struct samples *by_boot = ARENA_ARRAY(arena, struct samples, boots->count + 1);
    EACH (sample, *samples) {
        struct samples *own = &by_boot[sample->boot ? tally_of(numbers, sample->boot) : 0];
        *VECTOR_ADD(arena, *own) = *sample;
    }
    json_decref(numbers);
    double *units = ARENA_ARRAY(arena, double, boots->count);
    for (int i = 0; i < boots->count; i++)
        units[i] = statistics_median(log_times(arena, &by_boot[i + 1], direction));
    return (struct values){units, boots->count};
}

struct boot_side reading_boot_side(struct arena *arena, const struct reading *reading,
                                   enum direction direction, int sign)
{
    const struct strings boots = samples_boots(arena, &reading->samples);
    return (struct boot_side){boot_units(arena, &reading->samples, direction, &boots),
                              reading->entry->planned_boots, sign};
}

static struct estimate estimate_apart(struct arena *arena, const struct reading *a, const struct reading *b,
                                      enum direction direction, struct method method, bool may_judge)
{
    if (!may_judge || a->reshaped || b->reshaped || a->samples.count < 2 || b->samples.count < 2 ||
        !all_positive(&a->samples) || !all_positive(&b->samples)) {
        struct estimate estimate = estimate_none(method);
        estimate.cost = log_time(b->value, direction) - log_time(a->value, direction);
        return estimate;
    }
    const struct boot_side sides[] = {reading_boot_side(arena, a, direction, -1),
                                      reading_boot_side(arena, b, direction, 1)};
    if (sides[0].units.count >= LEAST_BOOTS && sides[1].units.count >= LEAST_BOOTS)
        return estimate_boots(sides, COUNT_OF(sides), method);
    return estimate_unpaired(log_times(arena, &a->samples, direction),
                             log_times(arena, &b->samples, direction), DESIGN_RUNS, method);
}

/* An imported report of ours may hold rounds from several sessions; only those of one boot were run together.
 */
bool readings_share_rounds(const struct reading *a, const struct reading *b)
{
    return a->result == b->result && !a->reshaped && !b->reshaped && a->samples.count &&
           a->samples.items[0].round && b->samples.count && b->samples.items[0].round &&
           text_equal(a->samples.items[0].boot, b->samples.items[0].boot);
}

/* The user chose when to skip, with the figures in view, so that was no planned look. An export says so by
 * its `left_out` or by the entry. */
static bool was_skipped(const struct column *column, const struct reading *reading)
{
    const char *workload = heading_run(&reading->result->heading);
    EACH (run, column->session->workload_runs)
        if (run->state == WORKLOAD_RUN_SKIPPED && text_equal(run->workload, workload))
            return true;
    return reading->entry->unfinished ||
           (workload && strings_find(&column->session->left_out, workload) >= 0);
}

static struct estimate estimate_row(const struct comparison *comparison, const struct row *row,
                                    const struct pair *pair, struct method method)
{
    const struct reading *a = row_reading(row, pair->baseline), *b = row_reading(row, pair->other);
    if (comparison->options.without_costs || comparison_why_unavailable(row, pair))
        return estimate_none(method);
    if (readings_share_rounds(a, b) && row->heading.secondary)
        return samples_estimate_further(&a->samples, &b->samples, row->heading.direction,
                                        reading_round_limit(a),
                                        comparison->columns.items[pair->baseline].session->method);
    if (readings_share_rounds(a, b))
        return samples_estimate_rounds(&a->samples, &b->samples, row->heading.direction,
                                       reading_round_limit(a),
                                       comparison->columns.items[pair->baseline].session->method);
    struct arena scratch = {0};
    /* The planned boots get one look, and a boot that is under way is no whole unit yet. */
    const bool is_final = !comparison->columns.items[pair->baseline].configuration->unfinished &&
                          !comparison->columns.items[pair->other].configuration->unfinished;
    struct estimate estimate = estimate_apart(&scratch, a, b, row->heading.direction, method, is_final);
    if (estimate.design == DESIGN_BOOTS && (was_skipped(&comparison->columns.items[pair->baseline], a) ||
                                            was_skipped(&comparison->columns.items[pair->other], b)))
        estimate = estimate_apart(&scratch, a, b, row->heading.direction, method, false);
    if (row->heading.secondary && (estimate.design == DESIGN_BOOTS || estimate.never_varies))
        estimate_allow_for_step(&estimate, samples_step(&a->samples, &b->samples));
    if (estimate.design == DESIGN_BOOTS && samples_differ_in_build(&a->samples, &b->samples))
        estimate_allow_for_placement(&estimate); /* every boot ran the same layouts */
    arena_free(&scratch);
    return estimate;
}

/* Each boot's units averaged over the rows; a boot that lacks a row gives NAN, and so no interval. */
static struct boot_side average_boot_side(struct arena *arena, const struct row *const *rows, int count,
                                          int column, int sign)
{
    const struct strings boots = samples_boots(arena, &row_reading(rows[0], column)->samples);
    double *averages = ARENA_ARRAY(arena, double, boots.count);
    for (int row = 0; row < count; row++) {
        const struct values units =
            boot_units(arena, &row_reading(rows[row], column)->samples, rows[row]->heading.direction, &boots);
        for (int i = 0; i < units.count; i++)
            averages[i] += units.items[i] / count;
    }
    return (struct boot_side){
        {averages, boots.count}, row_reading(rows[0], column)->entry->planned_boots, sign};
}

struct estimate comparison_estimate_overall(const struct comparison *comparison, int index,
                                            const bool *included, int *results)
{
    struct arena scratch = {0};
    const struct pair *pair = &comparison->pairs.items[index];
    struct estimate *counted = ARENA_ARRAY(&scratch, struct estimate, comparison->rows.count);
    const struct row **rows = ARENA_ARRAY(&scratch, const struct row *, comparison->rows.count);
    bool all_boots = true;
    *results = 0;
    EACH (row, comparison->rows) {
        const struct estimate *estimate = row_estimate(row, index);
        if (!comparison_counts_overall(comparison, row, pair) ||
            (included && !included[INDEX_OF(row, comparison->rows)]))
            continue;
        rows[*results] = row;
        counted[*results] = *estimate;
        *results += 1;
        all_boots = all_boots && estimate->design == DESIGN_BOOTS && estimate_has_interval(estimate);
    }
    struct estimate overall = estimate_overall(counted, *results, pair->method);
    estimate_gather_stalls(&overall, counted, *results);
    if (*results && all_boots) {
        const struct boot_side sides[] = {average_boot_side(&scratch, rows, *results, pair->baseline, -1),
                                          average_boot_side(&scratch, rows, *results, pair->other, 1)};
        struct estimate by_boots = estimate_boots(sides, COUNT_OF(sides), pair->method);
        by_boots.placement = overall.placement;
        if (estimate_has_interval(&by_boots))
            overall = by_boots;
    }
    arena_free(&scratch);
    return overall;
}

/* Without shared rounds or several boots, nothing is ever confirmed. */
static bool can_be_confirmed(const struct row *row, const struct pair *pair)
{
    const struct reading *a = row_reading(row, pair->baseline), *b = row_reading(row, pair->other);
    struct arena scratch = {0};
    const bool has_boots =
        samples_boots(&scratch, &a->samples).count >= 2 && samples_boots(&scratch, &b->samples).count >= 2;
    arena_free(&scratch);
    return has_boots || readings_share_rounds(a, b);
}

static int count_costs(const struct comparison *comparison, const struct pair *pair)
{
    int count = 0;
    EACH (row, comparison->rows)
        if (!comparison_why_unavailable(row, pair) &&
            (!row->heading.secondary || can_be_confirmed(row, pair)))
            count++;
    return count;
}

bool comparison_is_own_cost(const struct comparison *comparison, const struct pair *pair)
{
    return comparison->columns.items[pair->baseline].session ==
           comparison->columns.items[pair->other].session;
}

/* For unpaired data, the 5% is shared by all that is compared with the same baseline, and within a session of
 * ours by all its comparisons: no fewer than it planned, so that a failure or a hidden column narrows
 * nothing. A session's own costs share with no pair between sessions, so they are the same in any company. */
static void share_false_alarms(struct comparison *comparison)
{
    struct arena scratch = {0};
    int *against = ARENA_ARRAY(&scratch, int, comparison->columns.count);
    int *own_against = ARENA_ARRAY(&scratch, int, comparison->columns.count);
    json_t *within = json_object();
    EACH (pair, comparison->pairs) {
        const int costs = count_costs(comparison, pair);
        against[pair->baseline] += costs;
        const struct session *session = comparison->columns.items[pair->baseline].session;
        if (comparison_is_own_cost(comparison, pair)) {
            own_against[pair->baseline] += costs;
            tally(within, phrase_of("%p", (const void *)session).text, costs);
        }
    }
    EACH (pair, comparison->pairs) {
        const struct session *session = comparison->columns.items[pair->baseline].session;
        const bool is_within = comparison_is_own_cost(comparison, pair);
        int sharing = against[pair->baseline];
        if (is_within)
            sharing = int_max(own_against[pair->baseline], session->method.comparisons);
        if (is_within && session_kind_of(session)->is_measured)
            sharing = int_max(sharing, tally_of(within, phrase_of("%p", (const void *)session).text));
        pair->method = (struct method){sharing, session->method.margin_pct};
    }
    json_decref(within);
    arena_free(&scratch);
}

static bool has_both_sides(const struct row *row, const struct pair *pair)
{
    return row_find_reading(row, pair->other) && row_find_reading(row, pair->baseline);
}

void comparison_estimate_rows(struct comparison *comparison)
{
    share_false_alarms(comparison);
    EACH (row, comparison->rows) {
        EACH (pair, comparison->pairs)
            if (has_both_sides(row, pair))
                row->costs.capacity++;
        row->costs.items = ARENA_ARRAY(&comparison->arena, struct row_cost, row->costs.capacity);
        EACH (pair, comparison->pairs)
            if (has_both_sides(row, pair))
                row->costs.items[row->costs.count++] = (struct row_cost){
                    INDEX_OF(pair, comparison->pairs), estimate_row(comparison, row, pair, pair->method)};
    }
}

/* Finds the pairs that measure one cost in two kernels, and estimates whether that cost changed. The change
 * is a difference of two costs, whose units are boots: rounds cannot show how two boots of one kernel differ.
 */
#include "steps.h"

#include <math.h>

static const char *kernel_label(const struct configuration *configuration)
{
    return named_get(&configuration->parameters, KERNEL_PARAMETER);
}

static bool boot_other_kernels(const struct column *a, const struct column *b)
{
    const struct kernel_identity *first = a->configuration->kernel, *second = b->configuration->kernel;
    if (first && second && !text_equal(first->sha256, second->sha256))
        return true;
    return a->session == b->session &&
           !text_equal(kernel_label(a->configuration), kernel_label(b->configuration));
}

/* All that sets a configuration apart, but for its kernel. */
static const char *settings_of(struct arena *arena, const struct configuration *configuration)
{
    struct strings words = {0};
    strings_add(arena, &words, text_or(configuration->host, ""));
    EACH (setting, configuration->toggles)
        strings_add(arena, &words,
                    arena_printf(arena, "%s=%s", setting->name, text_or(setting->requested, "")));
    EACH (parameter, configuration->parameters)
        if (!text_equal(parameter->name, KERNEL_PARAMETER))
            strings_add(arena, &words, arena_printf(arena, "%s=%s", parameter->name, parameter->text));
    return strings_join(arena, &words, "\n");
}

/* Equal for pairs that measure the same cost. NULL unless the pair stays within one booted kernel. */
static const char *cost_key(struct arena *arena, const struct comparison *comparison, const struct pair *pair)
{
    const struct column *a = &comparison->columns.items[pair->baseline],
                        *b = &comparison->columns.items[pair->other];
    const bool is_booted =
        b->configuration->kernel || (kernel_label(b->configuration) && b->session->plan.kernels.count);
    if (!is_booted || a->session != b->session || boot_other_kernels(a, b))
        return NULL;
    const char *from = settings_of(arena, a->configuration), *to = settings_of(arena, b->configuration);
    return text_equal(from, to) ? NULL : arena_printf(arena, "%s\n\n%s", from, to);
}

/* Between sessions, a change in the machine or the workloads would pass for the kernel's. */
static bool ran_alike(struct arena *arena, const struct column *a, const struct column *b)
{
    static const enum fact facts[] = {FACT_HOSTNAME,  FACT_CPU,      FACT_CPUS,
                                      FACT_MICROCODE, FACT_GOVERNOR, FACT_HYPERVISOR};
    if (a->session == b->session && a->session->status != STATUS_IMPORTED)
        return true;
    for (int i = 0; i < COUNT_OF(facts); i++)
        if (!text_equal(a->configuration->machine->facts[facts[i]],
                        b->configuration->machine->facts[facts[i]]) ||
            !text_equal(a->session->machine.facts[facts[i]], b->session->machine.facts[facts[i]]))
            return false;
    struct differences differences = {0};
    conditions_compare(arena, column_pick(a), column_pick(b), &differences);
    EACH (difference, differences)
        if (!text_equal(difference->what, KERNEL_IMAGE_CONDITION) &&
            !text_equal(difference->what, KERNEL_PARAMETER))
            return false;
    return true;
}

static const char *label_without_kernel(struct arena *arena, const struct configuration *configuration)
{
    const char *word = arena_printf(arena, KERNEL_PARAMETER "=%s", text_or(kernel_label(configuration), ""));
    const char *label = text_replace(arena, configuration->label, arena_printf(arena, ",%s", word), "");
    return text_replace(arena, label, arena_printf(arena, "%s,", word), "");
}

static void find_changes(struct comparison *comparison)
{
    struct arena scratch = {0};
    json_t *firsts = json_object(); /* pairs, counted from 1 */
    EACH (pair, comparison->pairs) {
        const char *key = cost_key(&scratch, comparison, pair);
        const int index = INDEX_OF(pair, comparison->pairs);
        if (!key)
            continue;
        if (!tally_of(firsts, key))
            tally(firsts, key, index + 1);
        const int first = tally_of(firsts, key) - 1;
        const struct column *before = &comparison->columns.items[comparison->pairs.items[first].other],
                            *after = &comparison->columns.items[pair->other];
        if (boot_other_kernels(before, after) && ran_alike(&scratch, before, after))
            *VECTOR_ADD(&comparison->arena, comparison->cost_changes) =
                (struct cost_change){.name = label_without_kernel(&comparison->arena, after->configuration),
                                     .from_kernel = column_kernel_name(comparison, before),
                                     .to_kernel = column_kernel_name(comparison, after),
                                     .from_pair = first,
                                     .to_pair = index};
    }
    json_decref(firsts);
    arena_free(&scratch);
}

struct boot_sides {
    struct boot_side items[4];
    int count;
};

static bool may_judge(const struct comparison *comparison, const struct reading *reading)
{
    return !reading->reshaped && !comparison->columns.items[reading->column].configuration->unfinished;
}

/* Adds a pair's cost to the sum. Sides that share their boots are not independent, so each of those boots
 * gives one cost. Returns false where that cost can have no interval. */
static bool add_cost(struct arena *arena, const struct comparison *comparison, const struct row *row,
                     const struct pair *pair, int sign, struct boot_sides *sides)
{
    const struct reading *a = row_reading(row, pair->baseline), *b = row_reading(row, pair->other);
    const struct strings a_boots = samples_boots(arena, &a->samples),
                         b_boots = samples_boots(arena, &b->samples);
    if (!may_judge(comparison, a) || !may_judge(comparison, b) || a_boots.count < LEAST_BOOTS ||
        b_boots.count < LEAST_BOOTS)
        return false;
    const struct boot_side baseline = reading_boot_side(arena, a, row->heading.direction, -sign);
    struct boot_side other = reading_boot_side(arena, b, row->heading.direction, sign);
    double *costs = ARENA_ARRAY(arena, double, b_boots.count);
    int shared = 0;
    for (int i = 0; i < b_boots.count; i++) {
        const int twin = strings_find(&a_boots, b_boots.items[i]);
        if (twin >= 0)
            costs[shared++] = other.units.items[i] - baseline.units.items[twin];
    }
    if (shared)
        other.units = (struct values){costs, shared};
    else
        sides->items[sides->count++] = baseline;
    sides->items[sides->count++] = other;
    return other.units.count >= LEAST_BOOTS;
}

static bool gather_sides(struct arena *arena, const struct comparison *comparison, const struct row *row,
                         const struct cost_change *change, struct boot_sides *sides)
{
    return add_cost(arena, comparison, row, &comparison->pairs.items[change->from_pair], -1, sides) &&
           add_cost(arena, comparison, row, &comparison->pairs.items[change->to_pair], 1, sides);
}

static struct estimate estimate_change(const struct comparison *comparison, const struct row *row,
                                       const struct cost_change *change)
{
    struct estimate estimate = estimate_none(change->method);
    if (row->heading.secondary)
        return estimate;
    estimate.cost = row_estimate(row, change->to_pair)->cost - row_estimate(row, change->from_pair)->cost;
    struct arena scratch = {0};
    struct boot_sides sides = {0};
    if (!isnan(estimate.cost) && gather_sides(&scratch, comparison, row, change, &sides))
        estimate = estimate_boots(sides.items, sides.count, change->method);
    arena_free(&scratch);
    return estimate;
}

int cost_change_boots_to_reach(const struct comparison *comparison, const struct row *row,
                               const struct cost_change *change, double reach)
{
    struct arena scratch = {0};
    struct boot_sides sides = {0};
    int boots = 0;
    if (gather_sides(&scratch, comparison, row, change, &sides))
        boots = boots_to_reach(sides.items, sides.count, reach, change->method);
    arena_free(&scratch);
    return boots;
}

/* The changes share a 5% of their own. None gets more of it than a cost does, so that a hidden column narrows
 * nothing. */
static void share_false_alarms(struct comparison *comparison)
{
    int sharing = 0;
    EACH (row, comparison->rows)
        if (!row->heading.secondary)
            sharing += comparison->cost_changes.count;
    EACH (change, comparison->cost_changes) {
        change->method = comparison->pairs.items[change->to_pair].method;
        change->method.comparisons = int_max(change->method.comparisons, sharing);
    }
}

void comparison_estimate_changes(struct comparison *comparison)
{
    find_changes(comparison);
    share_false_alarms(comparison);
    const int count = comparison->cost_changes.count;
    EACH (row, comparison->rows) {
        row->changes = count ? ARENA_ARRAY(&comparison->arena, struct estimate, count) : NULL;
        for (int i = 0; i < count; i++)
            row->changes[i] = estimate_change(comparison, row, &comparison->cost_changes.items[i]);
    }
}

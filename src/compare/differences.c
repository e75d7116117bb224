/* Finds what differs between the sides of each pair: settings, machines, conditions and tests. */
#include "steps.h"

#include <strings.h>

/* What a configuration had for a toggle: the read-back or an imported file's word, else what its machine
 * hands down. */
static const char *state_of(const struct configuration *configuration, const char *name)
{
    const struct setting *setting = configuration_setting(configuration, name);
    if (setting)
        return text_or(setting->read_back, setting->requested);
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        if (fact_infos[fact].type == FACT_SWITCH && text_equal(fact_infos[fact].label, name))
            return configuration->machine->facts[fact];
    return NULL;
}

/* The full size is the published one. */
static const char *size_of(const struct heading *heading)
{
    return !heading->size || text_equal(heading->size, "full") ? "as published" : heading->size;
}

static void add_test_differences(struct arena *arena, struct differences *list, const struct heading *from,
                                 const struct heading *to)
{
    enum { MOST_LISTED = 60 };
    if (list->count >= MOST_LISTED)
        return;
    differences_add(arena, list, (struct difference){"clock", from->clock, to->clock, false});
    if (from->size || to->size)
        differences_add(arena, list,
                        (struct difference){arena_printf(arena, "%s size", heading_test(arena, from)),
                                            size_of(from), size_of(to), false});
    if (!text_equal(heading_version(from), heading_version(to)))
        differences_add(arena, list,
                        (struct difference){arena_printf(arena, "%s version", heading_test(arena, from)),
                                            text_or(heading_version(from), "unstated"),
                                            text_or(heading_version(to), "unstated"), false});
}

/* A session of format 1 states it only in its plan, unless the workload is one that shipped. */
static const char *toggled_side_in(const struct session *session, const struct heading *heading)
{
    return heading->toggle_on ? heading->toggle_on : session->plan.toggle_on;
}

void toggled_sides_compare(struct arena *arena, const struct session *a, const struct heading *from,
                           const struct session *b, const struct heading *to, struct differences *list)
{
    if (from->toggle_on || to->toggle_on)
        differences_add(
            arena, list,
            (struct difference){"--toggle-on", toggled_side_in(a, from), toggled_side_in(b, to), false});
}

/* A file keeps a test's versions in separate results, each of which one side lacks. */
static void find_test_differences(struct comparison *comparison, struct pair *pair)
{
    struct arena scratch = {0};
    json_t *lone_rows = json_object();
    EACH (row, comparison->rows)
        if (row_reading(row, pair->baseline)->result && !row_reading(row, pair->other)->result)
            json_object_set_new_nocheck(lone_rows, heading_key(&scratch, &row->heading),
                                        json_integer(INDEX_OF(row, comparison->rows)));
    EACH (row, comparison->rows) {
        const struct result *from = row_reading(row, pair->baseline)->result,
                            *to = row_reading(row, pair->other)->result;
        const json_t *twin =
            to && !from ? json_object_get(lone_rows, heading_key(&scratch, &row->heading)) : NULL;
        if (twin)
            from = row_reading(&comparison->rows.items[json_integer_value(twin)], pair->baseline)->result;
        if (!from || !to || from == to)
            continue;
        toggled_sides_compare(&comparison->arena, comparison->columns.items[pair->baseline].session,
                              &from->heading, comparison->columns.items[pair->other].session, &to->heading,
                              &pair->differences);
        if (!row->heading.secondary) /* its main figure speaks for it */
            add_test_differences(&comparison->arena, &pair->differences, &from->heading, &to->heading);
    }
    json_decref(lone_rows);
    arena_free(&scratch);
}

static void compare_configurations(struct arena *arena, const struct configuration *a,
                                   const struct configuration *b, struct differences *list)
{
    const struct configuration *const sides[] = {a, b};
    for (int side = 0; side < COUNT_OF(sides); side++) {
        EACH (setting, sides[side]->toggles)
            differences_add(arena, list,
                            (struct difference){setting->name, state_of(a, setting->name),
                                                state_of(b, setting->name), true});
        EACH (parameter, sides[side]->parameters)
            differences_add(arena, list,
                            (struct difference){parameter->name, named_get(&a->parameters, parameter->name),
                                                named_get(&b->parameters, parameter->name), false});
    }
    struct differences machines = {0};
    machine_compare(arena, a->machine, b->machine, &machines);
    EACH (difference, machines)
        if (!configuration_setting(a, difference->what) && !configuration_setting(b, difference->what))
            differences_add(arena, list, *difference);
}

/* Above 0 when `from` is the less protected state, below 0 when `to` is. */
static int compare_exposure(const struct difference *difference)
{
    const char *unprotected = strcasecmp(difference->what, SMT_TOGGLE) == 0 ? "on" : "off";
    if (text_equal(difference->from, unprotected))
        return 1;
    if (text_equal(difference->to, unprotected))
        return -1;
    /* The classes between these two are in the order of rising exposure. */
    const enum vulnerability_class from = vulnerability_classify(difference->from),
                                   to = vulnerability_classify(difference->to);
    if (from == to || from == CLASS_NOT_AFFECTED || to == CLASS_NOT_AFFECTED || from == CLASS_UNKNOWN ||
        to == CLASS_UNKNOWN)
        return 0;
    return from > to ? 1 : -1;
}

int configurations_compare_exposure(const struct configuration *a, const struct configuration *b)
{
    struct arena scratch = {0};
    struct differences differences = {0};
    compare_configurations(&scratch, a, b, &differences);
    int sum = 0;
    EACH (difference, differences)
        if (difference->is_mitigation)
            sum += compare_exposure(difference);
    arena_free(&scratch);
    return sum;
}

struct pick column_pick(const struct column *column)
{
    return (struct pick){column->session, INDEX_OF(column->configuration, column->session->configurations)};
}

static void find_differences(struct comparison *comparison, struct pair *pair)
{
    const struct column *a = &comparison->columns.items[pair->baseline],
                        *b = &comparison->columns.items[pair->other];
    compare_configurations(&comparison->arena, a->configuration, b->configuration, &pair->differences);
    conditions_compare(&comparison->arena, column_pick(a), column_pick(b), &pair->differences);
    find_test_differences(comparison, pair);
}

/* Without a pair between two sessions, nothing else would say that their costs are not of the same thing. */
static void note_sessions_apart(struct comparison *comparison)
{
    enum { MOST_NAMED = 8, MOST_WITH_VALUES = 3 };
    struct arena *arena = &comparison->arena;
    const int first = comparison->pairs.items[0].baseline;
    int last_pick = comparison->columns.items[first].pick;
    struct strings names = {0}, with_values = {0};
    EACH (pair, comparison->pairs) {
        if (comparison->columns.items[pair->baseline].pick == last_pick)
            continue;
        last_pick = comparison->columns.items[pair->baseline].pick;
        struct pair between = {.baseline = first, .other = pair->baseline};
        find_differences(comparison, &between);
        EACH (difference, between.differences) {
            strings_add_once(arena, &names, difference->what);
            if (with_values.count <= MOST_WITH_VALUES)
                strings_add_once(arena, &with_values,
                                 arena_printf(arena, "%s (%s, then %s)", difference->what, difference->from,
                                              difference->to));
        }
    }
    if (!names.count)
        return;
    if (with_values.count <= MOST_WITH_VALUES)
        names = with_values;
    const int more = names.count - MOST_NAMED;
    names.count = int_min(names.count, MOST_NAMED);
    comparison_note(comparison,
                    "The sessions' baselines differ in %s%s, which can change a cost. --across shows how.",
                    strings_join(arena, &names, "; "), more > 0 ? phrase_of(" and %d more", more).text : "");
}

void comparison_find_differences(struct comparison *comparison)
{
    EACH (pair, comparison->pairs)
        find_differences(comparison, pair);
    if (comparison->omits_pairs_across)
        note_sessions_apart(comparison);
}

/* Keeps the figures of one result on one scale, whichever prefix or spelling each of them has. */
#include "table.h"

#include "mitibench/unit.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* NAN where they measure different things. It goes through their base, so that "MB" is the same size whether
 * it comes before "MiB" or after it. */
static double conversion(const char *from, const char *to)
{
    if (text_equal(from, to))
        return 1;
    if (!*from || !*to)
        return NAN;
    if (!isnan(unit_in_a_second(from)))
        return unit_in_a_second(to) / unit_in_a_second(from);
    char from_base[UNIT_NAME_BYTES], to_base[UNIT_NAME_BYTES];
    unit_base(from, from_base);
    unit_base(to, to_base);
    if (text_equal(from_base, to_base))
        return unit_factor(from, from_base) / unit_factor(to, to_base);
    if (!isnan(unit_factor(to, from)))
        return unit_factor(from, to);
    /* Only in bits and bytes does the case of a letter tell units apart. */
    const bool are_bits_and_bytes = strchr("bB", *from_base) && strchr("bB", *to_base);
    return strcasecmp(from, to) == 0 && !are_bits_and_bytes ? 1 : NAN;
}

static const char *name_of(struct arena *arena, const struct heading *heading)
{
    return arena_printf(arena, "%s\n%s", text_lower(arena, heading->title),
                        text_or(heading->description, ""));
}

static bool refuse(const char *title, const char *first, const char *second, struct error *err)
{
    if (!*first || !*second)
        return error_fail(err,
                          "'%.80s' has figures in %.40s and figures without a unit; give each its unit, or "
                          "put the unit in the header",
                          title, text_or(first, second));
    return error_fail(err,
                      "'%.80s' has figures in %.40s and in %.40s, which cannot be compared; give them one "
                      "unit, or different names",
                      title, first, second);
}

bool table_unify_unit(struct import_builder *builder, json_t *seen, struct heading *heading, double *value,
                      struct error *err)
{
    enum { MOST_UNITS = 32 };
    const char *name = name_of(&builder->per_figure, heading);
    if (!json_object_get(seen, name))
        json_object_set_new_nocheck(seen, name, json_array());
    json_t *units = json_object_get(seen, name), *item;
    size_t index;
    json_array_foreach (units, index, item) {
        const char *unit = json_string_value(item);
        const double factor = conversion(heading->unit, unit);
        if (isnan(factor))
            continue;
        if (factor != 1 && unit_step_is_unclear(unit, heading->unit, unit))
            session_note(builder->session,
                         "Sizes with different prefixes were taken as decimal, so that 1 MB is 1,000 kB.");
        *value = cell_scaled(*value, factor);
        heading->unit = unit;
        return true;
    }
    const char *first = json_string_value(json_array_get(units, 0));
    if (first && isnan(*value)) { /* a failure has no unit of its own */
        heading->unit = first;
        return true;
    }
    if (first && json_array_size(units) == MOST_UNITS)
        return refuse(heading->title, first, heading->unit, err);
    if (!isnan(*value))
        json_array_append_new(units, json_string_nocheck(heading->unit));
    return true;
}

static bool has_figures(const struct result *result)
{
    EACH (entry, result->entries)
        if (entry->samples.count)
            return true;
    return false;
}

static bool share_a_configuration(const struct session *session, const struct result *a,
                                  const struct result *b)
{
    struct arena scratch = {0};
    bool *in_first = ARENA_ARRAY(&scratch, bool, session->configurations.count), shared = false;
    EACH (entry, a->entries)
        in_first[entry->configuration] = true;
    EACH (entry, b->entries)
        shared = shared || in_first[entry->configuration];
    arena_free(&scratch);
    return shared;
}

/* One benchmark may give a time and a size, and then a configuration has both. A unit that was left off or
 * misspelled in some samples shows in their number. */
static bool are_two_measures(struct arena *arena, const struct session *session, const struct result *a,
                             const struct result *b)
{
    const bool are_known = cell_as_unit(arena, a->heading.unit) && cell_as_unit(arena, b->heading.unit);
    const bool are_alike = a->entries.count == b->entries.count &&
                           a->entries.items[0].samples.count == b->entries.items[0].samples.count;
    return (are_known || are_alike) && share_a_configuration(session, a, b);
}

bool table_check_units(const struct session *session, struct error *err)
{
    struct arena scratch = {0};
    json_t *firsts = json_object();
    bool checked = true;
    for (int i = 0; checked && i < session->results.count; i++) {
        const struct result *result = &session->results.items[i];
        if (!has_figures(result))
            continue;
        const char *name = name_of(&scratch, &result->heading);
        if (!json_object_get(firsts, name))
            json_object_set_new_nocheck(firsts, name, json_integer(i));
        const struct result *first =
            &session->results.items[json_integer_value(json_object_get(firsts, name))];
        if (!text_equal(first->heading.unit, result->heading.unit) &&
            !are_two_measures(&scratch, session, first, result))
            checked = refuse(result->heading.title, first->heading.unit, result->heading.unit, err);
    }
    json_decref(firsts);
    arena_free(&scratch);
    return checked;
}

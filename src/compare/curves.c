/* Lines up the pairs of twins, which differ only in toggles, along the parameter that varies among them. */
#include "steps.h"

#include <math.h>
#include <stdlib.h>

/* "ssbd=on+seccomp=on": the toggles that a pair switches. NULL unless its sides are twins. */
static const char *switched_toggles(struct comparison *comparison, const struct pair *pair)
{
    const struct column *a = &comparison->columns.items[pair->baseline],
                        *b = &comparison->columns.items[pair->other];
    if (a->session != b->session || !text_equal(a->group, b->group) || !b->configuration->parameters.count)
        return NULL;
    EACH (parameter, b->configuration->parameters)
        if (!text_equal(named_get(&a->configuration->parameters, parameter->name), parameter->text))
            return NULL;
    struct strings switched = {0};
    EACH (setting, b->configuration->toggles) {
        const struct setting *base = configuration_setting(a->configuration, setting->name);
        if (base && !text_equal(base->requested, setting->requested))
            strings_add(&comparison->arena, &switched,
                        arena_printf(&comparison->arena, "%s=%s", setting->name, setting->requested));
    }
    return switched.count ? strings_join(&comparison->arena, &switched, "+") : NULL;
}

static bool varies(const struct session *session, const struct named_text *parameter)
{
    EACH (configuration, session->configurations)
        if (!text_equal(named_get(&configuration->parameters, parameter->name), parameter->text))
            return true;
    return false;
}

/* As in --vary a+b=1,2. */
static bool vary_as_one(const struct session *session, const char *first, const char *second)
{
    EACH (configuration, session->configurations)
        if (!text_equal(named_get(&configuration->parameters, first),
                        named_get(&configuration->parameters, second)))
            return false;
    return true;
}

static struct curve *curve_named(struct comparison *comparison, const char *name, const char *parameter)
{
    EACH (curve, comparison->curves)
        if (text_equal(curve->name, name) && text_equal(curve->parameter, parameter))
            return curve;
    struct curve *curve = VECTOR_ADD(&comparison->arena, comparison->curves);
    *curve = (struct curve){.name = name, .parameter = parameter};
    return curve;
}

/* A curve runs along the first parameter that varies. Each value of any other gets a curve of its own. */
static void add_point(struct comparison *comparison, const struct pair *pair, const char *switched)
{
    struct arena *arena = &comparison->arena;
    const struct column *column = &comparison->columns.items[pair->other];
    const struct named_text *axis = NULL;
    struct strings context = {0};
    EACH (parameter, column->configuration->parameters) {
        if (!varies(column->session, parameter))
            continue;
        if (!axis)
            axis = parameter;
        else if (!vary_as_one(column->session, axis->name, parameter->name))
            strings_add(arena, &context, arena_printf(arena, "%s=%s", parameter->name, parameter->text));
    }
    if (!axis)
        return;
    if (column->group)
        strings_add(arena, &context, column->group);
    if (comparison->sessions.count > 1)
        strings_add(arena, &context,
                    column->session->id ? arena_printf(arena, "#%d", column->session->id)
                                        : column->session->name);
    const char *name = context.count
                           ? arena_printf(arena, "%s (%s)", switched, strings_join(arena, &context, ", "))
                           : switched;
    struct curve *curve = curve_named(comparison, name, axis->name);
    *VECTOR_ADD(arena, curve->points) = (struct curve_point){axis->text, INDEX_OF(pair, comparison->pairs)};
}

static double number_of(const struct curve_point *point)
{
    double number;
    return number_parse(point->value, &number) ? number : NAN;
}

static int by_number(const void *first, const void *second)
{
    const struct curve_point *a = first, *b = second;
    if (number_of(a) == number_of(b))
        return a->pair - b->pair;
    return number_of(a) < number_of(b) ? -1 : 1;
}

static void sort_if_numeric(struct curve *curve)
{
    EACH (point, curve->points)
        if (isnan(number_of(point)))
            return;
    qsort(curve->points.items, (size_t)curve->points.count, sizeof(struct curve_point), by_number);
}

void comparison_find_curves(struct comparison *comparison)
{
    if (comparison->options.baseline)
        return;
    EACH (pair, comparison->pairs) {
        const char *switched = switched_toggles(comparison, pair);
        if (switched)
            add_point(comparison, pair, switched);
    }
    int kept = 0;
    EACH (curve, comparison->curves) {
        sort_if_numeric(curve);
        if (curve->points.count > 1)
            comparison->curves.items[kept++] = *curve;
    }
    comparison->curves.count = kept;
}

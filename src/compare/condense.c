/* Brings together the results of one test that differ in one option. */
#include "steps.h"

#include <math.h>

enum { MOST_OPTIONS = 16 };

/* The description without its option number `left_out`; *option is that one, or NULL when there is none. */
static const char *other_options(struct arena *arena, const struct heading *heading, int left_out,
                                 const char **option)
{
    const struct strings options = text_split(arena, heading->description, " - ");
    struct strings rest = {0};
    *option = NULL;
    for (int i = 0; i < options.count; i++)
        if (i == left_out)
            *option = text_or(options.items[i], NULL);
        else
            strings_add(arena, &rest, options.items[i]);
    return strings_join(arena, &rest, " - ");
}

/* Equal for rows that differ only in that option; NULL for a row that lacks it or is no number. */
static const char *group_key(struct arena *arena, const struct heading *heading, int left_out)
{
    const char *option, *rest = other_options(arena, heading, left_out, &option);
    return option && heading->shape == SHAPE_SCALAR
               ? arena_printf(arena, "%s\n%s\n%s\n%d %d\n%s", heading->title, text_or(heading->version, ""),
                              heading->unit, heading->direction, left_out, rest)
               : NULL;
}

/* Counts the row in each group that it could join. */
static void count_groups(struct arena *arena, const struct heading *heading, json_t *sizes)
{
    for (int i = 0; i < MOST_OPTIONS; i++) {
        const char *key = group_key(arena, heading, i);
        if (!key)
            break;
        tally(sizes, key, 1);
    }
}

/* The option whose removal puts the row in the largest group; -1 when it stays alone. */
static int best_option(struct arena *arena, const struct heading *heading, json_t *sizes)
{
    int best = -1, largest = 1;
    for (int i = 0; i < MOST_OPTIONS; i++) {
        const char *key = group_key(arena, heading, i);
        if (!key)
            break;
        if (tally_of(sizes, key) > largest) {
            largest = tally_of(sizes, key);
            best = i;
        }
    }
    return best;
}

static void append_group(struct comparison *comparison, const struct rows *all, const json_t *members,
                         int option)
{
    const int first = comparison->rows.count;
    double largest = NAN;
    for (size_t i = 0; i < json_array_size(members); i++) {
        struct row *row = VECTOR_ADD(&comparison->arena, comparison->rows);
        *row = all->items[json_integer_value(json_array_get(members, i))];
        if (json_array_size(members) > 1) {
            row->condensed.description =
                other_options(&comparison->arena, &row->heading, option, &row->condensed.option);
            row->condensed.continues = i > 0;
        }
        for (int column = 0; column < comparison->columns.count; column++)
            largest = fmax(largest, row_reading(row, column)->shown);
    }
    for (int i = first; i < comparison->rows.count; i++)
        comparison->rows.items[i].condensed.largest = largest;
}

void comparison_condense(struct comparison *comparison)
{
    if (!comparison->options.condense_options)
        return;
    struct arena scratch = {0};
    const struct rows all = comparison->rows;
    int *options = ARENA_ARRAY(&scratch, int, all.count);
    json_t *sizes = json_object(), *groups = json_object(), *members;
    const char *key;
    EACH (row, all)
        count_groups(&scratch, &row->heading, sizes);
    for (int i = 0; i < all.count; i++) {
        options[i] = best_option(&scratch, &all.items[i].heading, sizes);
        key = options[i] < 0 ? arena_printf(&scratch, "%d", i)
                             : group_key(&scratch, &all.items[i].heading, options[i]);
        if (!json_object_get(groups, key))
            json_object_set_new_nocheck(groups, key, json_array());
        json_array_append_new(json_object_get(groups, key), json_integer(i));
    }
    comparison->rows = (struct rows){0};
    json_object_foreach (groups, key, members)
        append_group(comparison, &all, members, options[json_integer_value(json_array_get(members, 0))]);
    json_decref(sizes);
    json_decref(groups);
    arena_free(&scratch);
}

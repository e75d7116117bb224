/* Lines the picked configurations up as columns, and their results as rows. */
#include "comparison_steps.h"

#include <math.h>
#include <string.h>

static void add_columns(struct comparison *comparison, const struct pick *pick, int pick_index)
{
    bool known = false;
    EACH (session, comparison->sessions)
        known = known || *session == pick->session;
    if (!known)
        *VECTOR_ADD(&comparison->arena, comparison->sessions) = pick->session;
    EACH (configuration, pick->session->configurations)
        if (pick->configuration == WHOLE_SESSION ||
            pick->configuration == INDEX_OF(configuration, pick->session->configurations))
            *VECTOR_ADD(&comparison->arena, comparison->columns) =
                (struct column){.label = configuration->label,
                                .setting = configuration->label,
                                .configuration = configuration,
                                .session = pick->session,
                                .pick = pick_index,
                                .price = configuration->price};
}

/* Counts a key in a JSON object, which serves as a hash table. Returns the count so far. */
static int tally(json_t *counts, const char *key, int more)
{
    const int count = (int)json_integer_value(json_object_get(counts, key)) + more;
    json_object_set_new_nocheck(counts, key, json_integer(count));
    return count;
}

/* `setting: machine` is only read that way when some machine appears twice. */
static void split_labels(struct comparison *comparison)
{
    json_t *machines = json_object();
    bool repeated = false;
    EACH (column, comparison->columns) {
        const char *separator = strstr(column->label, ": ");
        repeated = (separator && tally(machines, separator + 2, 1) > 1) || repeated;
    }
    json_decref(machines);
    EACH (column, comparison->columns) {
        const char *separator = strstr(column->label, ": ");
        if (repeated && separator) {
            column->setting =
                arena_copy_bytes(&comparison->arena, column->label, (size_t)(separator - column->label));
            column->group = separator + 2;
        }
    }
}

static void make_labels_unique(struct comparison *comparison)
{
    struct arena *arena = &comparison->arena;
    json_t *before = json_object(), *after = json_object();
    EACH (column, comparison->columns)
        tally(before, column->label, 1);
    EACH (column, comparison->columns) {
        if (tally(before, column->label, 0) > 1 && comparison->sessions.count > 1)
            column->label = column->session->id
                                ? arena_printf(arena, "%s #%d", column->label, column->session->id)
                                : arena_printf(arena, "%s (%s)", column->label, column->session->name);
        for (int repeat; (repeat = tally(after, column->label, 1)) > 1;)
            column->label = arena_printf(arena, "%s (%d)", column->label, repeat);
    }
    json_decref(before);
    json_decref(after);
}

struct merger {
    struct comparison *comparison;
    struct arena scratch;
    json_t *rows_by_key; /* arrays of row numbers; NULL while there is only one pick */
    int *columns;        /* of the present pick's configurations; -1 where one was not picked */
};

/* Results of different sessions are the same when these agree. A different version is flagged, not split. */
static const char *row_key(struct arena *arena, const struct heading *heading)
{
    return text_lower(arena, arena_printf(arena, "%s\n%s\n%s\n%d", heading->title, heading->description,
                                          heading->unit, heading->shape));
}

static struct row *add_row(struct comparison *comparison, const struct heading *heading)
{
    struct row *row = VECTOR_ADD(&comparison->arena, comparison->rows);
    row->heading = *heading;
    row->readings = ARENA_ARRAY(&comparison->arena, struct reading, comparison->columns.count);
    for (int i = 0; i < comparison->columns.count; i++)
        row->readings[i].value = NAN;
    return row;
}

static bool is_free_for(const struct comparison *comparison, const struct row *row, int pick)
{
    EACH (column, comparison->columns)
        if (column->pick == pick && row->readings[INDEX_OF(column, comparison->columns)].result)
            return false;
    return true;
}

/* The row of an earlier pick that this result belongs in, else a new one. */
static struct row *row_for(struct merger *merger, const struct heading *heading, int pick)
{
    struct comparison *comparison = merger->comparison;
    if (!merger->rows_by_key)
        return add_row(comparison, heading);
    const char *key = row_key(&merger->scratch, heading);
    if (!json_object_get(merger->rows_by_key, key))
        json_object_set_new_nocheck(merger->rows_by_key, key, json_array());
    json_t *candidates = json_object_get(merger->rows_by_key, key), *number;
    struct row *found = NULL;
    size_t index;
    json_array_foreach (candidates, index, number) {
        struct row *row = &comparison->rows.items[json_integer_value(number)];
        const bool opposed =
            row->heading.direction && heading->direction && row->heading.direction != heading->direction;
        if (!opposed && is_free_for(comparison, row, pick) &&
            (!found || text_equal(row->heading.version, heading->version)))
            found = row;
        if (found && text_equal(found->heading.version, heading->version))
            break;
    }
    if (found)
        return found;
    json_array_append_new(candidates, json_integer(comparison->rows.count));
    return add_row(comparison, heading);
}

static bool merge_result(struct merger *merger, const struct result *result, int pick, struct error *err)
{
    const struct comparison *comparison = merger->comparison;
    struct row *row = row_for(merger, &result->heading, pick);
    EACH (entry, result->entries) {
        const int column = merger->columns[entry->configuration];
        if (column < 0)
            continue;
        if (row->readings[column].result) /* a repeated entry gets a row of its own */
            row = add_row(merger->comparison, &result->heading);
        if (!row->heading.direction)
            row->heading.direction = result->heading.direction;
        row->readings[column] = (struct reading){result, entry, entry_value(entry), entry->samples, false};
        if (merger->rows_by_key && (double)comparison->rows.count * comparison->columns.count > MAX_READINGS)
            return error_refuse(err,
                                "results times configurations exceed the limit of %d; compare fewer sessions",
                                MAX_READINGS);
    }
    return true;
}

static bool merge_pick(struct merger *merger, const struct session *session, int pick, struct error *err)
{
    merger->columns = ARENA_ARRAY(&merger->scratch, int, session->configurations.count);
    for (int i = 0; i < session->configurations.count; i++)
        merger->columns[i] = -1;
    EACH (column, merger->comparison->columns)
        if (column->pick == pick)
            merger->columns[INDEX_OF(column->configuration, session->configurations)] =
                INDEX_OF(column, merger->comparison->columns);
    EACH (result, session->results)
        if (!merge_result(merger, result, pick, err))
            return false;
    return true;
}

bool comparison_merge(struct comparison *comparison, const struct pick *picks, int count, struct error *err)
{
    for (int i = 0; i < count; i++)
        add_columns(comparison, &picks[i], i);
    if (comparison->columns.count > MAX_CONFIGURATIONS)
        return error_refuse(err, "more than the limit of %d configurations; compare fewer sessions",
                            MAX_CONFIGURATIONS);
    split_labels(comparison);
    make_labels_unique(comparison);

    struct merger merger = {.comparison = comparison, .rows_by_key = count > 1 ? json_object() : NULL};
    bool merged = true;
    for (int i = 0; merged && i < count; i++)
        merged = merge_pick(&merger, picks[i].session, i, err);
    json_decref(merger.rows_by_key);
    arena_free(&merger.scratch);
    return merged;
}

/* Lines the columns' results up as rows. */
#include "steps.h"

#include <math.h>
#include <strings.h>

struct merger {
    struct comparison *comparison;
    struct arena scratch;
    json_t *rows_by_key;     /* arrays of row numbers; NULL when no two results can share a row */
    int *columns;            /* of the present pick's configurations; -1 where one was not picked */
    bool has_unnamed_timing; /* some pick is a file of hyperfine or `time` */
};

/* hyperfine and `time` do not name what they timed. */
static bool is_unnamed_timing(const struct heading *heading)
{
    return !heading->workload && strcasecmp(heading->title, "Elapsed time") == 0;
}

static bool is_timed_command(const struct heading *heading)
{
    return text_equal(heading->workload, "command") && text_equal(heading->clock, "elapsed");
}

static const char *row_key(struct merger *merger, const struct heading *heading)
{
    if (merger->has_unnamed_timing && is_timed_command(heading))
        comparison_note(merger->comparison,
                        "`%s` stands beside an imported elapsed time; check that both did the same work.",
                        heading->title);
    return merger->has_unnamed_timing && (is_unnamed_timing(heading) || is_timed_command(heading))
               ? "elapsed"
               : heading_key(&merger->scratch, heading);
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

/* One file's results stay apart as it has them, unless versions are condensed. */
static bool has_room(const struct merger *merger, const struct row *row, const struct result *result,
                     int pick)
{
    const struct comparison *comparison = merger->comparison;
    if (row->heading.direction && result->heading.direction &&
        row->heading.direction != result->heading.direction)
        return false;
    EACH (entry, result->entries)
        if (merger->columns[entry->configuration] >= 0 &&
            row->readings[merger->columns[entry->configuration]].result)
            return false;
    EACH (column, comparison->columns)
        if (!comparison->options.condense_versions && column->pick == pick &&
            row->readings[INDEX_OF(column, comparison->columns)].result)
            return false;
    return true;
}

/* The earlier row that this result belongs in, else a new one. Another version is flagged, not split off. */
static struct row *row_for(struct merger *merger, const struct result *result, int pick)
{
    enum { MOST_CANDIDATES = 200 };
    struct comparison *comparison = merger->comparison;
    const struct heading *heading = &result->heading;
    if (!merger->rows_by_key)
        return add_row(comparison, heading);
    const char *key = row_key(merger, heading);
    if (!json_object_get(merger->rows_by_key, key))
        json_object_set_new_nocheck(merger->rows_by_key, key, json_array());
    json_t *candidates = json_object_get(merger->rows_by_key, key), *number;
    struct row *found = NULL;
    size_t index;
    json_array_foreach (candidates, index, number) {
        struct row *row = &comparison->rows.items[json_integer_value(number)];
        if (has_room(merger, row, result, pick) &&
            (!found || text_equal(heading_version(&row->heading), heading_version(heading))))
            found = row;
        if (found && text_equal(heading_version(&found->heading), heading_version(heading)))
            break;
    }
    if (found)
        return found;
    if (json_array_size(candidates) < MOST_CANDIDATES)
        json_array_append_new(candidates, json_integer(comparison->rows.count));
    return add_row(comparison, heading);
}

static bool merge_result(struct merger *merger, const struct result *result, int pick, struct error *err)
{
    const struct comparison *comparison = merger->comparison;
    struct row *row = NULL;
    EACH (entry, result->entries) {
        const int column = merger->columns[entry->configuration];
        if (column < 0)
            continue;
        if (!row)
            row = row_for(merger, result, pick);
        if (row->readings[column].result) /* a repeated entry gets a row of its own */
            row = add_row(merger->comparison, &result->heading);
        if (!row->heading.direction)
            row->heading.direction = result->heading.direction;
        if (row->heading.title != result->heading.title &&
            !text_equal(heading_version(&row->heading), heading_version(&result->heading))) {
            row->heading.title = heading_test(&merger->comparison->arena, &row->heading);
            row->heading.version = NULL;
        }
        if (!text_equal(row->heading.size, result->heading.size))
            row->heading.size = row->heading.size ? "sizes differ" : NULL;
        row->readings[column] =
            (struct reading){result, entry, entry_value(entry), .samples = entry->samples};
        if (merger->rows_by_key && (double)comparison->rows.count * comparison->columns.count > MAX_READINGS)
            return error_refuse(err,
                                "results times configurations exceed the limit of %d; compare fewer sessions",
                                MAX_READINGS);
    }
    if (!result->entries.count)
        row_for(merger, result, pick);
    return true;
}

/* A planned result stays empty when every subrun ran something else in its place. */
static bool was_replaced(const struct session *session, const struct result *result)
{
    EACH (entry, result->entries)
        if (entry->samples.count || entry->error)
            return false;
    EACH (other, session->results)
        if (other != result && text_equal(other->heading.workload, result->heading.workload) &&
            !text_equal(other->heading.title, result->heading.title))
            return true;
    return false;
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
    EACH (result, session->results) {
        if (session_kind_of(session)->subrun && was_replaced(session, result))
            continue;
        if (!merge_result(merger, result, pick, err))
            return false;
    }
    return true;
}

bool comparison_merge(struct comparison *comparison, const struct pick *picks, int count, struct error *err)
{
    struct merger merger = {.comparison = comparison,
                            .rows_by_key =
                                count > 1 || comparison->options.condense_versions ? json_object() : NULL};
    for (int i = 0; i < count; i++)
        if (picks[i].session->results.count && is_unnamed_timing(&picks[i].session->results.items[0].heading))
            merger.has_unnamed_timing = true;
    bool merged = true;
    for (int i = 0; merged && i < count; i++)
        merged = merge_pick(&merger, picks[i].session, i, err);
    json_decref(merger.rows_by_key);
    arena_free(&merger.scratch);
    return merged;
}

/* Lines the columns' results up as rows. */
#include "steps.h"

/* A command that one of the picks ran. */
struct known_command {
    struct own_command own;
    int pick;
    const struct heading *heading; /* of its main figure */
    const char *row_name;          /* the name of the first that it meets */
};

struct merger {
    struct comparison *comparison;
    struct arena scratch;
    json_t *rows_by_key; /* arrays of row numbers; NULL when no two results can share a row */
    int *columns;        /* of the present pick's configurations; -1 where one was not picked */
    const struct pick *picks;
    int pick_count;
    VECTOR(struct known_command) commands;
    VECTOR(struct known_command) timed; /* those whose figure is the elapsed time, each once */
};

static struct row *add_row(struct comparison *comparison, const struct heading *heading)
{
    struct row *row = VECTOR_ADD(&comparison->arena, comparison->rows);
    row->heading = *heading;
    return row;
}

/* One file's results stay apart as it has them, unless versions are condensed. */
static bool has_room(const struct merger *merger, const struct row *row, const struct result *result,
                     const struct heading *heading, int pick)
{
    const struct comparison *comparison = merger->comparison;
    if (row->heading.direction && heading->direction && row->heading.direction != heading->direction)
        return false;
    EACH (entry, result->entries)
        if (merger->columns[entry->configuration] >= 0 &&
            row_reading(row, merger->columns[entry->configuration])->result)
            return false;
    EACH (column, comparison->columns)
        if (!comparison->options.condense_versions && column->pick == pick &&
            row_reading(row, INDEX_OF(column, comparison->columns))->result)
            return false;
    return !headings_name_other_commands(&row->heading, heading);
}

/* The earlier row that this result belongs in, else a new one. Another version is flagged, not split off. */
static struct row *row_for(struct merger *merger, const struct result *result, const struct heading *heading,
                           int pick)
{
    enum { MOST_CANDIDATES = 200 };
    struct comparison *comparison = merger->comparison;
    if (!merger->rows_by_key)
        return add_row(comparison, heading);
    const char *key = heading_key(&merger->scratch, heading);
    if (!json_object_get(merger->rows_by_key, key))
        json_object_set_new_nocheck(merger->rows_by_key, key, json_array());
    json_t *candidates = json_object_get(merger->rows_by_key, key), *number;
    struct row *found = NULL;
    size_t index;
    json_array_foreach (candidates, index, number) {
        struct row *row = &comparison->rows.items[json_integer_value(number)];
        if (has_room(merger, row, result, heading, pick) &&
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

/* Puts its entries in the row with that heading. */
static bool merge_result(struct merger *merger, const struct result *result, const struct heading *heading,
                         int pick, struct error *err)
{
    const struct comparison *comparison = merger->comparison;
    struct row *row = NULL;
    EACH (entry, result->entries) {
        const int column = merger->columns[entry->configuration];
        if (column < 0)
            continue;
        if (!row)
            row = row_for(merger, result, heading, pick);
        if (!row->present.capacity) { /* growing step by step would take up to four times as much */
            row->present.capacity = int_min(result->entries.count, comparison->columns.count);
            row->present.items =
                ARENA_ARRAY(&merger->comparison->arena, struct reading, row->present.capacity);
        }
        if (row_reading(row, column)->result) /* a repeated entry gets a row of its own */
            row = add_row(merger->comparison, heading);
        if (!row->heading.direction)
            row->heading.direction = heading->direction;
        if (row->heading.title != heading->title &&
            !text_equal(heading_version(&row->heading), heading_version(heading))) {
            row->heading.title = heading_test(&merger->comparison->arena, &row->heading);
            row->heading.version = NULL;
        }
        if (!text_equal(row->heading.size, heading->size))
            row->heading.size = row->heading.size ? "sizes differ" : NULL;
        if (heading->toggle_on && !text_equal(row->heading.toggle_on, heading->toggle_on))
            row->heading.toggle_on = row->heading.toggle_on ? "mixed" : heading->toggle_on;
        row_add_reading(
            &merger->comparison->arena, row,
            (struct reading){column, result, entry, entry_value(entry), .samples = entry->samples});
        if (merger->rows_by_key && (double)comparison->rows.count * comparison->columns.count > MAX_READINGS)
            return error_refuse(err,
                                "results times configurations exceed the limit of %d; compare fewer sessions",
                                MAX_READINGS);
    }
    if (!result->entries.count)
        row_for(merger, result, heading, pick);
    return true;
}

static const char *command_title(const struct heading *heading)
{
    return heading->secondary ? heading->description : heading->title;
}

/* The heading of a figure in the row of one command. */
static struct heading heading_for(const struct merger *merger, const struct heading *figure,
                                  const struct known_command *command)
{
    struct heading heading = *figure;
    const char *name = arena_copy(&merger->comparison->arena, command->row_name);
    if (heading.secondary)
        heading.description = name;
    else
        heading.title = name;
    if (text_equal(heading.shell, "mixed"))
        heading.shell = NULL;
    return heading;
}

/* A log that shows no command is taken at the user's word, where only one can be meant. */
static bool timed_command(struct merger *merger, const struct result *result, const struct entry *entry,
                          const struct known_command *command)
{
    struct comparison *comparison = merger->comparison;
    const struct column *column = &comparison->columns.items[merger->columns[entry->configuration]];
    const char *line = imported_time_command(&result->heading, entry, column->configuration);
    if (line)
        return own_command_is_line(&merger->scratch, &command->own, line);
    if (merger->timed.count > 1)
        return false;
    comparison_note(comparison,
                    "`%s` stands beside an imported elapsed time; check that both did the same work.",
                    command->row_name);
    return true;
}

/* The entries that timed a command of ours join its row. Unless that is all of them, the file also keeps its
 * own row, in which its commands are compared with each other. */
static bool merge_imported_time(struct merger *merger, const struct session *session,
                                const struct result *result, int pick, struct error *err)
{
    int *picked = merger->columns;
    int *matching = ARENA_ARRAY(&merger->scratch, int, session->configurations.count);
    bool needs_own_row = true;
    EACH (command, merger->timed) {
        int matches = 0, others = 0;
        EACH (entry, result->entries) {
            matching[entry->configuration] = -1;
            if (picked[entry->configuration] < 0)
                continue;
            if (timed_command(merger, result, entry, command)) {
                matching[entry->configuration] = picked[entry->configuration];
                matches++;
            } else {
                others++;
            }
        }
        if (!matches)
            continue;
        merger->columns = matching;
        const struct heading heading = heading_for(merger, command->heading, command);
        const bool merged = merge_result(merger, result, &heading, pick, err);
        merger->columns = picked;
        if (!merged)
            return false;
        needs_own_row = needs_own_row && others > 0;
    }
    return !needs_own_row || merge_result(merger, result, &result->heading, pick, err);
}

static bool is_timed_in_import(struct merger *merger, const struct session *session,
                               const struct known_command *command)
{
    EACH (result, session->results) {
        if (!heading_is_imported_time(&result->heading))
            continue;
        EACH (entry, result->entries) {
            const char *line = imported_time_command(&result->heading, entry,
                                                     &session->configurations.items[entry->configuration]);
            if (line && own_command_is_line(&merger->scratch, &command->own, line))
                return true;
        }
    }
    return false;
}

/* Whether another pick has this command, other than among the same rivals. */
static bool needs_row_apart(struct merger *merger, const struct known_command *command,
                            const struct heading *figure)
{
    EACH (other, merger->commands)
        if (other->pick != command->pick && text_equal(other->row_name, command->row_name) &&
            !text_equal(other->own.title, command->own.title))
            return true;
    for (int i = 0; heading_is_timed_command(figure) && i < merger->pick_count; i++)
        if (is_timed_in_import(merger, merger->picks[i].session, command))
            return true;
    return false;
}

static bool merge_one_configuration(struct merger *merger, const struct result *result,
                                    const struct known_command *command, struct error *err)
{
    const int count = merger->picks[command->pick].session->configurations.count;
    const struct heading heading = heading_for(merger, &result->heading, command);
    int *picked = merger->columns;
    merger->columns = ARENA_ARRAY(&merger->scratch, int, count);
    for (int i = 0; i < count; i++) /* each host has it once */
        merger->columns[i] =
            i % plan_command_count(command->own.plan) == command->own.position ? picked[i] : -1;
    const bool merged = merge_result(merger, result, &heading, command->pick, err);
    merger->columns = picked;
    return merged;
}

/* Commands that are configurations keep their common row. Each also joins the others that ran it. */
static bool merge_measured(struct merger *merger, const struct result *result, int pick, struct error *err)
{
    struct heading heading = result->heading;
    EACH (command, merger->commands) {
        if (command->pick != pick || !text_equal(result->heading.workload, "command") ||
            !text_equal(command->own.title, command_title(&result->heading)))
            continue;
        if (!command->own.is_configuration)
            heading = heading_for(merger, &result->heading, command);
        else if (needs_row_apart(merger, command, &result->heading) &&
                 !merge_one_configuration(merger, result, command, err))
            return false;
    }
    return merge_result(merger, result, &heading, pick, err);
}

static bool has_outcome(const struct result *result)
{
    EACH (entry, result->entries)
        if (entry->samples.count || entry->error)
            return true;
    return false;
}

/* Two planned figures may also differ in nothing but the unit, so a twin is one that came after the plan's.
 */
static bool is_twin_in_other_unit(const struct session *session, const struct result *other,
                                  const struct result *planned)
{
    const struct workload_run *last = &session->workload_runs.items[session->workload_runs.count - 1];
    return INDEX_OF(other, session->results) >= last->first_result + last->result_count && other > planned &&
           text_equal(other->heading.description, planned->heading.description);
}

/* A planned result stays empty when every subrun ran something else in its place, or learned its unit from
 * the first trial. */
static bool was_replaced(const struct session *session, const struct result *result)
{
    if (has_outcome(result))
        return false;
    EACH (other, session->results)
        if (other != result && text_equal(heading_run(&other->heading), heading_run(&result->heading)) &&
            (!text_equal(other->heading.title, result->heading.title) ||
             is_twin_in_other_unit(session, other, result)))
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
        if (session_kind_of(session)->subrun && session->workload_runs.count && was_replaced(session, result))
            continue;
        const bool merged = heading_is_imported_time(&result->heading)
                                ? merge_imported_time(merger, session, result, pick, err)
                                : merge_measured(merger, result, pick, err);
        if (!merged)
            return false;
    }
    return true;
}

static void add_command(struct merger *merger, int pick, const struct heading *heading,
                        struct own_command own)
{
    struct known_command command = {own, pick, heading, own.name};
    EACH (known, merger->commands)
        if (known->pick != pick && own_commands_meet(&merger->scratch, &known->own, &own)) {
            command.row_name = known->row_name;
            break;
        }
    *VECTOR_ADD(&merger->scratch, merger->commands) = command;
    EACH (known, merger->timed)
        if (text_equal(known->row_name, command.row_name))
            return;
    if (heading_is_timed_command(heading))
        *VECTOR_ADD(&merger->scratch, merger->timed) = command;
}

/* Those behind one main figure. An imported export of ours has only its title to go by. */
static void add_commands(struct merger *merger, int pick, const struct heading *heading)
{
    const struct session *session = merger->picks[pick].session;
    const char *title = heading->title;
    EACH (run, session->workload_runs) {
        if (!run->command.count)
            continue;
        const struct own_command first = own_command_of(&merger->scratch, session, run, 0);
        if (!text_equal(first.title, title))
            continue;
        const int count = first.is_configuration ? plan_command_count(first.plan) : 1;
        for (int i = 0; i < int_min(count, session->configurations.count); i++)
            add_command(merger, pick, heading, own_command_of(&merger->scratch, session, run, i));
        return;
    }
    add_command(merger, pick, heading,
                (struct own_command){.title = title, .name = title, .line = title, .executed = title});
}

/* By what sets it apart from the main figure. */
static const char *further_name(const struct heading *heading, const struct heading *main_figure)
{
    if (!text_equal(heading->title, main_figure->title))
        return heading->title;
    if (text_equal(heading->clock, "user") || text_equal(heading->clock, "system"))
        return heading->clock;
    if (*heading->description && !text_equal(heading->description, main_figure->description))
        return heading->description;
    return text_or(heading->clock, text_or(heading->unit, "further figure"));
}

static void name_further_figures(struct comparison *comparison)
{
    json_t *mains = json_object(); /* by workload, the number of its latest main row */
    EACH (row, comparison->rows) {
        const char *workload = heading_run(&row->heading);
        if (!workload)
            continue;
        const json_t *number = json_object_get(mains, workload);
        if (!row->heading.secondary)
            json_object_set_new_nocheck(mains, workload, json_integer(INDEX_OF(row, comparison->rows)));
        else if (number)
            row->figure =
                further_name(&row->heading, &comparison->rows.items[json_integer_value(number)].heading);
    }
    json_decref(mains);
}

bool comparison_merge(struct comparison *comparison, const struct pick *picks, int count, struct error *err)
{
    struct merger merger = {.comparison = comparison,
                            .picks = picks,
                            .pick_count = count,
                            .rows_by_key =
                                count > 1 || comparison->options.condense_versions ? json_object() : NULL};
    for (int i = 0; i < count; i++)
        EACH (result, picks[i].session->results)
            if (count > 1 && text_equal(result->heading.workload, "command") && !result->heading.secondary)
                add_commands(&merger, i, &result->heading);
    bool merged = true;
    for (int i = 0; merged && i < count; i++)
        merged = merge_pick(&merger, picks[i].session, i, err);
    name_further_figures(comparison);
    json_decref(merger.rows_by_key);
    arena_free(&merger.scratch);
    return merged;
}

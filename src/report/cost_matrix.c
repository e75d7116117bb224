/* Names the columns of the table of costs, and lists and sorts its lines. */
#include "mitibench/cost_matrix.h"

#include "mitibench/report.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

static bool is_in_another_session(const struct comparison *comparison, const struct column *column)
{
    for (int i = 0; comparison->sessions.count > 1 && i < comparison->columns.count; i++) {
        const struct column *other = &comparison->columns.items[i];
        if (other->session != column->session && text_equal(other->group, column->group))
            return true;
    }
    return false;
}

static const char *place_of(struct arena *arena, const struct comparison *comparison,
                            const struct column *column)
{
    if (!column->group)
        return comparison_session_name(arena, comparison, column->session);
    if (!is_in_another_session(comparison, column))
        return column->group;
    return arena_printf(arena, "%s in %s", column->group,
                        comparison_session_name(arena, comparison, column->session));
}

/* A column's own label may end in its session's number, which its place says already. */
static const char *setting_of(const struct column *column)
{
    return column->group ? column->setting : column->configuration->label;
}

static struct matrix_column column_for(struct arena *arena, const struct comparison *comparison,
                                       const struct pair *pair)
{
    const struct column *a = &comparison->columns.items[pair->baseline],
                        *b = &comparison->columns.items[pair->other];
    struct matrix_column column = {.pair = INDEX_OF(pair, comparison->pairs),
                                   .place = place_of(arena, comparison, b),
                                   .setting = setting_of(b),
                                   .baseline = setting_of(a),
                                   .is_emulated = pair->emulated};
    const char *baseline_place = place_of(arena, comparison, a);
    /* A session of one configuration often gives that its name. */
    if (!text_equal(baseline_place, column.place) && !text_equal(baseline_place, column.baseline))
        column.baseline = arena_printf(arena, "%s of %s", column.baseline, baseline_place);
    return column;
}

static int count_use(json_t *uses, const char *name)
{
    const int count = (int)json_integer_value(json_object_get(uses, name)) + 1;
    json_object_set_new_nocheck(uses, name, json_integer(count));
    return count;
}

static bool is_shared(const json_t *uses, const char *name)
{
    return json_integer_value(json_object_get(uses, name)) > 1;
}

static void name_columns(struct arena *arena, struct cost_matrix *matrix)
{
    json_t *short_uses = json_object(), *full_uses = json_object();
    EACH (column, matrix->columns) {
        column->name = column->place ? column->place : column->setting;
        if (column->place && !matrix->setting && !text_equal(column->place, column->setting))
            column->name = arena_printf(arena, "%s: %s", column->place, column->setting);
        count_use(short_uses, column->name);
    }
    EACH (column, matrix->columns) {
        const bool is_own =
            comparison_is_own_cost(matrix->comparison, &matrix->comparison->pairs.items[column->pair]);
        column->needs_baseline = !matrix->baseline && (!is_own || is_shared(short_uses, column->name));
        if (column->needs_baseline)
            column->name = arena_printf(arena, "%s against %s", column->name, column->baseline);
        const int use = count_use(full_uses, column->name);
        if (use > 1) { /* a file may repeat a label */
            column->name = arena_printf(arena, "%s (%d)", column->name, use);
            column->setting = arena_printf(arena, "%s (%d)", column->setting, use);
        }
    }
    json_decref(short_uses);
    json_decref(full_uses);
}

static void add_columns(struct arena *arena, struct cost_matrix *matrix)
{
    EACH (pair, matrix->comparison->pairs)
        *VECTOR_ADD(arena, matrix->columns) = column_for(arena, matrix->comparison, pair);
    if (!matrix->columns.count)
        return;
    const struct matrix_column first = matrix->columns.items[0];
    bool has_one_place = true;
    matrix->setting = first.setting;
    matrix->baseline = first.baseline;
    EACH (column, matrix->columns) {
        has_one_place = has_one_place && text_equal(column->place, first.place);
        if (!text_equal(column->setting, first.setting))
            matrix->setting = NULL;
        if (!text_equal(column->baseline, first.baseline))
            matrix->baseline = NULL;
    }
    EACH (column, matrix->columns)
        if (has_one_place)
            column->place = NULL;
    name_columns(arena, matrix);
}

static bool pair_has(const struct pair *pair, const struct row *row)
{
    return row_reading(row, pair->baseline)->result || row_reading(row, pair->other)->result;
}

static bool is_in_some_pair(const struct comparison *comparison, const struct row *row)
{
    EACH (pair, comparison->pairs)
        if (pair_has(pair, row))
            return true;
    return false;
}

static const struct row *first_row(const struct cost_matrix *matrix, const struct matrix_line *line)
{
    return &matrix->comparison->rows.items[line->rows.items[0]];
}

static bool share_a_pair(const struct comparison *comparison, const struct row *a, const struct row *b)
{
    EACH (pair, comparison->pairs)
        if (pair_has(pair, a) && pair_has(pair, b))
            return true;
    return false;
}

static const char *hardware_key(struct arena *arena, const struct row *row)
{
    struct heading heading = row->heading;
    heading.title = text_replace(arena, heading.title, EMULATED_MARK, "");
    return heading_key(arena, &heading);
}

static bool has_emulated_row(const struct comparison *comparison)
{
    EACH (row, comparison->rows)
        if (row->heading.is_emulated)
            return true;
    return false;
}

static void add_lines(struct arena *arena, struct cost_matrix *matrix)
{
    const struct comparison *comparison = matrix->comparison;
    const bool may_join = has_emulated_row(comparison);
    struct arena scratch = {0};
    json_t *lone_lines = json_object(); /* by key, the latest that has one row */
    EACH (row, comparison->rows) {
        if (!is_in_some_pair(comparison, row))
            continue;
        const char *key = may_join ? hardware_key(&scratch, row) : "";
        const json_t *number = json_object_get(lone_lines, key);
        struct matrix_line *line = number ? &matrix->lines.items[json_integer_value(number)] : NULL;
        if (line && first_row(matrix, line)->heading.is_emulated != row->heading.is_emulated &&
            !share_a_pair(comparison, first_row(matrix, line), row)) {
            json_object_del(lone_lines, key);
        } else {
            if (may_join)
                json_object_set_new_nocheck(lone_lines, key, json_integer(matrix->lines.count));
            line = VECTOR_ADD(arena, matrix->lines);
        }
        *VECTOR_ADD(arena, line->rows) = INDEX_OF(row, comparison->rows);
        if (!line->name || !row->heading.is_emulated)
            line->name = report_row_name(arena, row);
    }
    json_decref(lone_lines);
    arena_free(&scratch);
}

static const char *name_with_unit(struct arena *arena, const struct cost_matrix *matrix,
                                  const struct matrix_line *line)
{
    return arena_printf(arena, "%s\n%s", line->name, first_row(matrix, line)->heading.unit);
}

/* A file keeps apart the versions of a test, and its results in two units. */
static void tell_lines_apart(struct arena *arena, struct cost_matrix *matrix)
{
    json_t *short_uses = json_object(), *full_uses = json_object();
    json_t *unit_uses = json_object();
    EACH (line, matrix->lines) {
        count_use(short_uses, line->name);
        count_use(unit_uses, name_with_unit(arena, matrix, line));
    }
    EACH (line, matrix->lines) {
        const struct heading *heading = &first_row(matrix, line)->heading;
        const char *detail = is_shared(unit_uses, name_with_unit(arena, matrix, line))
                                 ? text_or(heading_version(heading), "")
                                 : heading->unit;
        if (is_shared(short_uses, line->name) && *detail)
            line->name = arena_printf(arena, "%s (%s)", line->name, detail);
        const int use = count_use(full_uses, line->name);
        if (use > 1)
            line->name = arena_printf(arena, "%s (%d)", line->name, use);
    }
    json_decref(short_uses);
    json_decref(full_uses);
    json_decref(unit_uses);
}

/* A line that follows another has that one's key, but for `position`. */
struct sort_key {
    struct matrix_line line;
    bool is_in_several; /* sessions, whose costs it puts side by side */
    double cost;        /* the line's largest */
    const char *name;
    int main_position, position;
};

static int compare_keys(const void *first, const void *second, void *wanted)
{
    const struct sort_key *a = first, *b = second;
    const enum cost_order order = *(const enum cost_order *)wanted;
    if (order == ORDER_BY_COST && a->is_in_several != b->is_in_several)
        return a->is_in_several ? -1 : 1;
    if (order == ORDER_BY_COST && a->cost != b->cost)
        return a->cost > b->cost ? -1 : 1;
    if (order == ORDER_BY_NAME && strcasecmp(a->name, b->name) != 0)
        return strcasecmp(a->name, b->name);
    if (a->main_position != b->main_position)
        return a->main_position - b->main_position;
    return a->position - b->position;
}

static double largest_cost(const struct cost_matrix *matrix, const struct matrix_line *line)
{
    double largest = -INFINITY;
    EACH (row, line->rows)
        EACH (cost, matrix->comparison->rows.items[*row].costs)
            largest = fmax(largest, cost->estimate.cost);
    return largest;
}

static bool is_in_several_sessions(const struct cost_matrix *matrix, const struct matrix_line *line)
{
    const struct comparison *comparison = matrix->comparison;
    const struct session *first = NULL;
    EACH (row, line->rows)
        EACH (reading, comparison->rows.items[*row].present) {
            const struct session *session = comparison->columns.items[reading->column].session;
            if (first && session != first)
                return true;
            first = session;
        }
    return false;
}

static bool is_main_figure_of(const struct row *candidate, const struct row *further)
{
    EACH (reading, further->present) {
        const struct result *result = row_reading(candidate, reading->column)->result;
        if (result && !result->heading.secondary &&
            text_equal(heading_run(&result->heading), heading_run(&reading->result->heading)))
            return true;
    }
    return false;
}

/* The line of a further figure's main one, or -1. */
static int find_main_line(const struct cost_matrix *matrix, int index)
{
    const struct row *further = first_row(matrix, &matrix->lines.items[index]);
    for (int i = index - 1; further->heading.secondary && i >= 0; i--)
        EACH (row, matrix->lines.items[i].rows)
            if (is_main_figure_of(&matrix->comparison->rows.items[*row], further))
                return i;
    return -1;
}

/* A stand-in keeps a line of its own, directly below the original's. */
static void follow_originals(struct arena *arena, const struct cost_matrix *matrix, struct sort_key *keys)
{
    const int count = matrix->lines.count;
    for (int i = 0; i < count; i++) {
        const struct heading *heading = &first_row(matrix, &keys[i].line)->heading;
        if (!heading->stand_in || heading->secondary)
            continue;
        const char *wanted = heading_original_key(arena, heading);
        for (int j = 0; j < count; j++) {
            const struct heading *original = &first_row(matrix, &keys[j].line)->heading;
            if (original->stand_in || !text_equal(heading_original_key(arena, original), wanted))
                continue;
            const struct matrix_line line = keys[i].line;
            keys[j].is_in_several = true;
            keys[i] = keys[j];
            keys[i].line = line;
            keys[i].position = count + i;
            break;
        }
    }
}

static void follow_main_figures(const struct cost_matrix *matrix, struct sort_key *keys)
{
    for (int i = 0; i < matrix->lines.count; i++) {
        const int main_line = find_main_line(matrix, i);
        if (main_line < 0)
            continue;
        const struct heading *heading = &first_row(matrix, &keys[i].line)->heading;
        keys[i] = keys[main_line];
        keys[i].line = matrix->lines.items[i];
        keys[i].line.figure = text_or(first_row(matrix, &keys[i].line)->figure, heading->title);
        keys[i].position += i - main_line;
    }
}

static void sort_lines(struct cost_matrix *matrix, enum cost_order order)
{
    struct arena scratch = {0};
    const int count = matrix->lines.count;
    struct sort_key *keys = ARENA_ARRAY(&scratch, struct sort_key, count);
    for (int i = 0; i < count; i++) {
        const struct matrix_line *line = &matrix->lines.items[i];
        keys[i] = (struct sort_key){.line = *line,
                                    .is_in_several = is_in_several_sessions(matrix, line),
                                    .cost = largest_cost(matrix, line),
                                    .name = line->name,
                                    .main_position = i,
                                    .position = i};
    }
    follow_originals(&scratch, matrix, keys);
    follow_main_figures(matrix, keys);
    if (count)
        qsort_r(keys, (size_t)count, sizeof *keys, compare_keys, &order);
    for (int i = 0; i < count; i++)
        matrix->lines.items[i] = keys[i].line;
    arena_free(&scratch);
}

struct cost_matrix cost_matrix_make(struct arena *arena, const struct comparison *comparison,
                                    enum cost_order order)
{
    struct cost_matrix matrix = {.comparison = comparison};
    add_columns(arena, &matrix);
    add_lines(arena, &matrix);
    tell_lines_apart(arena, &matrix);
    sort_lines(&matrix, order);
    return matrix;
}

struct matrix_cell cost_matrix_cell(const struct cost_matrix *matrix, int line, int column)
{
    const struct comparison *comparison = matrix->comparison;
    const int pair = matrix->columns.items[column].pair;
    struct matrix_cell cell = {.row = first_row(matrix, &matrix->lines.items[line]),
                               .pair = &comparison->pairs.items[pair],
                               .is_absent = true};
    EACH (row, matrix->lines.items[line].rows)
        if (pair_has(cell.pair, &comparison->rows.items[*row])) {
            cell.row = &comparison->rows.items[*row];
            cell.is_absent = false;
            cell.is_emulated = cell.row->heading.is_emulated;
        }
    cell.estimate = row_estimate(cell.row, pair);
    if (isnan(cell.estimate->cost))
        cell.why_missing =
            cell.is_absent ? "not measured"
                           : text_or(comparison_why_unavailable(cell.row, cell.pair), "no round in common");
    return cell;
}

const char *cost_matrix_title(struct arena *arena, const struct cost_matrix *matrix)
{
    if (matrix->setting && matrix->baseline)
        return arena_printf(arena, "Cost of %s against %s", matrix->setting, matrix->baseline);
    if (matrix->setting)
        return arena_printf(arena, "Cost of %s, each against its own baseline", matrix->setting);
    if (matrix->baseline)
        return arena_printf(arena, "Cost of each setting against %s", matrix->baseline);
    return "Cost of different settings, each against its own baseline";
}

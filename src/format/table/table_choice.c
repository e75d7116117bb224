/* Gives columns the roles that --configurations, --results and --values name. */
#include "table.h"

#include <strings.h>

static bool has_name(const struct table *table, int column, const char *name)
{
    struct arena scratch = {0};
    const char *header = cell_text(&table->header, column);
    const bool named = *header && (strcasecmp(header, name) == 0 ||
                                   strcasecmp(caption_parse(&scratch, header).name, name) == 0);
    arena_free(&scratch);
    return named;
}

/* The columns with that header, with or without its unit; else the one with that number, from 1. */
static int mark_named(const struct table *table, const char *name, bool *marks)
{
    const int width = table->header.cells.count;
    int found = 0;
    for (int i = 0; i < width; i++)
        if (has_name(table, i, name)) {
            marks[i] = true;
            found++;
        }
    long long number;
    if (found || !number_parse_integer(name, &number) || number < 1 || number > width)
        return found;
    marks[number - 1] = true;
    return 1;
}

static bool *new_marks(struct arena *arena, const struct table *table)
{
    return ARENA_ARRAY(arena, bool, table->header.cells.count);
}

/* A text is a list, unless a header has the comma itself. */
static bool *mark_listed(struct arena *arena, const struct table *table, const struct strings *texts)
{
    bool *marks = new_marks(arena, table);
    EACH (text, *texts) {
        if (mark_named(table, *text, marks))
            continue;
        const struct strings names = text_split(arena, *text, ",");
        EACH (name, names)
            mark_named(table, *name, marks);
    }
    return marks;
}

static bool is_in_some_table(struct arena *arena, const struct tables *tables, const char *name)
{
    EACH (table, *tables)
        if (mark_named(table, name, new_marks(arena, table)))
            return true;
    return false;
}

static bool check_option(struct arena *arena, const struct tables *tables, const char *option,
                         const struct strings *texts, struct error *err)
{
    EACH (text, *texts) {
        if (is_in_some_table(arena, tables, *text))
            continue;
        const struct strings names = text_split(arena, *text, ",");
        EACH (name, names)
            if (!is_in_some_table(arena, tables, *name))
                return error_fail(
                    err,
                    "line %d: --%s: no column is headed '%.80s'; give a column's number, or one of: %.800s",
                    tables->items[0].header.line, option, *name,
                    strings_join(arena, &tables->items[0].header.cells, "; "));
    }
    return true;
}

bool table_check_choice(struct arena *arena, const struct tables *tables, const struct column_choice *choice,
                        struct error *err)
{
    return !tables->count || (check_option(arena, tables, "configurations", &choice->configurations, err) &&
                              check_option(arena, tables, "results", &choice->results, err) &&
                              check_option(arena, tables, "values", &choice->values, err));
}

static int count_marks(const struct table *table, const bool *marks)
{
    int count = 0;
    for (int i = 0; i < table->columns.count; i++)
        if (marks[i])
            count++;
    return count;
}

/* Columns of figures are themselves the configurations, unless other columns are named for the values. */
static enum layout layout_of(const struct table *table, const bool *configurations, const bool *values)
{
    if (!count_marks(table, configurations))
        return LAYOUT_OPEN;
    for (int i = 0; i < table->columns.count; i++)
        if (configurations[i] ? !table->columns.items[i].census.figures : values[i])
            return LAYOUT_LONG;
    return count_marks(table, configurations) > 1 ? LAYOUT_WIDE : LAYOUT_LONG;
}

static enum role configuration_role(const struct table *table, const struct table_column *column)
{
    if (table->chosen_layout == LAYOUT_WIDE)
        return ROLE_FIGURE;
    if (column->role == ROLE_TOGGLE || column->role == ROLE_KERNEL || column->role == ROLE_MACHINE)
        return column->role;
    return column->census.texts ? ROLE_NAME : ROLE_PARAMETER;
}

/* What else varies among the rows sets results apart, so that it is neither a configuration nor averaged. */
static enum role remaining_role(const struct table *table, const struct table_column *column, bool has_values)
{
    if (column->role == ROLE_FIGURE && (has_values || table->chosen_layout == LAYOUT_WIDE))
        return ROLE_UNUSED;
    if (table->chosen_layout == LAYOUT_LONG && column->census.varies &&
        (column->role == ROLE_NAME || column->role == ROLE_PARAMETER))
        return ROLE_BENCHMARK;
    return column->role;
}

bool table_apply_choice(struct arena *arena, struct table *table, const struct column_choice *choice,
                        struct error *err)
{
    const bool *configurations = mark_listed(arena, table, &choice->configurations),
               *results = mark_listed(arena, table, &choice->results),
               *values = mark_listed(arena, table, &choice->values);
    const bool has_values = count_marks(table, values) > 0;
    table->chosen_layout = layout_of(table, configurations, values);
    EACH (column, table->columns) {
        const int i = INDEX_OF(column, table->columns);
        if ((results[i] && (configurations[i] || values[i])) ||
            (configurations[i] && values[i] && table->chosen_layout != LAYOUT_WIDE))
            return error_fail(err,
                              "line %d: the column '%.80s' is named by two of --configurations, --results "
                              "and --values; give it to one",
                              table->header.line, cell_text(&table->header, i));
        if (configurations[i])
            column->role = configuration_role(table, column);
        else if (results[i])
            column->role = ROLE_BENCHMARK;
        else if (values[i])
            column->role = ROLE_FIGURE;
        else
            column->role = remaining_role(table, column, has_values);
        if (configurations[i] || results[i] || values[i])
            column->evidence = EVIDENCE_USER;
    }
    return true;
}

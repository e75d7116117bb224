/* Takes the figures of CSV, TSV, aligned and `|` tables. */
#include "table.h"
#include "../setting_words.h"

#include "mitibench/regex.h"
#include "mitibench/unit.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { NEIGHBOURS = 50 };

struct reading_state {
    struct import_builder builder;
    const struct table *table;
    const char *context;  /* tells this table's results from those of the file's other tables */
    json_t *figures_seen; /* for table_check_dot() */
    json_t *units_seen;   /* for table_unify_unit() */
    json_t *means_seen;   /* how many rows of means each result has under each label */
    const struct column_choice *choice;
    int empty_cells, other_rows, summaries; /* passed over, and counted for the notes */
};

/* What a row says besides its figures. None is NULL. */
struct row_facts {
    struct caption benchmark;
    const char *setting, *machine, *kernel, *cpu, *host;
};

static struct row_facts facts_of(struct arena *arena, const struct table *table, const struct csv_row *row)
{
    struct row_facts facts = {caption_parse(arena, table_row_cells(arena, table, row, ROLE_BENCHMARK)),
                              table_row_setting(arena, table, row),
                              table_row_cells(arena, table, row, ROLE_MACHINE),
                              table_row_cells(arena, table, row, ROLE_KERNEL),
                              "",
                              ""};
    facts.benchmark.unit = text_or(table_row_cells(arena, table, row, ROLE_UNIT), facts.benchmark.unit);
    if (!facts.benchmark.direction)
        facts.benchmark.direction = direction_stated(table_row_cells(arena, table, row, ROLE_DIRECTION));
    EACH (column, table->columns) {
        const char *name = column->role == ROLE_MACHINE ? text_lower(arena, column->caption.name) : NULL;
        if (name && text_has_word("cpu processor", name))
            facts.cpu = cell_text(row, INDEX_OF(column, table->columns));
        else if (name && text_has_word("host hostname", name))
            facts.host = cell_text(row, INDEX_OF(column, table->columns));
    }
    return facts;
}

static int configuration_of(struct reading_state *state, const struct csv_row *row,
                            const struct row_facts *facts, const struct table_column *figure)
{
    const struct table *table = state->table;
    struct import_builder *builder = &state->builder;
    struct session *session = builder->session;
    const char *setting = table->wide ? figure->caption.name : facts->setting;
    const char *label = *setting ? import_label(builder, setting, facts->machine)
                                 : text_or(facts->machine, text_or(facts->kernel, "table"));
    const bool is_new = !import_knows_label(builder, label);
    struct configuration *configuration = import_configuration(builder, label);
    if (is_new) {
        import_describe_machine(builder, configuration, facts->host, facts->cpu,
                                table->wide ? NULL : facts->kernel);
        for (int i = 0; !table->wide && i < table->columns.count; i++) {
            const struct table_column *column = &table->columns.items[i];
            if (column->role == ROLE_TOGGLE)
                setting_add(session, configuration, setting_toggle_named(column->caption.name),
                            cell_text(row, i));
            else if (column->role == ROLE_PARAMETER && *cell_text(row, i))
                import_add_parameter(builder, configuration,
                                     text_lower(&builder->per_figure, text_or(column->caption.name, "name")),
                                     cell_text(row, i));
        }
        setting_add_stated(session, configuration, setting);
    }
    return INDEX_OF(configuration, session->configurations);
}

/* CLOCK_FIGURES when the column is none of the three times. */
static enum clock_figure clock_named(const struct table_column *column)
{
    static struct regex *user, *system;
    const char *name = column->caption.name;
    if (regex_matches(regex_fixed(&user, "\\Auser(?:[ _]time)?\\z"), name))
        return CLOCK_USER;
    if (regex_matches(regex_fixed(&system, "\\Asys(?:tem)?(?:[ _]time)?\\z"), name))
        return CLOCK_SYSTEM;
    return table_name_is_generic(name) && !column->names_result ? CLOCK_ELAPSED : CLOCK_FIGURES;
}

static void describe(struct arena *arena, struct heading *heading, const char *text)
{
    if (!text_empty(text))
        heading->description = text_empty(heading->description)
                                   ? text
                                   : arena_printf(arena, "%s, %s", heading->description, text);
}

/* Where nothing states it: by the unit, or without one by a name such as "latency" or "requests/s". */
static enum direction implied_direction(const char *unit, const char *measure, const char *benchmark)
{
    if (*unit)
        return direction_of_unit(unit);
    if (direction_of_unit(measure))
        return direction_of_unit(measure);
    /* A benchmark that is called "h" is no number of hours. */
    const bool is_named_by_row = !*measure || table_name_is_generic(measure);
    return is_named_by_row && isnan(unit_seconds(benchmark)) ? direction_of_unit(benchmark)
                                                             : DIRECTION_UNKNOWN;
}

/* Brings the cell's value into the declared unit where it can, and returns the unit that it then has. */
static const char *convert_cell(struct cell *cell, const char *declared)
{
    const char *own = cell->unit.text;
    if (!*own)
        return declared;
    const double in_a_second = unit_in_a_second(declared);
    const double factor =
        text_equal(own, "seconds") && !isnan(in_a_second) ? in_a_second : unit_factor(own, declared);
    if (isnan(factor))
        return own;
    cell->value = cell_scaled(cell->value, factor);
    return declared;
}

/* The extremes and percentiles of a latency come from the same requests as the row's main figures. */
static bool is_further_figure(const struct table *table, const char *measure)
{
    static struct regex *tail;
    if (!regex_matches(regex_fixed(&tail, "\\A(?:min|max|p\\d[\\d.]*)[ _]latency"), measure))
        return false;
    EACH (column, table->columns)
        if (column->role == ROLE_FIGURE && !regex_matches(tail, column->caption.name))
            return true;
    return false;
}

/* Also brings the cell's value into the heading's unit. */
static struct heading heading_of(struct reading_state *state, const struct row_facts *facts,
                                 const struct table_column *column, struct cell *cell)
{
    struct arena *arena = &state->builder.per_figure;
    const bool wide = state->table->wide;
    const char *declared = text_or(facts->benchmark.unit, column->caption.unit),
               *benchmark = facts->benchmark.name;
    const char *measure = wide ? "" : column->caption.name;
    const enum clock_figure clock = wide ? CLOCK_ELAPSED : clock_named(column);
    struct heading heading = {.title = text_or(benchmark, clock == CLOCK_ELAPSED ? "Result" : measure),
                              .unit = convert_cell(cell, declared),
                              .direction = facts->benchmark.direction ? facts->benchmark.direction
                                                                      : column->caption.direction,
                              .secondary = clock == CLOCK_USER || clock == CLOCK_SYSTEM ||
                                           is_further_figure(state->table, measure)};
    if (!heading.direction && state->table->title)
        heading.direction = direction_stated(state->table->title);
    if (!heading.direction)
        heading.direction = implied_direction(heading.unit, measure, benchmark);
    const double in_a_second = unit_in_a_second(heading.unit);
    if (!isnan(in_a_second) && !*benchmark && clock != CLOCK_FIGURES) {
        cell->value /= in_a_second;
        heading.unit = "seconds";
        heading.title = import_clock_heading(clock, NULL).title;
    } else if (!isnan(in_a_second)) {
        heading.unit = in_a_second == 1 ? "seconds" : text_lower(arena, heading.unit);
    }
    describe(arena, &heading, state->context);
    if (wide)
        describe(arena, &heading, facts->setting);
    else if (*benchmark && clock != CLOCK_ELAPSED)
        describe(arena, &heading, measure);
    return heading;
}

/* A cell without a figure takes the unit of a neighbour, so that it lands in the same result. */
static struct phrase unit_in_row(const struct table *table, const struct csv_row *row)
{
    for (int i = 0; i < int_min(NEIGHBOURS, table->columns.count); i++) {
        const struct cell cell = cell_parse(cell_text(row, i), DECIMAL_POINT);
        if (cell.kind == CELL_FIGURE && table->columns.items[i].role == ROLE_FIGURE)
            return cell.unit;
    }
    return (struct phrase){""};
}

/* Of another benchmark if no row nearby has the same one. */
static struct phrase unit_in_column(struct arena *arena, const struct table *table, const struct csv_row *row,
                                    int column)
{
    const char *benchmark = table_row_cells(arena, table, row, ROLE_BENCHMARK);
    const int own = INDEX_OF(row, table->rows);
    struct phrase unit = {""};
    for (int i = int_max(0, own - NEIGHBOURS); i < int_min(own + NEIGHBOURS, table->rows.count); i++) {
        const struct csv_row *other = &table->rows.items[i];
        const struct cell cell = cell_parse(cell_text(other, column), DECIMAL_POINT);
        if (cell.kind != CELL_FIGURE)
            continue;
        if (text_equal(benchmark, table_row_cells(arena, table, other, ROLE_BENCHMARK)))
            return cell.unit;
        unit = cell.unit;
    }
    return unit;
}

static bool read_cell(struct reading_state *state, const struct csv_row *row, const struct row_facts *facts,
                      int index, struct error *err)
{
    const struct table_column *column = &state->table->columns.items[index];
    struct arena *arena = &state->builder.session->arena;
    const char *text = cell_text(row, index);
    struct cell cell = cell_parse(text, state->table->decimal);
    if (cell.kind == CELL_AMBIGUOUS)
        return error_fail(err,
                          "line %d: the comma in '%s' may mark decimals or thousands; pass --decimal comma "
                          "or --decimal point",
                          row->line, text);
    if (cell.kind == CELL_TEXT)
        return error_fail(
            err, "line %d: '%.80s' under '%.80s' is not a number or a duration; correct it or leave it empty",
            row->line, text, column->caption.name);
    /* Also for a gap, which must not change the order of the configurations, and with it the baseline. */
    const int configuration = configuration_of(state, row, facts, column);
    if (cell.kind == CELL_MISSING) {
        state->empty_cells++;
        return import_check_figure(&state->builder, row->line, err);
    }
    if (cell.kind == CELL_FAILED)
        cell.unit = state->table->wide ? unit_in_row(state->table, row)
                                       : unit_in_column(&state->builder.per_figure, state->table, row, index);
    struct heading heading = heading_of(state, facts, column, &cell);
    if (!table_unify_unit(&state->builder, state->units_seen, &heading, &cell.value, err))
        return error_prefix(err, "line %d", row->line);
    const char *result =
        arena_printf(&state->builder.per_figure, "%s\n%s\n%s\n%s", heading.title,
                     text_or(heading.description, ""), facts->benchmark.unit, column->caption.unit);
    if (!table_check_dot(state->table, state->figures_seen, result, text, row->line, err))
        return false;
    struct entry *entry = import_entry(&state->builder, heading, configuration);
    if (cell.kind == CELL_FAILED)
        entry->error = arena_printf(arena, "the table says \"%s\"", text);
    else
        *VECTOR_ADD(arena, entry->samples) = (struct sample){.value = cell.value};
    return import_check_figure(&state->builder, row->line, err);
}

static bool repeats_header(const struct table *table, const struct csv_row *row)
{
    for (int i = 0; i < table->header.cells.count; i++)
        if (strcasecmp(cell_text(row, i), cell_text(&table->header, i)) != 0)
            return false;
    return true;
}

/* Removes remarks, repeated headers and summaries, and checks that the rest fit the header.
 * Where a row of one cell heads each group of rows, it becomes a further column. */
static bool keep_data_rows(struct reading_state *state, struct table *table, struct error *err)
{
    static struct regex *summary;
    const int width = table->header.cells.count;
    struct arena *arena = &state->builder.scratch;
    const bool has_sections = table->rows.count && row_width(table->rows.items) == 1;
    const char *section = "";
    int kept = 0;
    EACH (row, table->rows) {
        const int used = row_width(row);
        if (has_sections && used == 1)
            section = cell_text(row, 0);
        else if (used <= 1 || repeats_header(table, row))
            state->other_rows++;
        else if (regex_matches(
                     regex_fixed(
                         &summary,
                         "\\A\\[?(?:average|avg|(?:geo(?:metric)? ?)?mean|median|total|std ?dev)[:\\]]?\\z"),
                     cell_text(row, 0)))
            state->summaries++;
        else if (used > width || row->cells.count < width)
            return error_fail(
                err,
                "line %d: %d cells, but the header on line %d has %d; give each row one cell a column, "
                "and quote a cell that holds the separator",
                row->line, used, table->header.line, width);
        else {
            row->cells.count = width;
            if (has_sections)
                strings_add(arena, &row->cells, section);
            table->rows.items[kept++] = *row;
        }
    }
    table->rows.count = kept;
    if (has_sections)
        strings_add(arena, &table->header.cells, "section");
    return true;
}

/* A row of units below the header becomes part of it. */
static bool take_units_row(struct arena *arena, struct table *table, struct error *err)
{
    const struct csv_row *row = table->rows.items;
    if (!table->rows.count || !row_holds_units(row))
        return true;
    if (!table->separator && row->cells.count < table->header.cells.count)
        return error_fail(err,
                          "line %d: it is unclear which columns these units belong to; put each in its "
                          "header, as in 'time (ms)'",
                          row->line);
    for (int i = 1; i < table->header.cells.count; i++) {
        const char *unit = cell_as_unit(arena, cell_text(row, i)), **header = &table->header.cells.items[i];
        const char *stated = caption_parse(arena, *header).unit;
        if (unit && *stated && unit_factor(unit, stated) != 1)
            return error_fail(err,
                              "line %d: the unit '%.40s' contradicts the header '%.80s'; remove one of them",
                              row->line, unit, *header);
        if (unit && !*stated)
            *header = arena_printf(arena, "%s (%s)", *header, unit);
    }
    table->rows.items++;
    table->rows.count--;
    return true;
}

/* Two means under one name come from runs that differed in something which the table leaves out. */
static void number_repeated_mean(struct reading_state *state, struct row_facts *facts)
{
    struct arena *arena = &state->builder.scratch;
    const char *key =
        arena_printf(arena, "%s\n%s\n%s\n%s\n%s", text_or(state->context, ""), facts->benchmark.name,
                     facts->benchmark.unit, facts->setting, facts->machine);
    const int count = (int)json_integer_value(json_object_get(state->means_seen, key)) + 1;
    json_object_set_new_nocheck(state->means_seen, key, json_integer(count));
    if (count > 1)
        facts->setting = arena_printf(arena, "%s (%d)", text_or(facts->setting, "table"), count);
}

static bool read_table(struct reading_state *state, struct table *table, struct error *err)
{
    struct arena *arena = &state->builder.scratch;
    state->table = table;
    if (!take_units_row(arena, table, err) || !keep_data_rows(state, table, err) ||
        !table_check_size(arena, table, state->choice, err) ||
        !table_assign_roles(arena, table, state->choice, err) || !table_check_roles(arena, table, err))
        return false;
    const bool holds_means = table_holds_means(table);
    EACH (row, table->rows) {
        struct row_facts facts = facts_of(arena, table, row);
        if (holds_means)
            number_repeated_mean(state, &facts);
        EACH (column, table->columns)
            if (column->role == ROLE_FIGURE &&
                !read_cell(state, row, &facts, INDEX_OF(column, table->columns), err))
                return false;
    }
    return true;
}

static void note_count(struct session *session, int count, const char *noun, const char *rest)
{
    if (count)
        session_note(session, "Passed over %d %s%s %s.", count, noun, text_plural(count), rest);
}

static void note_passed_over(struct reading_state *state, const struct tables *tables)
{
    enum { MOST_NAMED = 12 };
    struct session *session = state->builder.session;
    struct arena *arena = &state->builder.scratch;
    struct strings names = {0};
    int unused = 0;
    EACH (table, *tables)
        EACH (column, table->columns) {
            if (column->role != ROLE_UNUSED)
                continue;
            if (unused < MOST_NAMED)
                strings_add_once(arena, &names, column->caption.name);
            unused++;
        }
    note_count(session, unused, "column",
               arena_printf(arena, "%s: %s",
                            column_choice_is_given(state->choice) ? "that the options do not name"
                                                                  : "of derived figures or remarks",
                            strings_join(arena, &names, ", ")));
    note_count(session, state->summaries, "row", "of averages or totals");
    note_count(session, state->empty_cells, "cell", "without a figure");
    note_count(session, tables->other_lines + state->other_rows, "line", "of other text");
}

/* A lone figure may be a mean as well as one run, so it is stated, not sampled. */
static void state_lone_figures(struct session *session)
{
    EACH (result, session->results)
        EACH (entry, result->entries)
            if (entry->samples.count == 1 && !entry->error) {
                entry->stated = entry->samples.items[0].value;
                entry->samples.count = 0;
            }
}

static bool read_tables(const struct source *source, struct session *session, struct error *err)
{
    struct reading_state state = {.builder = import_builder_open(session),
                                  .figures_seen = json_object(),
                                  .units_seen = json_object(),
                                  .means_seen = json_object(),
                                  .choice = &source->columns};
    struct arena *arena = &state.builder.scratch;
    state.builder.any_case = true;
    struct tables tables;
    bool read = table_find(arena, source->text, &tables, err) &&
                table_check_choice(arena, &tables, state.choice, err);
    json_t *titles = json_object();
    for (int i = 0; read && i < tables.count; i++) {
        struct table *table = &tables.items[i];
        table->decimal = source->decimal;
        if (tables.count > 1) {
            state.context = table->title && !json_object_get(titles, table->title)
                                ? table->title
                                : arena_printf(arena, "table %d", i + 1);
            json_object_set_new_nocheck(titles, state.context, json_null());
        }
        read = read_table(&state, table, err);
    }
    json_decref(titles);
    json_decref(state.figures_seen);
    json_decref(state.units_seen);
    json_decref(state.means_seen);
    if (read && !table_check_units(session, err))
        read = error_prefix(err, "line %d", tables.items[0].header.line);
    if (read && !session->results.count)
        read = error_fail(err,
                          "line %d: no column of the table holds measured figures; name one \"time\" or "
                          "\"result\", or give --values COLUMN",
                          tables.count ? tables.items[0].header.line : 1);
    if (read) {
        state_lone_figures(session);
        note_passed_over(&state, &tables);
    }
    import_builder_close(&state.builder);
    return read;
}

static bool recognises(const struct source *source)
{
    struct arena scratch = {0};
    struct tables tables;
    struct error err; /* reading reports it */
    const bool found = !source->json && (!table_find(&scratch, source->text, &tables, &err) || tables.count);
    arena_free(&scratch);
    return found;
}

const struct reader table_reader = {"table", recognises, read_tables};

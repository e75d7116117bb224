/* Takes the figures of CSV, TSV and `|` tables. */
#include "table.h"
#include "../setting_words.h"

#include "mitibench/regex.h"
#include "mitibench/unit.h"

#include <math.h>
#include <string.h>
#include <strings.h>

struct reading_state {
    struct import_builder builder;
    const struct table *table;
    const char *context;  /* tells this table's results from those of the file's other tables */
    json_t *figures_seen; /* for table_check_dot() */
    int empty_cells, other_rows, summaries; /* passed over, and counted for the notes */
};

/* What a row says besides its figures. None is NULL. */
struct row_facts {
    struct caption benchmark;
    const char *setting, *machine, *kernel, *cpu, *host;
};

static const char *joined_cells(struct arena *arena, const struct table *table, const struct csv_row *row,
                                enum role role)
{
    struct strings pieces = {0};
    EACH (column, table->columns)
        if (column->role == role && *cell_text(row, INDEX_OF(column, table->columns)))
            strings_add(arena, &pieces, cell_text(row, INDEX_OF(column, table->columns)));
    return strings_join(arena, &pieces, ", ");
}

static struct row_facts facts_of(struct arena *arena, const struct table *table, const struct csv_row *row)
{
    struct row_facts facts = {caption_parse(arena, joined_cells(arena, table, row, ROLE_BENCHMARK)),
                              table_row_setting(arena, table, row),
                              joined_cells(arena, table, row, ROLE_MACHINE),
                              joined_cells(arena, table, row, ROLE_KERNEL),
                              "",
                              ""};
    facts.benchmark.unit = text_or(joined_cells(arena, table, row, ROLE_UNIT), facts.benchmark.unit);
    if (!facts.benchmark.direction)
        facts.benchmark.direction = direction_stated(joined_cells(arena, table, row, ROLE_DIRECTION));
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
static enum clock_figure clock_named(const char *name)
{
    static struct regex *user, *system;
    if (regex_matches(regex_fixed(&user, "\\Auser(?:[ _]time)?\\z"), name))
        return CLOCK_USER;
    if (regex_matches(regex_fixed(&system, "\\Asys(?:tem)?(?:[ _]time)?\\z"), name))
        return CLOCK_SYSTEM;
    return table_name_is_generic(name) ? CLOCK_ELAPSED : CLOCK_FIGURES;
}

static void describe(struct arena *arena, struct heading *heading, const char *text)
{
    if (!text_empty(text))
        heading->description = text_empty(heading->description)
                                   ? text
                                   : arena_printf(arena, "%s, %s", heading->description, text);
}

/* Also brings the cell's value into the heading's unit. */
static struct heading heading_of(struct reading_state *state, const struct row_facts *facts,
                                 const struct caption *column, struct cell *cell)
{
    static struct regex *timed;
    struct arena *arena = &state->builder.per_figure;
    const bool wide = state->table->wide;
    const char *declared = text_or(facts->benchmark.unit, column->unit), *benchmark = facts->benchmark.name;
    const char *measure = wide ? "" : column->name;
    const enum clock_figure clock = wide ? CLOCK_ELAPSED : clock_named(measure);
    struct heading heading = {.title = text_or(benchmark, clock == CLOCK_ELAPSED ? "Result" : measure),
                              .unit = text_or(cell->unit.text, declared),
                              .direction =
                                  facts->benchmark.direction ? facts->benchmark.direction : column->direction,
                              .secondary = clock == CLOCK_USER || clock == CLOCK_SYSTEM};
    const double in_a_second = unit_in_a_second(heading.unit);
    if (!heading.direction && state->table->title)
        heading.direction = direction_stated(state->table->title);
    if (!heading.direction &&
        (!isnan(in_a_second) ||
         regex_matches(regex_fixed(&timed, "\\A(?:[num]?s|\\xC2\\xB5s)/(?:op|iter|call|req)\\z"),
                       heading.unit)))
        heading.direction = DIRECTION_LOWER;
    if (!isnan(in_a_second)) {
        const bool is_clock = !*benchmark && clock != CLOCK_FIGURES;
        const double wanted = is_clock || isnan(unit_in_a_second(declared)) ? 1 : unit_in_a_second(declared);
        if (wanted != in_a_second)
            cell->value = cell->value * wanted / in_a_second;
        heading.unit = wanted == 1 ? "seconds" : declared;
        if (is_clock)
            heading.title = import_clock_heading(clock, NULL).title;
    }
    describe(arena, &heading, state->context);
    if (wide)
        describe(arena, &heading, facts->setting);
    else if (*benchmark && clock != CLOCK_ELAPSED)
        describe(arena, &heading, measure);
    return heading;
}

/* A cell without a figure takes the unit of a neighbour, so that it lands in the same result. */
static struct phrase neighbouring_unit(const struct table *table, const struct csv_row *row, int column)
{
    enum { NEIGHBOURS = 50 };
    const int count = int_min(NEIGHBOURS, table->wide ? table->columns.count : table->rows.count);
    for (int i = 0; i < count; i++) {
        const struct cell cell = cell_parse(
            table->wide ? cell_text(row, i) : cell_text(&table->rows.items[i], column), DECIMAL_POINT);
        if (cell.kind == CELL_FIGURE && (!table->wide || table->columns.items[i].role == ROLE_FIGURE))
            return cell.unit;
    }
    return (struct phrase){""};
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
        cell.unit = neighbouring_unit(state->table, row, index);
    const struct heading heading = heading_of(state, facts, &column->caption, &cell);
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
                     regex_fixed(&summary,
                                 "\\A(?:average|avg|(?:geo(?:metric)? ?)?mean|median|total|std ?dev):?\\z"),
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

static bool read_table(struct reading_state *state, struct table *table, struct error *err)
{
    struct arena *arena = &state->builder.scratch;
    state->table = table;
    if (!keep_data_rows(state, table, err) || !table_check_size(arena, table, err) ||
        !table_assign_roles(arena, table, err))
        return false;
    EACH (row, table->rows) {
        const struct row_facts facts = facts_of(arena, table, row);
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
               arena_printf(arena, "of derived figures or remarks: %s", strings_join(arena, &names, ", ")));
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
    struct reading_state state = {.builder = import_builder_open(session), .figures_seen = json_object()};
    struct arena *arena = &state.builder.scratch;
    state.builder.any_case = true;
    struct tables tables;
    bool read = table_find(arena, source->text, &tables, err);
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
    if (read && !session->results.count)
        read = error_fail(
            err, "line %d: no column of the table holds measured figures; name one \"time\" or \"result\"",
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

/* Reads from our CSV what its figures were measured under: toggles, parameters, systems and warnings. */
#include "../import_limits.h"
#include "csv_parser.h"
#include "csv_properties.h"

#include "mitibench/comparison.h"

#include <string.h>
#include <strings.h>

/* A spreadsheet may have set off a count's thousands. */
static const char *property_text(const struct parser *parser, const struct csv_property *property,
                                 const char *cell)
{
    struct arena *arena = &parser->session->arena;
    double count;
    if (csv_property_is_count(property) && decimal_parse(cell, parser->decimal, &count) == DECIMAL_READ)
        return arena_copy(arena, number_exact(count).text);
    return csv_unguard(arena, cell);
}

/* One column. Any row of a configuration may give its cell, and those that do must agree. */
static bool read_property(struct parser *parser, struct csv_property property, int place,
                          struct machine *machines)
{
    struct session *session = parser->session;
    const struct record *first = NULL;
    EACH (record, parser->records) {
        const char *cell = cell_at(record->row, place);
        if (!*cell)
            continue;
        const int index = record->configuration_index;
        if (!first || first->configuration_index != index) {
            first = record;
            property.text = property_text(parser, &property, cell);
            csv_property_apply(&session->arena, &property, &session->configurations.items[index],
                               &machines[index]);
        } else if (strcasecmp(cell, cell_at(first->row, place)) != 0) {
            return error_fail(
                parser->err,
                "line %d: the same configuration_number as line %d, but another %.80s; make them "
                "agree, or import separate exports as separate files",
                record->row->line, first->row->line, csv_property_header(&parser->scratch, &property));
        }
    }
    return true;
}

bool csv_read_properties(struct parser *parser, const struct csv_row *header)
{
    enum { COLUMNS_OF_A_TOGGLE = 4, MOST_COLUMNS = COLUMNS_OF_A_TOGGLE * MAX_PROPERTIES + FACT_COUNT };
    struct session *session = parser->session;
    struct machine *machines = ARENA_ARRAY(&session->arena, struct machine, session->configurations.count);
    struct strings seen = {0};
    EACH (cell, header->cells) {
        struct csv_property property;
        if (!csv_property_from_header(&session->arena, *cell, &property))
            continue;
        const int before = seen.count;
        strings_add_once(&parser->scratch, &seen, csv_property_header(&parser->scratch, &property));
        if (seen.count == before)
            return error_fail(parser->err, "line %d: two columns are named '%.80s'; rename one", header->line,
                              *cell);
        if (!import_check_count(seen.count, MOST_COLUMNS, "columns of toggles, parameters and systems",
                                parser->err) ||
            !read_property(parser, property, INDEX_OF(cell, header->cells), machines))
            return false;
    }
    for (int i = 0; seen.count && i < session->configurations.count; i++)
        session->configurations.items[i].machine = &machines[i];
    return true;
}

/* Each once, whichever rows have it. */
static struct strings items_in_column(struct parser *parser, enum csv_column column)
{
    struct strings cells = {0}, items = {0};
    EACH (record, parser->records)
        if (*cell_of(parser, record->row, column))
            strings_add(&parser->scratch, &cells, cell_of(parser, record->row, column));
    strings_drop_repeats(&cells);
    EACH (cell, cells)
        csv_split_list(&parser->session->arena, *cell, &items);
    strings_drop_repeats(&items);
    return items;
}

/* A session's number means nothing in another history. */
static const char *as_imported(struct arena *arena, const char *warning)
{
    static const char ELSEWHERE[] = "Where it was measured: ";
    if (!strstr(warning, "`mitibench resume ") || strstr(warning, ELSEWHERE))
        return warning;
    return arena_printf(arena, "%s%s", ELSEWHERE, warning);
}

/* A warning that follows from the figures is not stored, so that it still follows the options of each view.
 */
static void keep_warnings(struct session *session, const struct strings *warnings)
{
    struct comparison *comparison = comparison_of(session);
    json_t *derived = json_object();
    EACH (note, comparison->notes)
        json_object_set_new_nocheck(derived, *note, json_true());
    comparison_free(comparison);
    EACH (warning, *warnings)
        if (!json_object_get(derived, *warning))
            session_note(session, "%s", as_imported(&session->arena, *warning));
    json_decref(derived);
}

bool csv_read_caveats(struct parser *parser)
{
    parser->session->left_out = items_in_column(parser, CSV_LEFT_OUT);
    const struct strings warnings = items_in_column(parser, CSV_WARNINGS);
    if (!warnings.count)
        return true;
    if (!import_check_whole(parser->session, parser->err)) /* before it is compared */
        return false;
    keep_warnings(parser->session, &warnings);
    return true;
}

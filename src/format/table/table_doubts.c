/* Refuses a table whose columns' roles would be a guess, and shows the options that settle them. */
#include "../setting_words.h"
#include "table.h"

#include "mitibench/regex.h"

#include <string.h>
#include <strings.h>

enum { MOST_LISTED = 12 };

/* As an option takes it: its header, or its number where a list could not hold that. */
static const char *reference_to(struct arena *arena, const struct table *table,
                                const struct table_column *column)
{
    const int index = INDEX_OF(column, table->columns);
    const char *header = cell_text(&table->header, index);
    return *header && !strchr(header, ',') && strlen(header) <= 40 ? header
                                                                   : arena_printf(arena, "%d", index + 1);
}

static const char *option_word(struct arena *arena, const struct table *table,
                               const struct table_column *column)
{
    return text_shell_quote(arena, reference_to(arena, table, column));
}

/* The columns of figures, as the value of an option. */
static const char *figure_columns(struct arena *arena, const struct table *table)
{
    struct strings names = {0};
    EACH (column, table->columns)
        if (column->role == ROLE_FIGURE && names.count < MOST_LISTED)
            strings_add(arena, &names, reference_to(arena, table, column));
    return text_shell_quote(arena, strings_join(arena, &names, ","));
}

static bool check_headers_differ(struct arena *arena, const struct table *table, struct error *err)
{
    json_t *seen = json_object();
    bool differ = true;
    for (int i = 0; differ && i < table->columns.count; i++) {
        const struct table_column *column = &table->columns.items[i];
        if (column->role != ROLE_FIGURE)
            continue;
        const char *key = text_lower(arena, cell_text(&table->header, i));
        const json_t *earlier = json_object_get(seen, key);
        if (earlier)
            differ = error_fail(
                err,
                "line %d: columns %d and %d are both headed '%.80s', so it is unclear what sets them apart; "
                "give the table one line of headers that differ, such as off and on, or run 1 and run 2",
                table->header.line, (int)json_integer_value(earlier), i + 1, cell_text(&table->header, i));
        json_object_set_new_nocheck(seen, key, json_integer(i + 1));
    }
    json_decref(seen);
    return differ;
}

/* Whether something other than habit says that the rows are results, and the columns configurations. */
static bool is_plainly_wide(struct arena *arena, const struct table *table)
{
    static struct regex *version;
    EACH (column, table->columns) {
        const bool names_side = setting_names_side(column->caption.name) ||
                                regex_matches(regex_fixed(&version, "\\d\\.\\d"), column->caption.name);
        if (column->role == ROLE_FIGURE ? names_side
                                        : column->role == ROLE_UNIT || column->role == ROLE_DIRECTION)
            return true;
        if (column->role == ROLE_BENCHMARK && column->evidence == EVIDENCE_TABLE)
            return true;
    }
    EACH (row, table->rows) {
        const struct caption caption = caption_parse(arena, cell_text(row, 0));
        if (*caption.unit || caption.direction)
            return true;
    }
    return false;
}

static bool refuse_wide(struct arena *arena, const struct table *table, struct error *err)
{
    const struct table_column *first = table->columns.items;
    const char *figures = figure_columns(arena, table);
    if (first->role == ROLE_FIGURE)
        return error_fail(err,
                          "line %d: it is unclear which columns are configurations; give --configurations %s "
                          "if each is one, or --values %s if each is a result",
                          table->header.line, figures, figures);
    return error_fail(err,
                      "line %d: it is unclear which columns are configurations; give --configurations %s if "
                      "each of those is one, or --configurations %s if each row is one",
                      table->header.line, figures, option_word(arena, table, first));
}

/* Beside columns that name sides, one that counts or measures something else is no further side. */
static const struct table_column *find_odd_side(struct arena *arena, const struct table *table)
{
    bool has_sides = false, sides_are_counts = false;
    const char *measure = NULL;
    EACH (column, table->columns) {
        if (column->role != ROLE_FIGURE || !setting_names_side(column->caption.name))
            continue;
        has_sides = true;
        sides_are_counts = sides_are_counts || column->census.counts == column->census.figures;
        const char *word = table_measure_word(arena, column->caption.name);
        if (word && measure && strcasecmp(word, measure) != 0)
            return column;
        measure = text_or(word, measure);
    }
    bool follows_a_side = false;
    EACH (column, table->columns) {
        if (!has_sides || column->role != ROLE_FIGURE)
            continue;
        if (setting_names_side(column->caption.name)) {
            follows_a_side = true;
            continue;
        }
        const char *word = table_measure_word(arena, column->caption.name);
        if (word && (!measure || strcasecmp(word, measure) != 0))
            return column;
        if (column->census.counts == column->census.figures && !(sides_are_counts && follows_a_side))
            return column;
    }
    return NULL;
}

/* The columns that measure what the first side does, as the value of an option. */
static const char *like_sides(struct arena *arena, const struct table *table, const struct table_column *odd)
{
    struct strings names = {0};
    const char *measure = NULL;
    EACH (column, table->columns) {
        if (column->role != ROLE_FIGURE || column == odd || names.count == MOST_LISTED)
            continue;
        const char *word = text_or(table_measure_word(arena, column->caption.name), "");
        if (!measure)
            measure = word;
        if (strcasecmp(word, measure) == 0)
            strings_add(arena, &names, reference_to(arena, table, column));
    }
    return text_shell_quote(arena, strings_join(arena, &names, ","));
}

static bool check_wide(struct arena *arena, const struct table *table, struct error *err)
{
    if (table->chosen_layout == LAYOUT_WIDE)
        return true;
    if (!is_plainly_wide(arena, table))
        return refuse_wide(arena, table, err);
    const struct table_column *odd = find_odd_side(arena, table);
    return !odd ||
           error_fail(
               err,
               "line %d: it is unclear which columns are configurations, since '%.80s' is unlike the others; "
               "list those that measure the same thing, as in --configurations %s, and give a column that "
               "sets rows apart to --results",
               table->header.line, reference_to(arena, table, odd), like_sides(arena, table, odd));
}

static bool refuse_column(struct arena *arena, const struct table *table, const struct table_column *column,
                          const char *cause, struct error *err)
{
    const char *word = option_word(arena, table, column);
    return error_fail(err,
                      "line %d: it is unclear whether the column '%.80s' names configurations or results%s; "
                      "give --configurations %s or --results %s",
                      table->header.line, reference_to(arena, table, column), cause, word, word);
}

static const char *result_of(struct arena *arena, const struct table *table, const struct csv_row *row)
{
    return text_lower(arena, table_row_cells(arena, table, row, ROLE_BENCHMARK));
}

/* Whether some result has rows with different cells in the column. */
static bool varies_within_a_result(const struct table *table, int column)
{
    json_t *firsts = json_object();
    bool varies = false;
    for (int i = 0; !varies && i < table->rows.count; i++) {
        struct arena scratch = {0};
        const struct csv_row *row = &table->rows.items[i];
        const char *key = result_of(&scratch, table, row), *first = json_text(firsts, key);
        varies = first && !text_equal(first, cell_text(row, column));
        if (!first)
            json_object_set_new_nocheck(firsts, key, json_string_nocheck(cell_text(row, column)));
        arena_free(&scratch);
    }
    json_decref(firsts);
    return varies;
}

static int count_distinct(const struct table *table, int column)
{
    json_t *seen = json_object();
    EACH (row, table->rows)
        json_object_set_new_nocheck(seen, cell_text(row, column), json_null());
    const int count = (int)json_object_size(seen);
    json_decref(seen);
    return count;
}

static bool check_long(struct arena *arena, const struct table *table, struct error *err)
{
    static struct regex *plain;
    const bool has_results = table_count_role(table, ROLE_BENCHMARK) > 0;
    EACH (column, table->columns) {
        const struct census *census = &column->census;
        if (!column->in_label || column->evidence == EVIDENCE_USER || !census->varies || !census->texts ||
            census->settings || (column->role != ROLE_NAME && column->role != ROLE_PARAMETER) ||
            regex_matches(regex_fixed(&plain, "\\Aconfig"), column->caption.name))
            continue;
        if (!has_results && column->evidence == EVIDENCE_NONE)
            return refuse_column(arena, table, column, "", err);
        if (has_results && !varies_within_a_result(table, INDEX_OF(column, table->columns)))
            return refuse_column(arena, table, column, ", since no result has two of its values", err);
    }
    return true;
}

/* A column that is read as figures or passed over, although it looks like a setting: it has a few whole
 * numbers that recur, or remarks such as "pti=off". */
static bool may_hold_settings(struct arena *arena, const struct table *table,
                              const struct table_column *column)
{
    const struct census *census = &column->census;
    if ((column->role != ROLE_FIGURE && column->role != ROLE_UNUSED) || column->evidence == EVIDENCE_USER ||
        !census->varies)
        return false;
    if (census->texts)
        return column->role == ROLE_UNUSED && census->settings * 2 > census->texts;
    const int other_figures = table_count_role(table, ROLE_FIGURE) - (column->role == ROLE_FIGURE ? 1 : 0);
    if (census->counts < table->rows.count || !other_figures || (table->wide && column->role == ROLE_FIGURE))
        return false;
    /* A size may be either, but not a time or a rate. */
    const struct caption *caption = &column->caption;
    const bool is_size = *caption->unit && !caption->direction && !direction_of_unit(caption->unit) &&
                         !table_measure_word(arena, caption->name);
    if (column->evidence != EVIDENCE_NONE && !is_size)
        return false;
    return table->wide || count_distinct(table, INDEX_OF(column, table->columns)) * 2 <= table->rows.count;
}

/* Rows that agree in all that names them become samples of one entry. */
static bool check_samples(struct arena *arena, const struct table *table, const struct table_column *column,
                          struct error *err)
{
    const int index = INDEX_OF(column, table->columns);
    json_t *firsts = json_object();
    const struct csv_row *first = NULL, *other = NULL;
    for (int i = 0; !other && i < table->rows.count; i++) {
        struct arena scratch = {0};
        const struct csv_row *row = &table->rows.items[i];
        const char *key = arena_printf(&scratch, "%s\n%s\n%s", result_of(&scratch, table, row),
                                       table_row_setting(&scratch, table, row),
                                       table_row_cells(&scratch, table, row, ROLE_MACHINE));
        if (!json_object_get(firsts, key))
            json_object_set_new_nocheck(firsts, key, json_integer(i));
        first = &table->rows.items[json_integer_value(json_object_get(firsts, key))];
        if (!text_equal(cell_text(first, index), cell_text(row, index)))
            other = row;
        arena_free(&scratch);
    }
    json_decref(firsts);
    const char *word = option_word(arena, table, column);
    return !other || error_fail(err,
                                "line %d: this row and line %d would be averaged, but differ under '%.80s'; "
                                "give --configurations %s or --results %s if that is a setting, "
                                "and otherwise list it among --values or remove it",
                                other->line, first->line, reference_to(arena, table, column), word, word);
}

bool table_check_roles(struct arena *arena, const struct table *table, struct error *err)
{
    enum { MOST_CHECKED = 16 }; /* each takes a pass over the rows */
    if (!table_count_role(table, ROLE_FIGURE))
        return true;
    if (!check_headers_differ(arena, table, err) ||
        !(table->wide ? check_wide(arena, table, err) : check_long(arena, table, err)))
        return false;
    int checked = 0;
    EACH (column, table->columns) {
        if (checked == MOST_CHECKED || !may_hold_settings(arena, table, column))
            continue;
        checked++;
        if (!check_samples(arena, table, column, err))
            return false;
    }
    return true;
}

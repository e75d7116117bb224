/* What each column of a table holds, judged by its header and its cells. */
#include "../setting_words.h"
#include "table.h"

#include "mitibench/regex.h"

#include <string.h>
#include <strings.h>

/* How many cells of a column are of each sort. */
struct census {
    int figures; /* failed ones included */
    int texts;
    int switches; /* "0" or "1" */
    int settings; /* such as "before" or "pti=off" */
    int ratios;   /* such as "1.2x" or "+3%" */
    int counts;   /* whole numbers that are no durations */
    bool varies;
    unsigned marks; /* a bit for each decimal mark that a cell proves */
};

static void count_cell(struct census *census, const char *text)
{
    const struct cell cell = cell_parse(text, DECIMAL_POINT);
    if (cell.kind >= CELL_FAILED)
        census->figures++;
    if (text_equal(cell.unit.text, "x") || (text_equal(cell.unit.text, "%") && strchr("+-", *text)))
        census->ratios++;
    if (cell.kind == CELL_FIGURE && !strpbrk(text, ".,") && !text_equal(cell.unit.text, "seconds"))
        census->counts++;
    if (cell.kind == CELL_TEXT)
        census->texts++;
    if (text_equal(text, "0") || text_equal(text, "1"))
        census->switches++;
    if (cell.kind == CELL_TEXT && setting_is_described(text))
        census->settings++;
    if (cell.mark)
        census->marks |= 1U << cell.mark;
}

static struct census take_census(const struct table *table, int column)
{
    struct census census = {0};
    EACH (row, table->rows) {
        const char *text = cell_text(row, column);
        count_cell(&census, text);
        census.varies = census.varies || !text_equal(text, cell_text(table->rows.items, column));
    }
    return census;
}

bool table_name_is_generic(const char *name)
{
    static struct regex *generic;
    return regex_matches(
        regex_fixed(
            &generic,
            "\\A(?:results?|values?|mean|average|avg|median|time|duration|seconds|secs?|m?s|real(?: time)?|"
            "(?:elapsed|wall|run)[ _]?time|elapsed|wall|(?:run|trial|sample|try)[ _#]*\\d+)\\z"),
        name);
}

static bool names_a_measure(const char *name)
{
    static struct regex *measure;
    return table_name_is_generic(name) ||
           (!setting_is_described(name) &&
            regex_matches(
                regex_fixed(&measure,
                            "(?<![a-z])(?:time|user|sys|system|score|latency|throughput|bandwidth|memory|rss|"
                            "rate|speed|requests|ops|iops|[fqrt]ps|cycles|p\\d\\d)(?![a-z])"),
                name));
}

static enum role role_of(const struct caption *caption, const struct census *census)
{
    static const struct {
        enum role role;
        bool needs_text;
        const char *pattern;
    } headers[] = {
        {ROLE_UNIT, true, "\\A(?:units?|scale)\\z"},
        {ROLE_DIRECTION, true, "\\A(?:direction|better|proportion)\\z"},
        {ROLE_RUN, false,
         "\\A(?:#|no\\.?|(?:run|trial|iteration|round|rep|repeat|repetition|sample)(?:[ "
         "_]?(?:#|no\\.?|id|number))?)\\z"},
        {ROLE_UNUSED, false,
         "\\A(?:min|max|minimum|maximum|sd|err|error|runs|samples|date|timestamp|notes?|comments?|remarks?|"
         "cost|%|\\xC2\\xB1)\\z|"
         "\\b(?:std[ "
         "._]*(?:dev|err)|stdev|deviation|variance|relative|ratio|diff|difference|delta|change|speed-?up|"
         "slowdown|improvement)\\b|"
         "\\A(?:% ?)?(?:overhead|impact|loss)(?: ?\\(?%\\)?)?\\z"},
        {ROLE_KERNEL, false, "\\A(?:linux|(?:linux )?kernel)(?:[ _](?:version|release))?\\z"},
        {ROLE_BENCHMARK, false,
         "\\A(?:benchmark|bench|test|workload|metric|operation|task)s?(?:[ _]?(?:name|case))?\\z"},
        {ROLE_MACHINE, true, "\\A(?:machine|host|hostname|cpu|processor|instance)\\z"},
        {ROLE_NAME, true, "\\A(?:system|setup|variant|mode|scenario|label)\\z"},
        {ROLE_NAME, false, "\\A(?:config|configuration|command|settings?)\\z"},
        {ROLE_PARAMETER, false,
         "\\A(?:parameter_.+|(?:make "
         ")?-j.?|jobs|threads|cores|v?cpus|workers|clients|connections|concurrency|processes|n|(?:\\w+[ "
         "_])?size|version)\\z"},
    };
    static struct regex *patterns[COUNT_OF(headers)];
    const bool numeric = census->figures && census->figures >= census->texts;
    if (setting_toggle_named(caption->name) && (!numeric || census->switches == census->figures))
        return ROLE_TOGGLE;
    if ((!census->figures && !census->texts) || (numeric && census->ratios * 2 > census->figures))
        return ROLE_UNUSED;
    for (int i = 0; i < COUNT_OF(headers); i++)
        if (!(headers[i].needs_text && numeric) &&
            regex_matches(regex_fixed(&patterns[i], headers[i].pattern), caption->name))
            return headers[i].role == ROLE_PARAMETER && *caption->unit ? ROLE_FIGURE : headers[i].role;
    if (numeric || (census->figures && names_a_measure(caption->name)))
        return ROLE_FIGURE;
    return census->settings ? ROLE_NAME : ROLE_PARAMETER;
}

static int count_role(const struct table *table, enum role role)
{
    int count = 0;
    EACH (column, table->columns)
        if (column->role == role)
            count++;
    return count;
}

/* Columns of figures are configurations unless the rows are, or their headers name measures. */
static bool is_wide(const struct table *table)
{
    bool measures = false, settings = false, units_differ = false;
    const char *unit = NULL;
    EACH (column, table->columns) {
        if (column->role != ROLE_FIGURE)
            continue;
        measures = measures || names_a_measure(column->caption.name);
        settings = settings || setting_is_described(column->caption.name);
        units_differ = units_differ || (unit && !text_equal(unit, column->caption.unit));
        unit = column->caption.unit;
    }
    if (count_role(table, ROLE_FIGURE) < 2 || count_role(table, ROLE_TOGGLE))
        return false;
    return settings ||
           !(measures || units_differ || count_role(table, ROLE_NAME) || count_role(table, ROLE_KERNEL));
}

const char *table_row_setting(struct arena *arena, const struct table *table, const struct csv_row *row)
{
    struct strings pieces = {0};
    EACH (column, table->columns) {
        const char *text = cell_text(row, INDEX_OF(column, table->columns));
        if (!column->in_label || !*text)
            continue;
        const bool needs_name = column->role == ROLE_TOGGLE ||
                                (column->role == ROLE_PARAMETER && *column->caption.name &&
                                 (cell_kind_of(text) != CELL_TEXT || strlen(text) <= strlen("yes")));
        strings_add(arena, &pieces,
                    needs_name ? arena_printf(arena, "%s %s", column->caption.name, text) : text);
    }
    return strings_join(arena, &pieces, ", ");
}

static size_t count_settings(const struct table *table)
{
    struct arena scratch = {0};
    json_t *seen = json_object();
    EACH (row, table->rows)
        json_object_set_new_nocheck(seen, table_row_setting(&scratch, table, row), json_null());
    const size_t count = json_object_size(seen);
    json_decref(seen);
    arena_free(&scratch);
    return count;
}

/* Leaves the columns of a role out of the labels, when the other columns tell the rows apart. */
static void shorten_labels(struct table *table, const struct census *censuses, enum role role)
{
    if (!count_role(table, role))
        return;
    const size_t before = count_settings(table);
    EACH (column, table->columns)
        column->in_label = column->in_label && column->role != role;
    if (count_settings(table) < before)
        EACH (column, table->columns)
            if (column->role == role)
                column->in_label = censuses[INDEX_OF(column, table->columns)].varies;
}

static void choose_labels(struct table *table, const struct census *censuses)
{
    EACH (column, table->columns)
        column->in_label = column->role == ROLE_NAME || column->role == ROLE_TOGGLE ||
                           ((column->role == ROLE_KERNEL || column->role == ROLE_PARAMETER) &&
                            censuses[INDEX_OF(column, table->columns)].varies);
    if (table->wide)
        return;
    shorten_labels(table, censuses, ROLE_KERNEL);
    shorten_labels(table, censuses, ROLE_PARAMETER);
}

/* Whole numbers such as block sizes, in a first column that names neither a measure nor a side. */
static bool starts_with_parameter(const struct table *table, const struct census *census)
{
    static struct regex *side;
    const struct table_column *first = table->columns.items;
    const char *name = first->caption.name;
    if (first->role != ROLE_FIGURE || census->counts < census->figures || *first->caption.unit ||
        names_a_measure(name) || setting_is_described(name) ||
        regex_matches(regex_fixed(&side, "default|vanilla|normal|base|orig|old|\\d"), name))
        return false;
    int measures = 0, sides = 0;
    EACH (column, table->columns) {
        if (column->role == ROLE_FIGURE && names_a_measure(column->caption.name))
            measures++;
        if (column->role == ROLE_FIGURE && setting_is_described(column->caption.name))
            sides++;
    }
    return measures || sides > 1;
}

/* Settles the roles that depend on the other columns. */
static void refine_roles(struct table *table, const struct census *censuses)
{
    static struct regex *mean, *median, *run, *jobs;
    bool has_mean = false, has_runs = false;
    EACH (column, table->columns)
        has_mean =
            has_mean || regex_matches(regex_fixed(&mean, "\\A(?:mean|average|avg)\\z"), column->caption.name);
    EACH (column, table->columns)
        has_runs = has_runs || regex_matches(regex_fixed(&run, "\\A(?:run|trial|sample|try)[ _#]*\\d+\\z"),
                                             column->caption.name);
    EACH (column, table->columns) {
        const char *name = column->caption.name;
        if (((has_mean || has_runs) && regex_matches(regex_fixed(&median, "\\Amedian\\z"), name)) ||
            (has_runs && regex_matches(mean, name)))
            column->role = ROLE_UNUSED;
        if (column->role == ROLE_PARAMETER && regex_matches(regex_fixed(&jobs, "\\A(?:make )?-j"), name))
            column->caption.name = "jobs";
        if (text_starts(name, "parameter_"))
            column->caption.name += strlen("parameter_");
    }
    /* A first column of words names the benchmarks, or else the configurations. */
    struct table_column *first = table->columns.items;
    if (starts_with_parameter(table, censuses))
        first->role = ROLE_PARAMETER;
    if (first->role != ROLE_PARAMETER || !censuses[0].texts)
        return;
    if (!is_wide(table))
        first->role = strcasecmp(first->caption.name, "name") != 0 ? ROLE_PARAMETER : ROLE_NAME;
    else if (!count_role(table, ROLE_BENCHMARK))
        first->role = ROLE_BENCHMARK;
}

/* hyperfine's CSV gives seconds without saying so. */
static void add_implied_units(struct table *table)
{
    if (!text_equal(cell_text(&table->header, 0), "command") ||
        !text_equal(cell_text(&table->header, 2), "stddev"))
        return;
    EACH (column, table->columns)
        if (column->role == ROLE_FIGURE)
            column->caption.unit = text_or(column->caption.unit, "s");
}

/* Headers such as "4.19" are fine above a column whose purpose is named. */
static bool lacks_header(const struct table *table, const struct census *first_census)
{
    const struct table_column *first = table->columns.items;
    if (!*first->caption.name || (first->role == ROLE_PARAMETER && !first_census->texts) ||
        (first->role != ROLE_FIGURE && first->role != ROLE_PARAMETER && first->role != ROLE_NAME))
        return false;
    EACH (column, table->columns)
        if (column->role == ROLE_FIGURE &&
            cell_kind_of(cell_text(&table->header, INDEX_OF(column, table->columns))) != CELL_FIGURE)
            return false;
    return count_role(table, ROLE_FIGURE);
}

bool table_assign_roles(struct arena *arena, struct table *table, struct error *err)
{
    const int width = table->header.cells.count;
    struct census *censuses = ARENA_ARRAY(arena, struct census, width);
    unsigned marks = 0;
    for (int i = 0; i < width; i++) {
        struct table_column *column = VECTOR_ADD(arena, table->columns);
        censuses[i] = take_census(table, i);
        column->caption = caption_parse(arena, cell_text(&table->header, i));
        column->role = role_of(&column->caption, &censuses[i]);
        if (column->role == ROLE_FIGURE && !i && !*column->caption.name)
            column->role = ROLE_RUN;
        marks |= column->role == ROLE_FIGURE ? censuses[i].marks : 0;
    }
    if (lacks_header(table, censuses))
        return error_fail(err,
                          "line %d: the table starts with figures; add a header that names its columns, "
                          "such as benchmark,before,after",
                          table->header.line);
    if (!table->decimal && marks == 1U << DECIMAL_COMMA)
        table->decimal = DECIMAL_COMMA;
    else if (!table->decimal && marks == 1U << DECIMAL_POINT)
        table->decimal = DECIMAL_POINT;
    refine_roles(table, censuses);
    add_implied_units(table);
    table->wide = is_wide(table);
    choose_labels(table, censuses);
    return true;
}

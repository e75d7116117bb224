/* What each column of a table holds, judged by its header and its cells. */
#include "../setting_words.h"
#include "table.h"

#include "mitibench/regex.h"

#include <string.h>
#include <strings.h>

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
    if (cell.kind == CELL_TEXT && strspn(text, "0123456789"))
        census->near_figures++;
    if (text_equal(text, "0") || text_equal(text, "1"))
        census->switches++;
    if (cell.kind == CELL_TEXT && setting_names_side(text))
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

#define RUN_NUMBER "\\A(?:run|trial|sample|try)[ _#]*\\d+\\z"

static struct regex *measure_words(void)
{
    static struct regex *words;
    return regex_fixed(&words,
                       "(?<![a-z])(?:time|user|sys|system|score|latency|throughput|bandwidth|mem|memory|rss|"
                       "rate|speed|requests|ops|iops|[fqrt]ps|cycles|p\\d\\d|reads?|writes?|instructions|"
                       "faults|misses|switches|calls|allocs|count|energy|power)(?![a-z])");
}

const char *table_measure_word(struct arena *arena, const char *name)
{
    return regex_matches(measure_words(), name) ? regex_group(arena, measure_words(), 0) : NULL;
}

static bool names_a_measure(const char *name)
{
    return table_name_is_generic(name) || (!setting_names_side(name) && regex_matches(measure_words(), name));
}

/* The role that the header gives, or the cells where they leave no doubt. Returns false without one. */
static bool find_stated_role(const struct caption *caption, const struct census *census, enum role *role)
{
    static const struct {
        enum role role;
        bool needs_text;
        const char *pattern;
    } headers[] = {
        {ROLE_UNIT, true, "\\A(?:(?:time[ _])?units?|scale)\\z"},
        {ROLE_DIRECTION, true, "\\A(?:direction|better|proportion)\\z"},
        {ROLE_RUN, false,
         "\\A(?:#|no\\.?|(?:run|trial|iteration|round|rep|repeat|repetition|sample)(?:[ "
         "_]?(?:#|no\\.?|id|number))?)\\z"},
        {ROLE_UNUSED, false,
         "\\A(?:min|max|minimum|maximum|sd|err|error|runs|samples|date|timestamp|notes?|comments?|remarks?|"
         "ci|p[- _]?value|significance|vs\\.? base|cost|%|\\xC2\\xB1)\\z|"
         "\\b(?:std[ "
         "._]*(?:dev|err)|stdev|deviation|variance|relative|ratio|diff|difference|delta|change|speed-?up|"
         "slowdown|improvement|score error|margin of error)\\b|"
         "\\A(?:% ?)?(?:overhead|impact|loss)(?: ?\\(?%\\)?)?\\z"},
        {ROLE_KERNEL, false, "\\A(?:linux|(?:linux )?kernel)(?:[ _](?:version|release))?\\z"},
        {ROLE_BENCHMARK, false,
         "\\A(?:benchmark|bench|test|workload|metric|operation|task|program|application|syscall)s?(?:[ "
         "_]?(?:name|case))?\\z"},
        {ROLE_MACHINE, true, "\\A(?:machine|host|hostname|cpu|processor|instance)\\z"},
        {ROLE_NAME, true, "\\A(?:system|setup|variant|mode|scenario|label|arm|state|cmdline)\\z"},
        {ROLE_NAME, false, "\\A(?:config|configuration|command|settings?)\\z"},
        {ROLE_PARAMETER, true,
         "\\A(?:os|distro|distribution|compiler|c?flags|fs|file "
         "?system|scheduler|governor|microcode|hypervisor|section)\\z"},
        {ROLE_PARAMETER, false,
         "\\A(?:parameter_.+|(?:make "
         ")?-j.?|jobs|threads|cores|v?cpus|workers|clients|connections|concurrency|processes|n|(?:\\w+[ "
         "_])?size|version)\\z"},
    };
    static struct regex *patterns[COUNT_OF(headers)];
    const bool numeric = census->figures && census->figures >= census->texts;
    const char *bare_name =
        caption->name + (text_starts(caption->name, "parameter_") ? strlen("parameter_") : 0);
    if (setting_toggle_named(bare_name) && (!numeric || census->switches == census->figures)) {
        *role = ROLE_TOGGLE;
        return true;
    }
    if ((!census->figures && !census->texts) || (numeric && census->ratios * 2 > census->figures)) {
        *role = ROLE_UNUSED;
        return true;
    }
    for (int i = 0; i < COUNT_OF(headers); i++)
        if (!(headers[i].needs_text && numeric) &&
            regex_matches(regex_fixed(&patterns[i], headers[i].pattern), caption->name)) {
            *role = headers[i].role == ROLE_PARAMETER && *caption->unit ? ROLE_FIGURE : headers[i].role;
            return true;
        }
    /* Under such a header, a cell that is nearly a figure is a fault to report, and no label. */
    if ((census->figures || census->near_figures) &&
        (names_a_measure(caption->name) || setting_names_side(caption->name) || *caption->unit ||
         caption->direction)) {
        *role = ROLE_FIGURE;
        return true;
    }
    *role = ROLE_NAME;
    return !numeric && census->settings;
}

static void give_role(struct table_column *column)
{
    const struct census *census = &column->census;
    if (find_stated_role(&column->caption, census, &column->role))
        column->evidence = EVIDENCE_TABLE;
    else
        column->role = census->figures && census->figures >= census->texts ? ROLE_FIGURE : ROLE_PARAMETER;
}

int table_count_role(const struct table *table, enum role role)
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
    if (table->chosen_layout != LAYOUT_OPEN)
        return table->chosen_layout == LAYOUT_WIDE;
    bool measures = false, settings = false, units_differ = false;
    const char *unit = NULL;
    EACH (column, table->columns) {
        if (column->role != ROLE_FIGURE)
            continue;
        measures = measures || names_a_measure(column->caption.name) || column->evidence == EVIDENCE_USER;
        settings = settings || setting_names_side(column->caption.name);
        units_differ = units_differ || (unit && !text_equal(unit, column->caption.unit));
        unit = column->caption.unit;
    }
    if (table_count_role(table, ROLE_FIGURE) < 2 || table_count_role(table, ROLE_TOGGLE))
        return false;
    return settings || !(measures || units_differ || table_count_role(table, ROLE_NAME) ||
                         table_count_role(table, ROLE_KERNEL));
}

const char *table_row_cells(struct arena *arena, const struct table *table, const struct csv_row *row,
                            enum role role)
{
    struct strings pieces = {0};
    EACH (column, table->columns) {
        const char *text = cell_text(row, INDEX_OF(column, table->columns));
        if (column->role != role || !*text)
            continue;
        const bool needs_name = role == ROLE_BENCHMARK && !column->census.texts && *column->caption.name;
        strings_add(arena, &pieces,
                    needs_name ? arena_printf(arena, "%s %s", column->caption.name, text) : text);
    }
    return strings_join(arena, &pieces, ", ");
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
static void shorten_labels(struct table *table, enum role role)
{
    if (!table_count_role(table, role))
        return;
    const size_t before = count_settings(table);
    EACH (column, table->columns)
        column->in_label = column->in_label && (column->role != role || column->evidence == EVIDENCE_USER);
    if (count_settings(table) < before)
        EACH (column, table->columns)
            if (column->role == role)
                column->in_label = column->census.varies;
}

static void choose_labels(struct table *table)
{
    EACH (column, table->columns)
        column->in_label =
            column->role == ROLE_NAME || column->role == ROLE_TOGGLE ||
            ((column->role == ROLE_KERNEL || column->role == ROLE_PARAMETER) && column->census.varies);
    if (table->wide)
        return;
    shorten_labels(table, ROLE_KERNEL);
    shorten_labels(table, ROLE_PARAMETER);
}

/* Whole numbers such as block sizes, in a first column that names neither a measure nor a side. */
static bool starts_with_parameter(const struct table *table, const struct census *census)
{
    static struct regex *side;
    const struct table_column *first = table->columns.items;
    const char *name = first->caption.name;
    if (first->role != ROLE_FIGURE || first->evidence == EVIDENCE_USER || census->counts < census->figures ||
        *first->caption.unit || names_a_measure(name) || setting_names_side(name) ||
        regex_matches(regex_fixed(&side, "default|vanilla|normal|base|orig|old|\\d"), name))
        return false;
    int measures = 0, sides = 0;
    EACH (column, table->columns) {
        if (column->role == ROLE_FIGURE && names_a_measure(column->caption.name))
            measures++;
        if (column->role == ROLE_FIGURE && setting_names_side(column->caption.name))
            sides++;
    }
    return measures || sides > 1;
}

/* Settles the roles that depend on the other columns. */
static void refine_roles(struct table *table)
{
    static struct regex *mean, *median, *run, *jobs;
    bool has_mean = false, has_runs = false;
    EACH (column, table->columns)
        has_mean =
            has_mean || regex_matches(regex_fixed(&mean, "\\A(?:mean|average|avg)\\z"), column->caption.name);
    EACH (column, table->columns)
        has_runs = has_runs || regex_matches(regex_fixed(&run, RUN_NUMBER), column->caption.name);
    EACH (column, table->columns) {
        const char *name = column->caption.name;
        const bool is_derived =
            ((has_mean || has_runs) && regex_matches(regex_fixed(&median, "\\Amedian\\z"), name)) ||
            (has_runs && regex_matches(mean, name));
        if (is_derived && column->evidence != EVIDENCE_USER)
            column->role = ROLE_UNUSED;
        if (column->role == ROLE_PARAMETER && regex_matches(regex_fixed(&jobs, "\\A(?:make )?-j"), name))
            column->caption.name = "jobs";
        if (text_starts(name, "parameter_"))
            column->caption.name += strlen("parameter_");
    }
    /* A first column of words names the benchmarks, or else the configurations. */
    struct table_column *first = table->columns.items;
    if (starts_with_parameter(table, &first->census))
        first->role = ROLE_PARAMETER;
    if (first->role != ROLE_PARAMETER || !first->census.texts || first->evidence == EVIDENCE_USER)
        return;
    if (!is_wide(table))
        first->role = strcasecmp(first->caption.name, "name") != 0 ? ROLE_PARAMETER : ROLE_NAME;
    else if (!table_count_role(table, ROLE_BENCHMARK)) {
        first->role = ROLE_BENCHMARK;
        first->evidence = EVIDENCE_NONE;
    }
}

/* "Run 1" and "Run 2" are samples of one result, but "Time" and "Value" are not. */
static void name_generic_columns(struct table *table)
{
    static struct regex *run;
    bool has_generic = false;
    EACH (column, table->columns) {
        if (column->role != ROLE_FIGURE || !table_name_is_generic(column->caption.name))
            continue;
        column->names_result =
            has_generic && !regex_matches(regex_fixed(&run, RUN_NUMBER), column->caption.name);
        has_generic = true;
    }
}

bool table_holds_means(const struct table *table)
{
    static struct regex *mean, *spread;
    bool has_mean = false, has_spread = false;
    EACH (column, table->columns) {
        const char *name = column->caption.name;
        has_mean = has_mean || (column->role == ROLE_FIGURE &&
                                regex_matches(regex_fixed(&mean, "\\A(?:mean|average|avg|median)\\z"), name));
        has_spread =
            has_spread || regex_matches(regex_fixed(&spread, "\\A(?:min|max|sd|std.*|relative)\\z"), name);
    }
    return has_mean && has_spread && !table->wide && !table_count_role(table, ROLE_RUN);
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
static bool lacks_header(const struct table *table)
{
    const struct table_column *first = table->columns.items;
    /* Indented lines of delimited text start with empty columns. */
    while (INDEX_OF(first, table->columns) + 1 < table->columns.count && !*first->caption.name &&
           !first->census.figures && !first->census.texts)
        first++;
    if (!*first->caption.name || (first->role == ROLE_PARAMETER && !first->census.texts) ||
        (first->role != ROLE_FIGURE && first->role != ROLE_PARAMETER && first->role != ROLE_NAME) ||
        table->chosen_layout == LAYOUT_WIDE)
        return false;
    EACH (column, table->columns)
        if (column->role == ROLE_FIGURE &&
            cell_kind_of(cell_text(&table->header, INDEX_OF(column, table->columns))) != CELL_FIGURE)
            return false;
    return table_count_role(table, ROLE_FIGURE);
}

bool table_assign_roles(struct arena *arena, struct table *table, const struct column_choice *choice,
                        struct error *err)
{
    for (int i = 0; i < table->header.cells.count; i++) {
        struct table_column *column = VECTOR_ADD(arena, table->columns);
        column->census = take_census(table, i);
        column->caption = caption_parse(arena, cell_text(&table->header, i));
        give_role(column);
        if (column->role == ROLE_FIGURE && !i && !*column->caption.name)
            column->role = ROLE_RUN;
    }
    if (!table_apply_choice(arena, table, choice, err))
        return false;
    if (lacks_header(table))
        return error_fail(
            err,
            "line %d: the table starts with figures; add a header that names its columns, "
            "such as benchmark,before,after, or read a workload's own output with --as WORKLOAD",
            table->header.line);
    unsigned marks = 0;
    EACH (column, table->columns)
        marks |= column->role == ROLE_FIGURE ? column->census.marks : 0;
    if (!table->decimal && marks == 1U << DECIMAL_COMMA)
        table->decimal = DECIMAL_COMMA;
    else if (!table->decimal && marks == 1U << DECIMAL_POINT)
        table->decimal = DECIMAL_POINT;
    refine_roles(table);
    add_implied_units(table);
    table->wide = is_wide(table);
    name_generic_columns(table);
    choose_labels(table);
    return true;
}

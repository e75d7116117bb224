#include "tables.h"

#include "mitibench/toggle.h"

#include <math.h>
#include <string.h>

enum { LONGEST_SPELLING = 10 }; /* a file's longer spelling of a value is rounded */

const char page_method[] =
    "A cost is extra time for the same work, so 20% less throughput is a cost of 25%. Brackets hold a 95% "
    "interval. \"Unconfirmed\" means that a side was measured in one run or boot, so the difference may "
    "have another cause. An overall cost is a geometric mean, and describes these workloads only.";

struct strings *table_add(struct arena *arena, struct page_table *table, const char *const *cells, int count)
{
    struct strings *row = VECTOR_ADD(arena, table->rows);
    for (int i = 0; i < count; i++)
        strings_add(arena, row, text_or(cells[i], ""));
    return row;
}

static const char *count_text(struct arena *arena, int count)
{
    return arena_printf(arena, "%d", count);
}

static void add_labels(struct arena *arena, struct strings *header, const struct comparison *comparison)
{
    EACH (column, comparison->columns)
        strings_add(arena, header, column->label);
}

struct page_table table_of_differences(struct arena *arena, const struct comparison *comparison)
{
    struct page_table table = {.title = "What differs"};
    TABLE_ADD(arena, &table, "Comparison", "What", "Baseline", "Other side");
    EACH (pair, comparison->pairs) {
        const char *label = report_pair_label(arena, comparison, pair);
        if (!pair->differences.count)
            TABLE_ADD(arena, &table, label, "nothing that is recorded", NULL, NULL);
        EACH (difference, pair->differences)
            TABLE_ADD(arena, &table, difference == pair->differences.items ? label : NULL,
                      arena_printf(arena, "%s%s", difference->what,
                                   difference->is_mitigation ? "" : " (not a mitigation)"),
                      difference->from, difference->to);
    }
    return table;
}

struct page_table table_of_read_back(struct arena *arena, const struct comparison *comparison)
{
    struct page_table table = {.title = "State read back"};
    TABLE_ADD(arena, &table, "Configuration", "Toggle", "Requested", "Read back", "Mechanism");
    EACH (column, comparison->columns)
        EACH (setting, column->configuration->toggles) {
            const struct toggle *toggle = toggle_find(setting->name);
            const char *state = text_or(setting->read_back, "unknown");
            if (setting->read_back && toggle && toggle_kind_of(toggle)->needs_our_build)
                state = arena_printf(arena, "%s (verified in the code)", state);
            TABLE_ADD(arena, &table, column->label, setting->name,
                      setting->inherited ? "inherited" : setting->requested, state,
                      text_or(setting->mechanism, "unknown"));
        }
    return table;
}

static const char *aggregate_name(struct arena *arena, const struct aggregate *aggregate)
{
    return arena_printf(arena, "%s mean: %s",
                        aggregate->kind == AGGREGATE_HARMONIC ? "Harmonic" : "Geometric", aggregate->name);
}

struct page_table table_of_means(struct arena *arena, const struct comparison *comparison)
{
    struct page_table table = {.title = "Means",
                               .caption = "Over the results that every configuration has. Higher is better."};
    add_labels(arena, TABLE_ADD(arena, &table, "Mean", "Results"), comparison);
    EACH (aggregate, comparison->aggregates) {
        if (!aggregate->results)
            continue;
        struct strings *row =
            TABLE_ADD(arena, &table, aggregate_name(arena, aggregate), count_text(arena, aggregate->results));
        for (int i = 0; i < comparison->columns.count; i++)
            strings_add(arena, row, arena_copy(arena, number_figure(aggregate->values[i]).text));
    }
    return table;
}

struct page_table table_of_mean_costs(struct arena *arena, const struct comparison *comparison)
{
    struct page_table table = {.title = "Cost by category"};
    struct strings *header = TABLE_ADD(arena, &table, "Category");
    EACH (pair, comparison->pairs)
        strings_add(arena, header, report_pair_label(arena, comparison, pair));
    EACH (aggregate, comparison->aggregates) {
        if (aggregate->kind != AGGREGATE_CATEGORY || !comparison->pairs.count)
            continue;
        struct strings *row = TABLE_ADD(arena, &table, aggregate->name);
        for (int i = 0; i < comparison->pairs.count; i++)
            strings_add(arena, row,
                        arena_printf(arena, "%s, %d result%s",
                                     estimate_wording(&aggregate->estimates[i]).text,
                                     aggregate->pair_results[i], text_plural(aggregate->pair_results[i])));
    }
    return table;
}

struct page_table table_of_wins(struct arena *arena, const struct comparison *comparison)
{
    struct page_table table = {
        .title = "Wins and losses",
        .caption = "How often each configuration has the best and the worst value, however small the gap."};
    TABLE_ADD(arena, &table, "Configuration", "Wins", "Losses");
    EACH (column, comparison->columns)
        if (comparison->options.wins && comparison->columns.count > 1)
            TABLE_ADD(arena, &table, column->label, count_text(arena, column->wins),
                      count_text(arena, column->losses));
    return table;
}

/* The many vulnerabilities that do not apply share one line. */
static struct named_texts describe_system(struct arena *arena, const struct configuration *configuration)
{
    const struct named_texts all = report_system(arena, configuration);
    struct named_texts lines = {0};
    struct strings unaffected = {0};
    EACH (line, all)
        if (named_get(&configuration->machine->vulnerabilities, line->name) &&
            vulnerability_classify(line->text) == CLASS_NOT_AFFECTED)
            strings_add(arena, &unaffected, line->name);
        else if (!configuration_setting(configuration, line->name)) /* those have a table of their own */
            *VECTOR_ADD(arena, lines) = *line;
    if (unaffected.count)
        named_set(arena, &lines, "Not affected by", strings_join(arena, &unaffected, ", "));
    return lines;
}

struct system {
    struct named_texts lines;
    struct strings labels;
    const struct machine *machine;
};

static bool same_lines(const struct named_texts *a, const struct named_texts *b)
{
    bool same = a->count == b->count;
    for (int i = 0; same && i < a->count; i++)
        same =
            text_equal(a->items[i].name, b->items[i].name) && text_equal(a->items[i].text, b->items[i].text);
    return same;
}

/* Neighbours on the same system share a column. */
struct page_table table_of_systems(struct arena *arena, const struct comparison *comparison)
{
    VECTOR(struct system) systems = {0};
    struct strings names = {0};
    EACH (column, comparison->columns) {
        const struct named_texts lines = describe_system(arena, column->configuration);
        if (!systems.count || !same_lines(&systems.items[systems.count - 1].lines, &lines))
            *VECTOR_ADD(arena, systems) =
                (struct system){.lines = lines, .machine = column->configuration->machine};
        strings_add(arena, &systems.items[systems.count - 1].labels, column->label);
        EACH (line, lines)
            strings_add_once(arena, &names, line->name);
    }
    struct page_table table = {.title = "Systems"};
    struct strings *header = TABLE_ADD(arena, &table, "Component");
    EACH (system, systems)
        strings_add(arena, header,
                    systems.count > 1 ? strings_join(arena, &system->labels, ", ") : "Every configuration");
    EACH (name, names) {
        struct strings *row = TABLE_ADD(arena, &table, *name);
        EACH (system, systems)
            strings_add(arena, row,
                        text_or(named_get(&system->lines, *name),
                                text_or(named_get(&system->machine->vulnerabilities, *name), "not stated")));
    }
    return table;
}

struct page_table table_of_runs(struct arena *arena, const struct comparison *comparison)
{
    struct page_table table = {.title = "Runs"};
    bool priced = false;
    EACH (column, comparison->columns)
        priced = priced || !isnan(column->price);
    const int unused = priced ? 0 : 1;
    TABLE_ADD(arena, &table, "Configuration", "Session", "Date", "Time in tests", "Price")->count -= unused;
    EACH (column, comparison->columns) {
        const struct configuration *configuration = column->configuration;
        const double seconds = report_column_seconds(comparison, INDEX_OF(column, comparison->columns));
        /* An import starts when it is imported, which is not when it ran. */
        const char *started = column->session->status == STATUS_IMPORTED ? NULL : column->session->started;
        TABLE_ADD(arena, &table, column->label, column->session->name,
                  text_or(configuration->date, text_or(started, "unknown")),
                  seconds > 0 ? arena_copy(arena, number_duration(seconds).text) : "unknown",
                  isnan(column->price) ? "unknown" : arena_printf(arena, "$%.2f", column->price))
            ->count -= unused;
    }
    return table;
}

const char *page_title(struct arena *arena, const struct comparison *comparison)
{
    struct strings names = {0};
    EACH (session, comparison->sessions)
        if (!text_empty((*session)->name))
            strings_add_once(arena, &names, (*session)->name);
    return text_or(strings_join(arena, &names, " + "), "Benchmark results");
}

const char *page_row_meaning(struct arena *arena, const struct comparison *comparison, const struct row *row)
{
    const struct heading *heading = &row->heading;
    const struct phrase extent = report_row_extent(comparison, row);
    struct strings parts = {0};
    if (*heading->unit)
        strings_add(arena, &parts, report_unit(comparison, row).name);
    if (heading->direction)
        strings_add(arena, &parts, arena_printf(arena, "%s is better", direction_name(heading->direction)));
    else if (heading->shape != SHAPE_TEXT)
        strings_add(arena, &parts, "direction unknown");
    if (*extent.text)
        strings_add(arena, &parts, extent.text);
    return strings_join(arena, &parts, ", ");
}

const char *page_value(struct arena *arena, const struct reading *reading, struct shown_unit unit)
{
    const struct entry *entry = reading->entry;
    if (!reading->result)
        return "not measured";
    if (entry->error)
        return arena_printf(arena, "failed: %s", entry->error);
    if (!isnan(reading->value))
        return entry->text && !reading->reshaped && unit.factor == 1 && reading->value == entry->stated &&
                       strlen(entry->text) <= LONGEST_SPELLING
                   ? entry->text
                   : arena_copy(arena, number_figure(reading->value * unit.factor).text);
    if (!entry->series.count)
        return text_or(entry->text, "no figure");
    double lowest = NAN, highest = NAN;
    EACH (value, entry->series) {
        lowest = fmin(lowest, *value);
        highest = fmax(highest, *value);
    }
    const double mean = statistics_mean((struct values){entry->series.items, entry->series.count});
    return arena_printf(arena, "mean %s, from %s to %s", number_figure(mean * unit.factor).text,
                        number_figure(lowest * unit.factor).text, number_figure(highest * unit.factor).text);
}

const char *page_verdict(struct arena *arena, const struct comparison *comparison, const struct row *row,
                         const struct pair *pair)
{
    const char *why_unavailable = comparison_why_unavailable(row, pair);
    const char *text =
        why_unavailable
            ? arena_printf(arena, "not compared: %s", why_unavailable)
            : arena_copy(arena, estimate_wording(&row->estimates[INDEX_OF(pair, comparison->pairs)]).text);
    const struct column *baseline = &comparison->columns.items[pair->baseline];
    /* With `setting: machine` labels, the machine says which baseline is meant. */
    if (baseline->group && text_equal(baseline->group, comparison->columns.items[pair->other].group) &&
        comparison->sessions.count == 1)
        return text;
    EACH (other, comparison->pairs)
        if (other->baseline != pair->baseline)
            return arena_printf(arena, "%s, against %s", text, baseline->label);
    return text;
}

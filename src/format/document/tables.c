/* Builds the tables that the Markdown and the HTML page share. */
#include "tables.h"

#include "page_texts.h"

#include "mitibench/toggle.h"

#include <math.h>
#include <string.h>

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

struct page_table table_of_curve(struct arena *arena, const struct comparison *comparison,
                                 const struct curve *curve, const struct row *row)
{
    const struct shown_unit unit = report_unit(comparison, row);
    struct page_table table = {.title = report_curve_title(arena, curve),
                               .caption = arena_printf(arena, "%s: %s", report_row_name(arena, row),
                                                       page_row_meaning(arena, comparison, row))};
    TABLE_ADD(arena, &table, curve->parameter, "Baseline", "With it", "Verdict");
    EACH (point, curve->points) {
        const struct pair *pair = &comparison->pairs.items[point->pair];
        TABLE_ADD(arena, &table, point->value, page_value(arena, row_reading(row, pair->baseline), unit),
                  page_value(arena, row_reading(row, pair->other), unit),
                  report_verdict(arena, comparison, row, pair));
    }
    return table;
}

struct page_table table_of_cost_change(struct arena *arena, const struct comparison *comparison,
                                       const struct cost_change *change)
{
    struct page_table table = {.title = report_change_title(arena, change), .caption = REPORT_CHANGE_MEANING};
    TABLE_ADD(arena, &table, "Result", change->from_kernel, change->to_kernel, "Verdict");
    EACH (row, comparison->rows) {
        const struct estimate *estimate = &row->changes[INDEX_OF(change, comparison->cost_changes)];
        if (!isnan(estimate->cost))
            TABLE_ADD(arena, &table, report_row_name(arena, row),
                      arena_copy(arena, estimate_wording(row_estimate(row, change->from_pair)).text),
                      arena_copy(arena, estimate_wording(row_estimate(row, change->to_pair)).text),
                      arena_copy(arena, report_change_wording(estimate).text));
    }
    return table;
}

struct page_table table_of_kernels(struct arena *arena, const struct comparison *comparison)
{
    struct page_table table = {.title = "Kernels"};
    const struct strings sentences = report_kernel_sentences(arena, comparison);
    TABLE_ADD(arena, &table, "What was booted");
    EACH (sentence, sentences)
        TABLE_ADD(arena, &table, *sentence);
    return table;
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
            if (setting->read_back && toggle && toggle_kind_of(toggle)->needs_our_build &&
                !text_starts(text_or(setting->mechanism, ""), COMMAND_LINE_ONLY))
                state = arena_printf(arena, "%s (verified in the code)", state);
            if (setting->read_back && text_starts(text_or(setting->mechanism, ""), BOOT_LINE_ONLY))
                state = arena_printf(arena, "%s (on the boot line)", state);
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
            strings_add(arena, row, arena_copy(arena, number_figure(aggregate->shown[i]).text));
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
    struct strings *header = TABLE_ADD(arena, &table, "Configuration", "Session", "Date", "Time in tests");
    if (priced)
        strings_add(arena, header, "Price");
    EACH (column, comparison->columns) {
        const struct configuration *configuration = column->configuration;
        const double seconds = report_column_seconds(comparison, INDEX_OF(column, comparison->columns));
        /* An import starts when it is imported, which is not when it ran. */
        const char *started = column->session->status == STATUS_IMPORTED ? NULL : column->session->started;
        struct strings *row =
            TABLE_ADD(arena, &table, column->label, column->session->name,
                      text_or(configuration->date, text_or(started, "unknown")),
                      seconds > 0 ? arena_copy(arena, number_duration(seconds).text) : "unknown");
        if (priced)
            strings_add(arena, row,
                        isnan(column->price) ? "unknown" : arena_printf(arena, "$%.2f", column->price));
    }
    return table;
}

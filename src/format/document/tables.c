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

void table_add_cost(struct arena *arena, struct page_table *table, const char *text,
                    const struct estimate *estimate)
{
    struct strings *row = &table->rows.items[table->rows.count - 1];
    *VECTOR_ADD(arena, table->costs) = (struct table_cost){table->rows.count - 1, row->count, estimate};
    strings_add(arena, row, text);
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

static const char *state_text(struct arena *arena, const struct setting *setting)
{
    const struct toggle *toggle = toggle_find(setting->name);
    const char *mechanism = text_or(setting->mechanism, "");
    if (!setting->read_back)
        return arena_printf(arena, "%s (not read back)", text_or(setting->requested, "unknown"));
    if (setting->inherited)
        return arena_printf(arena, "%s (inherited)", setting->read_back);
    if (!text_equal(setting->requested, setting->read_back))
        return arena_printf(arena, "%s (asked for as %s)", setting->read_back,
                            text_or(setting->requested, "unknown"));
    if (text_starts(mechanism, COMMAND_LINE_ONLY))
        return arena_printf(arena, "%s (as asked for)", setting->read_back);
    if (toggle && toggle_kind_of(toggle)->needs_our_build)
        return arena_printf(arena, "%s (verified in the code)", setting->read_back);
    if (text_starts(mechanism, BOOT_LINE_ONLY))
        return arena_printf(arena, "%s (on the boot line)", setting->read_back);
    return setting->read_back;
}

/* Where they differ, each is named by the first configuration that has it. */
static const char *mechanisms_text(struct arena *arena, const struct named_texts *mechanisms)
{
    struct strings texts = {0};
    EACH (mechanism, *mechanisms)
        strings_add(arena, &texts,
                    mechanisms->count > 1 ? arena_printf(arena, "%s: %s", mechanism->text, mechanism->name)
                                          : mechanism->name);
    return text_or(strings_join(arena, &texts, "; "), "unknown");
}

static void add_toggle(struct arena *arena, struct page_table *table, const struct comparison *comparison,
                       const char *name)
{
    struct strings states = {0};
    struct named_texts labels_by_mechanism = {0};
    EACH (column, comparison->columns) {
        const struct setting *setting = configuration_setting(column->configuration, name);
        if (!setting)
            continue;
        strings_add_once(arena, &states, state_text(arena, setting));
        if (setting->mechanism && !named_get(&labels_by_mechanism, setting->mechanism))
            named_set(arena, &labels_by_mechanism, setting->mechanism, column->label);
    }
    const struct toggle *toggle = toggle_find(name);
    TABLE_ADD(arena, table, name,
              toggle ? arena_printf(arena, "%s. %s", toggle->title, toggle->protects) : "unknown",
              page_list(arena, states, states.count), mechanisms_text(arena, &labels_by_mechanism));
}

struct page_table table_of_toggles(struct arena *arena, const struct comparison *comparison)
{
    struct page_table table = {
        .title = "What was switched",
        .caption = page_count_sessions(comparison, SESSION_IMPORT)
                       ? "Of an imported file, the state is the one that it gives."
                       : "The state read back is the one that was really found while measuring."};
    struct strings names = {0};
    EACH (column, comparison->columns)
        EACH (setting, column->configuration->toggles)
            strings_add_once(arena, &names, setting->name);
    TABLE_ADD(arena, &table, "Name", "What it is", "State read back", "Mechanism");
    EACH (name, names)
        add_toggle(arena, &table, comparison, *name);
    return table;
}

/* A mean with no interval has no word of doubt before it otherwise. */
static const char *overall_wording(struct arena *arena, const struct pair *pair)
{
    if (!pair->results)
        return "none";
    const bool is_bare_mean = pair->results > 1 && !estimate_has_interval(&pair->overall);
    return arena_printf(arena, "%s%s", is_bare_mean ? "not confirmed: " : "",
                        estimate_wording(&pair->overall).text);
}

/* The mean of one result would only repeat it. */
struct page_table table_of_overall(struct arena *arena, const struct comparison *comparison)
{
    struct page_table table = {.title = "Overall cost",
                               .caption = arena_printf(arena, "It is the geometric mean of the costs. %s",
                                                       report_overall_limits(arena, comparison, NULL))};
    TABLE_ADD(arena, &table, "Comparison", "Cost", "Covers");
    EACH (pair, comparison->pairs)
        if (pair->results > 1 || pair->left_out.count)
            TABLE_ADD(arena, &table, report_pair_label(arena, comparison, pair), overall_wording(arena, pair),
                      arena_copy(arena, report_coverage(pair).text));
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
        if (aggregate->results < 2 || comparison->columns.count < 2)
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

/* A report's table of costs with the meaning of its words, and the same costs as bars. */
#include "page.h"
#include "page_texts.h"

#include <math.h>
#include <string.h>

enum { MOST_COLUMNS_ACROSS = 5 };

static const char *cell_text(struct arena *arena, const struct matrix_cell *cell)
{
    if (cell->why_missing)
        return cell->why_missing;
    return arena_printf(arena, "%s%s", cell->is_emulated ? EMULATED_MARK : "",
                        estimate_wording(cell->estimate).text);
}

static void add_cost(struct arena *arena, struct page_table *table, const struct cost_matrix *matrix,
                     int line, int column)
{
    const struct matrix_cell cell = cost_matrix_cell(matrix, line, column);
    table_add_cost(arena, table, cell_text(arena, &cell), cell.estimate);
}

static const char *value_text(struct arena *arena, const struct comparison *comparison, const struct row *row,
                              int column)
{
    const struct shown_unit unit = report_unit(comparison, row);
    const struct reading *reading = row_reading(row, column);
    const char *value = page_value(arena, reading, unit);
    const bool is_figure = reading->result && !reading->entry->error && !isnan(reading->shown);
    return is_figure && *unit.name ? arena_printf(arena, "%s %s", value, unit.name) : value;
}

/* The column of the comparison that every cost is measured against, or -1. */
static int common_baseline(const struct comparison *comparison)
{
    EACH (pair, comparison->pairs)
        if (pair->baseline != comparison->pairs.items[0].baseline)
            return -1;
    return comparison->pairs.items[0].baseline;
}

static struct page_table results_down(struct arena *arena, const struct cost_matrix *matrix)
{
    const struct comparison *comparison = matrix->comparison;
    const int baseline = common_baseline(comparison);
    struct page_table table = {0};
    struct strings *header = TABLE_ADD(arena, &table, "Workload");
    EACH (column, matrix->columns)
        strings_add(arena, header, column->name);
    if (baseline >= 0)
        strings_add(arena, header,
                    arena_printf(arena, "Baseline: %s", comparison->columns.items[baseline].label));
    EACH (line, matrix->lines) {
        const int index = INDEX_OF(line, matrix->lines);
        struct strings *cells = TABLE_ADD(
            arena, &table, line->figure ? arena_printf(arena, "\u21B3 %s", line->figure) : line->name);
        for (int column = 0; column < matrix->columns.count; column++)
            add_cost(arena, &table, matrix, index, column);
        if (baseline >= 0)
            strings_add(arena, cells,
                        value_text(arena, comparison, cost_matrix_cell(matrix, index, 0).row, baseline));
    }
    return table;
}

/* A fleet has more machines than a page has room for columns. */
static struct page_table results_across(struct arena *arena, const struct cost_matrix *matrix)
{
    struct page_table table = {0};
    struct strings *header = TABLE_ADD(arena, &table, "Comparison");
    EACH (line, matrix->lines)
        strings_add(arena, header, line->name);
    EACH (column, matrix->columns) {
        TABLE_ADD(arena, &table, column->name);
        for (int line = 0; line < matrix->lines.count; line++)
            add_cost(arena, &table, matrix, line, INDEX_OF(column, matrix->columns));
    }
    return table;
}

static bool table_mentions(const struct page_table *table, const char *word)
{
    EACH (row, table->rows)
        EACH (cell, *row)
            if (strstr(*cell, word))
                return true;
    return false;
}

/* Of the words that the table really has. */
static struct strings legend_of(struct arena *arena, const struct page_table *table)
{
    static const struct named_text meanings[] = {
        {"% [", "Brackets hold the interval: the range in which the true cost lies, with 95% confidence."},
        {"saves ", "\"Saves\" means that the work took less time."},
        {"no difference", "\"No difference\" means that any cost is smaller than the margin that it names."},
        {"inconclusive", "\"Inconclusive\" means that the timings varied too much to tell a cost from none. "
                         "It does not mean that there is none."},
        {"unconfirmed", "\"Unconfirmed\" means that a side was measured in one run, boot or build, so the "
                        "difference may have another cause."},
        {"no interval", "\"No interval\" means that there are too few timings, or too even ones, to say how "
                        "sure the figure is."},
        {"stalls", "A stall is a rare, very slow trial. The cost is that of the typical trial; a mean counts "
                   "the stalls too."},
        {"placement",
         "Placement is where a build puts its code, which by itself can change a program's speed."},
        {"\u21B3", "\u21B3 marks a further figure of the workload above it, from the same trials. Its cost "
                   "is how much worse it became."},
        {"p99", "The p99 latency is the time within which 99 of 100 requests were answered."},
        {"[emulated]", "[emulated] marks an emulator's timing, which does not tell what real hardware pays."},
        {"[stand-in]",
         "[stand-in] marks a result for which another program or setting replaced the named one."},
    };
    struct strings legend = {0};
    strings_add(arena, &legend,
                "A cost is extra time for the same work. At a cost of 25%, a job of 100 seconds takes 125, "
                "and a server answers 20% fewer requests a second.");
    for (int i = 0; i < COUNT_OF(meanings); i++)
        if (table_mentions(table, meanings[i].name))
            strings_add(arena, &legend, meanings[i].text);
    return legend;
}

static struct page_table table_of_figures(struct arena *arena, const struct comparison *comparison)
{
    struct page_table table = {.title = "Figures", .caption = "Nothing was compared, so these are no costs."};
    struct strings *header = TABLE_ADD(arena, &table, "Workload");
    EACH (column, comparison->columns)
        strings_add(arena, header, column->label);
    EACH (row, comparison->rows) {
        struct strings *cells = TABLE_ADD(arena, &table, report_row_name(arena, row));
        for (int column = 0; column < comparison->columns.count; column++)
            strings_add(arena, cells, value_text(arena, comparison, row, column));
    }
    return table;
}

void page_put_costs(const struct page *page)
{
    struct arena *arena = page->arena;
    const struct comparison *comparison = page->comparison;
    const struct cost_matrix matrix = cost_matrix_make(arena, comparison, ORDER_BY_PLAN);
    if (matrix.columns.count && matrix.lines.count) {
        const bool is_wide = matrix.columns.count > int_max(MOST_COLUMNS_ACROSS, matrix.lines.count);
        struct page_table table = is_wide ? results_across(arena, &matrix) : results_down(arena, &matrix);
        table.title = cost_matrix_title(arena, &matrix);
        page_put_table(page, LEVEL_SECTION, table);
        const struct strings legend = legend_of(arena, &table);
        page->format->list(page, LIST_QUIET, &legend);
    } else {
        page_put_table(page, LEVEL_SECTION, table_of_figures(arena, comparison));
    }
    page_put_table(page, LEVEL_PART, table_of_toggles(arena, comparison));
}

struct chart_bar chart_bar_of(struct arena *arena, const char *label, const struct estimate *estimate,
                              double from)
{
    return (struct chart_bar){.label = label,
                              .wording = arena_copy(arena, estimate_wording(estimate).text),
                              .from = from,
                              .to = from + cost_percent(estimate->cost),
                              .low = from + cost_percent(estimate->low),
                              .high = from + cost_percent(estimate->high),
                              .role = report_verdict_role(estimate)};
}

/* The console's axis, which holds every bar, with room for the whiskers as far as the bars stay readable. */
static struct bar_chart empty_cost_chart(const struct comparison *comparison)
{
    static const double FURTHEST_REACH = 1.5, LEAST_REACH_PCT = 20, MOST_UNCLEAR_REACH_PCT = 100;
    const struct cost_axis axis = cost_axis_of(comparison);
    double reach = fmax(FURTHEST_REACH * fmax(axis.highest_pct, -axis.lowest_pct), LEAST_REACH_PCT);
    double low = axis.lowest_pct, high = axis.highest_pct;
    EACH (row, comparison->rows)
        EACH (cost, row->costs) {
            low = fmin(low, cost_percent(cost->estimate.low));
            high = fmax(high, cost_percent(cost->estimate.high));
            if (!isnan(cost->estimate.cost))
                reach =
                    fmax(reach, fmin(2 * fabs(cost_percent(cost->estimate.cost)), MOST_UNCLEAR_REACH_PCT));
        }
    return (struct bar_chart){
        .low = fmax(low, -reach), .high = fmin(high, reach), .is_logarithmic = axis.is_logarithmic};
}

static struct chart_bar cost_bar(struct arena *arena, const char *label, const struct estimate *estimate)
{
    struct chart_bar bar = chart_bar_of(arena, label, estimate, 0);
    if (!cost_has_bar(estimate))
        bar.to = NAN;
    return bar;
}

static void put_pair_chart(const struct page *page, struct bar_chart chart, int pair)
{
    struct arena *arena = page->arena;
    const struct comparison *comparison = page->comparison;
    const struct pair *sides = &comparison->pairs.items[pair];
    const struct cost_table table = cost_table_make(arena, comparison, pair, ORDER_BY_COST);
    for (int i = 0; i < table.row_count; i++) {
        const struct row *row = &comparison->rows.items[table.rows[i]];
        struct chart_bar bar = cost_bar(arena, report_row_name(arena, row), row_estimate(row, pair));
        bar.wording = report_verdict(arena, comparison, row, sides);
        bar.result = table.rows[i] + 1;
        *VECTOR_ADD(arena, chart.bars) = bar;
    }
    page->format->heading(page, LEVEL_PART, report_pair_label(arena, comparison, sides));
    page->format->bars(page, &chart);
}

void page_put_cost_charts(const struct page *page)
{
    const struct comparison *comparison = page->comparison;
    const struct bar_chart chart = empty_cost_chart(comparison);
    bool has_heading = false;
    EACH (pair, comparison->pairs) {
        if (!page->format->has_pictures || !comparison_has_costs(comparison, pair))
            continue;
        if (!has_heading) {
            page->format->heading(page, LEVEL_SECTION, "The costs on one axis");
            page->format->remark(
                page,
                "Right of zero is slower. A whisker is the interval, and an arrow says that it goes on. What "
                "may be no cost at all has no bar, and only a confirmed cost or saving has colour.");
        }
        has_heading = true;
        put_pair_chart(page, chart, INDEX_OF(pair, comparison->pairs));
        arena_free(page->arena);
    }
}

static void put_change_chart(const struct page *page, struct bar_chart chart,
                             const struct cost_change *change)
{
    struct arena *arena = page->arena;
    const struct comparison *comparison = page->comparison;
    EACH (row, comparison->rows) {
        if (isnan(row->changes[INDEX_OF(change, comparison->cost_changes)].cost))
            continue;
        const char *name = report_row_name(arena, row);
        *VECTOR_ADD(arena, chart.bars) =
            cost_bar(arena, arena_printf(arena, "%s in %s", name, change->from_kernel),
                     row_estimate(row, change->from_pair));
        *VECTOR_ADD(arena, chart.bars) =
            cost_bar(arena, arena_printf(arena, "%s in %s", name, change->to_kernel),
                     row_estimate(row, change->to_pair));
    }
    if (chart.bars.count)
        page->format->bars(page, &chart);
}

void page_put_cost_changes(const struct page *page)
{
    const struct comparison *comparison = page->comparison;
    const struct bar_chart chart = empty_cost_chart(comparison);
    EACH (change, comparison->cost_changes) {
        page_put_table(page, LEVEL_SECTION, table_of_cost_change(page->arena, comparison, change));
        if (page->format->has_pictures)
            put_change_chart(page, chart, change);
    }
}

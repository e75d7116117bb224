/* The costs of one pair, a line a result. Positive is slower in every unit, and savings grow left of the
 * axis. */
#include "mitibench/report.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum {
    VALUE_WIDTH = 8,
    COST_WIDTH = 9,
    INTERVAL_WIDTH = 18,
    UNIT_WIDTH = 5,
    WIDE_UNIT_WIDTH = 12,
    LEAST_BAR_WIDTH = 15,
    LEAST_NAME_WIDTH = 15
};

struct sort_key {
    int row;
    double cost;
    const char *name;
    int main_row; /* its own, unless it is a further figure */
};

static int by_plan(const void *first, const void *second)
{
    const struct sort_key *a = first, *b = second;
    return a->main_row == b->main_row ? a->row - b->row : a->main_row - b->main_row;
}

static int by_cost(const void *first, const void *second)
{
    const struct sort_key *a = first, *b = second;
    if (a->cost == b->cost)
        return by_plan(a, b);
    return a->cost > b->cost ? -1 : 1;
}

static int by_name(const void *first, const void *second)
{
    const struct sort_key *a = first, *b = second;
    const int order = strcasecmp(a->name, b->name);
    return order ? order : by_plan(a, b);
}

/* A round end for the axis. Past the last, bars are clipped, so that one huge cost does not flatten the rest.
 */
static double axis_end(double percent)
{
    static const double ends[] = {5, 10, 25, 50};
    for (int i = 0; i < COUNT_OF(ends); i++)
        if (percent <= ends[i])
            return ends[i];
    return 100;
}

static bool has_bar(const struct estimate *estimate)
{
    const enum verdict verdict = estimate_verdict(estimate);
    return !isnan(estimate->cost) && verdict != VERDICT_INCONCLUSIVE && verdict != VERDICT_NO_DIFFERENCE;
}

/* A further figure sorts with its main one, where that is shown. */
static const struct sort_key *find_main_key(const struct comparison *comparison, const struct sort_key *keys,
                                            int count, const struct row *row)
{
    for (int i = count - 1; row->figure && i >= 0; i--) {
        const struct heading *heading = &comparison->rows.items[keys[i].row].heading;
        if (!heading->secondary && text_equal(heading_run(heading), heading_run(&row->heading)))
            return &keys[i];
    }
    return NULL;
}

struct cost_table cost_table_make(struct arena *arena, const struct comparison *comparison, int pair,
                                  enum cost_order order)
{
    struct arena scratch = {0};
    struct cost_table table = {.comparison = comparison,
                               .pair = pair,
                               .rows = ARENA_ARRAY(arena, int, comparison->rows.count),
                               .names = ARENA_ARRAY(arena, const char *, comparison->rows.count)};
    struct sort_key *keys = ARENA_ARRAY(&scratch, struct sort_key, comparison->rows.count);
    const struct pair *sides = &comparison->pairs.items[pair];
    double lowest = 0, highest = 0;
    EACH (row, comparison->rows) {
        for (int i = 0; i < comparison->pairs.count && !table.has_intervals; i++)
            table.has_intervals = estimate_has_interval(row_estimate(row, i));
        if (!row_reading(row, sides->baseline)->result && !row_reading(row, sides->other)->result)
            continue;
        const struct estimate *estimate = row_estimate(row, pair);
        const int index = INDEX_OF(row, comparison->rows);
        const char *name = report_row_name(arena, row);
        struct sort_key key = {index, isnan(estimate->cost) ? -INFINITY : estimate->cost, name, index};
        const struct sort_key *main_key = find_main_key(comparison, keys, table.row_count, row);
        if (main_key) {
            key = (struct sort_key){index, main_key->cost, main_key->name, main_key->main_row};
            name = arena_printf(arena, "  %s", row->figure);
        }
        keys[table.row_count++] = key;
        table.names[index] = name;
        table.longest_name = int_max(table.longest_name, text_width(name));
        if (has_bar(estimate)) {
            lowest = fmin(lowest, cost_percent(estimate->cost));
            highest = fmax(highest, cost_percent(estimate->cost));
        }
    }
    table.highest_pct = axis_end(highest);
    table.lowest_pct = -fmin(-lowest, fmax(table.highest_pct, 25));
    int (*compare)(const void *, const void *) = by_plan;
    if (order != ORDER_BY_PLAN)
        compare = order == ORDER_BY_COST ? by_cost : by_name;
    if (table.row_count)
        qsort(keys, (size_t)table.row_count, sizeof *keys, compare);
    for (int i = 0; i < table.row_count; i++)
        table.rows[i] = keys[i].row;
    arena_free(&scratch);
    return table;
}

/* In terminal columns; 0 drops a column of the table. */
struct widths {
    int name, unit, value, interval;
    int left, right; /* the sides of the axis */
};

static struct widths lay_out(const struct cost_table *table, int width)
{
    struct widths widths = {.value = width >= 76 ? VALUE_WIDTH : 0,
                            .interval = table->has_intervals ? INTERVAL_WIDTH : 0};
    if (widths.value)
        widths.unit = width >= 110 ? WIDE_UNIT_WIDTH : UNIT_WIDTH;
    const int room = width - 3 - widths.unit - 2 * widths.value - COST_WIDTH - widths.interval - 2;
    widths.name =
        int_clamp(table->longest_name + 1, LEAST_NAME_WIDTH, int_max(room - LEAST_BAR_WIDTH, room * 3 / 5));
    const int bar = int_max(room - widths.name, 4);
    widths.left = (int)lround(bar * -table->lowest_pct / (table->highest_pct - table->lowest_pct));
    widths.left = int_clamp(widths.left, 0, bar - (int)sizeof "~ unclear");
    widths.right = bar - widths.left;
    return widths;
}

void cost_table_heading(struct canvas *canvas, const struct cost_table *table)
{
    const struct widths widths = lay_out(table, canvas->width);
    struct line *line = canvas_line(canvas);
    line_fit(line, 2);
    line_left(line, ROLE_QUIET, "workload", widths.name);
    line_left(line, ROLE_QUIET, "unit", widths.unit);
    line_right(line, ROLE_QUIET, "A", widths.value);
    line_right(line, ROLE_QUIET, "B", widths.value);
    line_right(line, ROLE_QUIET, "cost", COST_WIDTH);
    line_left(line, ROLE_QUIET, " 95% interval", widths.interval);
    line_right(line, ROLE_QUIET, "0", widths.left + 2);
    line_right(line, ROLE_QUIET, phrase_of("%.0f%%", table->highest_pct).text,
               widths.right >= 5 ? widths.right : 0);
}

static void draw_cost_bar(struct line *line, const struct cost_table *table, const struct widths *widths,
                          const struct estimate *estimate)
{
    const enum verdict verdict = estimate_verdict(estimate);
    const double percent = cost_percent(estimate->cost);
    const enum role role = percent > 0 ? ROLE_COSTS : ROLE_SAVES;
    /* A cost that nothing confirms is drawn lighter. */
    const wchar_t stroke = verdict == VERDICT_COSTS || verdict == VERDICT_SAVES ? '=' : '-';
    const double length = has_bar(estimate) ? fabs(percent) / table->highest_pct * widths->right : 0;
    const int left = percent < 0 ? (int)lround(fmin(length, widths->left)) : 0;
    const int right = percent > 0 ? (int)lround(fmin(length, widths->right)) : 0;
    line_repeat(line, ROLE_TEXT, ' ', 1 + widths->left - left);
    line_repeat(line, role, stroke, left);
    if (left && length > widths->left + 1)
        line->items[line->count - left].character = '<';
    line_add(line, ROLE_RULE, "|");
    line_repeat(line, role, stroke, right);
    if (right && length > widths->right)
        line->items[line->count - 1].character = '>';
    if (!has_bar(estimate))
        line_add(line, ROLE_UNCLEAR, verdict == VERDICT_NO_DIFFERENCE ? " ~ same" : " ~ unclear");
}

static void draw_cost(struct line *line, const struct cost_table *table, const struct widths *widths,
                      const struct estimate *estimate)
{
    line_right(line, report_verdict_role(estimate), estimate_cost_text(estimate).text, COST_WIDTH);
    line_left(line, ROLE_QUIET,
              phrase_of(" %s", text_or(estimate_interval_text(estimate).text, "no interval")).text,
              widths->interval);
    if (estimate->stalls.state == STALLS_FOUND)
        line_printf(line, ROLE_WARNING, " %s", estimate_mean_text(estimate).text);
    else
        draw_cost_bar(line, table, widths, estimate);
}

static struct phrase short_value(double value)
{
    if (isnan(value))
        return phrase_of("-");
    if (fabs(value) >= 1e7)
        return phrase_of("%.4gM", value / 1e6);
    if (fabs(value) < 0.01 && value != 0)
        return phrase_of("%.1e", value);
    return number_figure(value);
}

void cost_table_row(struct canvas *canvas, const struct cost_table *table, int row_index)
{
    const struct widths widths = lay_out(table, canvas->width);
    const struct row *row = &table->comparison->rows.items[row_index];
    const struct pair *pair = &table->comparison->pairs.items[table->pair];
    const struct shown_unit unit = report_unit(table->comparison, row);
    const char *why_unavailable = comparison_why_unavailable(row, pair);
    struct line *line = canvas_line(canvas);
    line_fit(line, 2);
    line_left(line, ROLE_TEXT, text_or(table->names[row_index], report_row_name(canvas->arena, row)),
              widths.name - 1);
    line_add(line, ROLE_TEXT, " ");
    line_left(line, ROLE_QUIET, strcasecmp(unit.name, "seconds") == 0 ? "s" : unit.name, widths.unit);
    line_right(line, ROLE_TEXT, short_value(row_reading(row, pair->baseline)->shown * unit.factor).text,
               widths.value);
    line_right(line, ROLE_TEXT,
               short_value(comparison_other_value(table->comparison, row, pair) * unit.factor).text,
               widths.value);
    if (why_unavailable || isnan(row_estimate(row, table->pair)->cost))
        line_printf(line, ROLE_WARNING, "   %s", text_or(why_unavailable, "no round in common"));
    else
        draw_cost(line, table, &widths, row_estimate(row, table->pair));
}

void cost_table_overall(struct canvas *canvas, const struct cost_table *table)
{
    const struct widths widths = lay_out(table, canvas->width);
    const struct pair *pair = &table->comparison->pairs.items[table->pair];
    const bool is_of_loops = pair->loops && pair->loops == pair->results;
    const struct phrase covered = is_of_loops && widths.value
                                      ? phrase_of("%d loop%s", pair->loops, text_plural(pair->loops))
                                      : phrase_of("%d", pair->results);
    struct line *line = canvas_line(canvas);
    line_fit(line, 2);
    line_left(line, ROLE_TITLE,
              phrase_of("%s%s of %s", pair->emulated ? EMULATED_MARK : "",
                        widths.value && !pair->emulated ? "geometric mean" : "geomean", covered.text)
                  .text,
              widths.name + widths.unit + 2 * widths.value);
    if (pair->results)
        draw_cost(line, table, &widths, &pair->overall);
}

/* Adds "6 slower", or "6 look slower" when that is not sure. */
static void add_count(struct arena *arena, struct strings *phrases, int count, const char *meaning, bool sure)
{
    if (!count)
        return;
    const char *verb = "";
    if (!sure)
        verb = count == 1 ? "looks " : "look ";
    strings_add(arena, phrases, arena_printf(arena, "%d %s%s", count, verb, meaning));
}

const char *cost_table_summary(struct arena *arena, const struct cost_table *table)
{
    int slower = 0, faster = 0, counts[VERDICT_INCONCLUSIVE + 1] = {0};
    bool one_boot = false;
    for (int i = 0; i < table->row_count; i++) {
        const struct row *row = &table->comparison->rows.items[table->rows[i]];
        const struct estimate *estimate = row_estimate(row, table->pair);
        if (isnan(estimate->cost) || row->heading.secondary)
            continue;
        counts[estimate_verdict(estimate)]++;
        if (has_bar(estimate) && estimate->cost > 0)
            slower++;
        if (has_bar(estimate) && estimate->cost < 0)
            faster++;
        one_boot = one_boot || (estimate->design == DESIGN_RUNS && estimate_has_interval(estimate));
    }
    const bool sure = !one_boot && !counts[VERDICT_UNCONFIRMED] && !counts[VERDICT_NO_INTERVAL];
    struct strings phrases = {0};
    add_count(arena, &phrases, slower, "slower", sure);
    add_count(arena, &phrases, faster, "faster", sure);
    add_count(arena, &phrases, counts[VERDICT_NO_DIFFERENCE], "the same", true);
    add_count(arena, &phrases, counts[VERDICT_INCONCLUSIVE], "inconclusive", true);
    if (!phrases.count)
        return counts[VERDICT_NO_INTERVAL] ? "No change, and no interval." : "Nothing here can be compared.";
    const char *opening = "In B";
    if (one_boot)
        opening = "Unconfirmed, one boot a side";
    else if (counts[VERDICT_UNCONFIRMED])
        opening = "Unconfirmed, placement not measured";
    else if (!sure)
        opening = "Without intervals";
    return arena_printf(arena, "%s: %s.", opening, strings_join(arena, &phrases, ", "));
}

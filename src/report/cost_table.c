/* The costs of one pair, a line a result. Positive is slower in every unit, and savings grow left of the
 * axis. */
#include "mitibench/report.h"

#include "mitibench/json.h"
#include "mitibench/shorten.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum {
    VALUE_WIDTH = 8,
    COST_WIDTH = 9,
    INTERVAL_WIDTH = 18,
    UNIT_WIDTH = 5,
    ROOM_FOR_LONG_NAMES = 40,
    LEAST_BAR_WIDTH = 13,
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

/* Shortening takes every row, so it is done once for a width, and not for each line that is drawn. */
struct short_texts {
    struct arena *arena;
    int width;                   /* of the canvas; 0 before the first is drawn */
    struct strings names, units; /* by row of the comparison */
};

static const char *unit_of(const struct comparison *comparison, const struct row *row)
{
    const char *unit = report_unit(comparison, row).name;
    return strcasecmp(unit, "seconds") == 0 ? "s" : unit;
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
                               .names = ARENA_ARRAY(arena, const char *, comparison->rows.count),
                               .axis = cost_axis_of(comparison),
                               .short_texts = ARENA_ARRAY(arena, struct short_texts, 1)};
    table.short_texts->arena = arena;
    struct sort_key *keys = ARENA_ARRAY(&scratch, struct sort_key, comparison->rows.count);
    const struct pair *sides = &comparison->pairs.items[pair];
    EACH (row, comparison->rows) {
        for (int i = 0; i < comparison->pairs.count && !table.has_intervals; i++)
            table.has_intervals = estimate_has_interval(row_estimate(row, i));
        const int index = INDEX_OF(row, comparison->rows);
        const char *name = report_row_name(arena, row);
        table.names[index] = name;
        table.longest_name =
            int_max(table.longest_name, row->figure ? 2 + text_width(row->figure) : text_width(name));
        table.longest_unit = int_max(table.longest_unit, text_width(row->heading.unit));
        if (!row_reading(row, sides->baseline)->result && !row_reading(row, sides->other)->result)
            continue;
        const struct estimate *estimate = row_estimate(row, pair);
        struct sort_key key = {index, isnan(estimate->cost) ? -INFINITY : estimate->cost, name, index};
        const struct sort_key *main_key = find_main_key(comparison, keys, table.row_count, row);
        if (main_key) {
            key = (struct sort_key){index, main_key->cost, main_key->name, main_key->main_row};
            table.names[index] = arena_printf(arena, "  %s", row->figure);
        }
        keys[table.row_count++] = key;
    }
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
    int name, unit, value, interval, bar;
};

static struct widths lay_out(const struct cost_table *table, int width)
{
    struct widths widths = {.value = width >= 76 ? VALUE_WIDTH : 0,
                            .interval = table->has_intervals ? INTERVAL_WIDTH : 0};
    const int rest = width - 4 - 2 * widths.value - COST_WIDTH - widths.interval;
    /* Long names matter more than the values, which Enter shows. */
    if (table->longest_name > 2 * LEAST_NAME_WIDTH && rest < ROOM_FOR_LONG_NAMES)
        widths.value = 0;
    if (widths.value)
        widths.unit = int_clamp(table->longest_unit, UNIT_WIDTH, int_max(rest / 6, UNIT_WIDTH));
    const int room = width - 4 - widths.unit - 2 * widths.value - COST_WIDTH - widths.interval;
    widths.name = int_clamp(table->longest_name + 1, LEAST_NAME_WIDTH,
                            int_max(room - LEAST_BAR_WIDTH - room / 10, LEAST_NAME_WIDTH));
    widths.bar = int_max(room - widths.name, 5);
    return widths;
}

/* Without a column of units, the unit tells apart the results that share a name. */
static struct strings full_names(struct arena *arena, const struct cost_table *table, bool shows_units)
{
    struct strings names = {0};
    json_t *counts = json_object();
    for (int i = 0; i < table->comparison->rows.count; i++)
        json_object_set_new_nocheck(
            counts, table->names[i],
            json_integer(json_integer_value(json_object_get(counts, table->names[i])) + 1));
    EACH (row, table->comparison->rows) {
        const char *name = table->names[INDEX_OF(row, table->comparison->rows)];
        if (!shows_units && !row->figure && json_integer_value(json_object_get(counts, name)) > 1)
            name = arena_printf(arena, "%s (%s)", name, row->heading.unit);
        strings_add(arena, &names, name);
    }
    json_decref(counts);
    return names;
}

static const struct short_texts *short_texts_for(const struct cost_table *table, int width)
{
    struct short_texts *texts = table->short_texts;
    if (texts->width == width)
        return texts;
    const struct widths widths = lay_out(table, width);
    const struct strings names = full_names(texts->arena, table, widths.unit > 0);
    struct strings units = {0};
    EACH (row, table->comparison->rows)
        strings_add(texts->arena, &units, widths.unit ? unit_of(table->comparison, row) : "");
    texts->names = shorten_distinct(texts->arena, &names, widths.name - 1);
    texts->units = shorten_distinct(texts->arena, &units, widths.unit);
    texts->width = width;
    return texts;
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
    line_left(line, ROLE_QUIET, " 95% interval", widths.interval + 1);
    cost_axis_labels(line, &table->axis, widths.bar);
}

static void draw_cost(struct line *line, const struct cost_table *table, const struct widths *widths,
                      const struct estimate *estimate)
{
    const int end = line->count + COST_WIDTH + widths->interval + 1;
    line_figure(line, report_verdict_role(estimate), estimate_cost_text(estimate).text, COST_WIDTH);
    if (widths->interval)
        line_printf(line, ROLE_QUIET, " %s", text_or(estimate_interval_text(estimate).text, "no interval"));
    line_fit(line, int_max(end, line->count));
    if (estimate->stalls.state == STALLS_FOUND)
        line_add(line, ROLE_WARNING, estimate_mean_text(estimate).text);
    else
        cost_axis_bar(line, &table->axis, estimate, widths->bar);
}

static void draw_value(struct line *line, double value)
{
    line_figure(line, ROLE_TEXT, isnan(value) ? "-" : number_within(value, VALUE_WIDTH - 1).text,
                VALUE_WIDTH);
}

void cost_table_row(struct canvas *canvas, const struct cost_table *table, int row_index)
{
    const struct widths widths = lay_out(table, canvas->width);
    const struct short_texts *texts = short_texts_for(table, canvas->width);
    const struct row *row = &table->comparison->rows.items[row_index];
    const struct pair *pair = &table->comparison->pairs.items[table->pair];
    const double factor = report_unit(table->comparison, row).factor;
    const char *why_unavailable = comparison_why_unavailable(row, pair);
    struct line *line = canvas_line(canvas);
    line_fit(line, 2);
    line_left(line, ROLE_TEXT, texts->names.items[row_index], widths.name);
    if (widths.value) {
        line_left(line, ROLE_QUIET, texts->units.items[row_index], widths.unit);
        draw_value(line, row_reading(row, pair->baseline)->shown * factor);
        draw_value(line, comparison_other_value(table->comparison, row, pair) * factor);
    }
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
    struct phrase name =
        phrase_of("%s of %s", widths.value && !pair->emulated ? "geometric mean" : "geomean", covered.text);
    if (pair->results < 2)
        name = phrase_of("overall");
    line_left(line, ROLE_TITLE, phrase_of("%s%s", pair->emulated ? EMULATED_MARK : "", name.text).text,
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
        if (cost_has_bar(estimate) && estimate->cost > 0)
            slower++;
        if (cost_has_bar(estimate) && estimate->cost < 0)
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

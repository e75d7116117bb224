/* Draws one result as bars, with its heading and verdicts. */
#include "mitibench/report.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { VERDICT_WIDTH = 35, SHORTEST_BAR = 10, SHORTEST_LONG_BAR = 30, LEAST_VALUE_WIDTH = 6 };

static bool is_our_workload(const struct heading *heading)
{
    return (heading->clock || heading->size) && heading->workload &&
           !text_equal(heading->workload, "command");
}

/* The marks come first, where no narrow column cuts them off. */
static const char *our_name(struct arena *arena, const struct row *row)
{
    const struct heading *heading = &row->heading;
    const char *detail = heading->description;
    if (heading->size)
        detail = heading->clock ? heading->clock : heading->unit;
    return arena_printf(arena, "%s%s%s%s", heading->is_emulated ? EMULATED_MARK : "",
                        heading->stand_in ? STAND_IN_MARK : "", heading->workload,
                        heading->secondary ? arena_printf(arena, " (%s)", text_or(row->figure, detail)) : "");
}

const char *report_row_title(struct arena *arena, const struct row *row)
{
    const struct heading *heading = &row->heading;
    if (row->figure && is_our_workload(heading))
        return our_name(arena, row);
    return arena_printf(arena, "%s%s%s%s%s", heading->title, text_empty(heading->version) ? "" : " ",
                        text_or(heading->version, ""), *heading->description && *heading->title ? " - " : "",
                        heading->description);
}

const char *report_row_name(struct arena *arena, const struct row *row)
{
    const struct heading *heading = &row->heading;
    if (is_our_workload(heading))
        return our_name(arena, row);
    const bool is_one_of_several = heading->run && !text_equal(heading->run, heading->workload);
    if (heading->secondary && is_one_of_several)
        return row_short_name(arena, row);
    if (text_equal(heading->workload, "command") || !*heading->description)
        return heading->title;
    const char *options =
        heading->description + (text_starts(heading->description, "Test: ") ? strlen("Test: ") : 0);
    return arena_printf(arena, "%s%s%s", heading_test(arena, heading), *heading->title ? ": " : "", options);
}

enum role report_verdict_role(const struct estimate *estimate)
{
    const enum verdict verdict = estimate_verdict(estimate);
    if (verdict == VERDICT_COSTS || verdict == VERDICT_SAVES)
        return verdict == VERDICT_COSTS ? ROLE_COSTS : ROLE_SAVES;
    return ROLE_UNCLEAR;
}

enum role report_column_role(const struct comparison *comparison, int column)
{
    if (comparison->columns.items[column].highlighted)
        return ROLE_MARK;
    return comparison_pair_of(comparison, column) < 0 ? ROLE_BASELINE : ROLE_BAR;
}

double report_largest(const struct comparison *comparison, const struct row *row)
{
    double largest = row->condensed.description ? row->condensed.largest : NAN;
    for (int i = 0; i < comparison->columns.count; i++)
        largest = fmax(largest, row_reading(row, i)->shown);
    return largest;
}

struct shown_unit report_unit(const struct comparison *comparison, const struct row *row)
{
    const double largest = report_largest(comparison, row);
    if (strcasecmp(row->heading.unit, "seconds") != 0 || !(largest > 0 && largest < 1))
        return (struct shown_unit){row->heading.unit, 1};
    return largest < 1e-3 ? (struct shown_unit){"us", 1e6} : (struct shown_unit){"ms", 1e3};
}

struct phrase report_row_extent(const struct comparison *comparison, const struct row *row)
{
    struct arena scratch = {0};
    int most = 0, boots = 0;
    bool paired = false;
    for (int i = 0; i < comparison->columns.count; i++) {
        const struct samples *samples = &row_reading(row, i)->samples;
        most = int_max(most, samples->count);
        boots = int_max(boots, samples_boots(&scratch, samples).count);
        paired = paired || (samples->count && samples->items[0].round);
    }
    arena_free(&scratch);
    if (!most)
        return (struct phrase){""};
    if (boots > 1)
        return phrase_of("%d boots", boots);
    int layouts = 0;
    for (int i = 0; i < comparison->pairs.count; i++)
        if (row_estimate(row, i)->design == DESIGN_LAYOUTS)
            layouts = int_max(layouts, row_estimate(row, i)->units);
    if (layouts)
        return phrase_of("%d rounds, %d layouts as units", most, layouts);
    return phrase_of("%d %s%s", most,
                     paired && comparison->sessions.count == 1 && comparison->pairs.count ? "round" : "run",
                     text_plural(most));
}

static void draw_title(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                       const char *status)
{
    const struct heading *heading = &row->heading;
    const char *unit = report_unit(comparison, row).name;
    const char *better = heading->direction
                             ? arena_printf(canvas->arena, "%s is better", direction_name(heading->direction))
                             : "direction unknown";
    const char *meaning = arena_printf(canvas->arena, "%s%s%s", unit, *unit ? ", " : "", better);
    const char *name =
        is_our_workload(heading) ? report_row_name(canvas->arena, row) : report_row_title(canvas->arena, row);
    struct line *line;
    if (text_width(name) + text_width(meaning) + text_width(status) + 6 > canvas->width) {
        canvas_wrap(canvas, ROLE_TITLE, " ", name);
        line = canvas_line(canvas);
    } else {
        line = canvas_line(canvas);
        line_printf(line, ROLE_TITLE, " %s ", name);
    }
    const char *title = heading->title;
    if (heading->size && !heading->shell) /* a saved command has no sizes */
        title = arena_printf(canvas->arena, "%s%s%s, %s", heading->title, heading->version ? " " : "",
                             text_or(heading->version, ""), heading->size);
    const bool name_has_title = text_equal(row->figure, heading->title);
    if (is_our_workload(heading) && !name_has_title && !heading->stand_in && !heading->is_emulated &&
        line->count + text_width(title) + text_width(meaning) + text_width(status) + 6 <= canvas->width)
        line_printf(line, ROLE_QUIET, " %s:", title);
    line_printf(line, ROLE_QUIET, " %s", meaning);
    line_end_with(line, ROLE_TEXT, status, canvas->width - 1);
}

void report_heading(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                    const char *status)
{
    struct row titled = *row;
    if (row->condensed.description)
        titled.heading.description = row->condensed.description;
    if (!row->condensed.continues)
        draw_title(canvas, comparison, &titled, status);
    if (row->condensed.description)
        canvas_wrap(canvas, ROLE_TEXT, "  ",
                    is_our_workload(&row->heading) ? report_row_name(canvas->arena, row)
                                                   : row->condensed.option);
}

static struct phrase value_text(const struct reading *reading, struct shown_unit unit)
{
    const struct entry *entry = reading->entry;
    if (entry->text && !reading->reshaped &&
        (isnan(reading->shown) ||
         (unit.factor == 1 && reading->shown == entry->stated && strlen(entry->text) < 11)))
        return phrase_of("%.40s", entry->text);
    return isnan(reading->shown) ? phrase_of("-") : number_figure(reading->shown * unit.factor);
}

struct bar_layout {
    struct labels labels;
    int value_width, bar_width; /* columns */
    bool verdict_beside;        /* the verdict fits on the bar's line */
    struct shown_unit unit;
    double largest; /* the value that fills a bar, in the row's own unit */
};

static struct bar_layout lay_out(const struct canvas *canvas, const struct comparison *comparison,
                                 const struct row *row, int shortest_bar)
{
    struct bar_layout layout = {.labels = report_labels(canvas->arena, comparison, canvas->width / 2),
                                .value_width = LEAST_VALUE_WIDTH,
                                .unit = report_unit(comparison, row),
                                .largest = report_largest(comparison, row)};
    EACH (reading, row->present)
        layout.value_width = int_max(layout.value_width, text_width(value_text(reading, layout.unit).text));
    layout.bar_width = canvas->width - layout.labels.width - layout.value_width - 9;
    layout.verdict_beside = comparison->pairs.count && layout.bar_width - VERDICT_WIDTH - 1 >= shortest_bar;
    if (layout.verdict_beside)
        layout.bar_width -= VERDICT_WIDTH + 1;
    return layout;
}

const char *report_verdict(struct arena *arena, const struct comparison *comparison, const struct row *row,
                           const struct pair *pair)
{
    const char *why_unavailable = comparison_why_unavailable(row, pair);
    if (why_unavailable)
        return arena_printf(arena, "not compared: %s", why_unavailable);
    const struct phrase wording = estimate_wording(row_estimate(row, INDEX_OF(pair, comparison->pairs)));
    if (comparison_shows_cost(comparison, row, pair))
        return arena_copy(arena, wording.text);
    const double factor = report_unit(comparison, row).factor;
    return arena_printf(arena, "%s, as from %s to %s", wording.text,
                        number_figure(row_reading(row, pair->baseline)->shown * factor).text,
                        number_figure(comparison_other_value(comparison, row, pair) * factor).text);
}

/* A reader takes the nearest baseline above a bar for its own; with `setting: machine` labels, that of its
 * machine. */
static bool is_baseline_plain(const struct comparison *comparison, const struct pair *pair)
{
    const struct column *columns = comparison->columns.items;
    const char *machine = columns[pair->other].group;
    EACH (rival, comparison->pairs) {
        if (rival->baseline == pair->baseline || !text_equal(columns[rival->baseline].group, machine))
            continue;
        if (pair->baseline > pair->other ||
            (rival->baseline > pair->baseline && rival->baseline < pair->other))
            return false;
    }
    return true;
}

void report_verdicts(struct canvas *canvas, struct line *beside, const struct comparison *comparison,
                     const struct row *row, int column)
{
    int count = 0;
    EACH (pair, comparison->pairs)
        if (pair->other == column)
            count++;
    if (!count && beside && comparison_is_baseline(comparison, column))
        line_add(beside, ROLE_QUIET, " baseline");
    EACH (pair, comparison->pairs) {
        if (pair->other != column || isnan(row_reading(row, column)->shown))
            continue;
        const struct estimate *estimate = row_estimate(row, INDEX_OF(pair, comparison->pairs));
        const char *text = report_verdict(canvas->arena, comparison, row, pair);
        if (count > 1 || comparison->sessions.count > 1 || !is_baseline_plain(comparison, pair))
            text = arena_printf(canvas->arena, "%s, against %s", text,
                                comparison->columns.items[pair->baseline].label);
        if (beside && text_width(text) <= VERDICT_WIDTH + 1)
            line_printf(beside, report_verdict_role(estimate), " %s", text);
        else
            canvas_wrap(canvas, report_verdict_role(estimate), "       ", text);
        beside = NULL;
    }
}

bool report_failure_is_short(const struct canvas *canvas, const struct entry *entry)
{
    return text_empty(entry->output) && text_width(entry->error) <= canvas->width / 2 + 4;
}

static void draw_bar(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                     int column, const struct bar_layout *layout)
{
    const struct reading *reading = row_reading(row, column);
    struct line *line = report_label(canvas, &layout->labels, column);
    if (reading->entry->error && isnan(reading->shown)) {
        /* A longer cause is left to report_failures(). */
        const bool is_short = report_failure_is_short(canvas, reading->entry);
        line_printf(line, ROLE_ERROR, " failed%s%s", is_short ? ": " : "",
                    is_short ? reading->entry->error : "");
        return;
    }
    line_right(line, ROLE_TEXT, value_text(reading, layout->unit).text, layout->value_width + 1);
    if (isnan(reading->shown))
        return;
    line_add(line, ROLE_RULE, " |");
    const int end = line->count + layout->bar_width;
    if (reading->shown > 0)
        line_repeat(line, report_column_role(comparison, column), '=',
                    (int)lround(reading->shown / layout->largest * layout->bar_width));
    if (layout->verdict_beside)
        line_fit(line, end);
    report_verdicts(canvas, layout->verdict_beside ? line : NULL, comparison, row, column);
}

static void draw_bars(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                      const char *status, int shortest_bar)
{
    const struct bar_layout layout = lay_out(canvas, comparison, row, shortest_bar);
    report_heading(canvas, comparison, row, status);
    bool any = false;
    for (int i = 0; i < comparison->columns.count; i++) {
        const struct reading *reading = row_reading(row, i);
        any = any ||
              (reading->result && (reading->entry->error || reading->entry->text || !isnan(reading->shown)));
    }
    for (int i = 0; any && i < comparison->columns.count; i++)
        if (row_reading(row, i)->result)
            draw_bar(canvas, comparison, row, i, &layout);
}

void report_bars(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                 const char *status)
{
    draw_bars(canvas, comparison, row, status, SHORTEST_BAR);
}

void report_long_bars(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                      const char *status)
{
    draw_bars(canvas, comparison, row, status, SHORTEST_LONG_BAR);
}

void report_progress_bar(struct line *line, double fraction, int width)
{
    const int inside = int_max(width - 2, 0);
    const int filled = (int)(fmin(fmax(fraction, 0), 1) * inside);
    line_add(line, ROLE_TEXT, "[");
    line_repeat(line, ROLE_BAR, '#', filled);
    line_repeat(line, ROLE_QUIET, '.', inside - filled);
    line_add(line, ROLE_TEXT, "]");
}

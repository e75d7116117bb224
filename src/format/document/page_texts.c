/* Words a title, a value and a verdict for a page. */
#include "page_texts.h"

#include <math.h>
#include <string.h>

enum { LONGEST_SPELLING = 10 }; /* a file's longer spelling of a value is rounded */

const char page_method[] =
    "A cost is extra time for the same work, so 20% less throughput is a cost of 25%. Brackets hold a 95% "
    "interval. \"Unconfirmed\" means that a side was measured in one run, boot or layout, so the difference "
    "may "
    "have another cause. An overall cost is a geometric mean. A baseline's value is its median, and any "
    "other follows from that and its cost, unless another tool's file states it.";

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
    struct strings pieces = {0};
    if (*heading->unit)
        strings_add(arena, &pieces, report_unit(comparison, row).name);
    if (heading->direction)
        strings_add(arena, &pieces, arena_printf(arena, "%s is better", direction_name(heading->direction)));
    else if (heading->shape != SHAPE_TEXT)
        strings_add(arena, &pieces, "direction unknown");
    if (*extent.text)
        strings_add(arena, &pieces, extent.text);
    return strings_join(arena, &pieces, ", ");
}

const char *page_value(struct arena *arena, const struct reading *reading, struct shown_unit unit)
{
    const struct entry *entry = reading->entry;
    if (!reading->result)
        return "not measured";
    if (entry->error)
        return arena_printf(arena, "failed: %s", entry->error);
    if (!isnan(reading->shown))
        return entry->text && !reading->reshaped && unit.factor == 1 && reading->shown == entry->stated &&
                       strlen(entry->text) <= LONGEST_SPELLING
                   ? entry->text
                   : arena_copy(arena, number_figure(reading->shown * unit.factor).text);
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
    const char *text = report_verdict(arena, comparison, row, pair);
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

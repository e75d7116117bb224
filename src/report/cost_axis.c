/* Chooses the axis of the cost bars, and draws its labels and the bars. */
#include "mitibench/cost_axis.h"

#include "mitibench/marks.h"

#include <math.h>

/* In percent. */
static const double LEAST_END = 5, LONGEST_LINEAR = 100;
enum { LEAST_RIGHT_WIDTH = sizeof " ~ unclear" - 1 };

bool cost_has_bar(const struct estimate *estimate)
{
    const enum verdict verdict = estimate_verdict(estimate);
    return !isnan(estimate->cost) && verdict != VERDICT_INCONCLUSIVE && verdict != VERDICT_NO_DIFFERENCE;
}

/* Rounds up to one significant digit. */
static double round_end(double percent)
{
    if (percent <= 0)
        return 0;
    const double step = fmax(pow(10, floor(log10(percent))), 1);
    return ceil(percent / step) * step;
}

static void widen(const struct estimate *estimate, double *lowest, double *highest)
{
    if (estimate->cost < *lowest && cost_has_bar(estimate))
        *lowest = estimate->cost;
    if (estimate->cost > *highest && cost_has_bar(estimate))
        *highest = estimate->cost;
}

struct cost_axis cost_axis_of(const struct comparison *comparison)
{
    static const double LARGEST_END = 1e300; /* an overflow must not reach the bars' lengths */
    double lowest = 0, highest = 0;
    EACH (row, comparison->rows)
        EACH (cost, row->costs)
            widen(&cost->estimate, &lowest, &highest);
    EACH (pair, comparison->pairs)
        widen(&pair->overall, &lowest, &highest);
    const double highest_pct = fmax(round_end(fmin(cost_percent(highest), LARGEST_END)), LEAST_END);
    return (struct cost_axis){-round_end(-cost_percent(lowest)), highest_pct, highest_pct > LONGEST_LINEAR};
}

static double distance_from_zero(const struct cost_axis *axis, double percent)
{
    return axis->is_logarithmic ? log1p(fabs(percent) / COST_AXIS_KNEE_PCT) : fabs(percent);
}

/* The axis in terminal columns. Both sides have one scale. */
struct ruler {
    int left, right; /* of the zero's own column */
    double scale;    /* columns for a distance of 1 */
};

static struct ruler ruler_of(const struct cost_axis *axis, int width)
{
    const double low = distance_from_zero(axis, axis->lowest_pct);
    const double high = distance_from_zero(axis, axis->highest_pct);
    const int room = int_max(width - 1, 2);
    const int most_left = int_max(room - LEAST_RIGHT_WIDTH, room / 3);
    struct ruler ruler = {0};
    if (low > 0)
        ruler.left = int_clamp((int)ceil(room * low / (low + high)), 1, int_max(most_left, 1));
    ruler.right = room - ruler.left;
    ruler.scale = ruler.right / high;
    if (low > 0)
        ruler.scale = fmin(ruler.scale, ruler.left / low);
    return ruler;
}

/* Only a cost that reads as zero has no length. */
static int length_of(const struct cost_axis *axis, const struct ruler *ruler, double percent)
{
    if (fabs(percent) < 0.05)
        return 0;
    const double most = percent < 0 ? ruler->left : ruler->right;
    return (int)fmin(fmax(round(distance_from_zero(axis, percent) * ruler->scale), 1), most);
}

/* Writes the text from column `start` on, unless it would leave the line or touch another label. */
static bool place_label(struct line *labels, int start, const char *text)
{
    const int end = start + text_width(text);
    if (start < 0 || end > labels->count)
        return false;
    for (int x = int_max(start - 1, 0); x < int_min(end + 1, labels->count); x++)
        if (labels->items[x].character != ' ')
            return false;
    for (int x = start; x < end; x++)
        labels->items[x] = (struct glyph){(unsigned char)text[x - start], 0, ROLE_QUIET};
    return true;
}

/* The label ends where a bar of that cost does. */
static bool place_tick(struct line *labels, const struct cost_axis *axis, const struct ruler *ruler,
                       double percent, const char *suffix)
{
    const struct phrase size = percent < 1e6 ? phrase_of("%.0f", percent) : number_within(percent, 4);
    const struct phrase label = phrase_of("%s%s", size.text, suffix);
    const int length = length_of(axis, ruler, percent);
    if (percent < 0)
        return place_label(labels, ruler->left - length, label.text);
    return place_label(labels, ruler->left + length + 1 - text_width(label.text), label.text);
}

/* A logarithmic axis says so, however little room there is. */
static void place_end(struct line *labels, const struct cost_axis *axis, const struct ruler *ruler)
{
    if (!axis->is_logarithmic) {
        place_tick(labels, axis, ruler, axis->highest_pct, "%");
        return;
    }
    if (place_tick(labels, axis, ruler, axis->highest_pct, "% log"))
        return;
    if (!place_tick(labels, axis, ruler, axis->highest_pct, "%log"))
        place_label(labels, ruler->left + 2, "log");
}

void cost_axis_labels(struct line *line, const struct cost_axis *axis, int width)
{
    const struct ruler ruler = ruler_of(axis, width);
    struct line labels = {.arena = line->arena};
    line_fit(&labels, ruler.left + 1 + ruler.right);
    place_label(&labels, ruler.left, "0");
    place_end(&labels, axis, &ruler);
    if (axis->lowest_pct < 0)
        place_tick(&labels, axis, &ruler, axis->lowest_pct, "%");
    static const double LOGARITHMIC_TICKS[] = {10, 100, 1000};
    for (int i = 0; axis->is_logarithmic && i < COUNT_OF(LOGARITHMIC_TICKS); i++)
        if (LOGARITHMIC_TICKS[i] < axis->highest_pct)
            place_tick(&labels, axis, &ruler, LOGARITHMIC_TICKS[i], "");
    if (!axis->is_logarithmic && axis->highest_pct >= 10)
        place_tick(&labels, axis, &ruler, axis->highest_pct / 2, "%");
    line_join(line, &labels);
}

void cost_axis_bar(struct line *line, const struct cost_axis *axis, const struct estimate *estimate,
                   int width)
{
    const struct ruler ruler = ruler_of(axis, width);
    const enum cost_mark mark = mark_of_verdict(estimate_verdict(estimate));
    const double percent = cost_percent(estimate->cost);
    const int length = cost_has_bar(estimate) ? length_of(axis, &ruler, percent) : 0;
    const int left = percent < 0 ? length : 0;
    /* A cost that nothing confirms is drawn lighter. */
    const wchar_t stroke = mark == MARK_NONE ? '=' : '-';
    line_repeat(line, ROLE_TEXT, ' ', ruler.left - left);
    line_repeat(line, ROLE_SAVES, stroke, left);
    line_add(line, ROLE_RULE, "|");
    line_repeat(line, ROLE_COSTS, stroke, length - left);
    if (mark != MARK_SAME && mark != MARK_UNCLEAR)
        return;
    line_printf(line, ROLE_UNCLEAR, " %s", mark_sign(mark));
    if (ruler.right >= 3 + text_width(mark_meaning(mark)))
        line_printf(line, ROLE_UNCLEAR, " %s", mark_meaning(mark));
}

/* An explanation as text: the waterfall, the counts, the forecast, what each mitigation buys, and what is in
 * force. */
#include "mitibench/explanation.h"

#include "mitibench/report.h"

#include <math.h>

enum { INDENT = 3, LEAST_NAME_WIDTH = 13, COST_WIDTH = 9, INTERVAL_WIDTH = 19 };

/* Steps add up, so this axis is linear, and each waterfall has a scale of its own. */
struct axis {
    double low, high; /* percent */
    int name_width;   /* columns, as are the next */
    int left, right;  /* of zero */
};

static double percent_or_zero(const struct estimate *estimate)
{
    return isnan(estimate->cost) ? 0 : cost_percent(estimate->cost);
}

static void widen_axis(struct axis *axis, double percent)
{
    axis->low = fmin(axis->low, percent);
    axis->high = fmax(axis->high, percent);
}

static struct axis range_of(const struct breakdown *breakdown)
{
    struct axis axis = {.high = 5, .name_width = LEAST_NAME_WIDTH};
    double sum = 0;
    EACH (share, breakdown->shares) {
        axis.name_width = int_max(axis.name_width, text_width(share->name));
        if (!share->is_apart)
            sum += percent_or_zero(share->estimate);
        widen_axis(&axis, share->is_apart ? percent_or_zero(share->estimate) : sum);
    }
    if (breakdown->together)
        widen_axis(&axis, percent_or_zero(breakdown->together));
    return axis;
}

/* The columns of all the explanation's waterfalls, so that their zeroes are in one place. */
static struct axis lay_out(const struct canvas *canvas, const struct explanation *explanation)
{
    struct axis layout = {0};
    double left_share = 0;
    EACH (breakdown, explanation->breakdowns) {
        const struct axis range = range_of(breakdown);
        layout.name_width = int_max(layout.name_width, range.name_width);
        left_share = fmax(left_share, -range.low / (range.high - range.low));
    }
    const int width =
        int_max(canvas->width - INDENT - layout.name_width - COST_WIDTH - INTERVAL_WIDTH - 2, 2);
    layout.left = (int)lround(width * fmin(left_share, 0.5));
    layout.right = width - layout.left;
    return layout;
}

/* Columns for one percent. */
static double scale_of(const struct axis *axis)
{
    const double scale = axis->right / axis->high;
    return axis->left && axis->low < 0 ? fmin(scale, axis->left / -axis->low) : scale;
}

static int zero_column(const struct axis *axis)
{
    return INDENT + axis->name_width + COST_WIDTH + INTERVAL_WIDTH + axis->left;
}

static void draw_scale(struct canvas *canvas, const struct axis *axis)
{
    const struct phrase end = phrase_of("%.0f%%", axis->right / scale_of(axis));
    struct line *line = canvas_line(canvas);
    line_fit(line, zero_column(axis));
    line_add(line, ROLE_QUIET, "0");
    if (text_width(end.text) < axis->right)
        line_figure(line, ROLE_QUIET, end.text, axis->right);
}

/* A step that nothing confirms is drawn lighter. */
static wchar_t stroke_of(const struct estimate *estimate)
{
    if (percent_or_zero(estimate) < 0)
        return '<';
    return report_verdict_role(estimate) == ROLE_UNCLEAR ? '-' : '=';
}

/* The step starts at `from` percent. */
static void draw_step(struct canvas *canvas, const struct axis *axis, const char *name,
                      const struct estimate *estimate, double from)
{
    const enum role role = report_verdict_role(estimate);
    const double to = from + percent_or_zero(estimate);
    const int left = (int)fmax(round(fmin(from, to) * scale_of(axis)), -axis->left);
    const int right = (int)fmin(round(fmax(from, to) * scale_of(axis)), axis->right);
    struct line *line = canvas_line(canvas);
    line_fit(line, INDENT);
    line_left(line, ROLE_TEXT, name, axis->name_width);
    line_figure(line, role, estimate_cost_text(estimate).text, COST_WIDTH);
    line_printf(line, ROLE_QUIET, " %s", text_or(estimate_interval_text(estimate).text, "no interval"));
    line_fit(line, int_max(line->count, zero_column(axis) - axis->left));
    /* A step too short for a cell is a dot. */
    const int first = right > left ? left : int_min(left, axis->right - 1), end = int_max(right, first + 1);
    for (int x = -axis->left; x < int_max(end, 1); x++) {
        if (x == 0)
            line_add(line, ROLE_RULE, "|");
        if (x >= first && x < end)
            line_repeat(line, role, right > left ? stroke_of(estimate) : '.', 1);
        else
            line_add(line, ROLE_TEXT, " ");
    }
    if (estimate->stalls.state == STALLS_FOUND)
        line_printf(canvas_line(canvas), ROLE_WARNING, "     with stalls, %s",
                    estimate_mean_text(estimate).text);
}

static void draw_remainder(struct canvas *canvas, const struct axis *axis, const struct breakdown *breakdown,
                           double from)
{
    /* As an estimate only to be drawn like one: an end below -100% has no logarithm. */
    struct estimate rest = *breakdown->together;
    rest.cost = log1p(fmax(breakdown->remainder_pct, -99.9) / 100);
    rest.low = breakdown->remainder_low_pct > -100 ? log1p(breakdown->remainder_low_pct / 100) : NAN;
    rest.high = isnan(rest.low) ? NAN : log1p(breakdown->remainder_high_pct / 100);
    if (breakdown->remainder_pct > -100)
        draw_step(canvas, axis, "remainder", &rest, from);
    else if (!isnan(breakdown->remainder_pct))
        line_printf(canvas_line(canvas), ROLE_TEXT, "   %-*s%+*.1f%%", axis->name_width, "remainder",
                    COST_WIDTH - 1, breakdown->remainder_pct);
}

static void draw_waterfall(struct canvas *canvas, const struct breakdown *breakdown, struct axis axis)
{
    const struct axis range = range_of(breakdown);
    axis.low = range.low;
    axis.high = range.high;
    draw_scale(canvas, &axis);
    double sum = 0;
    EACH (share, breakdown->shares) {
        if (share->is_apart)
            continue;
        draw_step(canvas, &axis, share->name, share->estimate, sum);
        sum += percent_or_zero(share->estimate);
    }
    if (breakdown->together) {
        draw_remainder(canvas, &axis, breakdown, sum);
        draw_step(canvas, &axis, "all together", breakdown->together, 0);
    }
    bool has_apart = false;
    EACH (share, breakdown->shares) {
        if (share->is_apart && !has_apart)
            line_add(canvas_line(canvas), ROLE_QUIET, "   Apart, since they conflict with one above:");
        if (share->is_apart)
            draw_step(canvas, &axis, share->name, share->estimate, 0);
        has_apart = has_apart || share->is_apart;
    }
    if (breakdown->largest)
        line_printf(canvas_line(canvas), ROLE_TITLE, "   The largest part is %s.", breakdown->largest->name);
    else if (breakdown->shares.count)
        line_add(canvas_line(canvas), ROLE_TEXT, "   The largest part is no confirmed cost.");
}

static void draw_activity(struct canvas *canvas, const struct activity *activity)
{
    if (!activity) {
        canvas_wrap(canvas, ROLE_TEXT, "   A second: ", "nothing was counted.");
        return;
    }
    struct strings rates = {0};
    for (enum activity_kind kind = 0; kind < ACTIVITY_KINDS; kind++)
        strings_add(canvas->arena, &rates,
                    arena_printf(canvas->arena, "%s %s", activity_kinds[kind].label,
                                 isnan(activity->counts[kind])
                                     ? "unknown"
                                     : report_amount(activity->counts[kind] / activity->seconds).text));
    const char *kernel_share =
        isnan(activity->kernel_share)
            ? arena_printf(canvas->arena, "unknown: %s", share_reason(activity->share_basis))
            : arena_printf(canvas->arena, "%.0f%%", 100 * activity->kernel_share);
    canvas_wrap(canvas, ROLE_TEXT, "   A second: ",
                arena_printf(canvas->arena, "%s. Share of kernel time %s.",
                             strings_join(canvas->arena, &rates, ", "), kernel_share));
}

static void draw_forecast(struct canvas *canvas, const struct forecast *forecast)
{
    const int digits = forecast->high_pct < 1 ? 2 : 1;
    canvas_wrap(canvas, ROLE_TEXT, "   Estimate: ",
                arena_printf(canvas->arena,
                             "%s %+.*f%% to %+.*f%%, from loops at %s and %s ns an event (session %d)%s%s.",
                             forecast->toggle->name, digits, forecast->low_pct, digits, forecast->high_pct,
                             number_figure(forecast->light_ns).text, number_figure(forecast->heavy_ns).text,
                             forecast->session, forecast->measured ? "; measured " : "",
                             forecast->measured ? report_short_cost(forecast->measured).text : ""));
}

static void draw_trades(struct canvas *canvas, const struct breakdown *breakdown)
{
    if (breakdown->shares.count) {
        canvas_line(canvas);
        line_add(canvas_line(canvas), ROLE_TITLE, " What these costs buy");
    }
    EACH (share, breakdown->shares) {
        const int first = canvas->count;
        canvas_wrap(canvas, ROLE_TEXT, phrase_of("   %s: ", share->name).text, share->toggle->protects);
        for (int i = 0; i < int_min(3 + text_width(share->name), canvas->items[first]->count); i++)
            canvas->items[first]->items[i].role = ROLE_MARK;
        canvas_wrap(canvas, ROLE_QUIET, "       Set with ", share->setting);
    }
}

static void draw_heading(struct canvas *canvas, const struct breakdown *breakdown, const char *topic)
{
    if (canvas->count)
        canvas_line(canvas);
    canvas_wrap(canvas, ROLE_TITLE, " ",
                arena_printf(canvas->arena, "%s: %s", report_row_name(canvas->arena, breakdown->row), topic));
}

static void draw_breakdown(struct canvas *canvas, const struct breakdown *breakdown, struct axis layout)
{
    draw_heading(canvas, breakdown, "extra time, against all of these off");
    draw_waterfall(canvas, breakdown, layout);
    draw_activity(canvas, breakdown->activity);
    EACH (forecast, breakdown->forecasts)
        if (!forecast->why_unavailable)
            draw_forecast(canvas, forecast);
}

/* A session of one configuration has no breakdown. */
static void draw_in_force(struct canvas *canvas, const struct breakdown *breakdown,
                          const struct configuration *configuration)
{
    const bool has_breakdown = breakdown->shares.count > 0;
    draw_heading(canvas, breakdown,
                 has_breakdown
                     ? arena_printf(canvas->arena, "the mitigations in force with %s", configuration->label)
                     : "the mitigations in force");
    if (!has_breakdown)
        draw_activity(canvas, breakdown->activity);
    in_force_draw(canvas, &breakdown->in_force);
}

void explanation_draw(struct canvas *canvas, const struct explanation *explanation)
{
    const struct axis layout = lay_out(canvas, explanation);
    EACH (breakdown, explanation->breakdowns)
        if (breakdown->shares.count)
            draw_breakdown(canvas, breakdown, layout);
    if (explanation->breakdowns.count)
        draw_trades(canvas, &explanation->breakdowns.items[0]);
    EACH (breakdown, explanation->breakdowns)
        draw_in_force(canvas, breakdown, explanation->in_force_in);
}

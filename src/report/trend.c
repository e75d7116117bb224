/* A line of a trend: its costs and intervals session by session, and what changed on the way. */
#include "mitibench/report.h"

#include "mitibench/clock.h"
#include "mitibench/marks.h"
#include "plot.h"

#include <math.h>

enum { WIDEST_SLOT = 8, MOST_LISTED = 8 };

/* The sessions share the plot's width evenly; several may fall in one column. */
static int place_of(const struct plot *plot, const struct trend_line *line, const struct trend_point *point)
{
    const long count = line->points.count, width = int_min(plot->width, WIDEST_SLOT * line->points.count);
    return (int)((2L * INDEX_OF(point, line->points) + 1) * width / (2 * count));
}

static struct plot open_plot(struct canvas *canvas, const struct trend_line *line)
{
    struct cost_range range = {0};
    EACH (point, line->points)
        cost_range_add(&range, &point->estimate);
    return plot_open_costs(canvas, range);
}

static struct glyph symbol_of(const struct trend_point *point)
{
    if (point->state != TREND_DONE || !estimate_has_interval(&point->estimate))
        return (struct glyph){(wchar_t)*mark_sign(MARK_UNCONFIRMED), 0, ROLE_UNCLEAR};
    const char *symbol = text_or(mark_sign(mark_of_verdict(estimate_verdict(&point->estimate))), "o");
    return (struct glyph){(wchar_t)*symbol, 0, report_verdict_role(&point->estimate)};
}

/* 0 where there is nothing to mark. */
static wchar_t mark_of(struct arena *arena, const struct trend_point *point)
{
    static const struct {
        const char *kind;
        wchar_t mark;
    } marks[] = {{"kernel", 'K'}, {"microcode", 'U'}, {"mitigations", 'M'}};
    const struct strings changed = trend_point_changed(arena, point);
    for (int i = 0; i < COUNT_OF(marks); i++)
        if (strings_find(&changed, marks[i].kind) >= 0)
            return marks[i].mark;
    return changed.count ? '*' : 0;
}

static void draw_sessions(struct canvas *canvas, const struct plot *plot, const struct trend_line *line)
{
    struct line *numbers = canvas_line(canvas);
    line_right(numbers, ROLE_QUIET, "session", PLOT_AXIS_WIDTH);
    EACH (point, line->points)
        plot_label(canvas, numbers, place_of(plot, line, point), phrase_of("%d", point->session).text);
}

static void draw_plot(struct canvas *canvas, const struct trend_line *line)
{
    const struct plot plot = open_plot(canvas, line);
    struct glyph *axis = plot.axis;
    EACH (point, line->points)
        plot_interval(&plot, place_of(&plot, line, point), &point->estimate);
    EACH (point, line->points) {
        const int x = place_of(&plot, line, point);
        if (isnan(point->estimate.cost))
            axis[x] = (struct glyph){'x', 0, ROLE_ERROR};
        else
            *plot_cost_cell(&plot, x, point->estimate.cost) = symbol_of(point);
    }
    EACH (point, line->points) {
        struct glyph *cell = &axis[place_of(&plot, line, point)];
        const wchar_t mark = mark_of(canvas->arena, point);
        if (mark && (mark != '*' || cell->role != ROLE_MARK))
            *cell = (struct glyph){mark, 0, ROLE_MARK};
    }
    draw_sessions(canvas, &plot, line);
}

static void draw_point(struct canvas *canvas, const struct trend_point *point)
{
    struct arena *arena = canvas->arena;
    const char *wording = arena_copy(arena, estimate_wording(&point->estimate).text);
    if (point->state != TREND_DONE && isnan(point->estimate.cost))
        wording = trend_state_name(point->state);
    else if (point->state != TREND_DONE)
        wording = arena_printf(arena, "%s: %s", trend_state_name(point->state), wording);
    canvas_wrap(canvas, symbol_of(point).role,
                phrase_of(" %5d  %s  ", point->session, clock_local(point->started).text).text, wording);
    EACH (change, point->changes)
        canvas_wrap(canvas, ROLE_MARK, "          ",
                    text_equal(change->what, "Program")
                        ? "The program or its files changed"
                        : arena_printf(arena, "%s: %s -> %s", change->what, change->from, change->to));
}

/* The first and the last point, and the latest of those that changed or did not finish. */
static void draw_list(struct canvas *canvas, const struct trend_line *line)
{
    VECTOR(const struct trend_point *) between = {0};
    const int last = line->points.count - 1;
    for (int i = 1; i < last; i++) {
        const struct trend_point *point = &line->points.items[i];
        if (last < MOST_LISTED || point->changes.count || point->state != TREND_DONE)
            *VECTOR_ADD(canvas->arena, between) = point;
    }
    draw_point(canvas, &line->points.items[0]);
    const int omitted = int_max(between.count - MOST_LISTED, 0);
    if (omitted)
        canvas_wrap(canvas, ROLE_QUIET, "        ",
                    phrase_of("%d more changed or did not finish; --json has them", omitted).text);
    for (int i = omitted; i < between.count; i++)
        draw_point(canvas, between.items[i]);
    if (last)
        draw_point(canvas, &line->points.items[last]);
}

void report_trend_line(struct canvas *canvas, const struct trend_line *line)
{
    struct arena *arena = canvas->arena;
    const bool is_marked = text_starts(line->workload, EMULATED_MARK);
    canvas_wrap(canvas, ROLE_TITLE, " ",
                arena_printf(arena, "%s%s%s: cost of %s in %d session%s",
                             line->is_emulated && !is_marked ? EMULATED_MARK : "",
                             line->stand_in ? STAND_IN_MARK : "", line->workload, line->toggle,
                             line->points.count, text_plural(line->points.count)));
    if (line->distinctions.count)
        canvas_wrap(canvas, ROLE_WARNING, "   Only with ", strings_join(arena, &line->distinctions, "; "));
    if (line->points.count > 1)
        draw_plot(canvas, line);
    draw_list(canvas, line);
    canvas_line(canvas);
}

void report_trend_legend(struct canvas *canvas, const struct trend *trend)
{
    bool has_plot = false;
    EACH (line, trend->lines)
        has_plot = has_plot || line->points.count > 1;
    if (has_plot) {
        canvas_wrap(canvas, ROLE_QUIET, " ",
                    "o confirmed, = same, ~ unclear, ? unconfirmed or unfinished, | interval, x none");
        canvas_wrap(canvas, ROLE_QUIET, " ", "Changed: K kernel, U microcode, M mitigations, * other");
    }
    report_notes(canvas, &trend->notes);
}

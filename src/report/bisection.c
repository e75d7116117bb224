/* A bisection: the plot of cost by commit, the commits that were tried, and what follows from them. */
#include "mitibench/report.h"

#include "mitibench/layouts.h"
#include "plot.h"

#include <math.h>
#include <stdlib.h>

enum { WIDEST_SLOT = 7, POSITION_WIDTH = 6, STATE_WIDTH = 9, COST_WIDTH = 25 };

struct ordered_steps {
    struct bisect_step *items;
    int count, capacity;
};

static const struct {
    const char *word;
    wchar_t symbol;
    enum role role;
} STATES[BISECT_STATE_COUNT] = {
    [BISECT_UNTESTED] = {"untested", '?', ROLE_QUIET}, [BISECT_GOOD] = {"good", 'g', ROLE_SAVES},
    [BISECT_BAD] = {"bad", 'B', ROLE_COSTS},           [BISECT_UNCLEAR] = {"unclear", '?', ROLE_UNCLEAR},
    [BISECT_NO_BUILD] = {"no build", 'x', ROLE_ERROR}, [BISECT_NO_RUN] = {"fails", 'x', ROLE_ERROR},
};

static const char *mark_of(const struct bisection *bisection)
{
    return bisection->is_emulated ? EMULATED_MARK : "";
}

static struct phrase cost_text(const struct estimate *cost)
{
    if (!estimate_has_interval(cost))
        return isnan(cost->cost) ? (struct phrase){""} : estimate_wording(cost);
    return phrase_of("%s %s", estimate_cost_text(cost).text, estimate_interval_text(cost).text);
}

static void draw_step(struct canvas *canvas, const struct bisect_step *step, const char *cost, int cost_width)
{
    struct line *line = canvas_line(canvas);
    line_right(line, ROLE_QUIET, phrase_of("%d", step->commit.position).text, POSITION_WIDTH);
    line_printf(line, ROLE_TEXT, " %s ", commit_short(&step->commit).text);
    line_left(line, STATES[step->state].role, STATES[step->state].word, STATE_WIDTH);
    line_left(line, ROLE_TEXT, cost, int_max(COST_WIDTH, cost_width + 1));
    line_left(line, ROLE_TEXT, step->commit.subject, int_max(canvas->width - line->count, 0));
    if (step->cause)
        canvas_wrap(canvas, ROLE_QUIET, phrase_of("%*s", POSITION_WIDTH + 1, "").text,
                    step->session ? arena_printf(canvas->arena, "session %d: %s", step->session, step->cause)
                                  : step->cause);
}

void report_bisect_step(struct canvas *canvas, const struct bisection *bisection,
                        const struct bisect_step *step)
{
    const char *mark = isnan(step->cost.cost) ? "" : mark_of(bisection);
    const struct phrase cost = phrase_of("%s%s", mark, cost_text(&step->cost).text);
    draw_step(canvas, step, cost.text, text_width(cost.text));
}

static int by_position(const void *a, const void *b)
{
    const struct bisect_step *first = a, *second = b;
    if (first->commit.position != second->commit.position)
        return first->commit.position - second->commit.position;
    return first->session - second->session;
}

/* With both ends. */
static struct ordered_steps order_steps(struct arena *arena, const struct bisection *bisection)
{
    struct ordered_steps steps = {0};
    struct bisect_step good = bisect_step_of(bisection->good);
    good.state = BISECT_GOOD;
    good.cost.cost = 0;
    *VECTOR_ADD(arena, steps) = good;
    EACH (step, bisection->steps)
        *VECTOR_ADD(arena, steps) = *step;
    *VECTOR_ADD(arena, steps) = bisection->bad;
    qsort(steps.items, (size_t)steps.count, sizeof *steps.items, by_position);
    return steps;
}

/* Evenly spaced, since the steps crowd around the answer. */
static int place_of(const struct plot *plot, const struct ordered_steps *steps,
                    const struct bisect_step *step)
{
    const int width = int_min(plot->width, WIDEST_SLOT * steps->count);
    return (2 * INDEX_OF(step, *steps) + 1) * width / (2 * steps->count);
}

static void draw_plot(struct canvas *canvas, const struct ordered_steps *steps)
{
    struct cost_range range = {0};
    EACH (step, *steps)
        cost_range_add(&range, &step->cost);
    const struct plot plot = plot_open_costs(canvas, range);
    struct line *positions = canvas_line(canvas);
    line_right(positions, ROLE_QUIET, "commit", PLOT_AXIS_WIDTH);
    EACH (step, *steps)
        plot_interval(&plot, place_of(&plot, steps, step), &step->cost);
    EACH (step, *steps) {
        const int x = place_of(&plot, steps, step);
        struct glyph *cell =
            isnan(step->cost.cost) ? &plot.axis[x] : plot_cost_cell(&plot, x, step->cost.cost);
        *cell = (struct glyph){STATES[step->state].symbol, 0, STATES[step->state].role};
        plot_label(canvas, positions, x, phrase_of("%d", step->commit.position).text);
    }
    canvas_wrap(canvas, ROLE_QUIET, " ",
                "g good, B bad, ? unclear, x no figure, | interval. Commits count from the good end.");
}

static const char *change_of(const struct bisection *bisection)
{
    return bisection->bad.cost.cost > 0 ? "slower" : "faster";
}

static const char *against_parent(struct arena *arena, const struct bisection *bisection)
{
    const struct bisect_step *check = &bisection->check;
    return arena_printf(arena, "Against its parent %s: %s%s, in %d %s (session %d).",
                        commit_short(&bisection->parent).text, mark_of(bisection),
                        cost_text(&check->cost).text, check->cost.units,
                        bisection->boots_kernels ? "boots a side" : "rounds", check->session);
}

static void draw_commit(struct canvas *canvas, const struct commit *commit)
{
    canvas_wrap(canvas, ROLE_MARK, phrase_of("   %s ", commit_short(commit).text).text,
                text_or(commit->subject, "(no subject)"));
}

static double least_size(const struct estimate *cost)
{
    return fmin(fabs(cost->low), fabs(cost->high));
}

static double most_size(const struct estimate *cost)
{
    return fmax(fabs(cost->low), fabs(cost->high));
}

static void draw_found(struct canvas *canvas, const struct bisection *bisection)
{
    struct arena *arena = canvas->arena;
    const struct estimate *own = &bisection->check.cost, *whole = &bisection->bad.cost;
    struct strings notes = {0};
    canvas_wrap(canvas, ROLE_TITLE, " ", phrase_of("This commit made it %s:", change_of(bisection)).text);
    draw_commit(canvas, &bisection->check.commit);
    canvas_wrap(canvas, ROLE_TEXT, " ", against_parent(arena, bisection));
    if (most_size(own) < least_size(whole))
        strings_add(arena, &notes,
                    "That is less than the ends differ by, so other commits may add the rest. Bisect again "
                    "with this commit as --good, or its parent as --bad.");
    struct estimate placed = *own;
    estimate_allow_for_placement(&placed);
    if (least_size(own) <= placed.placement)
        strings_add(arena, &notes,
                    "Each commit was built once. A change of this size can also come from where its code "
                    "happens to lie, so look for the cause in the commit.");
    report_notes(canvas, &notes);
}

static const char *more_effort(const struct bisection *bisection)
{
    return bisection->boots_kernels ? "more --boots" : "a larger --budget";
}

static void draw_unconfirmed(struct canvas *canvas, const struct bisection *bisection)
{
    struct arena *arena = canvas->arena;
    const struct bisect_step *check = &bisection->check;
    canvas_wrap(canvas, ROLE_TITLE, " ", "The steps lead to this commit, but it is not confirmed:");
    draw_commit(canvas, &check->commit);
    if (check->cause) {
        canvas_wrap(canvas, ROLE_WARNING, " ",
                    arena_printf(arena, "It could not be measured against its parent: %s", check->cause));
        return;
    }
    canvas_wrap(canvas, ROLE_TEXT, " ", against_parent(arena, bisection));
    canvas_wrap(canvas, ROLE_WARNING, " ! ",
                arena_printf(arena,
                             "The change may be spread over many commits. The same command with %s measures "
                             "these two again.",
                             more_effort(bisection)));
}

static void draw_range(struct canvas *canvas, const struct bisection *bisection)
{
    canvas_wrap(canvas, ROLE_TITLE, " ",
                phrase_of("Skipped commits leave %d that could have made it %s:", bisection->suspect_count,
                          change_of(bisection))
                    .text);
    EACH (suspect, bisection->suspects)
        draw_commit(canvas, suspect);
    if (bisection->suspect_count > bisection->suspects.count)
        line_printf(canvas_line(canvas), ROLE_QUIET, "   and %d older ones",
                    bisection->suspect_count - bisection->suspects.count);
    canvas_wrap(canvas, ROLE_WARNING, " ! ",
                arena_printf(canvas->arena,
                             "The same command tries them again; %s may decide an unclear one.",
                             more_effort(bisection)));
}

void report_bisection(struct canvas *canvas, const struct bisection *bisection)
{
    const struct ordered_steps steps = order_steps(canvas->arena, bisection);
    canvas_wrap(canvas, ROLE_TITLE, " ",
                arena_printf(canvas->arena, "%s: cost by commit, against the good end", bisection->workload));
    draw_plot(canvas, &steps);
    canvas_line(canvas);
    int widest = 0;
    EACH (step, steps)
        widest = int_max(widest, text_width(cost_text(&step->cost).text));
    EACH (step, steps) {
        const bool is_baseline = text_equal(step->commit.hash, bisection->good.hash);
        draw_step(canvas, step, is_baseline ? "baseline" : cost_text(&step->cost).text, widest);
    }
    canvas_line(canvas);
    if (bisection->outcome == BISECT_FOUND)
        draw_found(canvas, bisection);
    else if (bisection->outcome == BISECT_UNCONFIRMED)
        draw_unconfirmed(canvas, bisection);
    else if (bisection->outcome == BISECT_RANGE)
        draw_range(canvas, bisection);
}

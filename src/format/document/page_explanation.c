/* What `explain` and `top` add to a report: each cost by mitigation, and the ceilings. */
#include "page.h"
#include "page_texts.h"

#include "mitibench/top_session.h"

#include <math.h>

enum { MOST_CEILING_BARS = 30, MOST_SUBJECTS_IN_FULL = 3 };

static struct explanation explanation_of(const struct page *page)
{
    if (!explanation_applies(page->comparison))
        return (struct explanation){0};
    return explanation_make(page->arena, page->comparison, page_history(page->arena, page->comparison));
}

static void add_bar(struct arena *arena, struct bar_chart *chart, struct chart_bar bar)
{
    chart->low = fmin(chart->low, fmin(bar.from, bar.to));
    chart->high = fmax(chart->high, fmax(bar.from, bar.to));
    *VECTOR_ADD(arena, chart->bars) = bar;
}

static struct chart_bar remainder_bar(struct arena *arena, const struct breakdown *breakdown, double from)
{
    const double low = breakdown->remainder_low_pct, high = breakdown->remainder_high_pct;
    return (struct chart_bar){
        .label = "remainder",
        .wording = isnan(low)
                       ? arena_printf(arena, "%+.1f%% (no interval)", breakdown->remainder_pct)
                       : arena_printf(arena, "%+.1f%% [%+.1f, %+.1f]", breakdown->remainder_pct, low, high),
        .from = from,
        .to = from + breakdown->remainder_pct,
        .low = from + low,
        .high = from + high,
        .role = ROLE_UNCLEAR};
}

static struct bar_chart waterfall_of(struct arena *arena, const struct breakdown *breakdown)
{
    struct bar_chart chart = {.label_heading = "Mitigation", .wording_heading = "Extra time", .high = 5};
    double sum = 0;
    EACH (share, breakdown->shares) {
        if (share->is_apart)
            continue;
        add_bar(arena, &chart, chart_bar_of(arena, share->name, share->estimate, sum));
        if (!isnan(share->estimate->cost))
            sum += cost_percent(share->estimate->cost);
    }
    if (!isnan(breakdown->remainder_pct))
        add_bar(arena, &chart, remainder_bar(arena, breakdown, sum));
    if (breakdown->together) {
        struct chart_bar total = chart_bar_of(arena, "all together", breakdown->together, 0);
        total.is_total = true;
        add_bar(arena, &chart, total);
    }
    EACH (share, breakdown->shares)
        if (share->is_apart)
            add_bar(arena, &chart,
                    chart_bar_of(
                        arena,
                        arena_printf(arena, "%s (apart, since it conflicts with one above)", share->name),
                        share->estimate, 0));
    return chart;
}

static void put_forecasts(const struct page *page, const struct breakdown *breakdown)
{
    EACH (forecast, breakdown->forecasts)
        if (!forecast->why_unavailable)
            page->format->remark(
                page,
                arena_printf(
                    page->arena,
                    "From what it costs the built-in loops, %s was estimated to cost %+.2f%% to %+.2f%%.",
                    forecast->toggle->name, forecast->low_pct, forecast->high_pct));
}

void page_put_waterfalls(const struct page *page)
{
    const struct explanation explanation = explanation_of(page);
    if (!explanation.breakdowns.count || !explanation.breakdowns.items[0].shares.count)
        return;
    page->format->heading(page, LEVEL_SECTION, "Which mitigation costs what");
    page->format->remark(page, "Each was switched on alone, and its cost is added to those above it. A "
                               "remainder is what all together cost beyond that sum.");
    EACH (breakdown, explanation.breakdowns) {
        const struct bar_chart chart = waterfall_of(page->arena, breakdown);
        page->format->heading(page, LEVEL_PART, report_row_name(page->arena, breakdown->row));
        page->format->bars(page, &chart);
        put_forecasts(page, breakdown);
    }
}

/* A workload of `explain`, or a subject of `top`. */
struct program {
    const char *name;
    const struct activity *activity; /* NULL when nothing was counted */
    const struct subject *subject;   /* NULL for a workload */
    struct in_force in_force;
};

struct programs {
    struct program *items;
    int count, capacity;
};

/* A filter chooses among the results, which repeat each subject under its name. */
static bool is_filtered_out(const struct comparison *comparison, const struct subject *subject)
{
    if (!comparison_is_filtered(comparison))
        return false;
    EACH (row, comparison->rows)
        if (text_starts(row->heading.title, subject->name))
            return false;
    return true;
}

static void add_subjects(const struct page *page, const struct session *session, struct programs *programs)
{
    struct arena *arena = page->arena;
    const struct calibrations calibrations =
        calibrations_load(arena, page_history(arena, page->comparison), &session->machine, false);
    EACH (subject, session->subjects) {
        if (is_filtered_out(page->comparison, subject))
            continue;
        const char *name =
            subject_distinct_name(arena, &session->subjects, INDEX_OF(subject, session->subjects));
        if (page->comparison->sessions.count > 1)
            name = arena_printf(arena, "%s in %s", name, page_session_name(arena, session));
        *VECTOR_ADD(arena, *programs) =
            (struct program){name, &subject->activity, subject,
                             subject_in_force(arena, subject, &session->machine, &calibrations)};
    }
}

static const char *range_text(struct arena *arena, const struct saving *saving)
{
    const int digits = saving->high_pct < 1 ? 2 : 1;
    return isnan(saving->low_pct)
               ? "no estimate"
               : arena_printf(arena, "%.*f%% to %.*f%%", digits, saving->low_pct, digits, saving->high_pct);
}

/* Rounded up, as befits a bound. */
static const char *ceiling_text(struct arena *arena, const struct in_force *in_force)
{
    if (isnan(in_force->saving_at_most_pct))
        return "unknown";
    return arena_printf(arena, "%sat most %.1f%%", in_force->is_emulated ? EMULATED_MARK : "",
                        ceil(in_force->saving_at_most_pct * 10) / 10);
}

static struct bar_chart chart_of_ceilings(struct arena *arena, const struct programs *programs)
{
    struct bar_chart chart = {.high = 5};
    EACH (program, *programs)
        if (!isnan(program->in_force.saving_at_most_pct) && chart.bars.count < MOST_CEILING_BARS)
            add_bar(arena, &chart,
                    (struct chart_bar){.label = program->name,
                                       .wording = ceiling_text(arena, &program->in_force),
                                       .to = program->in_force.saving_at_most_pct,
                                       .low = program->in_force.all.low_pct,
                                       .high = program->in_force.all.high_pct,
                                       .role = ROLE_UNCLEAR});
    return chart;
}

static const char *amount_text(struct arena *arena, double amount, const char *unit)
{
    return isfinite(amount) ? arena_printf(arena, "%s%s", report_amount(amount).text, unit) : "unknown";
}

static struct page_table table_of_programs(struct arena *arena, const struct programs *programs)
{
    static const enum activity_kind counted[] = {ACTIVITY_CALLS, ACTIVITY_SWITCHES, ACTIVITY_FAULTS};
    struct page_table table = {0};
    TABLE_ADD(arena, &table, "Program", "Ceiling", "Estimate", "Use of one CPU", "Share in the kernel",
              "System calls a second", "Switches a second", "Page faults a second");
    EACH (program, *programs) {
        const struct activity *activity = program->activity;
        struct strings *cells = TABLE_ADD(
            arena, &table, program->name, ceiling_text(arena, &program->in_force),
            range_text(arena, &program->in_force.all),
            amount_text(arena, activity ? 100 * activity->cpu_seconds / activity->seconds : NAN, "%"),
            amount_text(arena, activity ? 100 * activity->kernel_share : NAN, "%"));
        for (int i = 0; i < COUNT_OF(counted); i++)
            strings_add(
                arena, cells,
                amount_text(arena, activity ? activity->counts[counted[i]] / activity->seconds : NAN, ""));
    }
    return table;
}

static struct page_table table_of_items(struct arena *arena, const struct in_force *in_force)
{
    static const char *const places[] = {[PAID_ENTRY] = "on each entry to the kernel",
                                         [PAID_SWITCH] = "on each switch between tasks",
                                         [PAID_KERNEL_CODE] = "in the kernel's code",
                                         [PAID_USER_CODE] = "in the program's code, outside the ceiling",
                                         [PAID_CAPACITY] = "in lost capacity, outside the ceiling"};
    struct page_table table = {0};
    TABLE_ADD(arena, &table, "Mitigation in force", "Paid", "Events a second", "Estimate");
    EACH (item, in_force->items)
        TABLE_ADD(arena, &table, item->name, item->is_unrecognised ? "unknown" : places[item->paid],
                  isfinite(item->events_per_second) ? amount_text(arena, item->events_per_second, "") : NULL,
                  isnan(item->saving.low_pct)
                      ? "no estimate"
                      : arena_printf(arena, "%s (%s)", range_text(arena, &item->saving), item->saving.basis));
    return table;
}

static void put_program(const struct page *page, const struct program *program)
{
    struct arena *arena = page->arena;
    const struct in_force *in_force = &program->in_force;
    const char *outside = in_force->outside.count
                              ? arena_printf(arena, " The ceiling does not cover %s.",
                                             strings_join(arena, &in_force->outside, ", "))
                              : "";
    page->format->heading(page, LEVEL_PART, program->name);
    page->format->paragraph(
        page, isnan(in_force->saving_at_most_pct)
                  ? arena_printf(arena, "Its ceiling is unknown, because %s.", in_force->ceiling_basis)
                  : arena_printf(arena, "Mitigations take %s of its CPU time (%s).%s",
                                 ceiling_text(arena, in_force), in_force->ceiling_basis, outside));
    const struct page_table items = table_of_items(arena, in_force);
    if (in_force->items.count)
        page->format->table(page, &items);
    page->format->paragraph(page, in_force->advice);
    if (in_force->command)
        page_put_command(page, in_force->command);
}

void page_put_ceilings(const struct page *page)
{
    struct arena *arena = page->arena;
    const struct explanation explanation = explanation_of(page);
    struct programs programs = {0};
    EACH (breakdown, explanation.breakdowns)
        *VECTOR_ADD(arena, programs) = (struct program){report_row_name(arena, breakdown->row),
                                                        breakdown->activity, NULL, breakdown->in_force};
    EACH (session, page->comparison->sessions)
        add_subjects(page, *session, &programs);
    if (!programs.count)
        return;
    page->format->heading(page, LEVEL_SECTION, "The most that the kernel's mitigations can cost");
    page->format->remark(
        page, "A ceiling is a bound, and no measured cost: the kernel's mitigations work while a program is "
              "in the kernel, so they cannot directly take more of its CPU time than that. "
              "The true cost is usually far lower. An estimate is what switching them off should save; there "
              "is one only where they were measured on such a machine.");
    if (explanation.in_force_in && page->comparison->pairs.count)
        page->format->remark(page,
                             arena_printf(arena, "These hold with %s.", explanation.in_force_in->label));
    const struct bar_chart chart = chart_of_ceilings(arena, &programs);
    if (page->format->has_pictures && chart.bars.count)
        page->format->bars(page, &chart);
    const struct page_table table = table_of_programs(arena, &programs);
    page->format->table(page, &table);
    EACH (program, programs)
        if (!program->subject || INDEX_OF(program, programs) < MOST_SUBJECTS_IN_FULL)
            put_program(page, program);
}

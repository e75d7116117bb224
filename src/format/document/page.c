/* The order of a report: the answer, what it rests on, how to repeat it, and then the evidence. */
#include "page.h"

#include "page_texts.h"

static void put_conclusion(const struct page *page)
{
    const struct comparison *comparison = page->comparison;
    const struct strings sentences =
        report_conclusion(page->arena, comparison, page_history(page->arena, comparison));
    page->format->heading(page, LEVEL_SECTION, "Conclusion");
    page->format->list(page, LIST_CONCLUSION, &sentences);
    page->format->remark(page, page_introduction(page->arena, comparison));
    EACH (session, comparison->sessions)
        if (!text_empty((*session)->description))
            page->format->paragraph(page, (*session)->description);
}

/* Where nothing was compared, the ceilings are the answer and not its evidence. */
static bool ceilings_lead(const struct comparison *comparison)
{
    return !comparison->pairs.count || comparison_is_of_top(comparison);
}

static void put_answer(const struct page *page)
{
    if (ceilings_lead(page->comparison))
        page_put_ceilings(page);
    if (!comparison_is_of_top(page->comparison))
        page_put_costs(page);
}

static void put_notes(const struct page *page, const char *title, enum list_kind kind,
                      const struct strings *notes)
{
    if (!notes->count)
        return;
    page->format->heading(page, LEVEL_SECTION, title);
    page->format->list(page, kind, notes);
}

static void put_warnings(const struct page *page)
{
    put_notes(page, "Warnings", LIST_WARNINGS, &page->comparison->warnings);
    put_notes(page, "Notes", LIST_PLAIN, &page->comparison->information);
}

static void put_curves(const struct page *page)
{
    EACH (row, page->comparison->rows)
        EACH (curve, page->comparison->curves) {
            page_put_table(page, LEVEL_SECTION, table_of_curve(page->arena, page->comparison, curve, row));
            page->format->curve(page, curve, row);
            arena_free(page->arena);
        }
}

static void put_late_ceilings(const struct page *page)
{
    if (!ceilings_lead(page->comparison))
        page_put_ceilings(page);
}

static void put_summaries(const struct page *page)
{
    static struct page_table (*const makers[])(struct arena *, const struct comparison *) = {
        table_of_overall, table_of_mean_costs, table_of_means, table_of_wins, table_of_differences};
    if (comparison_is_of_top(page->comparison) && !page->comparison->pairs.count)
        return;
    for (int i = 0; i < COUNT_OF(makers); i++)
        page_put_table(page, LEVEL_SECTION, makers[i](page->arena, page->comparison));
    if (page->format->has_pictures || page->comparison->options.runs)
        page_put_table(page, LEVEL_SECTION, table_of_runs(page->arena, page->comparison));
}

/* Those of `top` only repeat its table. */
static void put_results(const struct page *page)
{
    if (comparison_is_of_top(page->comparison))
        return;
    page->format->heading(page, LEVEL_SECTION, "Results");
    page->format->remark(page, "A baseline's value is its median, and any other follows from that and its "
                               "cost, unless another tool's file states it.");
    page->format->results(page);
}

void page_write(const struct page *page)
{
    static void (*const sections[])(const struct page *) = {
        put_conclusion,       put_answer,          page_put_machines, page_put_workloads,    put_warnings,
        page_put_repeat,      page_put_waterfalls, put_late_ceilings, page_put_cost_changes, put_curves,
        page_put_cost_charts, put_results,         put_summaries};
    for (int i = 0; i < COUNT_OF(sections); i++) {
        sections[i](page);
        arena_free(page->arena);
    }
}

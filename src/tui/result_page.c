/* Everything about one result: its graph, evidence and notes. */
#include "result_page.h"

void result_page(struct canvas *canvas, const struct comparison *comparison, const struct row *row)
{
    result_page_of_pair(canvas, comparison, row, NULL);
}

void result_page_of_pair(struct canvas *canvas, const struct comparison *comparison, const struct row *row,
                         const struct pair *pair)
{
    const struct phrase extent = report_row_extent(comparison, row);
    if (report_graph_is_bars(comparison, row))
        report_long_bars(canvas, comparison, row, extent.text);
    else
        report_graph(canvas, comparison, row, extent.text);
    report_failures(canvas, comparison, row);
    report_evidence(canvas, comparison, row, pair);
    report_cost_changes(canvas, comparison, row);
    report_kernels(canvas, comparison);
    canvas_line(canvas);
    report_read_back(canvas, comparison);
    EACH (session, comparison->sessions)
        report_subrun_failures(canvas, *session);
    report_comparison_notes(canvas, comparison);
}

/* Everything about one result: its graph, samples, usage and notes. */
#include "result_page.h"

void result_page(struct canvas *canvas, const struct comparison *comparison, const struct row *row)
{
    report_graph(canvas, comparison, row, report_row_extent(comparison, row).text);
    report_failures(canvas, comparison, row);
    struct canvas samples = canvas_new(canvas->arena, canvas->width);
    report_samples(&samples, comparison, row, NULL);
    if (samples.count) {
        canvas_line(canvas);
        line_add(canvas_line(canvas), ROLE_TITLE, " Samples:  . one   : several   | median");
        canvas_append(canvas, &samples);
        canvas_line(canvas);
        report_usage(canvas, comparison, row);
    }
    report_cost_changes(canvas, comparison, row);
    report_kernels(canvas, comparison);
    canvas_line(canvas);
    report_read_back(canvas, comparison);
    EACH (session, comparison->sessions)
        report_subrun_failures(canvas, *session);
    report_notes(canvas, &comparison->notes);
}

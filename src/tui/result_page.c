#include "app.h"

void result_page(struct sheet *sheet, const struct comparison *comparison, const struct row *row)
{
    report_graph(sheet, comparison, row, report_row_extent(comparison, row).text);
    report_failures(sheet, comparison, row);
    struct sheet samples = sheet_new(sheet->arena, sheet->width);
    report_samples(&samples, comparison, row, NULL);
    if (samples.count) {
        sheet_line(sheet);
        line_add(sheet_line(sheet), ROLE_TITLE, " Samples:  . one   : several   | median");
        sheet_append(sheet, &samples);
        sheet_line(sheet);
        report_usage(sheet, comparison, row);
    }
    sheet_line(sheet);
    report_read_back(sheet, comparison);
    EACH (session, comparison->sessions)
        report_part_failures(sheet, *session);
    report_notes(sheet, &comparison->notes);
}

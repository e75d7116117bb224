/* The boots or hosts of a session. */
#include "mitibench/report.h"

struct phrase report_part_name(const struct session *session, const struct part *part)
{
    return part->host ? phrase_of("%.100s", part->host)
                      : phrase_of("boot %d of %d (%.80s)", INDEX_OF(part, session->parts) + 1,
                                  session->parts.count, part->label);
}

void report_part_failures(struct sheet *sheet, const struct session *session)
{
    enum { MOST_LISTED = 40 };
    int listed = 0;
    EACH (part, session->parts) {
        if (!part->cause || ++listed > MOST_LISTED)
            continue;
        sheet_wrap(sheet, ROLE_ERROR, " ! ",
                   arena_printf(sheet->arena, "%s %s: %s", report_part_name(session, part).text,
                                part->state == PART_LOST ? "was lost" : "failed", part->cause));
        const struct strings lines = text_split(sheet->arena, text_or(part->output, ""), "\n");
        EACH (line, lines)
            if (**line)
                sheet_wrap(sheet, ROLE_QUIET, "   | ", *line);
    }
    if (listed > MOST_LISTED)
        line_printf(sheet_line(sheet), ROLE_ERROR, " ! and %d more; --json lists them all",
                    listed - MOST_LISTED);
}

/* The boots or hosts of a session. */
#include "mitibench/report.h"

#include "mitibench/part.h"

struct phrase report_part_name(const struct session *session, const struct part *part)
{
    return part->host ? phrase_of("%.100s", part->host)
                      : phrase_of("boot %d of %d (%.80s)", INDEX_OF(part, session->parts) + 1,
                                  session->parts.count, part->label);
}

static const char *host_activity(struct arena *arena, const struct part *part)
{
    const struct session *own = part->session;
    if (part->cause)
        return arena_printf(arena, "%s: %s", part_state_name(part->state), part->cause);
    if (part->state != PART_RUNNING)
        return session_has_failure(own ? own : &(struct session){0}) ? "done, with failures"
                                                                     : part_state_name(part->state);
    if (!own)
        return "connecting";
    if (own->parts.count)
        return arena_printf(
            arena, "boot %d of %d",
            int_min(parts_count(own, PART_DONE) + parts_count(own, PART_FAILED) + 1, own->parts.count),
            own->parts.count);
    EACH (job, own->jobs)
        if (job->state <= JOB_RUNNING)
            return arena_printf(arena, "%s, round %d", job->workload, job->rounds + 1);
    return "finishing";
}

void report_host_progress(struct sheet *sheet, const struct part *part)
{
    struct line *line = sheet_line(sheet);
    line_fit(line, 2);
    line_left(line, ROLE_TEXT, part->host, sheet->width / 5);
    report_progress_bar(line, part->state == PART_FAILED ? 0 : part_fraction(part), sheet->width / 5);
    line_right(line, ROLE_QUIET, phrase_of("%d trials ", part->session ? part->session->trials : 0).text, 14);
    line_left(line, part->cause ? ROLE_ERROR : ROLE_TEXT, host_activity(sheet->arena, part),
              sheet->width - line->count - 1);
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

/* Names a session's boots or hosts, and draws their progress and failures. */
#include "mitibench/report.h"

#include "mitibench/shorten.h"
#include "mitibench/subrun_state.h"

struct phrase report_subrun_name(const struct session *session, const struct subrun *subrun)
{
    return subrun->host ? phrase_of("%.100s", subrun->host)
                        : phrase_of("boot %d of %d (%.80s)", INDEX_OF(subrun, session->subruns) + 1,
                                    session->subruns.count, subrun->label);
}

static const char *host_activity(struct arena *arena, const struct subrun *subrun)
{
    const struct session *own = subrun->session;
    if (subrun->cause)
        return arena_printf(arena, "%s: %s", subrun_state_name(subrun->state), subrun->cause);
    if (subrun->state != SUBRUN_RUNNING)
        return own && session_has_failure(own) ? "done, with failures" : subrun_state_name(subrun->state);
    if (!own)
        return "connecting";
    if (own->subruns.count)
        return arena_printf(arena, "boot %d of %d",
                            int_min(subruns_count(own, SUBRUN_DONE) + subruns_count(own, SUBRUN_FAILED) + 1,
                                    own->subruns.count),
                            own->subruns.count);
    EACH (workload_run, own->workload_runs)
        if (workload_run->state <= WORKLOAD_RUN_RUNNING)
            return arena_printf(arena, "%s, round %d", workload_run->workload, workload_run->rounds + 1);
    return "finishing";
}

static const char *short_host(struct arena *arena, const struct session *session, int index, int width)
{
    const char *host = session->subruns.items[index].host;
    if (text_width(host) <= width)
        return host;
    struct strings hosts = {0};
    EACH (subrun, session->subruns)
        strings_add(arena, &hosts, subrun->host);
    return shorten_distinct(arena, &hosts, width).items[index];
}

void report_host_progress(struct canvas *canvas, const struct session *session, int index)
{
    const struct subrun *subrun = &session->subruns.items[index];
    struct line *line = canvas_line(canvas);
    line_fit(line, 2);
    line_left(line, ROLE_TEXT, short_host(canvas->arena, session, index, canvas->width / 5 - 1),
              canvas->width / 5);
    report_progress_bar(line, subrun->state == SUBRUN_FAILED ? 0 : subrun_fraction(subrun),
                        canvas->width / 5);
    line_right(line, ROLE_QUIET, phrase_of("%d trials ", subrun->session ? subrun->session->trials : 0).text,
               14);
    line_left(line, subrun->cause ? ROLE_ERROR : ROLE_TEXT, host_activity(canvas->arena, subrun),
              canvas->width - line->count - 1);
}

void report_subrun_failures(struct canvas *canvas, const struct session *session)
{
    enum { MOST_LISTED = 40 };
    int failures = 0;
    EACH (subrun, session->subruns) {
        if (!subrun->cause)
            continue;
        failures++;
        if (failures > MOST_LISTED)
            continue;
        canvas_wrap(canvas, ROLE_ERROR, " ! ",
                    arena_printf(canvas->arena, "%s %s: %s", report_subrun_name(session, subrun).text,
                                 subrun->state == SUBRUN_LOST ? "was lost" : "failed", subrun->cause));
        const struct strings lines = text_split(canvas->arena, text_or(subrun->output, ""), "\n");
        EACH (line, lines)
            if (**line)
                canvas_wrap(canvas, ROLE_QUIET, "   | ", *line);
    }
    if (failures > MOST_LISTED)
        line_printf(canvas_line(canvas), ROLE_ERROR, " ! and %d more; --json lists them all",
                    failures - MOST_LISTED);
}

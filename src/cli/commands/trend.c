/* `trend`: a workload's cost over the sessions of the history. */
#include "../output.h"
#include "commands.h"

#include "mitibench/export.h"
#include "mitibench/report.h"

enum { MOST_SUGGESTED = 12 };

static bool keep_matching(struct summaries *summaries, const char *pattern, struct error *err)
{
    struct regex *filter = regex_compile(pattern, REGEX_ANY_CASE, err);
    if (!filter)
        return error_prefix(err, "--filter");
    int kept = 0;
    EACH (summary, *summaries)
        if (summary_matches(summary, filter))
            summaries->items[kept++] = *summary;
    summaries->count = kept;
    const bool checked = regex_check(filter, err);
    regex_free(filter);
    return checked;
}

static bool check_name(struct arena *arena, const struct summaries *summaries, const char *name,
                       struct error *err)
{
    struct strings known = summaries_workloads(arena, summaries);
    if (strings_find(&known, name) >= 0)
        return true;
    EACH (summary, *summaries)
        if (summary->status == STATUS_NEWER)
            return error_refuse(err, "no session that can be read has measured '%s', but session %d %s: %s",
                                name, summary->id, session_status_complaint(summary->status),
                                summary->damage);
    if (!known.count)
        return error_refuse(err, "the history holds no run yet; start with: mitibench run --vary ssbd");
    const bool has_more = known.count > MOST_SUGGESTED;
    known.count = int_min(known.count, MOST_SUGGESTED);
    return error_refuse(err, "no session has measured '%s'; the latest workloads are: %s%s", name,
                        strings_join(arena, &known, ", "), has_more ? " and more" : "");
}

static void print_trend(struct invocation *invocation, const struct trend *trend)
{
    struct canvas canvas = output_canvas(invocation, &invocation->arena);
    EACH (line, trend->lines)
        report_trend_line(&canvas, line);
    report_trend_legend(&canvas, trend);
    output_print(invocation, &canvas, stdout);
    if (!trend->sessions)
        puts("No session that measured it matches the filter.");
}

enum exit_status command_trend(struct invocation *invocation)
{
    struct arena *arena = &invocation->arena;
    struct error err;
    struct summaries summaries;
    struct strings names = {0};
    const char *name = text_trim(text_safe(arena, strings_join(arena, &invocation->operands, " ")));
    const char *pattern = invocation->options.filter;
    if (!history_list(arena, &invocation->history, &summaries, &err) ||
        !check_name(arena, &summaries, name, &err) || (pattern && !keep_matching(&summaries, pattern, &err)))
        return output_error(&err);
    strings_add(arena, &names, name);
    const struct trend trend = trend_make(arena, &invocation->history, &summaries, &names);
    if (invocation->options.json)
        output_json(export_trend(&trend));
    else
        print_trend(invocation, &trend);
    return EXIT_DONE;
}

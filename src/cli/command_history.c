/* `history`, `rename` and `delete`. */
#include "invocation.h"

#include "mitibench/export.h"
#include "mitibench/report.h"

static void print_summary(const struct invocation *invocation, const struct summary *summary,
                          bool with_heading)
{
    struct arena scratch = {0};
    struct sheet sheet = output_sheet(invocation, &scratch);
    if (with_heading)
        report_history_heading(&sheet);
    report_history_session(&sheet, summary, 0);
    for (int i = 0; summary->line_count > 1 && i < summary->line_count; i++)
        report_history_configuration(&sheet, &summary->lines[i], 0);
    output_print(invocation, &sheet, stdout);
    arena_free(&scratch);
}

enum exit_status command_history(struct invocation *invocation)
{
    struct error err;
    struct summaries summaries;
    const char *pattern = option_text(invocation, "filter");
    struct regex *filter = NULL;
    if (!history_list(&invocation->arena, &invocation->history, &summaries, &err) ||
        (pattern && !(filter = regex_compile(pattern, REGEX_ANY_CASE, &err))))
        return output_error(&err);
    json_t *array = option_given(invocation, "json") ? json_array() : NULL;
    int shown = 0;
    EACH (summary, summaries) {
        if (filter && !summary_matches(summary, filter))
            continue;
        if (array)
            json_array_append_new(array, export_summary(summary));
        else
            print_summary(invocation, summary, shown == 0);
        shown++;
    }
    const bool filtered = regex_check(filter, &err);
    regex_free(filter);
    if (!filtered) {
        json_decref(array);
        return output_error(&err);
    }
    if (array)
        output_json(array);
    else if (!shown)
        puts(summaries.count ? "No session matches."
                             : "No sessions yet. Start with: mitibench run --vary ssbd");
    fflush(stdout);
    EACH (summary, summaries)
        if (*summary->damage)
            output_message("session %d is damaged: %s", summary->id, summary->damage);
    return EXIT_DONE;
}

enum exit_status command_rename(struct invocation *invocation)
{
    struct error err;
    const int id = history_resolve(&invocation->history, invocation->operands.items[0], &err);
    if (!id || !history_rename(&invocation->history, id, invocation->operands.items[1], &err))
        return output_error(&err);
    return output_sessions_changed(invocation, "renamed", &id, 1);
}

enum exit_status command_delete(struct invocation *invocation)
{
    /* Resolve all first: a typing error then deletes nothing, and "last" keeps its meaning. */
    struct error err;
    struct session_ids ids = {0};
    EACH (reference, invocation->operands) {
        const int id = history_resolve(&invocation->history, *reference, &err);
        bool repeated = false;
        if (!id)
            return output_error(&err);
        EACH (earlier, ids)
            repeated = repeated || *earlier == id;
        if (!repeated)
            *VECTOR_ADD(&invocation->arena, ids) = id;
    }
    int deleted = 0;
    while (deleted < ids.count && history_delete(&invocation->history, ids.items[deleted], &err))
        deleted++;
    output_sessions_changed(invocation, "deleted", ids.items, deleted);
    return deleted == ids.count ? EXIT_DONE : output_error(&err);
}

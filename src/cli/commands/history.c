/* `history`, `rename`, `delete` and `restore`. */
#include "../output.h"
#include "commands.h"

#include "mitibench/export.h"
#include "mitibench/report.h"

static void print_summary(const struct invocation *invocation, const struct summaries *list,
                          const struct summary *summary, bool with_heading)
{
    struct arena scratch = {0};
    struct canvas canvas = output_canvas(invocation, &scratch);
    if (with_heading)
        report_history_heading(&canvas);
    report_history_session(&canvas, list, summary, 0);
    for (int i = 0; summary->line_count > 1 && i < summary->line_count; i++)
        report_history_configuration(&canvas, summary, i, 0);
    output_print(invocation, &canvas, stdout);
    arena_free(&scratch);
}

enum exit_status command_history(struct invocation *invocation)
{
    struct error err;
    struct summaries summaries;
    const char *pattern = invocation->options.filter;
    const bool in_trash = invocation->options.trash;
    const struct history listed =
        in_trash ? history_trash(&invocation->arena, &invocation->history) : invocation->history;
    if (!history_list(&invocation->arena, &listed, &summaries, &err))
        return output_error(&err);
    struct regex *filter = pattern ? regex_compile(pattern, REGEX_ANY_CASE, &err) : NULL;
    if (pattern && !filter)
        return output_error(&err);
    json_t *array = invocation->options.json ? json_array() : NULL;
    int shown = 0;
    EACH (summary, summaries) {
        if (filter && !summary_matches(summary, filter))
            continue;
        if (array)
            json_array_append_new(array, export_summary(summary));
        else
            print_summary(invocation, &summaries, summary, shown == 0);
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
    else if (!summaries.count)
        puts(in_trash ? "The trash is empty." : "No sessions yet. Start with: mitibench run --vary ssbd");
    else if (!shown)
        puts("No session matches.");
    fflush(stdout);
    EACH (summary, summaries)
        if (*summary->damage)
            output_message("session %d %s: %s", summary->id, session_status_complaint(summary->status),
                           summary->damage);
    return EXIT_DONE;
}

enum exit_status command_rename(struct invocation *invocation)
{
    struct error err;
    const int id = history_resolve_exactly(&invocation->history, invocation->operands.items[0], &err);
    if (!id || !history_rename(&invocation->history, id, invocation->operands.items[1], &err))
        return output_error(&err);
    return output_sessions_changed(invocation, "renamed", &id, 1);
}

/* All at once: a typing error then changes nothing, and "last" keeps its meaning. */
static bool resolve_operands(struct invocation *invocation, const struct history *history,
                             struct session_ids *ids, struct error *err)
{
    EACH (reference, invocation->operands) {
        const int id = history_resolve_exactly(history, *reference, err);
        bool repeated = false;
        if (!id)
            return false;
        EACH (earlier, *ids)
            repeated = repeated || *earlier == id;
        if (!repeated)
            *VECTOR_ADD(&invocation->arena, *ids) = id;
    }
    return true;
}

enum exit_status command_delete(struct invocation *invocation)
{
    struct error err;
    struct session_ids ids = {0};
    if (!resolve_operands(invocation, &invocation->history, &ids, &err))
        return output_error(&err);
    struct strings in_trash = {0};
    int deleted = 0;
    for (; deleted < ids.count; deleted++) {
        if (invocation->options.forever) {
            if (!history_erase(&invocation->history, ids.items[deleted], &err))
                break;
            continue;
        }
        const int trash_id = history_delete(&invocation->history, ids.items[deleted], &err);
        if (!trash_id)
            break;
        strings_add(&invocation->arena, &in_trash, arena_printf(&invocation->arena, "%d", trash_id));
    }
    output_sessions_changed(invocation, "deleted", ids.items, deleted);
    if (in_trash.count && !invocation->options.json)
        printf("`mitibench restore %s` undoes that.\n", strings_join(&invocation->arena, &in_trash, " "));
    return deleted == ids.count ? EXIT_DONE : output_error(&err);
}

enum exit_status command_restore(struct invocation *invocation)
{
    struct error err;
    struct session_ids ids = {0};
    const struct history trash = history_trash(&invocation->arena, &invocation->history);
    if (!resolve_operands(invocation, &trash, &ids, &err))
        return output_error(&err);
    int restored = 0;
    for (; restored < ids.count; restored++) {
        ids.items[restored] = history_restore(&invocation->history, ids.items[restored], &err);
        if (!ids.items[restored])
            break;
    }
    output_sessions_changed(invocation, "restored", ids.items, restored);
    return restored == ids.count ? EXIT_DONE : output_error(&err);
}
